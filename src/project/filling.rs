//! Filling in `${{NAME}}` and `$[file('…')]` as the Agents Toolkit's packager does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::environment::{self, Environment, EnvironmentName};
use super::locate::locate_from;
use super::store::{self, Parsed, Store};
use crate::diagnostic::Edit;
use crate::diagnostic::wording::quote;
use crate::json::{Filled, Text, escaped};
use crate::manifest::{Kind, Lack, Unfilled};
use crate::source::{Limit, Refusal, Source, placeholder};

/// The files of a project with their placeholders filled in, each for as long as it stays the same.
#[derive(Clone, Default)]
pub struct FilledFiles {
    files: HashMap<PathBuf, (Parsed, Rc<[Unfilled]>)>,
    environments: HashMap<PathBuf, Rc<Environment>>,
}

impl FilledFiles {
    pub fn parse(
        &mut self,
        mut filler: Filler,
        file: &Path,
        kind: Kind,
    ) -> (Parsed, Rc<[Unfilled]>) {
        let key = filler.store.key(file);
        if let Some(filled) = self.files.get(&key) {
            return filled.clone();
        }
        let unfilled = filler.store.parse(file, kind);
        let source = match &unfilled {
            Parsed::Document(document) => document.source(),
            Parsed::Broken(error) => &error.span.source,
            Parsed::Refused(_) | Parsed::Unreadable(_) => return (unfilled, Rc::default()),
        };
        let filled = match filler.fill(source, kind) {
            Ok((Some(filled), gaps)) => {
                (store::parse(Text::Filled(filled), kind == Kind::OpenApi), gaps.into())
            }
            Ok((None, gaps)) => (unfilled, gaps.into()),
            Err(refusal) => (Parsed::Refused(refusal), Rc::default()),
        };
        self.files.insert(key, filled.clone());
        filled
    }

    pub fn environment(
        &mut self,
        store: &mut Store,
        package: &Path,
        name: &EnvironmentName,
    ) -> Rc<Environment> {
        let read = || Rc::new(Environment::read(store, package, name));
        self.environments.entry(package.to_owned()).or_insert_with(read).clone()
    }

    pub fn forget(&mut self, key: &Path) {
        self.files.remove(key);
    }
}

pub struct Filler<'f> {
    pub store: &'f mut Store,
    pub environment: &'f Environment,
    /// An included file must lie in here.
    pub folder: &'f Path,
}

impl<'f> Filler<'f> {
    /// There is no text if nothing was filled in.
    fn fill(
        &mut self,
        source: &Rc<Source>,
        kind: Kind,
    ) -> Result<(Option<Filled>, Vec<Unfilled>), Refusal> {
        let (mut edits, mut unfilled, mut length) = (Vec::new(), Vec::new(), source.text.len());
        for range in placeholder::ranges(&source.text) {
            let written = &source.text[range.clone()];
            let mut lacks = Vec::new();
            let value = match placeholder::inclusion(written) {
                Some(_) if kind == Kind::OpenApi => None,
                Some((argument, _)) => {
                    self.include(argument, &mut lacks).map(|text| escaped(&text))
                }
                None => self.variable(written, &mut lacks).map(str::to_owned),
            };
            unfilled.extend(
                lacks.into_iter().map(|lack| Unfilled { span: source.span(range.clone()), lack }),
            );
            length += value.as_ref().map_or(0, String::len);
            if length > Limit::FileBytes.most() {
                return Err(Limit::FileBytes.passed_at(&source.name));
            }
            edits.extend(value.map(|text| Edit { range, text }));
        }
        Ok(((!edits.is_empty()).then(|| Filled::new(source.clone(), &edits)), unfilled))
    }

    /// A text with its files filled in, and why any of those gives nothing.
    pub fn with_files(&mut self, text: &str) -> (String, Vec<String>) {
        let (mut lacks, mut length) = (Vec::new(), 0);
        let filled = placeholder::fill(text, |range| {
            let inclusion =
                placeholder::inclusion(&text[range]).filter(|_| length <= Limit::FileBytes.most());
            let included = inclusion
                .and_then(|(argument, _)| self.include(argument, &mut lacks))
                .unwrap_or_default();
            length += included.len();
            included
        });
        let cause = |lack| match lack {
            Lack::File(cause) => Some(cause),
            Lack::Variable { .. } => None,
        };
        (filled, lacks.into_iter().filter_map(cause).collect())
    }

    /// A secret is not known here, so nothing is said of it.
    fn variable(&self, written: &str, lacks: &mut Vec<Lack>) -> Option<&'f str> {
        let name = placeholder::name_of(written).filter(|name| !environment::is_secret(name))?;
        let value = self.environment.value(name);
        if value.is_none() {
            lacks.push(Lack::Variable {
                name: name.to_owned(),
                env_file: self.environment.file_name.clone(),
            });
        }
        value
    }

    /// The argument is a quoted path, a variable, or another `file(…)`.
    fn include(&mut self, argument: &str, lacks: &mut Vec<Lack>) -> Option<String> {
        let (innermost, depth) = placeholder::innermost(argument);
        let mut text = match innermost.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            Some(path) => path.to_owned(),
            None => self.variable(innermost, lacks)?.to_owned(),
        };
        for _ in 0..=depth {
            let source = self
                .read(&text)
                .map_err(|cause| lacks.push(Lack::File(format!("{} {cause}", quote(&text)))))
                .ok()?;
            let mut length = 0;
            text = placeholder::fill(&source.text, |range| {
                // What is past the limit is refused whole, so it need not be built.
                let written = &source.text[range];
                let value = if length > Limit::FileBytes.most() {
                    ""
                } else {
                    self.variable(written, lacks).unwrap_or(written)
                };
                length += value.len();
                value
            });
        }
        Some(text.replace("\r\n", "\n"))
    }

    fn read(&mut self, written: &str) -> Result<Rc<Source>, String> {
        let is_text = |file: &Path| {
            let extension = file.extension().unwrap_or_default();
            extension.eq_ignore_ascii_case("txt") || extension.eq_ignore_ascii_case("md")
        };
        let located = locate_from(self.store, self.folder, self.folder, written);
        let file = located.file.and_then(|file| self.store.real_path(&file).ok());
        match file {
            Some(file) if is_text(&file) => {
                self.store.text(&file).map_err(|cause| format!("cannot be read: {cause}"))
            }
            None if is_text(Path::new(written)) => {
                Err("is not in the manifest's folder".to_owned())
            }
            _ => Err("is not a `.txt` or `.md` file".to_owned()),
        }
    }
}
