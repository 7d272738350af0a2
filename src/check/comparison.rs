//! Compares a run's calls with the approved ones, and works out what `--approve` would keep.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::facts::Facts;
use super::findings::{Batch, Subject};
use super::gate::Gate;
use super::inventory::Inventory;
use super::pairing::{Pairing, ReplyPosition};
use super::tool_replies::ToolReplies;
use super::{Diagnostic, Inputs, Preview, Shown};
use crate::approved::{Appearance, ApprovedCall, CallKey, Comparison, Current, Medium};
use crate::manifest::Field;
use crate::resolve::Status;
use crate::rules::{self, ApprovedEvent, Stage};
use crate::source::secret::{self, ItemSecrets};

/// What the summary and the next step say about the approved citations.
#[derive(Clone, Copy, Default)]
pub struct ApprovalTotals {
    pub new_records: usize,
    pub gone_records: usize,
    pub compared_calls: usize,
    /// These gave citations, and were never approved.
    pub unapproved_calls: usize,
}

/// What `--approve` makes of a run.
#[derive(Default)]
pub struct Approval {
    /// The new content of the file.
    pub calls: Vec<ApprovedCall>,
    /// These would have been findings.
    pub changes: Vec<Diagnostic>,
    pub added: Vec<CallKey>,
    pub dropped: Vec<CallKey>,
    pub left_out: Vec<(CallKey, LeftOut)>,
}

/// Why a call is not approved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LeftOut {
    Action,
    ArgumentsOfARecord,
    /// Some of its cards were not expanded, so it is not compared either.
    TooManyCards,
    /// What was approved for it stays.
    Error,
}

/// The replies of a tool that have one key. A transcript has several.
struct MadeCall<'c, 'm, 'r> {
    key: CallKey,
    tool: &'c ToolReplies<'m, 'r>,
    pairings: Vec<&'m Pairing<'r>>,
    previews: Vec<&'c Preview<'r>>,
    /// The index of the approved call.
    approved: Option<usize>,
    left_out: Option<LeftOut>,
}

pub struct Comparer<'c, 'm, 'r> {
    inputs: &'c Inputs,
    made: Vec<MadeCall<'c, 'm, 'r>>,
    /// The approved calls that a survey should have made, and did not. Each has what it is about.
    unmade: Vec<(usize, Subject)>,
}

impl<'c, 'm, 'r> Comparer<'c, 'm, 'r> {
    pub fn new(
        inputs: &'c Inputs,
        inventory: &Inventory,
        tools: &'c [ToolReplies<'m, 'r>],
        facts: &[Facts],
        previews: &'c [Preview<'r>],
    ) -> Self {
        let previews: HashMap<ReplyPosition, _> =
            previews.iter().map(|it| (it.position, it)).collect();
        let mut made = Vec::new();
        for (tool, facts) in tools.iter().zip(facts) {
            let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for &pairing in &tool.pairings {
                if let Some(key) = key_of(inputs, tool, pairing) {
                    by_key.entry(key).or_default().push(pairing);
                }
            }
            for (key, pairings) in by_key {
                let approved = inputs.approvals.index_of(&key);
                let uses_a_record =
                    pairings[0].response.record().is_some_and(|it| it.uses_a_record);
                let previews: Vec<_> =
                    pairings.iter().filter_map(|it| previews.get(&it.position).copied()).collect();
                let left_out = match approved {
                    _ if previews.iter().any(|it| it.lacks_cards) => Some(LeftOut::TooManyCards),
                    None if facts.role.is_an_action() => Some(LeftOut::Action),
                    None if uses_a_record => Some(LeftOut::ArgumentsOfARecord),
                    _ => None,
                };
                made.push(MadeCall { key, tool, pairings, previews, approved, left_out });
            }
        }
        let unmade = unmade_calls(inputs, inventory, tools, facts, &made);
        Self { inputs, made, unmade }
    }

    pub fn compare(&self) -> (Vec<Batch>, ApprovalTotals) {
        let (mut batches, mut totals) = (Vec::new(), ApprovalTotals::default());
        let (approvals, redact) = (&*self.inputs.approvals, &self.inputs.policy.redact);
        let mut add = |event: ApprovedEvent, subject: Subject| {
            let found = rules::run(Stage::Approved(&event)).into_iter();
            batches.extend(found.map(|(rule, findings)| Batch {
                rule,
                findings,
                subjects: vec![subject.clone()],
            }));
        };
        for made in &self.made {
            let Some(call) = made.approved.filter(|_| made.left_out.is_none()) else {
                totals.unapproved_calls +=
                    usize::from(made.left_out.is_none() && made.has_citations());
                continue;
            };
            // A secret that is known today may have been stored in clear.
            let stored = approvals.calls[call].citations.iter().cloned();
            let approved: Vec<_> =
                stored.map(|it| it.masked(|text| secret::mask(text).into_owned())).collect();
            let comparison = Comparison::of(&approved, &made.citations(redact));
            totals.compared_calls += 1;
            totals.new_records += comparison.new;
            totals.gone_records += comparison.gone;
            let function = made.tool.function;
            let event = ApprovedEvent { approvals, call, comparison: Some(&comparison), function };
            add(event, Subject::reply(made.tool, made.pairings[0]));
        }
        for (call, subject) in &self.unmade {
            let approved = &approvals.calls[*call];
            if approved.key.is_a_second_page {
                totals.gone_records += approved.citations.len();
            } else if Gate::is_on(&self.inputs.policy) && !self.inputs.policy.is_approving {
                add(
                    ApprovedEvent { approvals, call: *call, comparison: None, function: None },
                    subject.clone(),
                );
            }
        }
        (batches, totals)
    }

    /// `has_an_error` says whether a rule outside the comparison reports an error on a subject.
    pub fn approve(
        &self,
        batches: Vec<Batch>,
        has_an_error: impl Fn(&Subject) -> bool,
    ) -> Approval {
        let (approvals, redact) = (&*self.inputs.approvals, &self.inputs.policy.redact);
        let (mut todays, mut left_out) = (BTreeMap::<_, ApprovedCall>::new(), Vec::new());
        let mut failed = HashSet::new();
        for made in &self.made {
            let mut subjects =
                made.pairings.iter().map(|pairing| Subject::reply(made.tool, pairing));
            if subjects.any(|subject| has_an_error(&subject)) || made.has_failed() {
                failed.insert((&made.key.plugin, &made.key.function));
                if made.approved.is_some() || made.has_citations() {
                    left_out.push((made.key.clone(), LeftOut::Error));
                }
            } else if let Some(why) = made.left_out {
                if made.has_citations() {
                    left_out.push((made.key.clone(), why));
                }
            } else if made.is_worth_approving() {
                let source = made.pairings[0].reply.source;
                let recording =
                    (made.key.medium == Medium::Recording).then(|| approvals.name_of(source));
                let empty = ApprovedCall {
                    key: made.key.clone(),
                    recording,
                    citations: Vec::new(),
                    has_lost_its_file: false,
                };
                let cited = made.citations(redact).into_iter().filter(|it| it.is_cited);
                // Two servers without a manifest may have the same call.
                todays
                    .entry(&made.key)
                    .or_insert(empty)
                    .citations
                    .extend(cited.map(|it| it.appearance));
            }
        }

        let unmade: HashSet<_> = self.unmade.iter().map(|(call, _)| *call).collect();
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        for (index, old) in
            approvals.calls.iter().enumerate().filter(|(_, it)| !todays.contains_key(&it.key))
        {
            // A first page that failed has led to no second one.
            let follows_a_failure = failed.contains(&(&old.key.plugin, &old.key.function));
            let is_a_lost_recording = old.key.medium == Medium::Recording && old.has_lost_its_file;
            if is_a_lost_recording || (unmade.contains(&index) && !follows_a_failure) {
                dropped.push(old.key.clone());
            } else {
                kept.push(old.clone());
            }
        }
        let accepted =
            batches.into_iter().filter(|batch| !batch.subjects.iter().any(&has_an_error));
        Approval {
            changes: accepted.flat_map(Batch::into_diagnostics).collect(),
            added: todays
                .keys()
                .filter(|key| approvals.index_of(key).is_none())
                .map(|key| (*key).clone())
                .collect(),
            calls: kept.into_iter().chain(todays.into_values()).collect(),
            dropped,
            left_out,
        }
    }
}

impl MadeCall<'_, '_, '_> {
    fn has_citations(&self) -> bool {
        self.previews.iter().any(|preview| {
            preview
                .citations
                .iter()
                .any(|it| it.status != Status::Skipped && !preview.is_exempt(it))
        })
    }

    /// An automatic call that fails on a guess has no finding, and no preview either.
    fn has_failed(&self) -> bool {
        self.previews.is_empty() && self.pairings.iter().any(|it| it.reply.body.is_a_failure())
    }

    /// An automatic call without citations, such as a ping, is of no interest to a reviewer.
    fn is_worth_approving(&self) -> bool {
        let is_automatic = self.pairings[0].response.record().is_some_and(|it| it.is_automatic());
        self.approved.is_some()
            || self.has_citations()
            || (!is_automatic && !self.previews.is_empty())
    }

    fn citations(&self, redact: &[String]) -> Vec<Current> {
        let shown = self
            .previews
            .iter()
            .flat_map(|preview| preview.shown().filter(|it| !preview.is_exempt(it.citation)));
        shown.map(|shown| current(shown, redact)).collect()
    }
}

fn current(Shown { citation, mut texts, card }: Shown, redact: &[String]) -> Current {
    let mut text = |field| texts[field].take().map(String::from);
    let fields = Appearance {
        title: text(Field::Title),
        subtitle: text(Field::Subtitle),
        link: text(Field::Url),
        thumbnail: text(Field::ThumbnailUrl),
        ..Appearance::default()
    };
    let redacted = ItemSecrets::of_members(citation.item.value, redact);
    let appearance = fields.with_card(&card.unwrap_or_default());
    Current {
        appearance: appearance
            .masked(|text| secret::mask(&redacted.mask(text.into())).into_owned()),
        is_cited: citation.status != Status::Skipped,
    }
}

/// A response on the command line, a `--call` and a listened reply have none, and are not compared.
fn key_of(inputs: &Inputs, tool: &ToolReplies, pairing: &Pairing) -> Option<CallKey> {
    let (medium, name, is_a_second_page) = match pairing.response.record() {
        Some(record) if inputs.servers[record.server].is_surveyed => {
            let first = record.first_page.as_deref().unwrap_or(record);
            let arguments = secret::redacted(&first.arguments, &inputs.policy.redact);
            (Medium::live(&arguments), first.name.label.clone(), record.first_page.is_some())
        }
        None if pairing.response.is_recorded() => {
            (Medium::Recording, pairing.response.call_name()?.label, false)
        }
        _ => return None,
    };
    let plugin = tool.plugin.map(|plugin| inputs.approvals.name_of(plugin.source()));
    Some(CallKey { plugin, function: tool.name?.to_owned(), medium, name, is_a_second_page })
}

fn unmade_calls(
    inputs: &Inputs,
    inventory: &Inventory,
    tools: &[ToolReplies],
    facts: &[Facts],
    made: &[MadeCall],
) -> Vec<(usize, Subject)> {
    let approvals = &inputs.approvals;
    if approvals.calls.is_empty() {
        return Vec::new();
    }
    let name_of = |tool: &ToolReplies| tool.plugin.map(|plugin| approvals.name_of(plugin.source()));
    let by_name: HashMap<_, _> =
        tools.iter().map(|tool| ((name_of(tool), tool.name), tool)).collect();
    let is_surveyed = |tool: &ToolReplies| {
        facts[tool.index].surveyed.is_some() && !facts[tool.index].has_lost_its_server
    };
    let made: HashSet<_> = made.iter().filter_map(|call| call.approved).collect();
    // Only a survey of the whole project can tell that a call belongs to no function any more.
    let is_whole =
        !inputs.policy.is_partial && !inputs.has_a_failed_server && inputs.function.is_none();
    let surveyed_plugins: HashSet<_> =
        tools.iter().filter(|tool| is_surveyed(tool)).map(name_of).collect();
    let mut unmade = Vec::new();
    for (index, ApprovedCall { key, has_lost_its_file, .. }) in approvals.calls.iter().enumerate() {
        if key.medium == Medium::Recording || made.contains(&index) {
            continue;
        }
        let has_no_plugin = match key.plugin {
            Some(_) => *has_lost_its_file || inventory.plugins.is_empty(),
            // It was approved without a manifest, and the project has one now.
            None => *has_lost_its_file || !inventory.plugins.is_empty(),
        };
        let has_no_function = surveyed_plugins.contains(&key.plugin)
            || (has_no_plugin && !surveyed_plugins.is_empty());
        match by_name.get(&(key.plugin.clone(), Some(&key.function))) {
            Some(tool) if is_surveyed(tool) => unmade.push((index, Subject::tool(tool))),
            None if is_whole && has_no_function => {
                unmade.push((index, Subject::function(&key.function)))
            }
            _ => {}
        }
    }
    unmade
}
