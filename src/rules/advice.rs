//! A proposed mapping as a line of help.

use serde_json::{Map, Value};

use super::{ResolvedReply, Tool, fixes};
use crate::card::Purpose;
use crate::diagnostic::Fixes;
use crate::diagnostic::wording::{count, list, one_line, quote, quote_all};
use crate::json::Node;
use crate::json::path::JsonPath;
use crate::manifest::{Field, Key, Mapping, Path};
use crate::resolve::Resolution;
use crate::resolve::link::{Defect, Link};
use crate::suggest::{self, Proposal, Proposals, addresses};

/// What to write, in words and as edits.
pub struct Advice {
    pub help: String,
    pub fixes: Fixes,
}

impl Advice {
    pub fn in_words(help: impl Into<String>) -> Self {
        Self { help: help.into(), fixes: Fixes::default() }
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
pub fn proof(Proposal { mapping, score, .. }: &Proposal, old: &Mapping) -> String {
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
        [(Key::TITLE, _)] => {
            format!("{} gives {}", entries(&changes), count(score.titled, "title"))
        }
        [_] => format!("{} {outcome}", entries(&changes)),
        _ => format!("mapping {} {outcome}", entries(&changes)),
    }
}

/// The proof of the best proposal, and of each that is as good.
pub fn proofs(proposals: &Proposals, old: &Mapping) -> Option<String> {
    if let Some(choice) = open_choice(proposals) {
        return Some(choice);
    }
    let proofs: Vec<_> = proposals.leaders().iter().map(|leader| proof(leader, old)).collect();
    (!proofs.is_empty()).then(|| proofs.join("; or "))
}

/// The fields that could serve, each with its first value, where no name says which is meant.
pub fn open_choice(proposals: &Proposals) -> Option<String> {
    let (field, rivals) = proposals.open_choice()?;
    let spell = |rival: &Proposal| {
        let value = rival.first[field].as_ref().map(|value| format!(" ({})", quote(value)));
        Some(quote(rival.path(field)?) + &value.unwrap_or_default())
    };
    let (rivals, key) = (list(rivals.into_iter().filter_map(spell), "or"), field.key());
    Some(format!(
        "no field has a known name, so you must choose: {rivals}. Map one as `{key}` in `properties`, or make the server return a `{key}`"
    ))
}

/// Both ways out for functions whose records have no link at all.
pub fn link_or_uncited(functions: &[&str]) -> String {
    let order = "make the server return an absolute `url` for each record, and map it if the function has `properties`";
    if functions.is_empty() {
        return order.to_owned();
    }
    let names = one_line(&functions.into());
    format!("{order}; or, if this data has no page, add `\"uncited\": {names}` to citecheck.json")
}

/// A discovered tool has no place for a mapping, so its block is shown to be pasted.
pub fn for_a_discovered_tool(advice: &str, Proposal { mapping, .. }: &Proposal) -> String {
    let mut block = Map::new();
    for (key, path) in mapping.changes_from(&Mapping::default()) {
        let holder = if key.is_property() {
            &mut block.entry("properties").or_insert(Value::Null)[key.name()]
        } else {
            block.entry(key.name()).or_insert(Value::Null)
        };
        *holder = path.as_str().into();
    }
    format!(
        "change the server: {advice}. The tool is discovered at run time, so the other way is to pin it \
        as a function, with `\"response_semantics\": {}`",
        one_line(&block.into())
    )
}

/// The help for inference that fails: a `advice` in the server, or else a mapping.
pub fn beyond_inference(
    resolved: &ResolvedReply,
    advice: &str,
    proposals: &Proposals,
) -> Option<String> {
    if let Some(choice) = open_choice(proposals) {
        return Some(choice);
    }
    let best = proposals.best()?;
    if resolved.tool.function.is_some() {
        let proofs = proofs(proposals, resolved.tool.mapping)?;
        return Some(format!("{advice}, or in `response_semantics`: {proofs}"));
    }
    if best.score.clickable == 0 {
        return Some(format!("no manifest can fix this, so change the server: {advice}"));
    }
    let block = suggest::whole_block(best, resolved.payloads);
    let outcome = count(block.score.clickable, "clickable citation");
    Some(format!("{}, which gives {outcome}", for_a_discovered_tool(advice, &block)))
}

/// What is still wrong with the links once `data_path` is that of `proposal`, to end a help with.
pub fn remaining_cause(resolved: &ResolvedReply, proposal: &Proposal) -> String {
    let Proposal { mapping, score, .. } = proposal;
    if score.clickable == score.items || resolved.tool.is_unreadable(Key::URL) {
        return String::new();
    }
    if score.clickable > 0 {
        return format!(
            "; the other {} no usable link",
            match score.items - score.clickable {
                1 => "one has".to_owned(),
                others => format!("{others} have"),
            }
        );
    }
    let links = Resolution::new(mapping, resolved.payloads)
        .map(|resolution| suggest::page_links(mapping, &resolution, resolved.payloads))
        .unwrap_or_default();
    if let Some(choice) = open_choice(&links) {
        return format!("; `url` finds no link there either, and {choice}");
    }
    let paths: Vec<_> = links.leaders().iter().filter_map(|link| link.path(Field::Url)).collect();
    if paths.is_empty() {
        let first = Resolution::of_first(1, mapping, resolved.payloads).citations.pop();
        let advice = first
            .and_then(|first| incomplete_link(first.item))
            .unwrap_or("make the server give each item a `url`".to_owned());
        return format!("; there is no usable link there either: {advice}");
    }
    format!("; `url` finds no link there either, and could be {}", quote_all(paths, "or"))
}

/// The help for an item whose link is under another name, and is not a whole address.
pub fn incomplete_link(item: Node) -> Option<String> {
    let (key, path, defect) =
        item.members().take(suggest::LOOKED_AT).find_map(|(key, member)| {
            let path = JsonPath::to_member(key).filter(suggest::names::names_a_page)?;
            match Link::judge(member.as_str().filter(|text| !addresses::may_be_an_endpoint(text))?)
            {
                Link::Dead(defect @ (Defect::Relative | Defect::NoScheme)) => {
                    Some((key, path, defect))
                }
                _ => None,
            }
        })?;
    let (name, problem, entry) = (quote(key), defect.problem(), entry(Key::URL, &path));
    Some(format!(
        "{name} looks like the link, but it {problem}; make the server return the whole address there, and map {entry}"
    ))
}

/// What is still wrong once the server sends `data` as it should, to end a help with.
pub fn cause_behind(resolved: &ResolvedReply, data: Node) -> String {
    let mapping = resolved.tool.mapping;
    let score = Proposal::new(mapping.clone(), &[data]).score;
    if score.clickable > 0
        || score.items == 0 && score.has_list
        || resolved.tool.is_unreadable(Key::DataPath)
    {
        return String::new();
    }
    let mut proposals = suggest::data_paths(mapping, &[data]);
    proposals.retain(|proposal| proposal.score.clickable > 0);
    match proposals.best() {
        Some(best) => format!(". Then the mapping must change too: {}", proof(best, mapping)),
        None => ". Then each record also needs an absolute `url`".to_owned(),
    }
}

/// What the responses offer in place of a `data_path`, `url` or `title` that is missing or no path.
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
        Key::TITLE => {
            suggest::titles(&old, &Resolution::new(&old, response.payloads)?, response.payloads)
        }
        _ => return None,
    };
    let fixes = fixes::proved(tool, &proposals, &old, response.is_guessed);
    Some(Advice { help: proofs(&proposals, &old)?, fixes })
}

/// The link of a button that the card puts together from the item's fields.
pub fn link_that_the_card_builds(tool: &Tool) -> Option<String> {
    let mut addresses = tool.template?.outline.addresses.iter();
    let built = addresses.find_map(|address| {
        address
            .string
            .as_str()
            .filter(|text| address.purpose == Purpose::Link && text.contains("${"))
    })?;
    Some(format!("only the card builds a link, {}, and no JSONPath can do that", quote(built)))
}
