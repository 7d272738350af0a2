//! The entries of `calls`, `uncited` and `ignore` that a run gives reason for.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::{Value, json};

use crate::check::{CheckedCall, Gate, Judgement, Policy, Report, Shortfall, Verdict};
use crate::rules::{Basis, UNPROVED};
use crate::source::{path, secret};
use crate::suggest::ReplyKind;

/// An entry, with the function that it is about.
pub type Entry<'r> = (&'r Judgement, Value);

pub struct Entries<'r> {
    pub report: &'r Report<'r>,
    pub policy: &'r Policy,
    /// It is the config's folder, where each entry must name its plugin.
    pub folder: Option<&'r Path>,
}

impl<'r> Entries<'r> {
    /// The gate repeats these calls, so each is one that this run was free to make by itself.
    pub fn calls(&self) -> Vec<Entry<'r>> {
        let judgements = self.report.judgements.iter();
        let by_name: HashMap<_, _> = judgements.map(|it| (identity(it), it)).collect();
        let mut written = HashSet::new();
        let mut entries = Vec::new();
        for call in self.report.calls.iter().filter(|call| is_worth_repeating(call)) {
            let record = call.record;
            let manifest = call.manifest.as_ref().map(|manifest| manifest.name.as_str());
            let Some(&judgement) = by_name.get(&(manifest, Some(&*record.name.function))) else {
                continue;
            };
            let is_known = self.policy.calls.iter().any(|old| old.is_of(judgement.facts.key()));
            if !is_known && written.insert(identity(judgement)) {
                let entry = json!({"function": record.name.function, "arguments": record.arguments, "expect": 1});
                entries.push(self.for_its_plugin(judgement, entry));
            }
        }
        entries
    }

    /// An entry is the author's word, so it is written only where nothing speaks for a source.
    pub fn uncited(&self) -> Vec<Entry<'r>> {
        let is_safe_to_list = |it: &&Judgement| it.facts.seems_uncited && !it.facts.may_be_a_source;
        let (candidates, others): (Vec<_>, Vec<_>) =
            self.report.judgements.iter().partition(is_safe_to_list);
        // An entry would also cover a source of that name on another server, and a `*` any name.
        let mut covered: HashSet<_> = others.into_iter().map(identity).collect();
        let mut entries = Vec::new();
        for judgement in candidates {
            let Some(name) = judgement.facts.name.as_deref() else { continue };
            let is_declared =
                judgement.facts.no_source.is_some_and(|why| why.basis() == Basis::Declared);
            if !is_declared && !name.contains('*') && covered.insert(identity(judgement)) {
                entries.push(match self.folder {
                    Some(_) => self.for_its_plugin(judgement, json!({"function": name})),
                    None => (judgement, name.into()),
                });
            }
        }
        entries
    }

    /// Only a call could prove an action whose schema has a link, and that call would change data.
    pub fn ignored(&self) -> Vec<Entry<'r>> {
        let needs_only_that = |it: &&Judgement| {
            let lacks_only_proof = matches!(&it.gate, Gate::Failed(Shortfall::Unaccepted { rules, .. }) if rules[..] == [&UNPROVED]);
            let is_an_action = it.facts.role.is_an_action() && !it.facts.may_be_a_source;
            it.verdict == Verdict::Likely && is_an_action && lacks_only_proof
        };
        let entry = |judgement: &'r Judgement| {
            let reason = "it is an action, so a call would change data; its schema has the link";
            let entry =
                json!({"rule": UNPROVED.name, "function": judgement.facts.name, "reason": reason});
            self.for_its_plugin(judgement, entry)
        };
        self.report.judgements.iter().filter(needs_only_that).map(entry).collect()
    }

    fn for_its_plugin(&self, judgement: &'r Judgement, mut entry: Value) -> Entry<'r> {
        let file = judgement.facts.manifest.as_ref().and_then(|manifest| manifest.file());
        if let Some((folder, file)) = self.folder.zip(file) {
            entry["plugin"] = path::with_slashes(&path::relative(folder, file)).into();
        }
        (judgement, entry)
    }
}

fn identity(judgement: &Judgement) -> (Option<&str>, Option<&str>) {
    (judgement.facts.manifest_name(), judgement.facts.name.as_deref())
}

/// A call that showed a source to be dead must fail the gate too, and not leave it `unknown`.
fn is_worth_repeating(call: &CheckedCall) -> bool {
    let record = call.record;
    let is_telling = call.kind == ReplyKind::Cited || call.verdict() == Verdict::Dead;
    let has_no_secret = secret::redacted(&record.arguments, &[]) == record.arguments;
    record.is_safe && record.first_page.is_none() && is_telling && has_no_secret
}
