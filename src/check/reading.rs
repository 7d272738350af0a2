//! One reply, resolved with its tool's mapping, and whether it is evidence for the rules to judge.

use super::ChosenBy;
use super::pairing::Pairing;
use crate::capture::Body;
use crate::manifest::Mapping;
use crate::resolve::Resolution;
use crate::rules::{Expected, Purpose, Role};
use crate::source::{Limit, Refusal};
use crate::suggest::{ReplyKind, Seen};

pub struct Reading<'p, 'r> {
    pub pairing: &'p Pairing<'r>,
    pub resolution: Resolution<'r>,
    pub kind: ReplyKind,
    /// An automatic call may show nothing about citations. No rule and no preview sees it then.
    pub is_conclusive: bool,
    /// The config says that this call finds nothing or fails, and it does.
    pub is_as_expected: bool,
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
                ReplyKind::List => maps_a_url || role.guessed == Purpose::Search,
                ReplyKind::Status | ReplyKind::Other => maps_a_url,
                _ => true,
            },
            _ => !matches!(reply.body, Body::Note(_)),
        };
        let is_as_expected = pairing.expectation.is_some_and(|it| {
            matches!(it.expected, Expected::Empty | Expected::Error)
                && it.expected.is_met_by(kind, &resolution)
        });
        Ok(Self { pairing, resolution, kind, is_conclusive, is_as_expected })
    }

    /// Whether its items count. What an error or a search without hits holds are not records.
    pub fn has_records(&self) -> bool {
        self.is_evidence() && self.kind != ReplyKind::Empty && !self.is_as_expected
    }

    /// An error proves nothing, and is not evidence for a fix.
    fn is_evidence(&self) -> bool {
        self.is_conclusive && self.kind != ReplyKind::Error
    }

    pub fn seen(&self) -> Seen<'p> {
        Seen {
            payloads: if self.is_evidence() { &self.pairing.payloads } else { &[] },
            is_guessed: self.pairing.choice.is_guess(),
        }
    }
}
