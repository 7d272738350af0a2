//! What can be wrong in a template's strings, whatever the data or on one item.

use std::ops::Range;

use crate::json::Node;
use crate::source::Span;

pub struct Fault<'a> {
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
    /// A field is not there. It holds a name that is, and is much like it.
    Unbound(Option<String>),
    Throws(String),
    /// `$when` gave this kind of value.
    NotBoolean(&'static str),
}

impl<'a> Fault<'a> {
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
