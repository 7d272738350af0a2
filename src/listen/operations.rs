//! From an HTTP request back to the operation that it calls, and to its arguments.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::queue::SeenRequest;
use crate::schema::{Entry, InputPlace, OwnAddress};

/// The arguments, if the request is one of this operation under one of these base paths.
pub fn arguments_of(request: &SeenRequest, entry: &Entry, base_paths: &[&str]) -> Option<Value> {
    let route =
        entry.route.filter(|route| route.method.eq_ignore_ascii_case(&request.head.method))?;
    let (path, query) = request.head.target.split_once('?').unwrap_or((&request.head.target, ""));
    let own_base = match entry.own_address() {
        Some(OwnAddress::BasePath(base)) => Some(base),
        _ => None,
    };
    let mut bases = own_base.as_deref().into_iter().chain(base_paths.iter().copied());
    let template = route.path.split('?').next()?;
    let mut arguments = bases.find_map(|base| {
        path_arguments(template, path.strip_prefix(base.trim_end_matches('/'))?)
    })?;

    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    for input in entry.inputs() {
        let value = match input.place {
            InputPlace::Member => body.get(input.name).cloned(),
            InputPlace::WholeBody => Some(body.clone()).filter(|body| !body.is_null()),
            InputPlace::Parameter(_) if input.is_a_header() => {
                request.head.headers.get(input.name).map(Value::from)
            }
            InputPlace::Parameter(_) => query_argument(query, input.name),
        };
        arguments.extend(value.map(|value| (input.name.to_owned(), value)));
    }
    Some(arguments.into())
}

fn query_argument(query: &str, name: &str) -> Option<Value> {
    let named = url::form_urlencoded::parse(query.as_bytes()).filter(|(other, _)| other == name);
    let mut values: Vec<_> = named.map(|(_, value)| Value::from(value)).collect();
    if values.len() > 1 { Some(values.into()) } else { values.pop() }
}

/// Whether a path is the template's under some base path.
pub fn ends_with(path: &str, template: &str) -> bool {
    let template = template.split('?').next().unwrap_or_default();
    path.match_indices('/').any(|(start, _)| path_arguments(template, &path[start..]).is_some())
}

pub fn path_arguments(template: &str, path: &str) -> Option<Map<String, Value>> {
    let [wanted, given] =
        [template, path].map(|text| text.trim_end_matches('/').split('/').collect::<Vec<_>>());
    if wanted.len() != given.len() {
        return None;
    }
    let mut arguments = Map::new();
    for (wanted, given) in wanted.into_iter().zip(given) {
        let given = percent_decode_str(given).decode_utf8_lossy();
        if !wanted.contains('{') && wanted.eq_ignore_ascii_case(&given) {
            continue;
        }
        arguments.extend(segment_arguments(wanted, &given)?);
    }
    Some(arguments)
}

/// A segment may have several parameters, as `{name}.{extension}` does.
fn segment_arguments(template: &str, segment: &str) -> Option<Map<String, Value>> {
    let mut parts = template.split('{').peekable();
    let mut rest = segment.strip_prefix(parts.next()?)?;
    let mut arguments = Map::new();
    while let Some(part) = parts.next() {
        let (name, after) = part.split_once('}')?;
        let value;
        (value, rest) = match parts.peek() {
            Some(_) => rest.split_once(after)?,
            None => (rest.strip_suffix(after)?, ""),
        };
        if value.is_empty() {
            return None;
        }
        arguments.insert(name.to_owned(), value.into());
    }
    rest.is_empty().then_some(arguments)
}
