//! A function of a manifest, or a tool that is discovered at run time.

use super::NoSource;
use crate::card::Template;
use crate::json::path::JsonPath;
use crate::json::{Damage, Node};
use crate::manifest::{Domains, Function, Key, Mapping, Plugin, is_kiotas_sample};
use crate::resolve::link::{self, Link, Privacy};
use crate::resolve::{Citation, LinkAnswer, LinkAnswers, LinkFault, LinkPatterns};
use crate::source::Span;
use crate::suggest::{Evidence, ToolName, Verb};

pub struct Tool<'a> {
    /// There is none when no manifest is checked.
    pub plugin: Option<&'a Plugin<'a>>,
    /// A discovered tool has none.
    pub function: Option<&'a Function<'a>>,
    /// There is none for a discovered tool that nothing names.
    pub name: Option<&'a str>,
    /// A finding about the tool as a whole points here.
    pub name_node: Option<Node<'a>>,
    /// Where the config names a tool that its server does not list.
    pub wanted_at: Option<&'a Span>,
    pub mapping: &'a Mapping,
    pub template: Option<&'a Template<'a>>,
    pub evidence: &'a Evidence<'a>,
    /// Its responses are all recordings, which may be older than its schema.
    pub has_only_recordings: bool,
    /// Inference took the links of a response from this field.
    pub inferred_link: Option<&'a str>,
    /// What the config says that links look like.
    pub links: &'a LinkPatterns,
    /// `--init` is about to add patterns for its links.
    pub links_are_learnt: bool,
    pub link_answers: &'a LinkAnswers,
    /// A response gave a clickable citation.
    pub has_a_proof: bool,
    /// Each of its responses, if it has any, is an empty list.
    pub has_only_empty_lists: bool,
    /// Why it is not meant to be cited.
    pub no_source: Option<NoSource>,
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

    pub fn selector(&self) -> Option<&'a JsonPath> {
        self.function?.template_selector.valid()
    }

    /// Its card, if that should show the item and does not. An action's card may be a fixed message.
    pub fn constant_card(&self) -> Option<&'a Template<'a>> {
        let may_be_an_action = || {
            let verb = self.name.map(|name| ToolName::of(name).verb);
            self.no_source.is_some() || verb == Some(Verb::PossibleChange)
        };
        self.template
            .filter(|it| it.is_constant() && (is_kiotas_sample(it.node) || !may_be_an_action()))
    }

    /// There is a fault only if the link was opened and led to no page.
    pub fn fault_of(&self, link: &str) -> Option<LinkFault> {
        match self.link_answers.get(link)? {
            LinkAnswer::Broken(fault) => Some(*fault),
            _ => None,
        }
    }

    /// The host of links to this machine that the config allows. The real server sends another host.
    pub fn test_host(&self, citations: &[Citation]) -> Option<String> {
        let is_local = |it: &&Citation| it.link == Some(Link::Private(Privacy::Localhost));
        let link = link::parse(citations.iter().find(is_local)?.url()?)?;
        let host = link.host_str()?;
        self.links.names_the_host_of(&link).then(|| host.to_owned())
    }

    pub fn has_a_response(&self) -> bool {
        !self.evidence.responses.is_empty()
    }

    /// Whether no reply of today has data that could overrule the schema.
    pub fn may_be_older_than_its_schema(&self) -> bool {
        self.has_only_recordings || self.evidence.payloads().next().is_none()
    }

    /// "its card is missing": the file of this tool that has this damage.
    pub fn damaged_file(&self, damage: Damage) -> Option<&'static str> {
        let [card, runtime] = match damage {
            Damage::Missing => ["its card is missing", "the file of its runtime is missing"],
            Damage::Unparsed => {
                ["its card does not parse", "the file of its runtime does not parse"]
            }
        };
        if self.function.is_some_and(|function| function.card_damage == Some(damage)) {
            return Some(card);
        }
        let runtimes = &self.plugin?.runtimes;
        let own = self.name.map_or_else(|| runtimes.all.iter().collect(), |name| runtimes.of(name));
        own.iter().any(|it| it.file_damage == Some(damage)).then_some(runtime)
    }

    pub fn domains(&self) -> Option<&'a Domains<'a>> {
        self.plugin?.domains.as_ref()
    }
}
