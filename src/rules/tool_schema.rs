//! What an OpenAPI file or a list of tools says of a tool.

use std::cell::OnceCell;

use crate::json::path::JsonPath;
use crate::json::{Document, Node};
use crate::manifest::{Field, Mapping, Mode, Path};
use crate::resolve::{RESULTS_ALIASES, Resolution};
use crate::schema::{Catalog, Entry, Shape};
use crate::suggest::{self, Proposal, Proposals, names};

pub struct ToolSchema<'d, 'a> {
    pub entry: Option<&'d Entry<'a>>,
    pub response: Shape<'a>,
    /// The catalog that should have the function, and does not.
    pub missing_from: Option<&'d Catalog<'a>>,
    /// The manifest's copy of `entry`, where that is from the server's own list.
    pub pinned: Option<&'d Entry<'a>>,
    /// The runtimes that surely run it.
    pub claims: Vec<Node<'d>>,
    sample: OnceCell<Option<Document<'static>>>,
}

impl<'d, 'a> ToolSchema<'d, 'a> {
    pub fn new(entry: Option<&'d Entry<'a>>) -> Self {
        let response = entry.map_or_else(Shape::unknown, Entry::response);
        Self {
            entry,
            response,
            missing_from: None,
            pinned: None,
            claims: Vec::new(),
            sample: OnceCell::new(),
        }
    }

    /// The payloads of a response that is made from the schema, if there is a schema.
    pub fn sample(&self) -> Vec<Node<'_>> {
        let sample = self.sample.get_or_init(|| suggest::sample(&self.response));
        sample.iter().map(Document::root).collect()
    }

    /// The fields that may hold a link to the item's page, going by the schema.
    pub fn likely_links(&self, mapping: &Mapping) -> Proposals {
        let sample = self.sample();
        let resolution = Resolution::new(mapping, &sample);
        resolution.map(|it| suggest::page_links(mapping, &it, &sample)).unwrap_or_default()
    }

    /// Whether the schema has a text where Copilot will look for the link.
    pub fn promises_a_link(&self, mapping: &Mapping) -> bool {
        let Some(item) = self.items(mapping) else { return false };
        let is_text = |shape: Shape| shape.is_present() && shape.may_be_text();
        match (&mapping.fields[Field::Url], mapping.mode()) {
            (Path::Valid(path), _) => item.walk(path).is_ok_and(is_text),
            (_, Mode::Inferred) => {
                Field::Url.aliases().iter().any(|alias| is_text(item.member(alias)))
            }
            (_, Mode::Explicit) => false,
        }
    }

    /// Whether the schema surely lacks what `data_path` or `url` names.
    pub fn contradicts_the_link(&self, mapping: &Mapping) -> bool {
        let Some(data_path) = mapping.data_path.valid() else { return false };
        let Ok(selected) = self.response.walk(data_path) else { return true };
        mapping.fields[Field::Url].valid().is_some_and(|url| selected.items().walk(url).is_err())
    }

    /// The lists of records in a response that inference takes for one record.
    pub fn lists_elsewhere(&self) -> Proposals {
        let inference = Mapping::default();
        let links = self.likely_links(&inference);
        // What has an id, a title or a link of its own is a record, and the lists inside it are its parts.
        let is_a_record = self
            .response
            .names()
            .iter()
            .any(|name| Field::Title.aliases().contains(name) || names::is_an_id(name))
            || links
                .ranked
                .iter()
                .filter_map(|link| link.path(Field::Url))
                .any(JsonPath::is_only_names);
        let mut lists = suggest::data_paths(&inference, &self.sample());
        lists.retain(|Proposal { mapping, score }| {
            let name = mapping.data_path.valid().and_then(JsonPath::last_name).unwrap_or_default();
            let is_the_main_list = !is_a_record && !names::is_aside(name) && !names::is_parts(name);
            score.has_list && score.items > 0 && (is_the_main_list || names::is_results(name))
        });
        lists
    }

    /// Whether inference finds a list in the response.
    pub fn has_an_inferred_list(&self) -> bool {
        let mut aliased = RESULTS_ALIASES.into_iter().map(|alias| self.response.member(alias));
        self.response.is_list() || aliased.any(|member| member.is_list())
    }

    /// Whether the schema has a list or a record where `data_path` leads.
    pub fn confirms_data_path(&self, mapping: &Mapping) -> bool {
        let Some(item) = mapping.data_path.valid().and(self.items(mapping)) else { return false };
        let has = |field: Field| match mapping.fields[field].valid() {
            Some(path) => item.has(path) && path.is_only_names(),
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
