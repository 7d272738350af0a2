//! Rules about Adaptive Cards.

pub mod actions;
pub mod domains;
pub mod expressions;
pub mod fields;
mod flaws;
mod group;
pub mod members;
pub mod presence;
pub mod syntax;
