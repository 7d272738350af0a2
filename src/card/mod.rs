//! Adaptive Card templates, expanded as Microsoft's JavaScript engine expands them.

mod access;
mod address;
mod application;
pub mod bindings;
mod choice;
mod date;
mod elements;
mod evaluate;
mod expand;
mod expression;
mod fault;
mod functions;
mod inspection;
mod kind;
mod lookup;
mod number;
mod outline;
mod parser;
mod template;
mod text;
mod value;
mod whereabouts;

pub use choice::{Budget, Cards, ItemCard};
pub use fault::{Fault, FaultKind, Throw, Trigger, guard};
pub use inspection::{ElementFault, Role};
pub use kind::{Content, Purpose, Slot, Support};
pub use outline::{Address, is_card};
pub use template::Template;
