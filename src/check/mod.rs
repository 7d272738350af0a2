//! From what was read to a report, with no I/O: pair replies with tools, run the rules, apply the
//! policy. Only this module decides a verdict.

mod chooser;
mod filter;
mod findings;
mod fit;
mod function_data;
mod ignoring;
mod inputs;
mod inventory;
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

pub use function_data::{FunctionData, FunctionPlace, with_function_data};
pub use inputs::{Inputs, Provenance, Response};
pub use inventory::{Inventory, ToolPlace};
pub use next_step::{NextCommand, NextStep};
pub use policy::{Call, Ignore, Policy, UncitedEntry};
pub use preview::{Preview, Shown};
pub use report::{CheckedCall, Diagnostic, Report, Totals};
pub use samples::samples;
pub use server::{CallRecord, ChosenBy, NotCalled, RuntimePlace, Server, ServerOrigin, SkipReason};
pub use verdict::{Judgement, NOT_COMPILED, Reason, Verdict};

use crate::card::Budget;
use crate::diagnostic::{Failure, Level};
use crate::json::ParseError;
use crate::manifest::{Files, Plugin};
use crate::rules::{self, Outcome, Stage};
use crate::source::Origin;
use findings::{Findings, Subject};
use pairing::Paired;
use templates::Templates;
use tool_check::ToolCheck;
use tool_replies::ToolReplies;

/// The report borrows the responses, and outlives the files.
pub fn check<'r>(files: &Files, inputs: &'r Inputs) -> Result<Report<'r>, Failure> {
    let (plugins, policy) = (files.read_plugins(), &inputs.policy);
    let inventory = Inventory::new(&plugins, &inputs.servers, &files.references);
    let Paired { pairings, orphans, unchecked, strays } = pairing::pair(&inventory, files, inputs)?;
    let discovering = plugins.iter().filter(|it| it.discovers_tools() && it.runtimes.are_all_mcp());
    let mut report = Report {
        manifests: files.plugins.len() + files.unparsed_plugins.len(),
        has_mcp_runtime: plugins.iter().flat_map(|it| &it.runtimes.all).any(|it| it.is_mcp),
        has_rival_servers: discovering.count() > 1
            && inventory.current_servers().any(|(_, known)| known.server.runtime.is_none()),
        has_an_unparsed_manifest: !files.unparsed_plugins.is_empty(),
        is_live: inputs.is_live(),
        has_read_a_pipe: inputs
            .responses
            .iter()
            .any(|it| it.capture.source().origin == Origin::StandardInput),
        servers: &inputs.servers,
        refusals: files.refusals.clone(),
        unchecked: [unchecked, files.skipped.clone(), unchecked::on_servers(&inventory)].concat(),
        failures: strays,
        ..Report::default()
    };
    let mut findings = Findings::default();
    check_files(files, &plugins, &mut findings, &mut report);
    for recording in orphans {
        if policy.is_partial {
            report.unchecked.push(format!(
                "{}: a response of a tool that this server does not have",
                recording.name
            ));
        } else {
            let stale =
                Outcome::StaleRecording { recording, change: "the server's list has no such tool" };
            findings.add(Stage::Outcome(&stale), &[Subject::default()]);
        }
    }

    let tools = ToolReplies::of_each(&inventory, &pairings);
    let templates = Templates::compile(&plugins, &mut report.refusals);
    templates.lint(&tools, &mut findings, &mut report.unchecked);
    check_operations(&tools, &inventory, &mut findings);
    let mut unreachable = findings.plugins_with(&rules::UNREACHABLE_SERVER);
    unreachable.retain(|_| policy.reports(&rules::UNREACHABLE_SERVER));
    let mut tool_check = ToolCheck {
        unreachable,
        link_answers: &inputs.link_answers,
        findings: &mut findings,
        report: &mut report,
        policy,
        inventory: &inventory,
        budget: Budget::default(),
        sample_budget: Budget::default(),
    };
    tools.iter().try_for_each(|tool| tool_check.tool(tool, &templates))?;

    report.previews.sort_by_key(|preview| preview.position);
    let diagnostics = filter::diagnostics(findings, policy, &tools, &report.judgements, &inventory);
    let is_quiet =
        |found: &Diagnostic| found.rule == &rules::NOTHING_TO_CITE && found.level == Level::Note;
    (report.quiet_notes, report.diagnostics) = diagnostics.into_iter().partition(is_quiet);

    for source in &files.unparsed_plugins {
        let reason = Reason::FaultElsewhere("the manifest does not parse", None);
        report.judgements.push(Judgement::of_a_manifest(Some(&source.name), reason));
    }
    for span in &files.uncompiled {
        let reason = Reason::NoEvidence(NOT_COMPILED);
        report.judgements.push(Judgement::of_a_manifest(Some(&span.source.name), reason));
    }
    let links = unchecked::among_links(&inputs.link_answers);
    (report.links_checked, report.links_not_checked) =
        (inputs.link_answers.len() - links.len(), links.len());
    report.unchecked.extend(links);
    let mut seen = HashSet::new();
    report.unchecked.retain(|note| seen.insert(note.clone()));
    Ok(report)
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
fn check_files(files: &Files, plugins: &[Plugin], findings: &mut Findings, report: &mut Report) {
    let mut inline = Files::default();
    for runtime in plugins.iter().flat_map(|plugin| &plugin.runtimes.all) {
        match &runtime.inline {
            Some(Err(ParseError::Syntax(error))) => inline.unparsed.push(error.clone()),
            Some(Err(ParseError::Refused(refusal))) => report.refusals.push(refusal.clone()),
            _ => {}
        }
    }
    findings.add(Stage::Files(files), &[Subject::default()]);
    findings.add(Stage::Files(&inline), &[Subject::default()]);
    findings.add(Stage::Package(files), &[Subject::default()]);
    report.unchecked.extend(unchecked::in_package(files));
    for plugin in plugins {
        let mut found = rules::run(Stage::Plugin(plugin));
        // Connectors stand in an app manifest, of which only the addresses are a plugin's concern.
        found.retain(|(rule, _)| {
            !plugin.file.is_of_connectors || *rule == &rules::UNREACHABLE_SERVER
        });
        findings.add_found(found, &[Subject::plugin(plugin)]);
        report.unchecked.extend(unchecked::in_plugin(plugin));
    }
    for span in &files.uncompiled {
        let unproved = Outcome::Unproved {
            name: None,
            span,
            verdict: Verdict::Unknown.name(),
            reason: NOT_COMPILED,
            is_faulty: false,
            can_be_accepted: false,
            seems_uncited: false,
            has_an_unreachable_server: false,
        };
        findings.add(Stage::Outcome(&unproved), &[Subject::default()]);
    }
}
