//! What can be wrong in a template's strings, whatever the data or on one item.

use std::ops::Range;
use std::rc::Rc;

use serde_json::Value;

use super::ElementFault;
use crate::json::Node;
use crate::manifest::Field;
use crate::source::Span;

pub struct CardFault<'a> {
    pub string: Node<'a>,
    pub range: Range<usize>,
    /// The whole `${…}` around `range`, where there is one.
    pub binding: Range<usize>,
    pub kind: FaultKind,
}

pub enum FaultKind {
    Syntax(String),
    /// A `${` is empty or never closed.
    Stray,
    /// A `$when` is not one `${…}`.
    ConstantCondition,
    /// It holds the nearest name of a function.
    UnknownFunction(Option<&'static str>),
    /// The engine could evaluate it, and citecheck cannot.
    NotEvaluated,
    /// A field is not there.
    Unbound {
        /// Paths that are there, and may have been meant.
        meant: Rc<[String]>,
        /// It was looked for in the item itself, and not in an element of `$data`.
        is_on_item: bool,
    },
    /// The name is that of a field of the item, and of a mapped field with another value.
    Ambiguous(Field),
    Throws(Throw),
    /// A test throws, which the engine takes for `false`.
    Swallowed(Throw),
    /// The string's value does not serve its element.
    Element(ElementFault),
    /// `$when` gave this kind of value.
    NotBoolean(&'static str),
}

/// Why the engine throws.
pub struct Throw {
    pub message: String,
    pub trigger: Trigger,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// The item has no data there, which is what a test is written for.
    Absence,
    /// `length` got what only `count` takes.
    LengthOfList,
    Other,
}

impl Trigger {
    /// That of a throw at a value of the wrong type.
    pub(super) fn of(value: Option<&Value>) -> Self {
        if super::value::is_empty(value) { Self::Absence } else { Self::Other }
    }
}

impl<'a> CardFault<'a> {
    pub fn new(string: Node<'a>, range: Range<usize>, kind: FaultKind) -> Self {
        Self { string, binding: range.clone(), range, kind }
    }

    /// The characters at fault.
    pub fn written(&self) -> &'a str {
        &self.string.as_str().unwrap_or_default()[self.range.clone()]
    }

    /// What stands between the braces of the binding.
    pub fn expression(&self) -> &'a str {
        let binding = &self.string.as_str().unwrap_or_default()[self.binding.clone()];
        binding.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')).unwrap_or(binding)
    }

    pub fn span(&self) -> Span {
        self.string.span_within(self.range.clone())
    }
}

/// What to write so that `expression`, which stands in `string`, can do without the field at `path`.
pub fn guard(string: Node, path: &str, expression: &str) -> String {
    match string.key_span().text().trim_matches(['"', '\\']) {
        // An empty address would leave a dead button.
        "url" => format!(r#""$when": "${{exists({path})}}""#),
        "$data" => format!("${{if({path}, {expression}, [])}}"),
        _ => format!("${{if({path}, {expression}, '')}}"),
    }
}
