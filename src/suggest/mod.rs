//! Every guess about names and values, and the one search for a better mapping.
//!
//! A proposal is proved by resolving a response with it. A schema takes part through a sample that
//! is made from it, so that the advice is the same with a response and without one.

pub mod addresses;
mod candidates;
mod doubt;
mod errors;
mod exemption;
pub mod identifier;
pub mod names;
mod proposals;
mod records;
mod reply_kind;
mod sample;
mod score;
mod search;
mod tool_name;
mod unfilled;

pub use doubt::{Doubt, Evidence, Seen};

pub use exemption::filter_for;
pub use proposals::{Proposal, Proposals};
pub use records::{Gap, MissedRecords, empty_hits, missed_records};
pub use reply_kind::ReplyKind;
pub use sample::sample;
pub use score::Score;
pub use search::{
    base_address, data_paths, link_in, link_in_a_text, link_template, links, page_links, property,
    relative_to_items, rival_link, text_in, titles, whole_block,
};
pub use tool_name::{ToolName, Verb, has_a_word_of_reading, singular};
pub use unfilled::{UnfilledPart, unfilled_in_title, unfilled_part};

/// Guesses and the editor's help look at this many items. Only the best proposals are tried on all.
pub const LOOKED_AT: usize = 100;
