//! Rules about files as such.

pub mod placeholders;
pub mod references;
pub mod syntax;
