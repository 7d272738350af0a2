//! Quick fixes: a finding's safe fix, which is preferred, and each suggestion with its reason.

use std::path::Path;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DocumentChange, Edit,
    OptionalVersionedTextDocumentIdentifier, Position, Range, TextDocumentEdit,
    TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};

use super::findings;
use super::server::Server;
use crate::diagnostic::{Fix, Fixes};
use crate::output::printable;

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
            let Fixes { fix, suggestions } = &found.finding.fixes;
            let shown =
                findings::underlined(found).filter(|it| it.span.source.file() == Some(&file));
            let shown: Vec<_> =
                shown.map(|label| findings::diagnostic(found, label, &self.documents)).collect();
            // A client may ask for a whole line's findings from a cursor that is on none of them.
            let is_on_the_finding = shown.iter().any(|own| {
                touches(own.range, request.range)
                    || request.context.diagnostics.iter().any(|named| named.range == own.range)
            });
            let safe = fix.iter().map(|fix| (fix, fix.title.clone(), true));
            let doubted = suggestions.iter().map(|it| (&it.fix, it.in_words(), false));
            for (fix, title, is_safe) in safe.chain(doubted) {
                let is_asked_for = is_on_the_finding || self.changes(fix, &file, request.range);
                if !is_asked_for || !fix.can_be_written() {
                    continue;
                }
                let edit = self.edit(fix);
                if edit.is_some() && !actions.iter().any(|action| action.edit == edit) {
                    actions.push(CodeAction {
                        title: printable(&title),
                        kind: Some(CodeActionKind::QuickFix),
                        diagnostics: Some(shown.clone()),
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

    fn changes(&self, fix: &Fix, file: &Path, range: Range) -> bool {
        let mut spans = fix.edits.iter().map(|edit| fix.source.span(edit.range.clone()));
        fix.source.file() == Some(file)
            && spans.any(|span| touches(self.documents.range(&span), range))
    }

    fn edit(&self, fix: &Fix) -> Option<WorkspaceEdit> {
        let file = fix.source.file()?;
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
