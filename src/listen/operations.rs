//! From an HTTP request back to the operation that it calls, and to its arguments.

use serde_json::Value;

use super::queue::SeenRequest;
use super::route;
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
        route::path_arguments(template, path.strip_prefix(base.trim_end_matches('/'))?)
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
