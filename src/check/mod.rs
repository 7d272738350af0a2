//! From what was read to a report, with no I/O: pair replies with tools, run the rules, apply the
//! policy.

mod catalogs;
mod chooser;
mod filter;
mod findings;
mod fit;
mod function_data;
mod inputs;
mod pairing;
mod policy;
mod preview;
mod report;
mod roster;
mod run;
mod samples;
mod stale;
mod templates;
mod unchecked;
mod verdict;

use std::collections::HashSet;

pub use function_data::{FunctionData, FunctionPlace, with_function_data};
pub use inputs::{Call, Inputs, Provenance, Response, Visit};
pub use policy::{Ignore, Policy};
pub use preview::{Preview, Shown};
pub use report::{Diagnostic, Report, Totals};
pub use samples::samples;
pub use verdict::{Judgement, NOT_COMPILED, Verdict};

use crate::card::Budget;
use crate::diagnostic::Failure;
use crate::manifest::Files;
use crate::rules::{Outcome, Stage};
use catalogs::{Catalogs, InlineDescriptions};
use findings::{Findings, Subject};
use pairing::Paired;
use run::Run;
use templates::Templates;

/// The report borrows the responses, and outlives the files.
pub fn check<'r>(files: &Files, inputs: &'r Inputs) -> Result<Report<'r>, Failure> {
    let plugins = files.read_plugins();
    let inline = InlineDescriptions::parse(&plugins);
    let mut report = Report {
        manifests: files.plugins.len() + files.unparsed_plugins.len(),
        has_mcp_runtime: plugins.iter().flat_map(|it| &it.runtimes.all).any(|it| it.is_mcp),
        refusals: [&files.refusals[..], &inline.broken.refusals].concat(),
        has_rival_servers: inputs.tools.is_some()
            && inputs.visit.is_none()
            && plugins
                .iter()
                .filter(|plugin| plugin.discovers_tools() && plugin.runtimes.are_all_mcp())
                .count()
                > 1,
        is_live: inputs.visit.is_some(),
        next_command: inputs.visit.as_ref().map(|visit| {
            if visit.needs_a_query { "add --query TEXT" } else { "add --call NAME=JSON" }.to_owned()
        }),
        ..Report::default()
    };

    let catalogs = Catalogs::new(&plugins, &inline, inputs, &files.references);
    let Paired { pairings, orphans, unchecked } =
        pairing::pair(&plugins, &catalogs, files, inputs)?;
    report.unchecked = unchecked;
    report.unchecked.extend(files.skipped.iter().cloned());
    let roster = roster::of(&plugins, &catalogs, &pairings);
    let templates = Templates::compile(&plugins, &mut report.refusals);

    let mut findings = Findings::default();
    findings.add(Stage::Files(files), &[Subject::default()]);
    findings.add(Stage::Files(&inline.broken), &[Subject::default()]);
    for plugin in &plugins {
        if !plugin.file.is_of_connectors {
            findings.add(Stage::Plugin(plugin), &[Subject::plugin(plugin)]);
        }
        report.unchecked.extend(unchecked::in_plugin(plugin));
    }
    for recording in orphans {
        if inputs.policy.is_partial {
            report
                .unchecked
                .push(format!("{}: a response of a tool that this server lacks", recording.name));
        } else {
            let stale =
                Outcome::StaleRecording { recording, change: "the server's list has no such tool" };
            findings.add(Stage::Outcome(&stale), &[Subject::default()]);
        }
    }
    for span in &files.uncompiled {
        let unproved = Outcome::Unproved {
            name: None,
            span,
            verdict: Verdict::Unknown.name(),
            reason: NOT_COMPILED,
        };
        findings.add(Stage::Outcome(&unproved), &[Subject::default()]);
    }
    templates.lint(&roster, &mut findings, &mut report.unchecked);
    let mut run = Run {
        findings: &mut findings,
        report: &mut report,
        visit: inputs.visit.as_ref(),
        budget: Budget::default(),
        sample_budget: Budget::default(),
    };
    for member in &roster {
        run.tool(member, &catalogs, &templates)?;
    }

    report.previews.sort_by_key(|preview| preview.position);
    report.diagnostics = findings.judge(&inputs.policy, &roster, &report.judgements, &catalogs);
    let unparsed = files.unparsed_plugins.iter().map(|source| source.name.as_str());
    report.judgements.extend(unparsed.map(Judgement::of_an_unparsed_manifest));
    report.judgements.extend(
        files.uncompiled.iter().map(|span| Judgement::of_an_uncompiled_app(&span.source.name)),
    );
    let mut seen = HashSet::new();
    report.unchecked.retain(|note| seen.insert(note.clone()));
    Ok(report)
}
