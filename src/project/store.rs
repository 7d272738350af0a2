//! The files of a project, each read and parsed once for as long as it stays the same.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::folder::Folder;
use super::system::{FileList, FileSystem, Unsaved};
use crate::json::{Document, ParseError, SyntaxError, Text};
use crate::manifest::Kind;
use crate::source::{Limit, Origin, Refusal, Source, path};

#[derive(Clone)]
pub enum Parsed {
    Document(Rc<Document<'static>>),
    Broken(SyntaxError),
    Refused(Refusal),
    Unreadable(String),
}

/// Paths in here are absolute. Reports name files the way PATH was written.
#[derive(Clone)]
pub struct Store {
    given: PathBuf,
    given_absolute: PathBuf,
    system: Unsaved,
    /// The flag in a key says that the file may be YAML.
    parsed: HashMap<(PathBuf, bool), Parsed>,
    /// A walk has found these to be no manifests. Their text, which may be large, is not kept.
    unrelated: HashSet<PathBuf>,
    /// These files hold what is filled in.
    texts: HashMap<PathBuf, Result<Rc<Source>, String>>,
    folders: HashMap<PathBuf, Rc<Folder>>,
    listing: Option<Rc<FileList>>,
}

impl Store {
    pub fn new(given: &Path, absolute: &Path, system: Rc<dyn FileSystem>) -> Self {
        Self {
            given: given.to_owned(),
            given_absolute: absolute.to_owned(),
            system: Unsaved::over(system),
            parsed: HashMap::new(),
            unrelated: HashSet::new(),
            texts: HashMap::new(),
            folders: HashMap::new(),
            listing: None,
        }
    }

    pub fn name(&self, file: &Path) -> String {
        let from_given = path::relative(&self.given_absolute, file);
        path::with_slashes(&path::normalise(&self.given.join(from_given)))
    }

    pub fn is_at_the_top(&self, file: &Path) -> bool {
        file.parent() == Some(&self.given_absolute)
    }

    pub fn is_in_a_zip(&self, file: &Path) -> bool {
        matches!(self.system.origin(file), Origin::Archive(_))
    }

    pub fn real_path(&self, file: &Path) -> io::Result<PathBuf> {
        self.system.real_path(file)
    }

    /// It is the same for every way to one file.
    pub fn key(&self, file: &Path) -> PathBuf {
        self.system.key(file)
    }

    /// The JSON files under PATH.
    pub fn listing(&mut self) -> Rc<FileList> {
        let walk = || Rc::new(self.system.json_files(&self.given_absolute));
        self.listing.get_or_insert_with(walk).clone()
    }

    pub fn folder(&mut self, folder: &Path) -> Rc<Folder> {
        let read = || Rc::new(Folder::new(self.system.names_in(folder)));
        self.folders.entry(folder.to_owned()).or_insert_with(read).clone()
    }

    /// The real paths of the files that were parsed, or filled into others.
    pub fn parsed_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.parsed.keys().map(|(file, _)| file).chain(self.texts.keys())
    }

    /// The folders in which a reference was looked up.
    pub fn listed_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.keys()
    }

    /// Says whether the change may reach other files, into which this one is filled.
    pub fn set(&mut self, file: &Path, content: &[u8]) -> bool {
        let is_new = self.real_path(file).is_err();
        if is_new {
            self.folders.clear();
            self.listing = None;
        }
        self.system.set(file, content);
        let key = self.key(file);
        self.unrelated.remove(&key);
        for may_be_yaml in [false, true] {
            self.parsed.remove(&(key.clone(), may_be_yaml));
        }
        self.texts.remove(&key).is_some() || is_new
    }

    pub fn parse(&mut self, file: &Path, kind: Kind) -> Parsed {
        let key = (self.key(file), kind == Kind::OpenApi);
        if let Some(parsed) = self.parsed.get(&key) {
            return parsed.clone();
        }
        let parsed = self
            .read(file)
            .map_or_else(|failed| failed, |source| parse(Text::Slice(source.whole()), key.1));
        self.parsed.insert(key, parsed.clone());
        parsed
    }

    /// A file that is not JSON or YAML, or else why it cannot be read.
    pub fn text(&mut self, file: &Path) -> Result<Rc<Source>, String> {
        let key = self.key(file);
        if let Some(text) = self.texts.get(&key) {
            return text.clone();
        }
        let bytes = self.system.read(file).map_err(|error| error.to_string());
        let text =
            bytes.map(|bytes| Source::decode(self.name(file), self.system.origin(file), &bytes));
        self.texts.insert(key, text.clone());
        text
    }

    /// The kind of a manifest that a walk comes across, or else what kept the file from being read.
    pub fn recognise(&mut self, file: &Path) -> Result<Option<Kind>, Parsed> {
        let key = (self.key(file), false);
        if self.unrelated.contains(&key.0) {
            return Ok(None);
        }
        match self.parsed.get(&key) {
            Some(Parsed::Document(document)) => return Ok(Kind::of_found(document.root())),
            Some(Parsed::Broken(error)) => return Ok(Kind::of_words(&error.span.source.text)),
            _ => {}
        }
        // A repository may hold large data beside its manifests, and that is not read whole.
        if let Some(start) = self.system.start_of_a_large_file(file) {
            let start = Source::decode(String::new(), Origin::Made, &start);
            if !Kind::may_start_with(&start.text) {
                self.unrelated.insert(key.0);
                return Ok(None);
            }
        }
        let source = self.read(file)?;
        if Kind::may_be_in(&source.text) {
            let parsed = parse(Text::Slice(source.whole()), false);
            let kind = match &parsed {
                Parsed::Document(document) => Kind::of_found(document.root()),
                _ => Kind::of_words(&source.text),
            };
            if kind.is_some() {
                self.parsed.insert(key, parsed);
                return Ok(kind);
            }
        }
        self.unrelated.insert(key.0);
        Ok(None)
    }

    fn read(&self, file: &Path) -> Result<Rc<Source>, Parsed> {
        match self.system.read(file) {
            Ok(bytes) => Ok(Source::decode(self.name(file), self.system.origin(file), &bytes)),
            Err(error) => Err(match error.kind() {
                io::ErrorKind::FileTooLarge => {
                    Parsed::Refused(Limit::FileBytes.passed_at(self.name(file)))
                }
                io::ErrorKind::QuotaExceeded => {
                    Parsed::Refused(Limit::ArchiveBytes.passed_at(self.given.display()))
                }
                _ => Parsed::Unreadable(error.to_string()),
            }),
        }
    }
}

pub fn parse(text: Text<'static>, may_be_yaml: bool) -> Parsed {
    let parsed =
        if may_be_yaml { Document::json_or_yaml(text) } else { Document::project_file(text) };
    match parsed {
        Ok(document) => Parsed::Document(Rc::new(document)),
        Err(ParseError::Syntax(error)) => Parsed::Broken(error),
        Err(ParseError::Refused(refusal)) => Parsed::Refused(refusal),
    }
}
