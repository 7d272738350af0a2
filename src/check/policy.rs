//! What the config and the flags say about findings and about single tools.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;

use crate::capture::CallName;
use crate::diagnostic::Level;
use crate::json::path::JsonPath;
use crate::resolve::{LinkPatterns, Wildcard};
use crate::rules::{Expectation, Expected, Rule};
use crate::source::{Source, Span};

#[derive(Clone, Default)]
pub struct Policy {
    /// The keys are names of rules.
    pub levels: HashMap<&'static str, Level>,
    pub ignores: Vec<Ignore>,
    pub calls: Vec<Call>,
    pub uncited: Option<Vec<UncitedEntry>>,
    pub links: LinkPatterns,
    /// The values of these members are never stored.
    pub redact: Vec<String>,
    /// `--init` is about to add the links of the functions that are new to the config.
    pub learns_links: bool,
    /// `--approve` is about to accept the changes, so they are not findings.
    pub is_approving: bool,
    /// The config may speak of plugins that this run does not check.
    pub is_partial: bool,
}

/// A tool, as an entry of the config can name it.
#[derive(Clone, Copy)]
pub struct ToolKey<'t> {
    pub manifest: Option<&'t Source>,
    pub name: Option<&'t str>,
}

/// The real path of the one plugin that an entry is for. Without one, it is for all.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PluginFilter(pub Option<PathBuf>);

/// An entry of the config's `calls`.
#[derive(Clone)]
pub struct Call {
    pub plugin: PluginFilter,
    pub name: CallName,
    pub arguments: Value,
    pub expectation: Option<Expectation>,
    pub span: Span,
}

#[derive(Clone)]
pub struct UncitedEntry {
    pub plugin: PluginFilter,
    pub function: Wildcard,
    /// With a filter, the entry names some records, and not the function itself.
    pub items: Option<JsonPath>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Ignore {
    pub plugin: PluginFilter,
    pub rule: &'static Rule,
    /// Without one, the entry is for every function.
    pub function: Option<String>,
    pub reason: Option<String>,
    pub span: Span,
}

impl PluginFilter {
    pub fn admits(&self, manifest: Option<&Source>) -> bool {
        self.0.as_ref().is_none_or(|file| manifest.is_some_and(|it| it.is_at(file)))
    }
}

impl Call {
    pub fn is_of(&self, tool: ToolKey) -> bool {
        tool.name == Some(&self.name.function) && self.plugin.admits(tool.manifest)
    }
}

impl UncitedEntry {
    pub fn is_for(&self, tool: ToolKey) -> bool {
        tool.name.is_some_and(|name| self.function.matches(name))
            && self.plugin.admits(tool.manifest)
    }
}

impl Policy {
    pub fn level_of(&self, rule: &Rule) -> Level {
        self.levels.get(rule.name).copied().unwrap_or(rule.level)
    }

    pub fn declares_uncited(&self, tool: ToolKey) -> bool {
        self.uncited.iter().flatten().any(|entry| entry.items.is_none() && entry.is_for(tool))
    }

    /// Whether the author has said which functions are not sources, so that none is guessed to be.
    pub(super) fn lists_the_uncited(&self) -> bool {
        let names_a_function = |entry: &UncitedEntry| entry.items.is_none();
        self.uncited.as_ref().is_some_and(|all| all.is_empty() || all.iter().any(names_a_function))
    }

    /// The filters for a tool's records that need no link.
    pub(super) fn exemptions_of(&self, tool: ToolKey) -> Vec<JsonPath> {
        let entries = self.uncited.iter().flatten().filter(|entry| entry.items.is_some());
        entries.filter(|entry| entry.is_for(tool)).filter_map(|it| it.items.clone()).collect()
    }

    /// Under `--init`, the links of a function that is new to the config become patterns, and need match none yet.
    pub(super) fn learns_the_links_of(&self, tool: ToolKey) -> bool {
        self.learns_links && !self.calls.iter().any(|call| call.is_of(tool))
    }

    pub(super) fn expects_citations_of(&self, tool: ToolKey) -> bool {
        let own = self.calls.iter().filter(|call| call.is_of(tool));
        own.flat_map(|call| &call.expectation)
            .any(|it| matches!(it.expected, Expected::Citations(1..)))
    }
}
