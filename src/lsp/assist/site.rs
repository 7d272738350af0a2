//! What the cursor stands in.

use std::path::PathBuf;

use gen_lsp_types::TextDocumentPositionParams;
use serde_json::Value;

use super::binding;
use crate::check::{FunctionData, FunctionPlace};
use crate::json::{Draft, DraftStep, Node};
use crate::lsp::documents::Documents;
use crate::manifest::{Key, Semantics};
use crate::resolve::Resolution;
use crate::source::{Origin, Source, Span};
use crate::suggest::LOOKED_AT;
use crate::workspace::Workspace;

pub enum CursorTarget {
    /// It is the name of a function.
    Name,
    DataPath,
    Property(Key),
    /// It is a path in a card's `${…}`, under these values of `$data`, the outermost first.
    Binding(Vec<String>),
}

pub struct Site {
    pub file: PathBuf,
    pub subject: CursorTarget,
    /// The path or name, which a completion replaces.
    pub span: Span,
    /// The part of it that stands before the cursor, without escapes.
    pub typed: String,
    holder: FunctionPlace,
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
            [DraftStep::Key(key), DraftStep::Index(index), inside @ ..] if key == "functions" => {
                (FunctionPlace::Manifest(*index), in_function(inside, &root, &route)?)
            }
            _ => (FunctionPlace::Card, CursorTarget::Binding(binding::contexts(&root, &route))),
        };
        if matches!(subject, CursorTarget::Binding(_)) {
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

    pub fn with_function_data<T>(
        &self,
        workspace: &mut Workspace,
        look: impl Fn(&FunctionData) -> Option<T>,
    ) -> Option<T> {
        workspace.with_function_data(&self.file, &self.root.to_string(), self.holder, look)
    }

    /// The values that the path starts from.
    pub fn bases<'a>(&self, data: &FunctionData<'a>) -> Vec<Node<'a>> {
        let items = || {
            let resolution = Resolution::of_first(LOOKED_AT, data.mapping, data.payloads);
            resolution.citations.iter().map(|citation| citation.item).collect()
        };
        match &self.subject {
            CursorTarget::Name => Vec::new(),
            CursorTarget::DataPath => data.payloads.to_vec(),
            CursorTarget::Property(_) => items(),
            CursorTarget::Binding(contexts) => binding::bases(items(), contexts, &self.written()),
        }
    }
}

/// `inside` is the part of the `route` that lies in the function.
fn in_function(inside: &[DraftStep], root: &Value, route: &[DraftStep]) -> Option<CursorTarget> {
    let keys: Vec<_> = inside
        .iter()
        .map_while(|step| match step {
            DraftStep::Key(key) => Some(key.as_str()),
            DraftStep::Index(_) => None,
        })
        .collect();
    match keys[..] {
        ["name"] => Some(CursorTarget::Name),
        ["capabilities", Semantics::NAME, "data_path"] => Some(CursorTarget::DataPath),
        ["capabilities", Semantics::NAME, "properties", name] => {
            Key::INNER.iter().find(|key| key.name() == name).copied().map(CursorTarget::Property)
        }
        ["capabilities", Semantics::NAME, "static_template" | "staticTemplate", ..] => {
            Some(CursorTarget::Binding(binding::contexts(root, route)))
        }
        _ => None,
    }
}
