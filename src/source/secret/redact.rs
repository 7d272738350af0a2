//! Takes the secrets out of a reply that is to be stored, and leaves it valid JSON.

use serde_json::Value;

use super::{ItemSecrets, MASK, mask, mask_known, member, names, replace};

/// `also` names further members whose values are replaced.
pub fn redacted(value: &Value, also: &[String]) -> Value {
    // A secret member's value may stand a second time, as in a link.
    ItemSecrets::within([value]).mask_in(&without_members(value, also, false))
}

fn without_members(value: &Value, also: &[String], is_secret: bool) -> Value {
    match value {
        Value::String(text) if is_secret && !text.trim().is_empty() => MASK.into(),
        Value::String(text) => redacted_text(text, also).into(),
        Value::Number(number) if is_secret || mask_known(&number.to_string()).contains(MASK) => {
            0.into()
        }
        Value::Array(elements) => {
            elements.iter().map(|it| without_members(it, also, is_secret)).collect()
        }
        Value::Object(members) => {
            let redact = |(name, member): (&String, &Value)| {
                let is_secret =
                    is_secret || names::is_a_secret_member(name) || is_among(name, also);
                // The quote and the colon tell the search that this is a key.
                let key = mask_known(&format!("{name}\":")).trim_end_matches("\":").to_owned();
                (key, without_members(member, also, is_secret))
            };
            members.iter().map(redact).collect()
        }
        _ => value.clone(),
    }
}

/// Like `redacted`, for a text that is not JSON or only holds some.
pub fn redacted_text(text: &str, also: &[String]) -> String {
    let text = mask(text);
    let mut values = Vec::new();
    for colon in memchr::memchr_iter(b':', text.as_bytes()).filter(|_| !also.is_empty()) {
        if values.last().is_none_or(|last: &std::ops::Range<usize>| last.end <= colon) {
            values.extend(member::after_colon(&text, colon, |name| is_among(name, also)));
        }
    }
    replace(&text, values).into_owned()
}

pub(super) fn is_among(name: &str, names: &[String]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}
