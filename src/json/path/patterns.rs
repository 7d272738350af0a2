//! `match` and `search`. serde_json_path's own compile their pattern again for every node.

use std::cell::RefCell;
use std::collections::HashMap;

use regex::Regex;
use serde_json::Value;
use serde_json_path::functions::{LogicalType, ValueType};

use super::iregexp::{self, PatternError};
use super::segment::{unescape, unquoted};
use super::{Excess, PathError, Reading, Slip};

/// Patterns can come from the data, so the cache is bounded.
const MOST_CACHED: usize = 64;

thread_local! {
    static COMPILED: RefCell<HashMap<(String, bool), Option<Regex>>> = RefCell::default();
}

#[serde_json_path::function(name = "match")]
fn whole_match(text: ValueType, pattern: ValueType) -> LogicalType {
    is_match(&text, &pattern, true).into()
}

#[serde_json_path::function(name = "search")]
fn partial_match(text: ValueType, pattern: ValueType) -> LogicalType {
    is_match(&text, &pattern, false).into()
}

fn is_match(text: &ValueType, pattern: &ValueType, matches_all: bool) -> bool {
    let (Some(Value::String(text)), Some(Value::String(pattern))) =
        (text.as_value(), pattern.as_value())
    else {
        return false;
    };
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > MOST_CACHED {
            compiled.clear();
        }
        let compile = |(pattern, _): &(String, bool)| iregexp::compile(pattern, matches_all).ok();
        compiled
            .entry((pattern.clone(), matches_all))
            .or_insert_with_key(compile)
            .as_ref()
            .is_some_and(|regex| regex.is_match(text))
    })
}

/// A pattern that does not compile would match nothing, so a literal one makes its path invalid.
pub fn check_literals(path: &str) -> Result<(), PathError> {
    // Each open bracket has the start of its pattern, once that is known.
    let mut open: Vec<(bool, Option<usize>)> = Vec::new();
    for (offset, character) in unquoted(path) {
        match (character, open.last_mut()) {
            ('(' | '[', _) => {
                let is_a_call =
                    path[..offset].ends_with("match") || path[..offset].ends_with("search");
                open.push((is_a_call && character == '(', None));
            }
            (',', Some((true, start))) => *start = Some(offset + 1),
            (')' | ']', _) => {
                let Some((_, Some(start))) = open.pop() else { continue };
                let literal = path[start..offset].trim_start();
                let range = offset - literal.len()..offset;
                let pattern =
                    unescape(literal.trim_end()).filter(|_| literal.starts_with(['\'', '"']));
                match pattern.map(|pattern| iregexp::compile(&pattern, false)) {
                    Some(Err(PatternError::TooLarge)) => {
                        return Err(PathError::TooComplex(range, Excess::Pattern));
                    }
                    Some(Err(PatternError::Invalid(fault))) => {
                        let problem = format!("its pattern is not RFC 9485: {fault}");
                        return Err(PathError::Invalid(Slip {
                            range,
                            problem,
                            reading: Reading::Pattern,
                        }));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::json::Document;
    use crate::json::path::JsonPath;

    #[test]
    fn match_takes_the_whole_text_and_search_a_part() {
        let document = Document::of(r#"{"a": "ab", "b": "abc", "c": 1}"#);
        let count = |path| JsonPath::new(path).unwrap().select(document.root()).count();
        assert_eq!(count("$[?match(@, 'a.|x')]"), 1);
        assert_eq!(count("$[?search(@, 'a.')]"), 2);
        assert_eq!(count("$[?search(@, '(')]"), 0);
    }
}
