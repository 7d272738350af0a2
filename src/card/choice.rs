//! Which card each citation gets, and its expansion.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::evaluate::Usage;
use super::expand::Expansion;
use super::outline::shows_something;
use super::{Template, value};
use crate::json::Node;
use crate::json::path::{JsonPath, Segment};
use crate::manifest::Field;
use crate::manifest::is_card;
use crate::resolve::{Citation, FieldOutcome, Status};
use crate::source::{Limit, Refusal};

#[derive(Default)]
pub struct ItemCard<'a> {
    /// The template that was used.
    pub template: Option<Node<'a>>,
    /// It shows nothing, and no fault of the template or of a binding says why.
    pub is_blank: bool,
    pub expansion: Expansion<'a>,
}

#[derive(Default)]
pub struct Cards<'a> {
    /// There is one for each citation that the budget reached, if the function has cards.
    pub by_item: Vec<ItemCard<'a>>,
    /// The templates that came in the response.
    pub dynamic: Vec<Template<'a>>,
    /// How many citations came after the budget was spent.
    pub past_budget: usize,
    /// Each path that led to a value on some item.
    pub bound: HashSet<String>,
    /// These paths led to a value on items that give no citation.
    bound_on_skipped_items: HashSet<String>,
    /// A binding took a field of the citation, which the item lacks.
    pub has_used_fallback: bool,
    /// `template_selector` picked a card, and not the path to one.
    pub has_picked_a_card: bool,
}

/// The work that all cards of a run have taken so far.
#[derive(Default)]
pub struct Budget {
    spent: usize,
}

impl<'a> Cards<'a> {
    pub fn expand(
        citations: &[Citation<'a>],
        selector: Option<&JsonPath>,
        fixed: Option<&Template<'a>>,
        budget: &mut Budget,
    ) -> Result<Self, Refusal> {
        if selector.is_none() && fixed.is_none() {
            return Ok(Self::default());
        }
        let mut dynamic = DynamicTemplates::default();
        let mut usage = Usage::default();
        // An item that gives no citation is checked too, but no reader sees what its card binds.
        let mut unseen_usage = Usage::default();
        let mut by_item = Vec::new();
        for citation in citations {
            if budget.spent > Limit::AllCards.most() {
                break;
            }
            let selected = selector.map(|selector| dynamic.select(selector, citation, budget));
            let Some(template) = selected.transpose()?.flatten().or(fixed) else {
                by_item.push(ItemCard::default());
                continue;
            };
            let usage =
                if citation.status == Status::Skipped { &mut unseen_usage } else { &mut usage };
            by_item.push(ItemCard::expand(template, citation, usage)?);
            budget.spent += std::mem::take(&mut usage.bytes);
        }
        Ok(Self {
            past_budget: citations.len() - by_item.len(),
            by_item,
            has_picked_a_card: dynamic.has_picked_a_card,
            dynamic: dynamic.templates,
            bound: usage.bound,
            bound_on_skipped_items: unseen_usage.bound,
            has_used_fallback: usage.has_used_fallback,
        })
    }

    /// Whether a path, as a card writes it, led to a value on any item.
    pub fn has_bound(&self, path: &str) -> bool {
        let spelt = if path.starts_with('$') { path.to_owned() } else { format!(".{path}") };
        self.bound.contains(&spelt) || self.bound_on_skipped_items.contains(&spelt)
    }
}

impl<'a> ItemCard<'a> {
    fn expand(
        template: &Template<'a>,
        citation: &Citation,
        usage: &mut Usage,
    ) -> Result<Self, Refusal> {
        let item = citation.item.value;
        let is_skipped = citation.status == Status::Skipped;
        let mut expansion = Expansion::default();
        if template.is_valid() && (item.is_object() || !is_skipped) {
            expansion = template.expand(item, &fields(citation), &ambiguous(citation), usage)?;
        }
        let is_explained = template.outline.is_blank
            || template.outline.may_lose_content
            || !template.faults.is_empty()
            || !expansion.faults.is_empty();
        let is_blank =
            !is_explained && expansion.card.as_ref().is_some_and(|card| !shows_something(card));
        if is_skipped {
            expansion.card = None;
        }
        Ok(Self { template: Some(template.node), is_blank, expansion })
    }
}

/// Many items select the same few templates, so each is found and compiled once.
#[derive(Default)]
struct DynamicTemplates<'a> {
    templates: Vec<Template<'a>>,
    has_picked_a_card: bool,
    indexes_by_node: HashMap<usize, usize>,
    nodes_by_path: HashMap<(usize, &'a str), Option<Node<'a>>>,
}

impl<'a> DynamicTemplates<'a> {
    fn select(
        &mut self,
        selector: &JsonPath,
        &Citation { payload, item, .. }: &Citation<'a>,
        budget: &mut Budget,
    ) -> Result<Option<&Template<'a>>, Refusal> {
        let Some((picked, _)) = selector.first(item.value) else { return Ok(None) };
        let found = match picked {
            Value::String(path) => self.find(path, payload, budget),
            _ => Some(item.at(picked)).filter(|node| is_card(*node)),
        };
        let Some(node) = found else { return Ok(None) };
        self.has_picked_a_card |= !picked.is_string();
        let index = match self.indexes_by_node.entry(node.identity()) {
            Entry::Occupied(index) => *index.get(),
            Entry::Vacant(index) => {
                self.templates.push(Template::compile(node)?);
                *index.insert(self.templates.len() - 1)
            }
        };
        Ok(self.templates.get(index))
    }

    fn find(&mut self, path: &'a str, payload: Node<'a>, budget: &mut Budget) -> Option<Node<'a>> {
        *self.nodes_by_path.entry((payload.identity(), path)).or_insert_with(|| {
            let path = JsonPath::new(path)?;
            // Such a path may search the whole response, and each item may bring another.
            if !path.segments().iter().all(Segment::is_singular) {
                budget.spent += payload.document.length();
            }
            path.select(payload).next().filter(|node| is_card(*node))
        })
    }
}

fn fields(citation: &Citation) -> Value {
    Field::ALL.into_iter().filter_map(|field| Some((field.key(), citation.text(field)?))).collect()
}

/// The mapped fields whose names the item has too, with other values.
fn ambiguous(citation: &Citation) -> Vec<Field> {
    let differs = |field: &Field| {
        let FieldOutcome::Found(mapped, None) = citation.fields[*field] else { return false };
        let own = value::member(citation.item.value, field.key());
        own.is_some_and(|own| own != mapped && value::to_text(own) != value::to_text(mapped))
    };
    [Field::Url, Field::Title, Field::Subtitle].into_iter().filter(differs).collect()
}
