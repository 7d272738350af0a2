//! Rules about Adaptive Cards.

pub mod actions;
pub mod domains;
mod element_faults;
pub mod expressions;
pub mod fields;
mod group;
pub mod members;
pub mod presence;
pub mod syntax;
