//! Completion and hover. Both read the buffer as a draft, so they work while it does not parse.

mod binding;
mod completion;
mod hover;
mod paths;
mod site;
mod values;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemLabelDetails, CompletionItemTextEdit,
    CompletionList, Contents, Hover, MarkupContent, MarkupKind, Range, TextDocumentPositionParams,
    TextEdit,
};

use super::server::Server;
use crate::json::escaped;
use crate::output::printable;
use completion::Offer;
use site::{CursorTarget, Site};

impl Server {
    pub fn complete(&mut self, place: &TextDocumentPositionParams) -> Option<CompletionList> {
        let site = Site::at(place, &self.documents)?;
        let workspace = &mut self.units.of(&site.file)?.workspace;
        let offers = site.with_function_data(workspace, |data| completion::offers(&site, data))?;
        let range = self.documents.range(&site.span);
        let items = offers.into_iter().enumerate().map(|(rank, offer)| item(offer, rank, range));
        // What is offered depends on what has been typed, so the client must ask again.
        Some(CompletionList { is_incomplete: true, items: items.collect(), ..Default::default() })
    }

    pub fn hover(&mut self, place: &TextDocumentPositionParams) -> Option<Hover> {
        let site = Site::at(place, &self.documents)?;
        let unit = self.units.of(&site.file)?;
        let (recordings, workspace) = (unit.place_of_recordings(), &mut unit.workspace);
        let value = match site.subject {
            CursorTarget::Name => hover::of_function(&site, workspace, &recordings)?,
            _ => site.with_function_data(workspace, |data| hover::of_path(&site, data))?,
        };
        let kind =
            if self.client.shows_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        Some(Hover {
            contents: Contents::MarkupContent(MarkupContent { kind, value }),
            range: Some(self.documents.range(&site.span)),
        })
    }
}

fn item(Offer { text, as_typed, value }: Offer, rank: usize, range: Range) -> CompletionItem {
    let edit = TextEdit { range, new_text: escaped(&text) };
    let beside = CompletionItemLabelDetails { detail: None, description: Some(value.clone()) };
    CompletionItem {
        label: printable(&text),
        label_details: Some(beside),
        kind: Some(CompletionItemKind::Field),
        detail: Some(value),
        sort_text: Some(format!("{rank:04}")),
        filter_text: Some(escaped(&as_typed)),
        text_edit: Some(CompletionItemTextEdit::TextEdit(edit)),
        ..CompletionItem::default()
    }
}
