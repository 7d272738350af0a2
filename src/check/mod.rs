//! From what was read to a report, with no I/O: pair replies with tools, run the rules, apply the
//! policy. Only this module decides a verdict.

mod chooser;
mod comparison;
mod facts;
mod filter;
mod findings;
mod function_data;
mod gate;
mod ignoring;
mod inputs;
mod inventory;
mod judgement;
mod next_step;
mod pairing;
mod policy;
mod preview;
mod reading;
mod report;
mod samples;
mod server;
mod stale;
mod templates;
mod tool_check;
mod tool_replies;
mod unchecked;
mod verdict;

use std::collections::{BTreeMap, HashSet};

pub use comparison::{Approval, ApprovalTotals, LeftOut};
pub use facts::Inconclusive;
pub use function_data::{FunctionData, FunctionPlace, with_function_data};
pub use gate::{Gate, GateTotals, Shortfall};
pub use inputs::{FixDoubts, Inputs, Provenance, Response, Scope};
pub use inventory::{Inventory, ToolPlace};
pub use judgement::Judgement;
pub use next_step::NextStep;
pub use policy::{Call, Ignore, PluginFilter, Policy, ToolKey, UncitedEntry};
pub use preview::{Preview, Shown};
pub use report::{CheckedCall, Diagnostic, Report, Totals};
pub use samples::samples;
pub use server::{CallRecord, ChosenBy, NotCalled, RuntimePlace, Server, ServerOrigin, SkipReason};
pub use unchecked::LinkTotals;
pub use verdict::{NOT_COMPILED, Reason, Verdict};

use crate::card::Budget;
use crate::diagnostic::{Failure, Level};
use crate::json::ParseError;
use crate::manifest::{Files, Plugin};
use crate::rules::{self, CallEvent, Precedence, Stage};
use comparison::Comparer;
use facts::{Facts, Outlook};
use filter::FindingFilter;
use findings::{Findings, Subject};
use gate::Reported;
use ignoring::SeenTools;
use pairing::Paired;
use templates::Templates;
use tool_check::{Gathered, ToolCheck};
use tool_replies::ToolReplies;

/// The report borrows the responses, and outlives the files.
pub fn check<'r>(
    files: &Files,
    inputs: &'r Inputs,
    doubts: &FixDoubts,
) -> Result<Report<'r>, Failure> {
    let (plugins, policy) = (files.read_plugins(), &inputs.policy);
    let inventory = Inventory::new(&plugins, &inputs.servers, &files.references);
    let paired = pairing::pair(&inventory, files, inputs)?;
    let tools = ToolReplies::of_each(&inventory, &paired, policy);

    let mut gathered = Gathered {
        refusals: files.refusals.clone(),
        unchecked: [&paired.unchecked[..], &files.skipped, &unchecked::on_servers(&inventory)]
            .concat(),
        ..Gathered::default()
    };
    check_files(files, &plugins, &mut gathered);
    check_orphans(&paired, policy, &mut gathered);
    let templates = Templates::compile(&plugins, &mut gathered.refusals);
    templates.lint(&tools, &mut gathered.findings, &mut gathered.unchecked);
    check_operations(&tools, &inventory, &mut gathered.findings);
    let mut tool_check = ToolCheck {
        gathered: &mut gathered,
        inputs,
        inventory: &inventory,
        templates: &templates,
        budget: Budget::default(),
        preview_budget: Budget::default(),
    };
    let facts =
        tools.iter().map(|tool| tool_check.facts_of(tool)).collect::<Result<Vec<_>, _>>()?;
    let Gathered { findings, mut previews, calls, mut unchecked, refusals, cards_past_budget } =
        gathered;

    let mut filter = FindingFilter::new(policy);
    filter.add(findings.batches, &facts);
    let comparer = Comparer::new(inputs, &inventory, &tools, &facts, &previews);
    let (changes, approved) = comparer.compare();
    let approval =
        if policy.is_approving {
            Some(comparer.approve(changes, |it| {
                filter.has_an_error_before(Precedence::Comparison, it, &facts)
            }))
        } else {
            filter.add(changes, &facts);
            None
        };
    let mut judgements = judge(facts, &tools, files, &inventory, &mut filter);
    let mut unused = Findings::default();
    let seen = SeenTools::new(&tools, policy.is_partial, inventory.is_complete());
    for entry in filter.ignoring.unused(&seen) {
        unused.add(Stage::UnusedEntry(&entry), &[Subject::default()]);
    }
    filter.add(unused.batches, &[]);
    let mut diagnostics = filter.finish(&plugins, doubts);

    previews.sort_by_key(|preview| preview.position);
    narrow(&inputs.scope, files, &mut previews, &mut judgements, &mut diagnostics);
    let (unchecked_links, links) = unchecked::among_links(&inputs.link_answers);
    unchecked.extend(unchecked_links);
    let mut said = HashSet::new();
    unchecked.retain(|note| said.insert(note.clone()));
    let discovering = plugins.iter().filter(|it| it.discovers_tools() && it.runtimes.are_all_mcp());
    let unread = refusals.iter().cloned().map(Failure::from);
    Ok(Report {
        previews,
        diagnostics,
        gate: Gate::is_on(policy).then(|| GateTotals::of(judgements.iter().map(|it| &it.gate))),
        judgements,
        approved,
        approval,
        servers: &inputs.servers,
        calls,
        failures: files
            .unreadable
            .iter()
            .cloned()
            .chain(unread)
            .chain(paired.strays.clone())
            .collect(),
        unchecked,
        refusals,
        cards_past_budget,
        links,
        has_samples: inputs.has_samples,
        later_versions: unchecked::later_versions(files),
        manifests: match inputs.scope {
            Scope::Plugin(_) => 1,
            _ => files.plugins.len() + files.unparsed_plugins.len(),
        },
        has_mcp_runtime: plugins.iter().flat_map(|it| &it.runtimes.all).any(|it| it.is_mcp),
        has_rival_servers: discovering.count() > 1
            && inventory.current_servers().any(|(_, known)| known.server.runtime.is_none()),
        functions_linted: tools
            .iter()
            .filter(|it| it.function.is_some() && it.pairings.is_empty())
            .count(),
    })
}

/// Gives each tool its judgement, and each manifest whose tools cannot be read. The gate's findings join the others.
fn judge(
    facts: Vec<Facts>,
    tools: &[ToolReplies],
    files: &Files,
    inventory: &Inventory,
    filter: &mut FindingFilter,
) -> Vec<Judgement> {
    let mut judgements = Vec::new();
    for (facts, tool) in facts.into_iter().zip(tools) {
        let reported = filter.reported_on(tool.index, &facts);
        let judgement = Judgement::of(facts, reported, &filter.ignoring);
        if Gate::is_on(filter.policy)
            && let Some(found) = judgement.gate.finding(&judgement.facts, || tool.span(inventory))
        {
            filter.add_as_it_is(found, &[Subject::tool(tool)]);
        }
        judgements.push(judgement);
    }
    let unparsed = files.unparsed_plugins.iter().map(|it| (it, Outlook::ManifestDoesNotParse));
    let uncompiled = files.uncompiled.iter().map(|it| (&it.source, Outlook::NotCompiled));
    for (manifest, outlook) in unparsed.chain(uncompiled) {
        let facts = Facts { manifest: Some(manifest.clone()), outlook, ..Facts::default() };
        let has_an_error = filter.has_an_error_in(manifest);
        let reported = Reported { has_an_error, on_its_plugin: None };
        let judgement = Judgement::of(facts, reported, &filter.ignoring);
        if let Some(found) = judgement.gate.finding(&judgement.facts, || Some(manifest.span(0..0)))
        {
            filter.add_as_it_is(found, &[Subject::default()]);
        }
        judgements.push(judgement);
    }
    judgements
}

/// A report on some functions keeps the errors about whole files, which may be why they fail.
fn narrow(
    scope: &Scope,
    files: &Files,
    previews: &mut Vec<Preview>,
    judgements: &mut Vec<Judgement>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let functions: HashSet<_> = match scope {
        Scope::Everything => return,
        Scope::Plugin(manifest) => {
            previews.retain(|preview| preview.manifest.as_ref() == Some(manifest));
            judgements.retain(|judgement| judgement.facts.manifest_name() == Some(manifest));
            let plugin = files.plugins.iter().find(|it| it.manifest.source().name == *manifest);
            let named = plugin.map(|it| it.named_files(&files.references)).unwrap_or_default();
            diagnostics.retain(|found| {
                let source = &found.finding.primary.span.source;
                let is_in_its_file =
                    source.file().is_some_and(|file| named.iter().any(|it| it == file));
                found.manifest.as_ref().unwrap_or(source).name == *manifest || is_in_its_file
            });
            return;
        }
        Scope::Function(name) => HashSet::from([Some(name.clone())]),
        Scope::Answered => {
            previews.iter().filter(|it| !it.is_sample).map(|it| it.function.clone()).collect()
        }
    };
    previews.retain(|preview| functions.contains(&preview.function));
    judgements.retain(|judgement| functions.contains(&judgement.facts.name));
    diagnostics.retain(|found| {
        let is_an_error_of_a_file = found.function.is_none() && found.level == Level::Error;
        functions.contains(&found.function) || is_an_error_of_a_file
    });
}

/// An orphan is a recording of a tool that its server no longer lists.
fn check_orphans(paired: &Paired, policy: &Policy, gathered: &mut Gathered) {
    for &recording in &paired.orphans {
        if policy.is_partial {
            let name = &recording.name;
            let note = format!("{name}: a response of a tool that this server does not have");
            gathered.unchecked.push(note);
        } else {
            let change = "the server's list has no such tool";
            let event = CallEvent::StaleRecording { recording, change };
            gathered.findings.add(Stage::Call(&event), &[Subject::default()]);
        }
    }
}

fn check_operations(tools: &[ToolReplies], inventory: &Inventory, findings: &mut Findings) {
    for of_a_plugin in tools.chunk_by(|left, right| left.place.plugin() == right.place.plugin()) {
        let Some(plugin) = of_a_plugin[0].plugin else { continue };
        let entries =
            of_a_plugin.iter().filter_map(|tool| inventory.describe(tool.place, tool.name).entry);
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for entry in entries.filter(|entry| entry.route.is_some()) {
            by_file.entry(&entry.node().document.source().name).or_default().push(entry);
        }
        for operations in by_file.values() {
            findings.add(Stage::Operations(operations), &[Subject::plugin(plugin)]);
        }
    }
}

/// Runs the stages that come before any tool.
fn check_files(files: &Files, plugins: &[Plugin], gathered: &mut Gathered) {
    let Gathered { findings, unchecked: notes, refusals, .. } = gathered;
    let mut inline = Files::default();
    for runtime in plugins.iter().flat_map(|plugin| &plugin.runtimes.all) {
        match &runtime.inline {
            Some(Err(ParseError::Syntax(error))) => inline.unparsed.push(error.clone()),
            Some(Err(ParseError::Refused(refusal))) => refusals.push(refusal.clone()),
            _ => {}
        }
    }
    findings.add(Stage::Files(files), &[Subject::default()]);
    findings.add(Stage::Files(&inline), &[Subject::default()]);
    findings.add(Stage::Package(files), &[Subject::default()]);
    notes.extend(unchecked::in_package(files));
    for plugin in plugins {
        let mut found = rules::run(Stage::Plugin(plugin));
        found.retain(|(rule, _)| !plugin.file.is_of_connectors || rule.covers_connectors);
        findings.add_found(found, &[Subject::plugin(plugin)]);
        notes.extend(unchecked::in_plugin(plugin));
    }
}
