//! What the author must still decide or check, after `--init` has written what it knows.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;

use super::entries::Entry;
use super::links;
use super::server::WrittenServer;
use crate::check::{Gate, Judgement, NextStep, Report, Shortfall, Verdict};
use crate::diagnostic::wording::{one_line, quote};
use crate::project::ProjectFolders;
use crate::project::config::{self, Config};
use crate::rules::Mark;
use crate::source::is_on_this_machine;

/// What is added to the config.
pub struct Written<'r> {
    pub server: Option<WrittenServer>,
    pub calls: Vec<Entry<'r>>,
    pub uncited: Vec<Entry<'r>>,
    pub ignored: Vec<Entry<'r>>,
    pub links: Vec<String>,
}

pub fn of(report: &Report, config: &Config, written: &Written, folder: &Path) -> Vec<String> {
    let settled = || written.uncited.iter().chain(&written.ignored);
    let is_settled = |it: &Judgement| settled().any(|(other, _)| std::ptr::eq(*other, it));
    let is_open =
        |it: &&Judgement| it.fails_the_gate() && it.verdict != Verdict::Proved && !is_settled(it);
    let open = || report.judgements.iter().filter(is_open);
    let is_an_unmarked_read = |it: &&Judgement| it.next_step() == Some(&NextStep::CallReads);
    let is_unreachable = |it: &&Judgement| matches!(it.gate, Gate::Failed(Shortfall::Plugin(_)));
    let needs_a_decision = |it: &&Judgement| {
        !(it.is_faulty() || it.lacks_a_server() || is_an_unmarked_read(it) || is_unreachable(it))
    };
    let served: Vec<_> = config
        .servers
        .iter()
        .filter_map(|(it, _)| Some(config::path_in(folder, it.plugin.as_ref()?)))
        .collect();
    let has_no_server = |it: &&Judgement| {
        it.lacks_a_server()
            && it
                .facts
                .manifest
                .as_ref()
                .is_some_and(|own| !served.iter().any(|file| own.is_at(file)))
    };
    let unmarked = functions(&written.calls).filter(|it| it.facts.role.declared != Mark::ReadOnly);
    let server = written.server.as_ref();

    let points: [(&str, Vec<&str>); 10] = [
        (
            "fix `unreachable-server`, which fails the gate, and run --init again for",
            plugins(report.judgements.iter().filter(is_unreachable)),
        ),
        ("fix the findings of", names(open().filter(|it| it.is_faulty()))),
        ("run --init also with the server of", plugins(open().filter(has_no_server))),
        ("run --init again with --call-reads, to call", names(open().filter(is_an_unmarked_read))),
        (
            "list under `uncited`, or else prove with an entry of `calls` that changes no data:",
            names(open().filter(needs_a_decision)),
        ),
        (
            "the gate will call these, and they are not marked read-only, so check that they change nothing:",
            names(unmarked),
        ),
        ("check that no citation is needed for", names(functions(&written.uncited))),
        ("check that only the schema can speak for", names(functions(&written.ignored))),
        (
            "check that your links should look like",
            written.links.iter().map(String::as_str).collect(),
        ),
        (
            "keep the secrets out of the file, and set",
            server.iter().flat_map(|it| &it.variables).map(String::as_str).collect(),
        ),
    ];
    // The author must see every name, so these lists are never cut.
    let sentence = |(task, names): (&str, Vec<&str>)| {
        format!("{task} {}", names.into_iter().map(quote).collect::<Vec<_>>().join(", "))
    };
    let mut sentences: Vec<_> =
        points.into_iter().filter(|(_, names)| !names.is_empty()).map(sentence).collect();
    if let Some(address) = server.and_then(|it| it.entry["url"].as_str()) {
        let is_local = is_on_this_machine(address);
        let command = ProjectFolders::above(&folder.join(config::FILE_NAME)).start_command();
        sentences.extend(is_local.then(|| match command {
            Some(command) => format!(
                "if CI must start the server, add `\"start\": {}` to its entry",
                json!(command)
            ),
            None => {
                format!("if CI must start the server, add a `start` command for {}", quote(address))
            }
        }));
    }
    let local = links::local_patterns(report, &config.policy);
    if !local.is_empty() {
        let line = one_line(&json!(local));
        sentences.push(format!(
            "some links are not public; if that is right for your tests, add `\"links\": {line}`"
        ));
    }
    sentences
}

fn functions<'r>(entries: &[Entry<'r>]) -> impl Iterator<Item = &'r Judgement> {
    entries.iter().map(|(judgement, _)| *judgement)
}

fn names<'r>(judgements: impl Iterator<Item = &'r Judgement>) -> Vec<&'r str> {
    judgements.filter_map(|it| it.facts.name.as_deref()).collect()
}

fn plugins<'r>(judgements: impl Iterator<Item = &'r Judgement>) -> Vec<&'r str> {
    Vec::from_iter(judgements.filter_map(|it| it.facts.manifest_name()).collect::<BTreeSet<_>>())
}
