//! The `expect` of an entry in the config's `calls`.

use crate::resolve::Resolution;
use crate::source::Span;
use crate::suggest::ReplyKind;

/// What the config says that a call gives.
#[derive(Clone)]
pub struct Expectation {
    pub expected: Expected,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    /// It holds the fewest clickable citations.
    Citations(usize),
    Empty,
    Error,
}

impl Expected {
    pub fn is_met_by(self, kind: ReplyKind, resolution: &Resolution) -> bool {
        match self {
            Self::Citations(0) => true,
            Self::Citations(fewest) => kind == ReplyKind::Cited && resolution.clickable() >= fewest,
            Self::Error => kind == ReplyKind::Error,
            // Many tools say in one line that they found nothing, in any language.
            Self::Empty => matches!(kind, ReplyKind::Empty | ReplyKind::Status),
        }
    }
}
