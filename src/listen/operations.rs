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

fn path_arguments(template: &str, path: &str) -> Option<Map<String, Value>> {
    let [wanted, given] =
        [template, path].map(|text| text.trim_end_matches('/').split('/').collect::<Vec<_>>());
    if wanted.len() != given.len() {
        return None;
    }
    let mut arguments = Map::new();
    for (wanted, given) in wanted.into_iter().zip(given) {
        let given = percent_decode_str(given).decode_utf8_lossy();
        match wanted
            .split_once('{')
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            Some((before, (name, after))) => {
                let value = given
                    .strip_prefix(before)?
                    .strip_suffix(after)
                    .filter(|value| !value.is_empty())?;
                arguments.insert(name.to_owned(), value.into());
            }
            None if wanted.eq_ignore_ascii_case(&given) => {}
            None => return None,
        }
    }
    Some(arguments)
}

fn query_argument(query: &str, name: &str) -> Option<Value> {
    let named = url::form_urlencoded::parse(query.as_bytes()).filter(|(other, _)| other == name);
    let mut values: Vec<_> = named.map(|(_, value)| Value::from(value)).collect();
    if values.len() > 1 { Some(values.into()) } else { values.pop() }
}
