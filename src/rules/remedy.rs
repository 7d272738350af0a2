//! A proposed mapping as a line of help, and as an edit to the manifest.

use serde_json::{Map, Value};

use super::Tool;
use crate::diagnostic::wording::{count, list, quote};
use crate::diagnostic::{Cures, Edit, Fix, Suggestion};
use crate::json::edit::{self, Content};
use crate::json::path::JsonPath;
use crate::manifest::{Function, Key, Mapping, Path, Semantics};
use crate::resolve::Resolution;
use crate::suggest::{self, Doubt, Proposal, Proposals};

/// What to write, in words and as edits.
pub struct Advice {
    pub help: String,
    pub cures: Cures,
}

impl Advice {
    pub fn in_words(help: impl Into<String>) -> Self {
        Self { help: help.into(), cures: Cures::default() }
    }
}

/// `"url": "$.html_url"`, as it goes into the manifest.
pub fn entry(key: Key, path: &JsonPath) -> String {
    quote(format!("\"{key}\": {}", Value::from(path.as_str())))
}

pub fn entries(changes: &[(Key, &JsonPath)]) -> String {
    list(changes.iter().map(|(key, path)| entry(*key, path)), "and")
}

/// "`$.hits` gives 3 clickable citations".
pub fn proof(Proposal { mapping, score }: &Proposal, old: &Mapping) -> String {
    let changes = mapping.changes_from(old);
    let outcome = match (score.clickable, score.items) {
        (0, 0) => "selects a list that is empty here".to_owned(),
        (0, items) => format!("selects {}", count(items, "item")),
        (clickable, _) => format!("gives {}", count(clickable, "clickable citation")),
    };
    match &changes[..] {
        [(Key::DataPath, path)] => format!("{} {outcome}", quote(path)),
        [(Key::DataPath, path), rest @ ..] => {
            format!("{} {outcome}, with {}", quote(path), entries(rest))
        }
        [_] => format!("{} {outcome}", entries(&changes)),
        _ => format!("mapping {} {outcome}", entries(&changes)),
    }
}

/// The proof of the best proposal, and of each that is as good.
pub fn proofs(proposals: &Proposals, old: &Mapping) -> Option<String> {
    let proofs: Vec<_> = proposals.leaders().iter().map(|leader| proof(leader, old)).collect();
    (!proofs.is_empty()).then(|| proofs.join("; or "))
}

/// A fix if one proposal leads and nothing puts it in doubt, and else a suggestion for each leader.
pub fn cures(tool: &Tool, proposals: &Proposals, old: &Mapping, is_guessed: bool) -> Cures {
    let mut cures = Cures::default();
    let Some(function) = tool.function else { return cures };
    let is_tied = proposals.leaders().len() > 1;
    for Proposal { mapping, .. } in proposals.leaders() {
        let Some(fix) = rewrite(function, mapping) else { continue };
        let doubt = match tool.evidence.doubt(mapping, old) {
            Some(Doubt::NoGain) => continue,
            Some(doubt) => doubt,
            None if is_guessed => Doubt::GuessedFunction,
            None if is_tied => Doubt::Tied,
            None => {
                cures.fix = Some(fix);
                continue;
            }
        };
        let is_sole_best = !is_tied && doubt != Doubt::WorsensAResponse;
        cures.suggestions.push(Suggestion { fix, reason: doubt.to_string(), is_sole_best });
    }
    cures
}

/// Suggestions for proposals that were found in a schema.
pub fn drafts(tool: &Tool, proposals: &Proposals) -> Cures {
    let is_sole_best = proposals.leaders().len() == 1;
    let suggestion = |leader: &Proposal| {
        let fix = rewrite(tool.function?, &leader.mapping)?;
        Some(Suggestion { fix, reason: Doubt::OnlyASchema.to_string(), is_sole_best })
    };
    Cures { fix: None, suggestions: proposals.leaders().iter().filter_map(suggestion).collect() }
}

/// What the responses offer in place of a `data_path` or `url` that is missing or no path.
pub fn replacement(tool: &Tool, key: Key) -> Option<Advice> {
    let answers = tool.evidence.responses.iter().filter(|response| !response.payloads.is_empty());
    let response = answers.min_by_key(|response| response.is_guessed)?;
    let mut old = tool.mapping.clone();
    let proposals = match key {
        Key::DataPath => {
            old.data_path = Path::Broken;
            suggest::data_paths(&old, response.payloads)
        }
        Key::URL => {
            suggest::page_links(&old, &Resolution::new(&old, response.payloads)?, response.payloads)
        }
        _ => return None,
    };
    let cures = cures(tool, &proposals, &old, response.is_guessed);
    Some(Advice { help: proofs(&proposals, &old)?, cures })
}

/// The edits that give a function the mapping `new`.
fn rewrite(function: &Function, new: &Mapping) -> Option<Fix> {
    // A new block would stand beside the one that is misplaced or misspelt.
    if function.semantics.is_none() && function.is_unreadable(Key::DataPath) {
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
            // Its misspelt key is about to be mended, and would then stand twice.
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
