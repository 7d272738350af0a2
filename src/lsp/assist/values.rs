//! A user's values as they may be shown: short, inert and without secrets.

use serde_json::Value;

use crate::check::FunctionData;
use crate::diagnostic::wording::{count, shorten};
use crate::json::Node;
use crate::output::printable;
use crate::source::secret::{self, ItemSecrets, MASK};

const LONGEST: usize = 100;
const MOST_NAMES: usize = 12;

pub struct Values<'a> {
    secrets: ItemSecrets<'a>,
}

impl<'a> Values<'a> {
    pub fn of(data: &FunctionData<'a>) -> Self {
        Self { secrets: ItemSecrets::within(data.payloads.iter().map(|payload| payload.value)) }
    }

    /// A text or a number itself, the length of a list, or the names in an object. `path` leads to
    /// the value, and may give away that it is a secret.
    pub fn show(&self, path: &str, node: Node) -> String {
        let shown = match node.value {
            Value::Array(elements) => format!("a list of {}", count(elements.len(), "item")),
            Value::Object(_) => {
                let names: Vec<_> = node.keys().take(MOST_NAMES).collect();
                let more = if node.keys().nth(MOST_NAMES).is_some() { ", …" } else { "" };
                format!("{{{}{more}}}", names.join(", "))
            }
            _ if leads_to_a_secret(path) => MASK.to_owned(),
            Value::String(text) if text.trim().is_empty() => node.value.to_string(),
            Value::String(text) => self.secrets.mask(text.into()).into_owned(),
            other => other.to_string(),
        };
        printable(&shorten(&shown, LONGEST))
    }

    /// A whole record on one line.
    pub fn show_in_full(&self, path: &str, node: Node) -> String {
        if leads_to_a_secret(path) || !node.value.is_object() {
            return self.show(path, node);
        }
        printable(&shorten(&self.secrets.mask_in(node.value).to_string(), 2 * LONGEST))
    }
}

fn leads_to_a_secret(path: &str) -> bool {
    path.split(['.', '[', ']', '\'']).any(secret::is_a_secret_member)
}
