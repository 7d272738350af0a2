//! Which card each citation gets, and its expansion.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::evaluate::Usage;
use super::expand::Expansion;
use super::{Template, elements};
use crate::json::Node;
use crate::json::path::JsonPath;
use crate::manifest::Field;
use crate::resolve::{Citation, Status};
use crate::source::{Limit, Refusal};

#[derive(Default)]
pub struct ItemCard<'a> {
    /// The template that was used.
    pub template: Option<Node<'a>>,
    /// A fault of the template itself may explain what the card lacks.
    pub has_faulty_template: bool,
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
    /// A binding took a field of the citation, which the item lacks.
    pub has_used_fallback: bool,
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
        let mut by_item = Vec::new();
        for citation in citations {
            if budget.spent > Limit::AllCards.most() {
                break;
            }
            let selected = selector.map(|selector| dynamic.select(selector, citation));
            let Some(template) = selected.transpose()?.flatten().or(fixed) else {
                by_item.push(ItemCard::default());
                continue;
            };
            let mut expansion = Expansion::default();
            if template.is_valid() && citation.status != Status::Skipped {
                expansion = template.expand(citation.item.value, &fields(citation), &mut usage)?;
                budget.spent += std::mem::take(&mut usage.bytes);
            }
            let has_faulty_template = !template.faults.is_empty();
            by_item.push(ItemCard {
                template: Some(template.node),
                has_faulty_template,
                expansion,
            });
        }
        Ok(Self {
            past_budget: citations.len() - by_item.len(),
            by_item,
            dynamic: dynamic.templates,
            bound: usage.bound,
            has_used_fallback: usage.has_used_fallback,
        })
    }
}

/// Many items select the same few templates, so each is found and compiled once.
#[derive(Default)]
struct DynamicTemplates<'a> {
    templates: Vec<Template<'a>>,
    indexes_by_node: HashMap<usize, usize>,
    nodes_by_path: HashMap<(usize, &'a str), Option<Node<'a>>>,
}

impl<'a> DynamicTemplates<'a> {
    fn select(
        &mut self,
        selector: &JsonPath,
        &Citation { payload, item, .. }: &Citation<'a>,
    ) -> Result<Option<&Template<'a>>, Refusal> {
        let Some((Value::String(path), _)) = selector.first(item.value) else { return Ok(None) };
        let found = self.nodes_by_path.entry((payload.identity(), path)).or_insert_with(|| {
            JsonPath::new(path)?.select(payload).next().filter(|node| elements::is_card(*node))
        });
        let Some(node) = *found else { return Ok(None) };
        let index = match self.indexes_by_node.entry(node.identity()) {
            Entry::Occupied(index) => *index.get(),
            Entry::Vacant(index) => {
                self.templates.push(Template::compile(node)?);
                *index.insert(self.templates.len() - 1)
            }
        };
        Ok(self.templates.get(index))
    }
}

fn fields(citation: &Citation) -> Value {
    Field::ALL.into_iter().filter_map(|field| Some((field.key(), citation.text(field)?))).collect()
}
