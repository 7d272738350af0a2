//! Text with a name, and places in it.

mod host;
mod limit;
pub mod path;
pub mod placeholder;
mod position;
pub mod secret;
mod vocabulary;

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use host::{Locality, is_a_tunnel, is_on_this_machine};
pub use limit::{Limit, Refusal};
pub use position::{Position, character_at, character_start};
pub use vocabulary::{Vocabulary, words};

/// Where a text was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File(PathBuf),
    /// An entry of the zip at this path.
    Archive(PathBuf),
    StandardInput,
    /// A server sent it during this run.
    Server,
    /// citecheck made it, as it makes a sample from a schema.
    Made,
}

pub struct Source {
    /// What reports call it.
    pub name: String,
    pub origin: Origin,
    pub text: String,
    /// Some bytes were no text, and stand as U+FFFD.
    pub is_malformed: bool,
    pub is_utf16: bool,
    checkpoints: OnceCell<position::Checkpoints>,
}

impl Source {
    pub fn new(name: String, origin: Origin, text: String) -> Rc<Self> {
        Rc::new(Self::plain(name, origin, text))
    }

    pub fn decode(name: String, origin: Origin, bytes: &[u8]) -> Rc<Self> {
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let is_utf16 = encoding != encoding_rs::UTF_8;
        Rc::new(Self { is_malformed, is_utf16, ..Self::plain(name, origin, text.into_owned()) })
    }

    /// A name has `/` on every system, so that all give the same report.
    fn plain(name: String, origin: Origin, text: String) -> Self {
        let name = path::with_slashes(name.as_ref());
        Self {
            name,
            origin,
            text,
            is_malformed: false,
            is_utf16: false,
            checkpoints: OnceCell::new(),
        }
    }

    #[cfg(any(test, fuzzing))]
    pub fn named(name: &str, text: &str) -> Rc<Self> {
        Self::new(name.to_owned(), Origin::File(name.into()), text.to_owned())
    }

    /// The file on disk that it was read from.
    pub fn file(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(file) => Some(file),
            _ => None,
        }
    }

    /// Whether it is the output of TypeSpec's compiler.
    /// Whether it is the file at a real path, or the copy of that file in a zip.
    pub fn is_at(&self, file: &Path) -> bool {
        match self.origin {
            Origin::Archive(_) => Path::new(&self.name).file_name() == file.file_name(),
            _ => self.file() == Some(file),
        }
    }

    pub fn is_generated(&self) -> bool {
        self.file().is_some_and(|file| file.ancestors().any(path::is_generated))
    }

    pub fn span(self: &Rc<Self>, range: Range<usize>) -> Span {
        Span { source: Rc::clone(self), range }
    }

    pub fn whole(self: &Rc<Self>) -> Span {
        self.span(0..self.text.len())
    }

    pub fn position(&self, offset: usize) -> Position {
        let checkpoints = self.checkpoints.get_or_init(|| position::Checkpoints::new(&self.text));
        checkpoints.position(&self.text, offset)
    }
}

/// A range of bytes in a source.
#[derive(Clone)]
pub struct Span {
    pub source: Rc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub fn start(&self) -> Position {
        self.source.position(self.range.start)
    }

    pub fn end(&self) -> Position {
        self.source.position(self.range.end)
    }

    /// A part of this span, by offsets from its start.
    pub fn part(&self, range: Range<usize>) -> Self {
        self.source.span(self.range.start + range.start..self.range.start + range.end)
    }

    pub fn first_line(&self) -> Self {
        let length = memchr::memchr2(b'\r', b'\n', self.text().as_bytes());
        self.part(0..length.unwrap_or(self.range.len()))
    }

    /// Each line without its ending, which may be LF, CRLF or CR.
    pub fn lines(&self) -> impl Iterator<Item = Self> + use<> {
        let mut rest = self.clone();
        std::iter::from_fn(move || {
            if rest.range.is_empty() {
                return None;
            }
            let line = rest.first_line();
            let ending = if rest.text()[line.range.len()..].starts_with("\r\n") { 2 } else { 1 };
            rest.range.start = rest.range.end.min(line.range.end + ending);
            Some(line)
        })
    }

    pub fn trim_start(&self) -> Self {
        let length = self.range.len();
        self.part(length - self.text().trim_ascii_start().len()..length)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Position { line, column } = self.start();
        write!(formatter, "{}:{line}:{column}", self.source.name)
    }
}

/// The stream writers of .NET may begin with a byte order mark.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
