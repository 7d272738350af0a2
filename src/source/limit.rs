//! The limits past which citecheck refuses to check.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    FileBytes,
    AllReplyBytes,
    AllReplyValues,
    ArchiveBytes,
    Items,
    Nesting,
    CardElements,
    CardWork,
    AllCards,
    ExpressionNesting,
}

impl Limit {
    pub const fn most(self) -> usize {
        match self {
            Self::FileBytes => 128 << 20,
            Self::AllReplyBytes => 160 << 20,
            Self::AllReplyValues => 8_000_000,
            Self::ArchiveBytes => 512 << 20,
            Self::Items => 1_000_000,
            Self::Nesting => 128,
            Self::CardElements => 10_000,
            Self::CardWork => 64 << 20,
            Self::AllCards => 128 << 20,
            Self::ExpressionNesting => 64,
        }
    }

    pub fn excess(self) -> &'static str {
        match self {
            Self::FileBytes => "larger than the limit of 128 MiB",
            Self::AllReplyBytes => "all replies together are larger than the limit of 160 MiB",
            Self::AllReplyValues => {
                "all replies together have more values than the limit of 8,000,000"
            }
            Self::ArchiveBytes => "the zip unpacks to more than the limit of 512 MiB",
            Self::Items => "more items than the limit of 1,000,000",
            Self::Nesting => "nesting deeper than the limit of 128",
            Self::CardElements => "the card expands to more than the limit of 10,000 elements",
            Self::CardWork => "the card's expressions build more than the limit of 64 MiB",
            Self::AllCards => "all cards together are past the budget of 128 MiB",
            Self::ExpressionNesting => "expression nesting deeper than the limit of 64",
        }
    }

    pub fn passed_at(self, place: impl fmt::Display) -> Refusal {
        Refusal { place: place.to_string(), limit: self }
    }
}

/// A limit that was passed, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    place: String,
    limit: Limit,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.limit.excess())
    }
}

impl std::error::Error for Refusal {}
