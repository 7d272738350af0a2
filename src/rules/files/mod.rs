//! Rules about files as such.

pub mod ignores;
pub mod placeholders;
pub mod references;
pub mod syntax;
