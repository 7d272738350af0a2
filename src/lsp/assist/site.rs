//! What the cursor stands in.

use std::path::PathBuf;

use gen_lsp_types::TextDocumentPositionParams;
use serde_json::Value;

use super::binding;
use crate::check::{Holder, Material};
use crate::json::{Draft, Node, Step};
use crate::lsp::documents::Documents;
use crate::manifest::{Key, Semantics};
use crate::resolve::Resolution;
use crate::source::{Origin, Source, Span};
use crate::workspace::Workspace;

/// Help is drawn from this many items, so that it is as quick on a large recording.
pub const MOST_ITEMS: usize = 100;

pub enum Subject {
    /// It is the name of a function.
    Name,
    DataPath,
    Property(Key),
    /// It is a path in a card's `${…}`, under these values of `$data`, the outermost first.
    Binding(Vec<String>),
}

pub struct Site {
    pub file: PathBuf,
    pub subject: Subject,
    /// The path or name, which a completion replaces.
    pub span: Span,
    /// The part of it that stands before the cursor, without escapes.
    pub typed: String,
    holder: Holder,
    /// The buffer as far as it can be read.
    root: Value,
}

impl Site {
    pub fn at(place: &TextDocumentPositionParams, documents: &Documents) -> Option<Self> {
        let file = documents.path_of(&place.text_document.uri)?;
        let buffer = documents.buffers.get(&file)?;
        let (text, cursor) = (buffer.body(), buffer.offset(place.position, documents.encoding));
        let Draft { root, route, mut content } = Draft::at(text, cursor)?;
        let (holder, subject) = match &route[..] {
            [Step::Key(key), Step::Index(index), inside @ ..] if key == "functions" => {
                (Holder::Manifest(*index), in_function(inside, &root, &route)?)
            }
            _ => (Holder::Card, Subject::Binding(binding::contexts(&root, &route))),
        };
        if matches!(subject, Subject::Binding(_)) {
            let path = binding::path_at(&text[content.clone()], cursor - content.start)?;
            content = content.start + path.start..content.start + path.end;
        }
        let typed = Draft::unescape(&text[content.start..cursor]);
        let source = Source::new(String::new(), Origin::File(file.clone()), text.to_owned());
        Some(Self { file, subject, span: source.span(content), typed, holder, root })
    }

    /// The whole path or name, without escapes.
    pub fn written(&self) -> String {
        Draft::unescape(self.span.text())
    }

    pub fn with_material<T>(
        &self,
        workspace: &mut Workspace,
        look: impl Fn(&Material) -> Option<T>,
    ) -> Option<T> {
        workspace.with_material(&self.file, &self.root.to_string(), self.holder, look)
    }

    /// The values that the path starts from.
    pub fn bases<'a>(&self, material: &Material<'a>) -> Vec<Node<'a>> {
        let items = || {
            let resolution = Resolution::of_first(MOST_ITEMS, material.mapping, material.payloads);
            resolution.citations.iter().map(|citation| citation.item).collect()
        };
        match &self.subject {
            Subject::Name => Vec::new(),
            Subject::DataPath => material.payloads.to_vec(),
            Subject::Property(_) => items(),
            Subject::Binding(contexts) => binding::bases(items(), contexts, &self.written()),
        }
    }
}

/// `inside` is the part of the `route` that lies in the function.
fn in_function(inside: &[Step], root: &Value, route: &[Step]) -> Option<Subject> {
    let keys: Vec<_> = inside
        .iter()
        .map_while(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        })
        .collect();
    match keys[..] {
        ["name"] => Some(Subject::Name),
        ["capabilities", Semantics::NAME, "data_path"] => Some(Subject::DataPath),
        ["capabilities", Semantics::NAME, "properties", name] => {
            Key::INNER.iter().find(|key| key.name() == name).copied().map(Subject::Property)
        }
        ["capabilities", Semantics::NAME, "static_template" | "staticTemplate", ..] => {
            Some(Subject::Binding(binding::contexts(root, route)))
        }
        _ => None,
    }
}
