//! Matches the path of a request to the template of an operation.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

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
