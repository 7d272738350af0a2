//! JSON values as JavaScript and the engine see them.

use std::borrow::Cow;

use serde_json::Value;

/// None is `undefined`, which the engine tells from `null`.
pub type Datum<'d> = Option<Cow<'d, Value>>;

/// A whole number has no `.0`.
pub fn number(number: f64) -> Value {
    const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
    if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT {
        Value::from(number as i64)
    } else {
        Value::from(number)
    }
}

pub fn is_nullish(value: Option<&Value>) -> bool {
    value.is_none_or(Value::is_null)
}

/// Whether there is no data in it: it is missing, null, blank or an empty list.
pub fn is_empty(value: Option<&Value>) -> bool {
    match value {
        None | Some(Value::Null) => true,
        Some(Value::String(text)) => text.trim_start().is_empty(),
        Some(Value::Array(elements)) => elements.is_empty(),
        Some(_) => false,
    }
}

/// `""` and `0` are true.
pub fn is_true(value: Option<&Value>) -> bool {
    !matches!(value, None | Some(Value::Null | Value::Bool(false)))
}

/// The first member of that name in any letter case.
pub fn member<'v>(holder: &'v Value, name: &str) -> Option<&'v Value> {
    let is_same = |key: &str| {
        key.eq_ignore_ascii_case(name)
            || !name.is_ascii() && key.to_lowercase() == name.to_lowercase()
    };
    holder.as_object()?.iter().find(|(key, _)| is_same(key)).map(|(_, member)| member)
}

/// JavaScript's `toString`, under which `null` in an array is empty.
pub fn to_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(elements) => elements.iter().map(to_text).collect::<Vec<_>>().join(",").into(),
        Value::Object(_) => "[object Object]".into(),
        Value::Number(float) if float.is_f64() => {
            float.as_f64().unwrap_or_default().to_string().into()
        }
        _ => value.to_string().into(),
    }
}

/// As `concat` and `string` write a value.
pub fn stringify(value: Option<&Value>) -> Cow<'_, str> {
    match value {
        Some(container @ (Value::Array(_) | Value::Object(_))) => container.to_string().into(),
        _ => value.map(to_text).unwrap_or_default(),
    }
}

pub fn are_equal(left: Option<&Value>, right: Option<&Value>) -> bool {
    match (left, right) {
        (Some(Value::Number(left)), Some(Value::Number(right))) => left
            .as_f64()
            .zip(right.as_f64())
            .is_some_and(|(left, right)| (left - right).abs() < f64::EPSILON),
        _ => left == right || is_nullish(left) && is_nullish(right),
    }
}

/// Roughly the bytes that a value takes in memory.
pub fn weight(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(elements) => elements.iter().map(weight).sum(),
            Value::Object(members) => {
                members.iter().map(|(key, member)| key.len() + weight(member)).sum()
            }
            _ => 0,
        }
}
