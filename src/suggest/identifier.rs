//! What the name of an argument says of the record that it picks.

use super::singular;
use crate::source::{Vocabulary, words};

/// `page_id` is the `id` of a `page`.
pub struct Identifier {
    /// A bare `id` has none.
    pub noun: Option<String>,
    pub field: String,
}

impl Identifier {
    pub fn of(name: &str) -> Option<Self> {
        const FIELDS: Vocabulary =
            Vocabulary("id iid uid uuid guid key number slug path name url uri");
        let mut words: Vec<_> = words(name).iter().map(|word| singular(word)).collect();
        let index = words.iter().position(|word| FIELDS.has(word))?;
        words.truncate(index + 1);
        let field = words.pop()?;
        Some(Self { noun: words.pop(), field })
    }

    /// A record may have such a field under the name `id`.
    pub fn may_be_called_id(&self) -> bool {
        Vocabulary("uid uuid guid key").has(&self.field)
    }
}

/// `item`, `parent`: a noun that fits any kind of record.
pub fn is_any_record(noun: &str) -> bool {
    Vocabulary("parent content item record object entity resource").has(noun)
}

pub fn is_a_person(noun: &str) -> bool {
    Vocabulary("user people person member account self me").has(noun)
}
