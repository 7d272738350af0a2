//! What a path on the command line turns out to be. Its content decides, never its name.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::run::is_standard_input;
use crate::capture::Capture;
use crate::json::{Document, Text};
use crate::manifest::Kind;
use crate::project::{self, read};
use crate::source::Source;

/// No manifest is this large, and a response that is should not be parsed twice.
const LARGEST_MANIFEST: usize = 4 << 20;

pub enum Operand {
    Folder,
    /// It holds the content of a zip, or of a manifest that cannot be mistaken for other data.
    Package(Vec<u8>),
    /// It is any other text. A file keeps its content, since it may yet be a manifest.
    Text(Rc<Source>, Option<Vec<u8>>),
}

/// What a text is taken for when it is the first operand.
#[derive(PartialEq, Eq)]
pub enum TextKind {
    /// It does not parse, or has only a manifest's odd member.
    DoubtfulManifest,
    Response,
    ToolList,
    /// It is a file of a project that is never checked by itself, of this kind.
    Part(Kind),
}

pub fn is_blank(source: &Source) -> bool {
    source.text.trim_start().is_empty()
}

/// Reads a file, or standard input for `-`.
pub fn source(path: &Path) -> Result<Rc<Source>> {
    if !is_standard_input(path) {
        return Ok(read::file(path)?);
    }
    let source = read::standard_input()?;
    ensure!(!is_blank(&source), "standard input is empty; did the command before the pipe fail?");
    Ok(source)
}

impl Operand {
    pub fn read(path: &Path) -> Result<Self> {
        if is_standard_input(path) {
            let source = source(path)?;
            ensure!(!is_manifest(&source), "the manifest must be a file: citecheck ai-plugin.json");
            return Ok(Self::Text(source, None));
        }
        if path.is_dir() {
            return Ok(Self::Folder);
        }
        let content = read::content(path)?;
        if project::is_zip(&content) {
            return Ok(Self::Package(content));
        }
        let source = read::source(path, &content)?;
        if is_manifest(&source) {
            return Ok(Self::Package(content));
        }
        Ok(Self::Text(source, Some(content)))
    }
}

pub fn may_be_a_manifest(source: &Source) -> bool {
    source.text.len() <= LARGEST_MANIFEST || Kind::may_be_in(&source.text)
}

fn parse(source: &Rc<Source>) -> Option<Document<'static>> {
    Document::project_file(Text::Slice(source.whole())).ok()
}

fn is_manifest(source: &Rc<Source>) -> bool {
    source.text.len() <= LARGEST_MANIFEST
        && Kind::may_be_in(&source.text)
        && parse(source).is_some_and(|document| Kind::of_found(document.root()).is_some())
}

impl TextKind {
    pub fn of(source: &Rc<Source>) -> Self {
        let document = parse(source);
        let root = document.as_ref().map(Document::root);
        if root.and_then(Kind::of_given).is_some() {
            return Self::DoubtfulManifest;
        }
        if let Some(kind) = Kind::of_part(&source.text, root) {
            return Self::Part(kind);
        }
        match Capture::read(source.clone()) {
            Ok(capture) if capture.is_only_a_tool_list() => Self::ToolList,
            Ok(capture) if capture.is_sound_or_wrapped() => Self::Response,
            _ => Self::DoubtfulManifest,
        }
    }
}
