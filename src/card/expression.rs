//! The syntax tree of the expression language.

use std::ops::Range;

use serde_json::Value;

pub enum Expression {
    /// None is `undefined`.
    Literal(Option<Value>),
    Access(Access),
    Call(CallExpression),
    /// Operands of one precedence, each after the function that its operator stands for.
    /// Being flat, a long sum is not a deep tree.
    Chain(Box<Self>, Vec<(&'static str, Self)>),
    Object(Vec<(String, Self)>),
}

pub struct Access {
    /// Absent when the first step is a name to look up.
    pub base: Option<Box<Expression>>,
    pub steps: Vec<AccessStep>,
    pub range: Range<usize>,
}

pub enum AccessStep {
    Member(String),
    Index(Expression),
}

pub struct CallExpression {
    pub name: String,
    pub arguments: Vec<Expression>,
    /// Of the name.
    pub range: Range<usize>,
}

pub enum Part {
    Literal(String),
    /// With the range of its `${…}`.
    Binding(Expression, Range<usize>),
}

impl Expression {
    /// The name, if this is nothing but one.
    pub fn as_name(&self) -> Option<&str> {
        match self {
            Self::Access(Access { base: None, steps, .. }) => match &steps[..] {
                [AccessStep::Member(name)] => Some(name),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::Access(access) => {
                let indexes = access.steps.iter().filter_map(|step| match step {
                    AccessStep::Index(index) => Some(index),
                    AccessStep::Member(_) => None,
                });
                access.base.as_deref().into_iter().chain(indexes).collect()
            }
            Self::Call(call) => call.arguments.iter().collect(),
            Self::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Self::Object(members) => members.iter().map(|(_, member)| member).collect(),
        }
    }
}

impl AccessStep {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Member(name) | Self::Index(Expression::Literal(Some(Value::String(name)))) => {
                Some(name)
            }
            Self::Index(_) => None,
        }
    }
}

impl Part {
    pub fn expression(&self) -> Option<&Expression> {
        match self {
            Self::Binding(expression, _) => Some(expression),
            Self::Literal(_) => None,
        }
    }
}
