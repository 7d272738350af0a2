//! Approved citations: what a reader saw when the author last agreed, and how today's differ.

mod appearance;
mod change;
mod file;
mod pairing;

pub use appearance::Appearance;
pub use change::{Alike, Change, Comparison, Part, Pattern};
pub use file::{Approvals, ApprovedCall, CallKey, FILE_NAME, Medium, text_of};
pub use pairing::Current;
