//! JSON and YAML documents whose values know where they were written, and JSONPath.

mod cause;
mod diagnosis;
mod document;
mod draft;
pub mod edit;
pub mod excerpt;
mod filled;
mod layout;
mod node;
mod parse;
pub mod path;
mod references;
mod text;
mod token;
mod tree;
mod typed;
mod yaml;

pub use cause::SyntaxCause;
pub use diagnosis::starts_like_json;
pub use document::Document;
pub use draft::{Draft, DraftStep};
pub use filled::Filled;
pub use node::{Node, escaped, kind_of};
pub use parse::{ParseError, SyntaxError};
pub use references::{Damage, References};
pub use text::Text;
