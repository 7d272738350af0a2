//! The paths of the command line, sorted by what they hold.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use ignore::gitignore::Gitignore;

use super::operand::{self, Operand, TextKind};
use super::run::Input;
use crate::diagnostic::wording::shell_word;
use crate::project::{self, Project, read};
use crate::source::Source;

#[derive(Default)]
pub struct Operands {
    pub project: Project,
    pub responses: Vec<Rc<Source>>,
    pub tools: Option<Rc<Source>>,
    pub has_a_project: bool,
    /// PATH is one manifest, whose response may come from a pipe.
    pub takes_a_pipe: bool,
}

pub fn sort(input: &Input, exclude: &Gitignore) -> Result<Operands> {
    let mut operands = Operands::default();
    let mut is_first_a_package = false;
    for (index, path) in input.paths().enumerate() {
        let operand = Operand::read(path)?;
        let is_package = !matches!(operand, Operand::Text(..));
        if index == 0 {
            is_first_a_package = is_package;
        }
        if is_package && !is_first_a_package && !path.is_dir() {
            bail!(
                "the arguments are swapped, and the manifest must come first: {}",
                swapped(input, index)
            );
        }
        match operand {
            Operand::Folder if index > 0 && !input.path.is_dir() => {
                // Reading it as a file says how to give a folder of responses.
                operands.responses.push(read::file(path)?);
            }
            Operand::Folder => operands.project.add_folder(path, exclude.clone())?,
            Operand::Package(content) => {
                ensure!(
                    index == 0 || *path != input.path,
                    "{} is a manifest, not a response",
                    path.display()
                );
                operands.takes_a_pipe |= index == 0 && !project::is_zip(&content);
                operands.project.add_file(path, content)?;
            }
            Operand::Text(source, content) if index == 0 => {
                operands.add_first_text(path, source, content)?;
            }
            Operand::Text(source, _) => operands.responses.push(source),
        }
        operands.has_a_project |= is_package;
    }
    Ok(operands)
}

impl Operands {
    fn add_first_text(
        &mut self,
        path: &Path,
        source: Rc<Source>,
        content: Option<Vec<u8>>,
    ) -> Result<()> {
        // A large response is not parsed twice only to learn that it is one.
        let content = content.filter(|_| operand::may_be_a_manifest(&source));
        let may_list_tools =
            source.text.contains("inputSchema") || source.text.contains("input_schema");
        let text_kind = if content.is_some() || may_list_tools {
            TextKind::of(&source)
        } else {
            TextKind::Response
        };
        match (text_kind, content) {
            (TextKind::DoubtfulManifest, Some(content)) => {
                (self.has_a_project, self.takes_a_pipe) = (true, true);
                self.project.add_file(path, content)?;
            }
            (TextKind::ToolList, _) => self.tools = Some(source),
            (TextKind::Part(kind), _) => bail!(
                "{} is not a plugin manifest or a response; name the manifest that refers to this {}",
                source.name,
                kind.name()
            ),
            _ => self.responses.push(source),
        }
        Ok(())
    }
}

/// The command with the manifest at `index` put first.
fn swapped(input: &Input, index: usize) -> String {
    let mut words: Vec<_> =
        input.paths().map(|path| shell_word(&path.display().to_string())).collect();
    words.swap(0, index);
    format!("citecheck {}", words.join(" "))
}
