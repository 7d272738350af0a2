//! A proposed mapping as edits to the manifest: a fix if it is safe, and else a suggestion.

use serde_json::{Map, Value};

use super::Tool;
use super::advice::entries;
use crate::diagnostic::{Edit, Fix, Fixes, Suggestion};
use crate::json::edit::{self, Content};
use crate::manifest::{Field, Function, Key, Mapping, Semantics};
use crate::suggest::{Doubt, Proposal, Proposals};

/// A fix if one proposal leads and nothing puts it in doubt, and else a suggestion for each leader.
pub fn proved(tool: &Tool, proposals: &Proposals, old: &Mapping, is_guessed: bool) -> Fixes {
    let mut fixes = Fixes::default();
    let Some(function) = tool.function else { return fixes };
    let is_tied = proposals.leaders().len() > 1;
    for Proposal { mapping, score, .. } in proposals.leaders() {
        let url = mapping.fields[Field::Url].valid();
        let has_other_links = url.is_none() || url != old.fields[Field::Url].valid();
        if has_other_links && score.doubted * 2 > score.clickable {
            continue;
        }
        let Some(fix) = rewrite(function, mapping) else { continue };
        let doubt = match tool.evidence.doubt(mapping, old) {
            Some(Doubt::NoGain) => continue,
            Some(doubt) => doubt,
            None if is_guessed => Doubt::GuessedFunction,
            None if is_tied => Doubt::Tied,
            None => {
                fixes.fix = Some(fix);
                continue;
            }
        };
        let is_sole_best = !is_tied && doubt != Doubt::WorsensAResponse;
        fixes.suggestions.push(Suggestion { fix, reason: doubt.to_string(), is_sole_best });
    }
    fixes
}

/// Suggestions for proposals that were found in a schema.
pub fn drafted(tool: &Tool, proposals: &Proposals) -> Fixes {
    let is_sole_best = proposals.leaders().len() == 1;
    let suggestion = |leader: &Proposal| {
        // The schema may be the one that is old, so it replaces no `data_path` that the author wrote.
        let paths = tool.mapping.data_path.valid().zip(leader.mapping.data_path.valid());
        if paths.is_some_and(|(old, new)| !old.as_str().eq_ignore_ascii_case(new.as_str())) {
            return None;
        }
        let fix = rewrite(tool.function?, &leader.mapping)?;
        Some(Suggestion { fix, reason: Doubt::OnlyASchema.to_string(), is_sole_best })
    };
    Fixes { fix: None, suggestions: proposals.leaders().iter().filter_map(suggestion).collect() }
}

/// The edits that give a function the mapping `new`.
fn rewrite(function: &Function, new: &Mapping) -> Option<Fix> {
    // A new block would stand beside the one that is misplaced or misspelt.
    if function.semantics.is_none() && function.is_unreadable(Key::DataPath) {
        return None;
    }
    if function.semantics.is_some_and(|semantics| !semantics.node.value.is_object()) {
        return None;
    }
    let changes = new.changes_from(&function.mapping);
    let title = format!("write {}", entries(&changes));
    let mut edits = Vec::new();
    let (mut block, mut properties) = (Map::new(), Map::new());
    for (key, path) in changes {
        if let Some(node) = function.value_of(key) {
            edits.push(edit::replace(node, path.as_str()));
        } else if key == Key::DataPath {
            block.insert(key.to_string(), path.as_str().into());
        } else if function.is_unreadable(key) {
            // Its misspelt key is about to be fixed, and would then stand twice.
            return None;
        } else {
            properties.insert(key.to_string(), path.as_str().into());
        }
    }
    match function.value_of(Key::Properties) {
        _ if properties.is_empty() => {}
        Some(object) => edits.push(edit::append(object, members(&properties))),
        None => drop(block.insert(Key::Properties.to_string(), properties.into())),
    }
    match function.semantics {
        _ if block.is_empty() => {}
        Some(semantics) => edits.push(edit::append(semantics.node, members(&block))),
        None => edits.push(adopt(function, Content::New(block.into()))?),
    }
    Some(edit::fix(title, function.node, edits))
}

fn members(object: &Map<String, Value>) -> Vec<(&str, Content<'static>)> {
    object.iter().map(|(key, value)| (key.as_str(), Content::New(value.clone()))).collect()
}

/// Gives `response_semantics` to a function that has none.
pub fn adopt(function: &Function, block: Content) -> Option<Edit> {
    let (object, member) = match function.node.get("capabilities") {
        Some(capabilities) => (capabilities, (Semantics::NAME, block)),
        None => {
            (function.node, ("capabilities", Content::Nested(Semantics::NAME, Box::new(block))))
        }
    };
    object.value.is_object().then(|| edit::append(object, vec![member]))
}
