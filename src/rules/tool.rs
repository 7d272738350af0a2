//! A function of a manifest or a tool that is discovered at run time, and what describes it.

use std::cell::OnceCell;

use crate::card::Template;
use crate::json::{Document, Node};
use crate::manifest::{Domains, Field, Function, Key, Mapping, Path, Plugin};
use crate::resolve::RESULTS_ALIASES;
use crate::schema::{Catalog, Entry, Shape};
use crate::source::Span;
use crate::suggest::{self, Evidence};

pub struct Tool<'a> {
    /// There is none when no manifest is checked.
    pub plugin: Option<&'a Plugin<'a>>,
    /// A discovered tool has none.
    pub function: Option<&'a Function<'a>>,
    /// There is none for a discovered tool that nothing names.
    pub name: Option<&'a str>,
    pub mapping: &'a Mapping,
    pub template: Option<&'a Template<'a>>,
    pub evidence: &'a Evidence<'a>,
}

impl<'a> Tool<'a> {
    pub fn value_of(&self, key: Key) -> Option<Node<'a>> {
        self.function?.value_of(key)
    }

    pub fn span_of(&self, key: Key) -> Option<Span> {
        Some(self.value_of(key)?.span())
    }

    pub fn is_unreadable(&self, key: Key) -> bool {
        self.function.is_some_and(|function| function.is_unreadable(key))
    }

    pub fn has_a_response(&self) -> bool {
        !self.evidence.responses.is_empty()
    }

    pub fn domains(&self) -> Option<&'a Domains<'a>> {
        self.plugin?.domains.as_ref()
    }
}

/// What an OpenAPI file or a list of tools says of a tool.
pub struct Described<'d, 'a> {
    pub entry: Option<&'d Entry<'a>>,
    pub response: Shape<'a>,
    /// The catalog that should have the function, and does not.
    pub missing_from: Option<&'d Catalog<'a>>,
    sample: OnceCell<Option<Document<'static>>>,
}

impl<'d, 'a> Described<'d, 'a> {
    pub fn new(entry: Option<&'d Entry<'a>>, missing_from: Option<&'d Catalog<'a>>) -> Self {
        let response = entry.map_or_else(Shape::unknown, Entry::response);
        Self { entry, response, missing_from, sample: OnceCell::new() }
    }

    /// The payloads of a response that is made from the schema, if there is a schema.
    pub fn sample(&self) -> Vec<Node<'_>> {
        let sample = self.sample.get_or_init(|| suggest::sample(&self.response));
        sample.iter().map(Document::root).collect()
    }

    /// Whether the schema has a list or a record where `data_path` leads.
    pub fn confirms_data_path(&self, mapping: &Mapping) -> bool {
        let Some(item) = mapping.data_path.valid().and(self.items(mapping)) else { return false };
        let has = |field: Field| match mapping.fields[field].valid() {
            Some(path) => item.has(path) && path.segments().iter().all(|it| it.name().is_some()),
            None => field.aliases().iter().any(|alias| item.member(alias).is_present()),
        };
        let is_a_list = mapping
            .data_path
            .valid()
            .is_some_and(|path| self.response.walk(path).is_ok_and(|selected| selected.is_list()));
        is_a_list || has(Field::Url) || has(Field::Title)
    }

    /// What the schema says of the items that `data_path` selects, or else that inference finds.
    pub fn items(&self, mapping: &Mapping) -> Option<Shape<'a>> {
        let selected = match &mapping.data_path {
            Path::Valid(path) => self.response.walk(path).ok()?,
            Path::Absent => {
                let mut aliased =
                    RESULTS_ALIASES.into_iter().map(|alias| self.response.member(alias));
                aliased.find(Shape::is_list).unwrap_or_else(|| self.response.clone())
            }
            Path::Broken | Path::Unknown => return None,
        };
        Some(selected.items())
    }
}
