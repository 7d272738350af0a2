//! Adaptive Card templates, expanded as Microsoft's JavaScript engine expands them.

mod application;
pub mod bindings;
mod choice;
mod date;
pub mod elements;
mod evaluate;
mod expand;
mod expression;
mod fault;
mod functions;
mod lookup;
mod number;
mod parser;
mod template;
mod value;

pub use choice::{Budget, Cards, ItemCard};
pub use fault::{Fault, FaultKind};
pub use template::Template;
