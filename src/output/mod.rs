//! One module for each format. A report is their only input.

mod anchor;
mod card;
pub mod diff;
mod escape;
pub mod github;
pub mod html;
pub mod json;
pub mod manual;
pub mod sarif;
pub mod short;
mod snippet;
mod summary;
pub mod text;
mod verdicts;
mod window;

pub use escape::printable;
