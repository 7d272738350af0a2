//! What to add to the command, so that a function gets a response.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

use crate::diagnostic::wording::command_line;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum NextStep {
    Query,
    CallReads,
    /// It holds the name of an input.
    Argument(String),
    /// It holds the value of `--call`.
    Call(String),
}

impl NextStep {
    pub fn call(function: &str, arguments: &Value) -> Self {
        if arguments.as_object().is_some_and(|members| members.is_empty()) {
            return Self::Call(function.to_owned());
        }
        Self::Call(format!("{function}={}", arguments.to_string().replace('\'', "\\u0027")))
    }

    /// A search comes first, since its hits have the ids that other tools need.
    pub fn most_helpful<'s>(steps: impl Iterator<Item = &'s Self>) -> Option<&'s Self> {
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        steps.for_each(|step| *counts.entry(step).or_default() += 1);
        let rank = |(step, count): &(&Self, usize)| {
            let needs_an_id = matches!(step, Self::Argument(_) | Self::Call(_));
            (needs_an_id, Reverse(*count))
        };
        counts.into_iter().min_by_key(rank).map(|(step, _)| step)
    }

    pub fn purpose(&self) -> &'static str {
        match self {
            Self::Query => "to call the searches, with your own words for TEXT",
            Self::CallReads => "to call the tools that are named like a read",
            Self::Argument(_) => "to call more tools, with a real value for VALUE",
            Self::Call(_) => "to call one more tool, with arguments that fit your data",
        }
    }

    pub fn arguments(&self) -> Vec<String> {
        match self {
            Self::Query => vec!["--query".into(), "TEXT".into()],
            Self::CallReads => vec!["--call-reads".into()],
            Self::Argument(name) => vec!["--arg".into(), format!("{name}=VALUE")],
            Self::Call(call) => vec!["--call".into(), call.clone()],
        }
    }
}

impl fmt::Display for NextStep {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&command_line(&self.arguments()))
    }
}
