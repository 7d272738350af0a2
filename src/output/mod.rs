//! One module for each format. A [`RunReport`] is their only input.

mod anchor;
mod card;
pub mod diff;
mod escape;
pub mod github;
mod groups;
pub mod html;
pub mod job_summary;
pub mod json;
pub mod manual;
mod rows;
mod run_report;
pub mod sarif;
pub mod short;
mod summary;
pub mod text;
mod window;
mod wrap;

pub use escape::printable;
pub use run_report::{NextCommand, RunReport};
