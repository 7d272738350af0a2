//! Adaptive Card templates, expanded as Microsoft's JavaScript engine expands them.

mod access;
mod address;
pub mod bindings;
mod builtins;
mod choice;
mod content;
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
mod similar_fields;
mod template;
mod text;
mod value;

pub use choice::{Budget, Cards, ItemCard};
pub use content::{Button, CardContent};
pub use date::with_dates_written_out;
pub use fault::{CardFault, FaultKind, Throw, Trigger, guard};
pub use inspection::{ElementFault, MemberRole, is_filled_in_later};
pub use kind::{MemberContent, Purpose, Slot, Support};
pub use outline::CardAddress;
pub use similar_fields::as_binding;
pub use template::Template;
pub use value::member;
