//! The paths in a card's `${…}`, read as JSONPath so that one walk serves cards and manifests.

use std::ops::Range;

use serde_json::Value;

use crate::card;
use crate::json::path::{JsonPath, Segment};
use crate::json::{DraftStep, Node};
use crate::source::Span;
use crate::suggest::LOOKED_AT;

const ROOT: &str = "$root";
const DATA: &str = "$data";

/// The path around the cursor, if that is in an expression and in none of its strings.
pub fn path_at(content: &str, cursor: usize) -> Option<Range<usize>> {
    let (_, expression) = content[..cursor].rsplit_once("${")?;
    let is_in_a_string = !expression.matches('\'').count().is_multiple_of(2);
    // `${{` starts a placeholder.
    if expression.starts_with('{') || expression.contains('}') || is_in_a_string {
        return None;
    }
    let is_of_a_name = |character: char| character.is_alphanumeric() || "_$".contains(character);
    let before = expression.trim_end_matches(|it| is_of_a_name(it) || ".[]".contains(it));
    let after = content[cursor..].trim_start_matches(is_of_a_name);
    Some(cursor - (expression.len() - before.len())..content.len() - after.len())
}

/// The `$data` of each element around a place. An element's own does not apply to itself.
pub fn contexts(root: &Value, route: &[DraftStep]) -> Vec<String> {
    let mut contexts = Vec::new();
    let mut value = root;
    for step in route {
        if let Some(context) = value.get(DATA)
            && !matches!(step, DraftStep::Key(key) if key == DATA)
        {
            contexts.push(context.as_str().unwrap_or_default().to_owned());
        }
        value = match step {
            DraftStep::Key(key) => &value[key],
            DraftStep::Index(index) => &value[index],
        };
    }
    contexts
}

/// What `path` starts from. Under a `$data` that is more than a path, nothing is known.
pub fn bases<'a>(items: Vec<Node<'a>>, contexts: &[String], path: &str) -> Vec<Node<'a>> {
    if path.starts_with(ROOT) {
        return items;
    }
    let Some((innermost, outer)) = contexts.split_last() else { return items };
    let expression = innermost.trim().strip_prefix("${").and_then(|it| it.strip_suffix('}'));
    let expression = expression.unwrap_or(innermost).trim();
    let (Some(query), false) = (query(expression), expression.is_empty()) else {
        return Vec::new();
    };
    let selected = bases(items, outer, expression).into_iter().flat_map(|base| query.select(base));
    // An element is repeated for each value of a list.
    let each = |node: Node<'a>| node.elements().chain((!node.value.is_array()).then_some(node));
    selected.flat_map(each).take(LOOKED_AT).collect()
}

/// `$.author.name` for `author.name` and for `$root.author.name`.
pub fn query(path: &str) -> Option<JsonPath> {
    let inside = path.strip_prefix(ROOT).or(path.strip_prefix(DATA));
    match inside {
        Some(inside) => JsonPath::new(&format!("${inside}")),
        None if path.is_empty() => JsonPath::new("$"),
        None => JsonPath::new(&format!("$.{path}")),
    }
}

/// A card finds a name in any letter case.
pub fn select<'a>(path: &JsonPath, base: Node<'a>) -> Option<Node<'a>> {
    let by_name = |value, segment: &Segment| card::member(value, segment.name()?);
    let named = path.segments().iter().try_fold(base.value, by_name);
    named.map(|value| base.at(value)).or_else(|| path.select(base).next())
}

/// Whether a path is followed by `(`, or has one before it in its expression.
pub fn is_in_a_call(path: &Span) -> bool {
    let text = &path.source.text;
    let before = text[..path.range.start].rsplit("${").next().unwrap_or_default();
    before.contains('(') || text[path.range.end..].starts_with('(')
}
