//! One reply, resolved with its tool's mapping, and whether it is evidence for the rules to judge.

use super::pairing::Pairing;
use super::{ChosenBy, Reason};
use crate::capture::Body;
use crate::diagnostic::wording::shorten;
use crate::manifest::Mapping;
use crate::resolve::Resolution;
use crate::rules::Role;
use crate::source::{Limit, Refusal};
use crate::suggest::{ReplyKind, Seen};

pub struct Reading<'p, 'r> {
    pub pairing: &'p Pairing<'r>,
    pub resolution: Resolution<'r>,
    pub kind: ReplyKind,
    /// An automatic call may show nothing about citations. No rule and no preview sees it then.
    pub is_conclusive: bool,
}

impl<'p, 'r> Reading<'p, 'r> {
    pub fn of(
        pairing: &'p Pairing<'r>,
        mapping: &Mapping,
        maps_a_url: bool,
        role: Role,
    ) -> Result<Self, Refusal> {
        let Pairing { reply, payloads, response, .. } = pairing;
        let resolution = Resolution::new(mapping, payloads)
            .ok_or_else(|| Limit::Items.passed_at(&reply.source.name))?;
        let kind = ReplyKind::of(reply, payloads, &resolution);
        let is_conclusive = match response.record().map(|call| call.chosen_by) {
            Some(ChosenBy::Citecheck { has_a_guess }) => match kind {
                ReplyKind::Error => !has_a_guess,
                ReplyKind::ErrorText => maps_a_url && !has_a_guess,
                ReplyKind::Empty => {
                    maps_a_url
                        && !resolution.selection.nodes.is_empty()
                        && resolution.citations.is_empty()
                }
                ReplyKind::List => maps_a_url || role == Role::Search,
                ReplyKind::Status | ReplyKind::Other => maps_a_url,
                _ => true,
            },
            _ => !matches!(reply.body, Body::Note(_)),
        };
        Ok(Self { pairing, resolution, kind, is_conclusive })
    }

    /// An error proves nothing, and is not evidence for a fix.
    pub fn seen(&self) -> Seen<'p> {
        let is_evidence = self.is_conclusive && self.kind != ReplyKind::Error;
        Seen {
            payloads: if is_evidence { &self.pairing.payloads } else { &[] },
            is_guessed: self.pairing.choice.is_guess(),
        }
    }

    /// Why a reply that is not conclusive leaves its tool unknown.
    pub fn reason(&self) -> Reason {
        let body = &self.pairing.reply.body;
        if matches!(body, Body::Note(note) if !note.has("reply")) {
            return Reason::OldNote;
        }
        // A status line may be a token, so only a message about an error or no hits is quoted.
        let is_a_message = self.kind.is_a_failure()
            || self.kind == ReplyKind::Empty && self.pairing.payloads.is_empty();
        let words = body.error_message().filter(|_| is_a_message).map(|words| shorten(&words, 100));
        Reason::Inconclusive(self.kind, words)
    }
}
