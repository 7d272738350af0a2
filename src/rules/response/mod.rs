//! Rules about a reply as a whole: why it gives no citations, or too many.

pub mod call;
pub mod data_path;
pub mod encoded;
pub mod failure;
pub mod guess;
pub mod list;
pub mod outside;
pub mod records;
pub mod size;
pub mod text;
