//! The entries of the config's `ignore` and `uncited`: what they silence, and which match nothing.

use std::cell::Cell;
use std::collections::HashMap;

use super::tool_replies::ToolReplies;
use super::{Ignore, Policy, ToolKey, UncitedEntry};
use crate::rules::{Precedence, Rule, UnusedEntry};

pub struct Ignoring<'p> {
    policy: &'p Policy,
    /// The keys have a rule and a function, and the values are indexes into the policy's entries.
    indexes: HashMap<(&'static str, Option<&'p str>), Vec<usize>>,
    is_used: Vec<Cell<bool>>,
}

impl<'p> Ignoring<'p> {
    pub fn new(policy: &'p Policy) -> Self {
        let mut indexes: HashMap<_, Vec<_>> = HashMap::new();
        for (index, entry) in policy.ignores.iter().enumerate() {
            indexes.entry((entry.rule.name, entry.function.as_deref())).or_default().push(index);
        }
        Self { policy, indexes, is_used: vec![Cell::new(false); policy.ignores.len()] }
    }

    pub fn silences(&self, rule: &'static Rule, tool: ToolKey) -> bool {
        let for_all = self.take(rule, ToolKey { name: None, ..tool });
        self.take_by_name(rule, tool).or(for_all).is_some()
    }

    /// The entry that names both this rule and this function.
    pub fn take_by_name(&self, rule: &'static Rule, tool: ToolKey) -> Option<&'p Ignore> {
        tool.name.and_then(|_| self.take(rule, tool))
    }

    /// Every entry that fits counts as used from now on.
    fn take(&self, rule: &'static Rule, tool: ToolKey) -> Option<&'p Ignore> {
        let mut first = None;
        for &index in self.indexes.get(&(rule.name, tool.name))? {
            let entry = &self.policy.ignores[index];
            if entry.plugin.admits(tool.manifest) {
                self.is_used[index].set(true);
                first = first.or(Some(entry));
            }
        }
        first
    }

    /// The entries that match nothing, although this run has seen what they are about.
    pub fn unused(&self, seen: &SeenTools) -> Vec<UnusedEntry<'p>> {
        let ignores = self.policy.ignores.iter().zip(&self.is_used);
        let ignores = ignores.filter(|(entry, is_used)| !is_used.get() && seen.can_judge(entry));
        let uncited = self.policy.uncited.iter().flatten().filter(|it| seen.has_no_match_for(it));
        ignores
            .map(|(entry, _)| UnusedEntry { key: "ignore", span: &entry.span })
            .chain(uncited.map(|entry| UnusedEntry { key: "uncited", span: &entry.span }))
            .collect()
    }
}

/// The tools of a run. An entry may be for another part of the project, or for a reply that is left out.
pub struct SeenTools<'s, 'm, 'r> {
    tools: &'s [ToolReplies<'m, 'r>],
    by_name: HashMap<&'m str, Vec<&'s ToolReplies<'m, 'r>>>,
    is_partial: bool,
    knows_every_tool: bool,
}

impl<'s, 'm, 'r> SeenTools<'s, 'm, 'r> {
    pub fn new(tools: &'s [ToolReplies<'m, 'r>], is_partial: bool, is_complete: bool) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for tool in tools {
            by_name.entry(tool.name.unwrap_or_default()).or_default().push(tool);
        }
        Self { tools, by_name, is_partial, knows_every_tool: is_complete && !is_partial }
    }

    fn can_judge(&self, entry: &Ignore) -> bool {
        if entry.rule.precedence == Precedence::Comparison {
            return false;
        }
        let is_admitted = |tool: &&ToolReplies| entry.plugin.admits(tool.key().manifest);
        let has_what_it_needs =
            |tool: &ToolReplies| !entry.rule.is_about_replies() || !tool.pairings.is_empty();
        let Some(name) = entry.function.as_deref() else {
            let mut own = self.tools.iter().filter(is_admitted);
            return !self.is_partial && own.any(has_what_it_needs);
        };
        let named = self.by_name.get(name).into_iter().flatten().copied();
        let own: Vec<_> = named.filter(is_admitted).collect();
        if own.is_empty() { self.knows_every_tool } else { own.into_iter().all(has_what_it_needs) }
    }

    fn has_no_match_for(&self, entry: &UncitedEntry) -> bool {
        let mut own = self.tools.iter().filter(|tool| entry.is_for(tool.key())).peekable();
        if own.peek().is_none() {
            return self.knows_every_tool;
        }
        entry.items.as_ref().is_some_and(|filter| {
            own.all(|tool| !tool.pairings.is_empty() && !tool.has_a_record_for(filter))
        })
    }
}
