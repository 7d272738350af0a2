//! A filter that tells the records without a link from the others, for the config's `uncited`.

use serde_json::Value;

use super::{LOOKED_AT, names};
use crate::json::Node;
use crate::json::path::JsonPath;
use crate::resolve::Citation;

/// `@.status == 'draft'`: a member on which the records with a link agree, and the others differ.
pub fn filter_for(citations: &[Citation]) -> Option<String> {
    let items = |has_a_link: bool| -> Vec<_> {
        let alike = citations.iter().filter(|citation| citation.link.is_some() == has_a_link);
        alike.map(|citation| citation.item).take(LOOKED_AT).collect()
    };
    let (linked, unlinked) = (items(true), items(false));
    let mut candidates: Vec<_> = unlinked.first()?.keys().take(LOOKED_AT).collect();
    candidates.sort_by_key(|name| !names::is_a_state(name));
    candidates.into_iter().find_map(|name| filter_on(name, &linked, &unlinked))
}

fn filter_on(name: &str, linked: &[Node], unlinked: &[Node]) -> Option<String> {
    const MOST_VALUES: usize = 3;
    let usual = &linked.first()?.value[name];
    let mut values: Vec<_> = unlinked.iter().map(|item| &item.value[name]).collect();
    // One record agrees with itself on its id and its title too, and many may lack a member by chance.
    let is_a_state = names::is_a_state(name) || values[0].is_boolean();
    let is_telling = is_a_state || linked.len() > 1 && !usual.is_null();
    let others_agree = linked.iter().all(|item| item.value[name] == *usual);
    if !is_telling || !others_agree || values.contains(&usual) {
        return None;
    }
    values.sort_by_key(|value| value.to_string());
    values.dedup();
    let member = JsonPath::to_member(name)?.as_str().replacen('$', "@", 1);
    let test = |value: &&Value| Some(format!("{member} == {}", literal(value)?));
    let tests = values.iter().map(test).collect::<Option<Vec<_>>>()?;
    (tests.len() <= MOST_VALUES).then(|| tests.join(" || "))
}

/// A long text describes one record, and not a kind of records.
fn literal(value: &Value) -> Option<String> {
    const LONGEST: usize = 30;
    let is_plain = |character: char| character.is_alphanumeric() || " _-".contains(character);
    match value {
        Value::String(text) if text.len() <= LONGEST && text.chars().all(is_plain) => {
            Some(format!("'{text}'"))
        }
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}
