//! Quick fixes: a finding's safe fix, which is preferred, and each suggestion with its reason.

use std::path::Path;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DocumentChange, Edit,
    OptionalVersionedTextDocumentIdentifier, Position, Range, TextDocumentEdit,
    TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};

use super::documents::file_of;
use super::findings;
use super::server::Server;
use crate::check::Diagnostic;
use crate::diagnostic::{Cures, Fix};
use crate::output::printable;
use crate::source::Span;

impl Server {
    pub fn quick_fixes(&self, request: &CodeActionParams) -> Vec<CodeAction> {
        let is_ours = |kind| matches!(kind, &CodeActionKind::QuickFix | &CodeActionKind::Empty);
        let is_wanted = request.context.only.as_ref().is_none_or(|only| only.iter().any(is_ours));
        let (Some(file), true) = (self.documents.path_of(&request.text_document.uri), is_wanted)
        else {
            return Vec::new();
        };
        let mut actions: Vec<CodeAction> = Vec::new();
        for found in self.units.all.iter().flat_map(|unit| &unit.diagnostics) {
            let Cures { fix, suggestions } = &found.finding.cures;
            let safe = fix.iter().map(|fix| (fix, fix.title.clone(), true));
            let doubted = suggestions.iter().map(|it| (&it.fix, it.in_words(), false));
            for (fix, title, is_safe) in safe.chain(doubted) {
                if !fix.can_be_written() || !self.is_asked_for(found, fix, &file, request) {
                    continue;
                }
                let edit = self.edit(fix);
                if edit.is_some() && !actions.iter().any(|action| action.edit == edit) {
                    actions.push(CodeAction {
                        title: printable(&title),
                        kind: Some(CodeActionKind::QuickFix),
                        diagnostics: Some(vec![findings::diagnostic(found, &self.documents)]),
                        is_preferred: Some(is_safe),
                        edit,
                        ..CodeAction::default()
                    });
                }
            }
        }
        actions.sort_by_key(|action| action.is_preferred != Some(true));
        actions
    }

    /// A finding in a recording is mended in the manifest, so its fix is offered there too.
    fn is_asked_for(
        &self,
        found: &Diagnostic,
        fix: &Fix,
        file: &Path,
        request: &CodeActionParams,
    ) -> bool {
        let range_of =
            |span: &Span| (file_of(&span.source) == Some(file)).then(|| self.documents.range(span));
        if let Some(underline) = range_of(&found.finding.primary.span) {
            return touches(underline, request.range)
                || request.context.diagnostics.iter().any(|shown| shown.range == underline);
        }
        let labelled = found.finding.secondary.iter().map(|label| label.span.clone());
        let edited = fix.edits.iter().map(|edit| fix.source.span(edit.range.clone()));
        let mut ranges = labelled.chain(edited).filter_map(|span| range_of(&span));
        ranges.any(|range| touches(range, request.range))
    }

    fn edit(&self, fix: &Fix) -> Option<WorkspaceEdit> {
        let file = file_of(&fix.source)?;
        let uri = self.documents.uri_of(file)?;
        let edits = fix.edits.iter().map(|edit| TextEdit {
            range: self.documents.range(&fix.source.span(edit.range.clone())),
            new_text: edit.text.clone(),
        });
        if !self.client.takes_versioned_edits {
            let changes = Some([(uri, edits.collect())].into());
            return Some(WorkspaceEdit { changes, ..WorkspaceEdit::default() });
        }
        let text_document = OptionalVersionedTextDocumentIdentifier {
            version: self.documents.version_of(file),
            text_document_identifier: TextDocumentIdentifier { uri },
        };
        let edit = TextDocumentEdit { text_document, edits: edits.map(Edit::TextEdit).collect() };
        let document_changes = Some(vec![DocumentChange::TextDocumentEdit(edit)]);
        Some(WorkspaceEdit { document_changes, ..WorkspaceEdit::default() })
    }
}

fn touches(one: Range, other: Range) -> bool {
    let order = |position: Position| (position.line, position.character);
    order(one.start) <= order(other.end) && order(other.start) <= order(one.end)
}
