//! The editor's side: its folders and buffers, and its names for files and for places in them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Range, TextDocumentContentChangeEvent as Change, Uri};

use super::position::Encoding;
use super::uri::{self, OpenFolder};
use crate::source::Span;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Buffer {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    pub was_on_disk: bool,
}

impl Buffer {
    /// The text as a check reads it.
    pub fn body(&self) -> &str {
        self.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.text)
    }

    /// The offset in the body.
    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        encoding.offset(&self.text, position).saturating_sub(self.text.len() - self.body().len())
    }

    pub fn apply(&mut self, change: Change, encoding: Encoding) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let start = encoding.offset(&self.text, part.range.start);
                let end = encoding.offset(&self.text, part.range.end);
                self.text.replace_range(start.min(end)..start.max(end), &part.text);
            }
        }
    }
}

pub struct Documents {
    pub encoding: Encoding,
    pub folders: Vec<OpenFolder>,
    /// The keys are real paths.
    pub buffers: BTreeMap<PathBuf, Buffer>,
    /// These are still open, and their files were deleted or renamed. They are not checked.
    pub deleted: BTreeMap<PathBuf, Buffer>,
}

impl Documents {
    pub fn set_aside_the_deleted(&mut self) {
        let all =
            std::mem::take(&mut self.buffers).into_iter().chain(std::mem::take(&mut self.deleted));
        (self.deleted, self.buffers) =
            all.partition(|(file, buffer)| buffer.was_on_disk && !file.exists());
    }

    /// An author who types in the buffer of a deleted file means to save it again. Says whether there is one.
    pub fn take_back(&mut self, uri: &Uri) -> bool {
        let file = self
            .deleted
            .iter()
            .find(|(_, buffer)| buffer.uri == *uri)
            .map(|(file, _)| file.clone());
        let Some((file, buffer)) = file.and_then(|file| self.deleted.remove_entry(&file)) else {
            return false;
        };
        self.buffers.insert(file, Buffer { was_on_disk: false, ..buffer });
        true
    }

    /// An open file keeps the path that it was opened with, whatever has become of its folder.
    pub fn path_of(&self, uri: &Uri) -> Option<PathBuf> {
        let open = self.buffers.iter().find(|(_, buffer)| buffer.uri == *uri);
        open.map(|(file, _)| file.clone()).or_else(|| uri::real_path(uri))
    }

    pub fn uri_of(&self, file: &Path) -> Option<Uri> {
        if let Some(buffer) = self.buffers.get(file) {
            return Some(buffer.uri.clone());
        }
        self.folders.iter().find_map(|folder| folder.uri_of(file)).or_else(|| uri::of_path(file))
    }

    pub fn version_of(&self, file: &Path) -> Option<i32> {
        self.buffers.get(file).map(|buffer| buffer.version)
    }

    pub fn range(&self, Span { source, range }: &Span) -> Range {
        // Most editors hide the mark. One that sends it also counts it.
        let buffer = source.file().and_then(|file| self.buffers.get(file));
        let has_a_mark = buffer.is_some_and(|buffer| buffer.text.starts_with(BYTE_ORDER_MARK));
        let [start, end] = [range.start, range.end].map(|offset| {
            let mut position = self.encoding.position(source, offset);
            if has_a_mark && position.line == 0 {
                position.character += self.encoding.width(BYTE_ORDER_MARK);
            }
            position
        });
        Range { start, end }
    }
}
