//! From the arguments to a workspace.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use ignore::gitignore::Gitignore;

use super::arguments::{Arguments, shell_word};
use super::calling;
use super::operand::{self, Operand, Role, is_standard_input};
use crate::capture::Capture;
use crate::capture::recording::is_the_tool_list;
use crate::check::{NOT_COMPILED, Provenance};
use crate::diagnostic::Level;
use crate::manifest::Files;
use crate::project::config::Config;
use crate::project::{self, Project, read};
use crate::source::Source;
use crate::workspace::Workspace;

/// The paths of the command line, sorted by what they hold.
#[derive(Default)]
struct Operands {
    project: Project,
    responses: Vec<Rc<Source>>,
    tools: Option<Rc<Source>>,
    has_a_project: bool,
    /// PATH is one manifest, whose response may come from a pipe.
    takes_a_pipe: bool,
}

pub fn workspace(arguments: &Arguments, levels: Vec<(&'static str, Level)>) -> Result<Workspace> {
    let pipes = arguments.paths().chain(&arguments.tools).filter(|path| is_standard_input(path));
    let pipes = pipes.count();
    ensure!(pipes <= 1, "standard input can be read only once");
    let start = if is_standard_input(&arguments.path) { Path::new(".") } else { &arguments.path };
    let Config { mut policy, responses: configured, exclude, env } =
        Config::load(arguments.config.as_deref(), start)?;
    policy.levels.extend(levels);
    let Operands { mut project, mut responses, tools, has_a_project, takes_a_pipe } =
        sort(arguments, &exclude)?;
    project.set_environment(arguments.env.clone().or(env))?;
    let is_live = arguments.live.is_given();
    let may_be_piped = pipes == 0 && !arguments.no_stdin && !is_live && !io::stdin().is_terminal();
    let is_response_named = !responses.is_empty() || arguments.responses.is_some();
    if may_be_piped && !is_response_named && takes_a_pipe {
        responses.extend(Some(read::standard_input()?).filter(|source| !operand::is_blank(source)));
    }
    let mut folder = arguments.responses.clone();
    if folder.is_none() && responses.is_empty() {
        folder.clone_from(&configured);
    }
    // The config's entries may be about the plugins or the responses that this run leaves out.
    policy.is_partial |= !has_a_project || configured.is_some() && folder.is_none();
    let mut tools = arguments.tools.as_deref().map(operand::source).transpose()?.or(tools);
    let has_recorded_tools = folder.as_deref().is_some_and(has_a_tool_list);
    let files = project.files();
    if has_a_project {
        ensure_something_to_check(
            &files,
            arguments,
            is_live || tools.is_some() || has_recorded_tools,
        )?;
    }
    // The survey comes first, since it may record into the folder of responses.
    let mut survey = None;
    if is_live && files.unparsed_plugins.is_empty() {
        survey = Some(arguments.live.survey(&files, &policy, arguments.function.as_deref())?);
    }

    let mut workspace = Workspace::new(project, policy);
    workspace.set_function(arguments.function.clone());
    for source in responses {
        workspace.add_response(source, Provenance::Given)?;
    }
    for file in folder.as_deref().map(read::recorded_responses).transpose()?.unwrap_or_default() {
        if is_the_tool_list(&file) {
            tools.get_or_insert(read::file(&file)?);
        } else {
            workspace.add_response(read::file(&file)?, Provenance::Recorded)?;
        }
    }
    if let Some(tools) = tools {
        workspace.set_tools(tool_list(tools)?);
    }
    if let Some(survey) = survey {
        calling::hand_over(survey, &mut workspace)?;
    }
    if arguments.sample {
        workspace.add_samples()?;
    }
    Ok(workspace)
}

fn has_a_tool_list(folder: &Path) -> bool {
    read::recorded_responses(folder)
        .is_ok_and(|files| files.iter().any(|file| is_the_tool_list(file)))
}

fn sort(arguments: &Arguments, exclude: &Gitignore) -> Result<Operands> {
    let mut operands = Operands::default();
    let mut is_first_a_package = false;
    for (index, path) in arguments.paths().enumerate() {
        let operand = Operand::read(path)?;
        let is_package = !matches!(operand, Operand::Text(..));
        if index == 0 {
            is_first_a_package = is_package;
        }
        if is_package && !is_first_a_package && !path.is_dir() {
            bail!(
                "the arguments are swapped, as the manifest comes first: {}",
                swapped(arguments, index)
            );
        }
        match operand {
            Operand::Folder if index > 0 && !arguments.path.is_dir() => {
                // Reading it as a file says how to give a folder of responses.
                operands.responses.push(read::file(path)?);
            }
            Operand::Folder => operands.project.add_folder(path, exclude.clone())?,
            Operand::Package(content) => {
                ensure!(
                    index == 0 || *path != arguments.path,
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
        let may_be_other = content.is_some() || source.text.contains("nputSchema");
        match (if may_be_other { Role::of(&source) } else { Role::Response }, content) {
            (Role::DoubtfulManifest, Some(content)) => {
                (self.has_a_project, self.takes_a_pipe) = (true, true);
                self.project.add_file(path, content)?;
            }
            (Role::ToolList, _) => self.tools = Some(source),
            (Role::Part(kind), _) => bail!(
                "{} is no plugin manifest and no response; name the manifest that refers to this {}",
                source.name,
                kind.name()
            ),
            _ => self.responses.push(source),
        }
        Ok(())
    }
}

/// The command with the manifest at `index` put first.
fn swapped(arguments: &Arguments, index: usize) -> String {
    let mut words: Vec<_> = arguments.paths().map(|path| shell_word(path)).collect();
    words.swap(0, index);
    format!("citecheck {}", words.join(" "))
}

fn tool_list(source: Rc<Source>) -> Result<Capture> {
    let capture = Capture::read(source)?;
    match capture.syntax_error() {
        _ if !capture.tool_list().pages.is_empty() => Ok(capture),
        Some(error) => {
            bail!("{}: the tool list is not valid JSON: {}", error.span, error.cause.problem())
        }
        None => bail!(
            "{} holds no tool list; `--tools` takes the reply to a `tools/list` request",
            capture.source.name
        ),
    }
}

/// A server or a list of tools can be checked by itself, where no plugin is found.
fn ensure_something_to_check(files: &Files, arguments: &Arguments, has_tools: bool) -> Result<()> {
    if !files.plugins.is_empty()
        || !files.unparsed.is_empty()
        || !files.broken_references.is_empty()
    {
        return Ok(());
    }
    if let Some(refusal) = files.refusals.first() {
        bail!("{refusal}");
    }
    if let Some(failure) = files.unreadable.first() {
        bail!("{failure}");
    }
    if let Some(app) = files.uncompiled.first() {
        bail!("{}: {NOT_COMPILED}", app.source.name);
    }
    let note = files.passed_over.first().map(|note| format!(" (not checked: {note})"));
    let (path, note) = (arguments.path.display(), note.unwrap_or_default());
    ensure!(has_tools, "no plugin manifest found in {path}{note}");
    Ok(())
}
