//! What to add to the command, so that a function gets a response.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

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
        let rank = |(step, count): &(&Self, usize)| (*step > &Self::CallReads, Reverse(*count));
        counts.into_iter().min_by_key(rank).map(|(step, _)| step)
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
        let for_a_shell = |word: String| {
            let is_plain =
                word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.=".contains(&byte));
            if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
        };
        let words: Vec<_> = self.arguments().into_iter().map(for_a_shell).collect();
        formatter.write_str(&words.join(" "))
    }
}
