//! What an OpenAPI file or a list of tools says of a tool.

use std::cell::OnceCell;

use crate::json::path::JsonPath;
use crate::json::{Document, Node};
use crate::manifest::{Field, Function, Key, Mapping, Mode, Path};
use crate::resolve::{RESULTS_ALIASES, Resolution};
use crate::schema::{Catalog, Effect, Entry, Shape};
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

    /// Where the server does not mark its tool, a pinned copy can still warn of a change.
    pub fn effect(&self) -> Effect {
        let own = self.entry.map_or(Effect::Unknown, Entry::effect);
        match (own, self.pinned.map(Entry::effect)) {
            (Effect::Unknown, Some(pinned @ Effect::HintsAtAChange { .. })) => pinned,
            _ => own,
        }
    }

    /// Whether the server's tool, or its pinned copy, has a mark.
    pub fn is_marked(&self, has_the_mark: fn(&Entry<'a>) -> bool) -> bool {
        self.entry.into_iter().chain(self.pinned).any(has_the_mark)
    }

    /// Whether the result has a link anywhere, also where Copilot would not look.
    pub fn has_a_link(&self, mapping: &Mapping) -> bool {
        self.promises_a_link(mapping)
            || self.sample().into_iter().any(|payload| suggest::link_in(payload).is_some())
            || self.likely_links(mapping).best().is_some()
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
        self.link(mapping).is_some()
    }

    /// The path or the alias under which the schema has the link, and what it says of the link.
    pub fn link<'m>(&self, mapping: &'m Mapping) -> Option<(&'m str, Shape<'a>)> {
        let item = self.items(mapping)?;
        let is_text = |(_, shape): &(&str, Shape)| shape.is_present() && shape.may_be_text();
        match (&mapping.fields[Field::Url], mapping.mode()) {
            (Path::Valid(path), _) => Some((path.as_str(), item.walk(path).ok()?)).filter(is_text),
            (_, Mode::Inferred) => {
                Field::Url.aliases().iter().map(|alias| (*alias, item.member(alias))).find(is_text)
            }
            (_, Mode::Explicit) => None,
        }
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
        lists.retain(|Proposal { mapping, score, .. }| {
            let name = mapping.data_path.valid().and_then(JsonPath::last_name).unwrap_or_default();
            let is_the_main_list = !is_a_record && !names::is_aside(name) && !names::is_parts(name);
            score.has_list && score.items > 0 && (is_the_main_list || names::is_results(name))
        });
        lists
    }

    /// Whether the result is described as a list of records.
    pub fn returns_records(&self, function: Option<&Function>) -> bool {
        let has_members = |item: Shape| !item.names().is_empty();
        let data_path = function.and_then(|function| function.mapping.data_path.valid());
        let selected = data_path.and_then(|path| self.response.walk(path).ok());
        selected.is_some_and(|selected| has_members(selected.elements()))
            || self.lists_elsewhere().best().is_some()
            || (self.has_an_inferred_list()
                && self.items(&Mapping::default()).is_some_and(has_members))
    }

    /// Whether inference finds a list in the response.
    pub fn has_an_inferred_list(&self) -> bool {
        let mut aliased = RESULTS_ALIASES.into_iter().map(|alias| self.response.member(alias));
        self.response.is_list() || aliased.any(|member| member.is_list())
    }

    /// The keys whose paths lead to something in the schema. No fix may leave those.
    pub fn confirmed_paths(&self, mapping: &Mapping) -> Vec<Key> {
        let Some(item) = self.items(mapping) else { return Vec::new() };
        let is_confirmed = |field: &Field| match mapping.fields[*field].valid() {
            Some(path) => item.has(path),
            None => *field == Field::Url && self.promises_a_link(mapping),
        };
        let fields = Field::ALL.into_iter().filter(is_confirmed).map(Key::Field);
        self.confirms_data_path(mapping)
            .then_some(Key::DataPath)
            .into_iter()
            .chain(fields)
            .collect()
    }

    /// Whether the schema has a list or a record where `data_path` leads.
    fn confirms_data_path(&self, mapping: &Mapping) -> bool {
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
