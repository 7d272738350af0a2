//! One module for each format. A report is their only input.

mod anchor;
mod card;
pub mod diff;
mod escape;
pub mod github;
mod groups;
pub mod html;
pub mod json;
pub mod manual;
mod rows;
pub mod sarif;
pub mod short;
mod summary;
pub mod text;
mod window;
mod wrap;

pub use escape::printable;
