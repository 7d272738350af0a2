//! From what was read to a report, with no I/O: pair replies with tools, run the rules, apply the
//! policy.

mod catalogs;
mod findings;
mod fit;
mod material;
mod pairing;
mod policy;
mod preview;
mod report;
mod roster;
mod run;
mod templates;
mod unchecked;
mod verdict;

use std::collections::HashSet;

pub use material::{Holder, Material, with_material};
pub use policy::{Ignore, Policy};
pub use preview::{Preview, Shown};
pub use report::{Diagnostic, Report, Totals};
pub use verdict::{Judgement, Verdict};

use crate::capture::{self, Capture};
use crate::card::Budget;
use crate::diagnostic::Failure;
use crate::manifest::{Files, Plugin};
use crate::rules::Stage;
use catalogs::{Catalogs, InlineDescriptions};
use findings::{Findings, Subject};
use run::Run;
use templates::Templates;

/// All that a check needs besides the project's files.
#[derive(Default)]
pub struct Inputs {
    pub policy: Policy,
    pub responses: Vec<Response>,
    /// The function that the responses belong to.
    pub function: Option<String>,
    /// A server's own list of its tools.
    pub tools: Option<Capture>,
}

pub struct Response {
    pub capture: capture::Response,
    /// It lies in the responses folder, where its file name must be a function's.
    pub is_recorded: bool,
}

/// The report borrows the responses, and outlives the files.
pub fn check<'r>(files: &Files, inputs: &'r Inputs) -> Result<Report<'r>, Failure> {
    let plugins: Vec<_> =
        files.plugins.iter().map(|file| Plugin::read(file, &files.references)).collect();
    let inline = InlineDescriptions::parse(&plugins);
    let mut report = Report {
        manifests: files.plugins.len() + files.unparsed_plugins.len(),
        has_mcp_runtime: plugins.iter().flat_map(|it| &it.runtimes.all).any(|it| it.is_mcp),
        refusals: [&files.refusals[..], &inline.broken.refusals].concat(),
        ..Report::default()
    };
    let pairings = pairing::pair(&plugins, files, inputs, &mut report.unchecked)?;
    report.unchecked.extend(files.passed_over.iter().cloned());
    let tool_list = inputs.tools.as_ref().map(Capture::tool_list).unwrap_or_default();
    let catalogs = Catalogs::new(&plugins, &inline, &tool_list, &files.references);
    let roster = roster::of(&plugins, &catalogs, &pairings);
    let templates = Templates::compile(&plugins, &mut report.refusals);

    let mut findings = Findings::default();
    findings.add(Stage::Files(files), &[Subject::default()]);
    findings.add(Stage::Files(&inline.broken), &[Subject::default()]);
    for plugin in &plugins {
        findings.add(Stage::Plugin(plugin), &[Subject::plugin(plugin)]);
        report.unchecked.extend(unchecked::in_plugin(plugin));
    }
    templates.lint(&roster, &mut findings, &mut report.unchecked);
    let mut run = Run { findings: &mut findings, report: &mut report, budget: Budget::default() };
    for member in &roster {
        run.tool(member, &catalogs, &templates)?;
    }

    report.previews.sort_by_key(|preview| preview.position);
    report.diagnostics = findings.judge(&inputs.policy, &roster, &report.judgements, &catalogs);
    let unparsed = files.unparsed_plugins.iter().map(|source| source.name.as_str());
    report.judgements.extend(unparsed.map(Judgement::of_an_unparsed_manifest));
    let mut seen = HashSet::new();
    report.unchecked.retain(|note| seen.insert(note.clone()));
    Ok(report)
}
