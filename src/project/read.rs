//! Reading files and standard input, within the limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::diagnostic::Failure;
use crate::source::{Limit, Origin, Source};

/// Reading stops just past the limit, with `io::ErrorKind::FileTooLarge`.
pub fn within_limit(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let most = Limit::FileBytes.most();
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, Limit::FileBytes.excess());
    let expected = usize::try_from(expected)
        .ok()
        .filter(|expected| *expected <= most)
        .ok_or_else(too_large)?;
    let mut bytes = Vec::with_capacity(expected);
    reader.take(most as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > most { Err(too_large()) } else { Ok(bytes) }
}

pub fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    within_limit(&file, file.metadata()?.len())
}

/// The real path of a folder, or of a file's folder with its name. A link keeps its own place.
pub fn absolute(path: &Path) -> Result<PathBuf, Failure> {
    let real = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => {
            fs::canonicalize(Path::new(".").join(folder)).map(|folder| folder.join(name))
        }
        _ => fs::canonicalize(path),
    };
    real.map_err(|error| Failure::unreadable(path.display(), error))
}

pub fn content(path: &Path) -> Result<Vec<u8>, Failure> {
    let name = path.display();
    if path.is_dir() {
        return Err(Failure::new(format!(
            "{name} is a folder, not a file; for a folder of recorded responses, \
            use `--responses {name}`"
        )));
    }
    bytes(path).map_err(|error| Failure::unreadable(name, error))
}

pub fn source(path: &Path, content: &[u8]) -> Result<Rc<Source>, Failure> {
    Ok(Source::decode(path.display().to_string(), Origin::File(absolute(path)?), content))
}

pub fn file(path: &Path) -> Result<Rc<Source>, Failure> {
    source(path, &content(path)?)
}

pub fn standard_input() -> Result<Rc<Source>, Failure> {
    let bytes = within_limit(io::stdin().lock(), 0)
        .map_err(|error| Failure::unreadable("standard input", error))?;
    Ok(Source::decode("<stdin>".to_owned(), Origin::StandardInput, &bytes))
}

/// The folder that holds `.git`, or else the working directory.
pub fn repository_root() -> PathBuf {
    let working = fs::canonicalize(".").unwrap_or_default();
    working.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&working).to_owned()
}

/// Like `absolute`, for a path whose last parts need not exist.
pub fn absolute_allowing_missing(path: &Path) -> PathBuf {
    absolute(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => {
            absolute_allowing_missing(&Path::new(".").join(folder)).join(name)
        }
        _ => path.to_owned(),
    })
}
