//! `--init`: writes what a checked run has learnt into `citecheck.json`. It only ever adds.

mod links;
mod server;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value, json};

pub use server::NewServer;

use crate::check::{Judgement, NextStep, Policy, Report, ServerOrigin, Verdict};
use crate::diagnostic::wording::quote_all;
use crate::diagnostic::{Edit, Failure};
use crate::json::edit::{self, Content};
use crate::json::{Document, Node, Text};

use crate::project::{read, write};
use crate::source::{Source, secret};
use crate::suggest::ReplyKind;

pub struct Initialised {
    /// Each is a phrase such as "2 to `calls`".
    pub additions: Vec<String>,
    /// Each is a sentence about what the author must still decide.
    pub open_points: Vec<String>,
}

/// `present` is the text of `file`, if that exists. `new_server` is the server of the command line.
pub fn init(
    report: &Report,
    policy: &Policy,
    new_server: Option<&NewServer>,
    file: &Path,
    present: Option<&Rc<Source>>,
) -> Result<Initialised, Failure> {
    let document = present.and_then(|source| Document::json(Text::Slice(source.whole())).ok());
    let root = document.as_ref().map(Document::root);
    let folder =
        read::absolute_allowing_missing(file).parent().map(Path::to_owned).unwrap_or_default();
    let mut variables = Vec::new();
    let called = report.servers.iter().find(|server| server.origin == ServerOrigin::Called);
    let server =
        new_server.zip(called).map(|(new, it)| server::entry(new, it, &folder, &mut variables));
    let server = server.filter(|new| !root.is_some_and(|root| has_the_server(root, new)));
    if server.is_none() {
        variables.clear();
    }
    let mut lists = vec![
        ("servers", Vec::from_iter(server)),
        ("calls", calls(report, policy)),
        ("uncited", uncited(report, policy)),
        ("links", links::patterns(report, policy).into_iter().map(Value::from).collect()),
    ];
    lists.retain(|(_, entries)| !entries.is_empty());
    let additions =
        lists.iter().map(|(key, entries)| format!("{} to `{key}`", entries.len())).collect();
    let plugins = root
        .into_iter()
        .flat_map(|root| root.elements_of("servers"))
        .filter_map(|it| it.text_of("plugin"));
    let served: Vec<_> =
        plugins.map(|plugin| read::absolute_allowing_missing(&folder.join(plugin))).collect();
    let open_points = open_points(report, &lists, &variables, &served);
    match present.zip(root) {
        _ if lists.is_empty() => {}
        Some((source, root)) => {
            write::edited_file(source, &Edit::apply_all(&source.text, &edits(root, lists)))?
        }
        None => {
            let text = format!("{:#}\n", Value::from_iter(lists));
            let written = write::whole(file, |output| output.write_all(text.as_bytes()));
            written.map_err(|error| Failure::unwritable(file, error))?;
        }
    }
    Ok(Initialised { additions, open_points })
}

/// An entry for the same plugin and the same transport is this server, perhaps at another address.
fn has_the_server(root: Node, new: &Value) -> bool {
    root.elements_of("servers").any(|old| {
        let agrees = |key: &str| !new[key].is_null() && old.value[key] == new[key];
        agrees("url")
            || agrees("stdio")
            || agrees("plugin") && old.has("url") == new["url"].is_string()
    })
}

fn calls(report: &Report, policy: &Policy) -> Vec<Value> {
    let mut known: HashSet<_> = policy.calls.iter().map(|call| &call.name.function).collect();
    let records =
        report.calls.iter().filter(|call| call.kind == ReplyKind::Cited).map(|call| call.record);
    let harmless =
        records.filter(|it| it.is_a_read && secret::redacted(&it.arguments, &[]) == it.arguments);
    let new = harmless.filter(|record| known.insert(&record.name.function));
    new.map(|it| json!({"function": it.name.function, "arguments": it.arguments, "expect": 1}))
        .collect()
}

fn uncited(report: &Report, policy: &Policy) -> Vec<Value> {
    let mut seen = HashSet::new();
    // A name in the list would also cover a source of that name, and a `*` any name.
    let sources = report.judgements.iter().filter(|it| !it.seems_uncited);
    seen.extend(sources.filter_map(|it| it.name.as_deref()));
    let names = report.judgements.iter().filter_map(|it| it.name.as_deref());
    names
        .filter(|name| !policy.declares_uncited(name) && !name.contains('*') && seen.insert(name))
        .map(Value::from)
        .collect()
}

fn edits(root: Node, lists: Vec<(&str, Vec<Value>)>) -> Vec<Edit> {
    let (mut edits, mut new_members) = (Vec::new(), Vec::new());
    for (key, entries) in lists {
        match root.get(key) {
            Some(list) => edits.push(edit::push(list, &entries)),
            None => new_members.push((key, Content::New(entries.into()))),
        }
    }
    if !new_members.is_empty() {
        edits.push(edit::append(root, new_members));
    }
    edits
}

fn open_points<'r>(
    report: &'r Report,
    lists: &[(&str, Vec<Value>)],
    variables: &[String],
    served: &[PathBuf],
) -> Vec<String> {
    let added = |wanted: &'static str| {
        lists.iter().filter(move |(key, _)| *key == wanted).flat_map(|(_, entries)| entries)
    };
    let texts = |key| added(key).filter_map(Value::as_str).collect();
    let open = || {
        report
            .judgements
            .iter()
            .filter(|it| !it.passes_the_gate && !it.seems_uncited && it.verdict != Verdict::Proved)
    };
    let unreachable = report.judgements.iter().filter(|it| it.has_an_unreachable_server);
    let unreachable: BTreeSet<_> = unreachable.filter_map(|it| it.manifest.as_deref()).collect();

    let is_an_unmarked_read = |it: &&Judgement| it.next_step() == Some(&NextStep::CallReads);
    let needs_a_call =
        |it: &&Judgement| !it.is_faulty() && !it.lacks_a_server() && !is_an_unmarked_read(it);
    let name = |it: &'r Judgement| it.name.as_deref();
    let mut plugins: BTreeSet<_> =
        open().filter(|it| it.lacks_a_server()).filter_map(|it| it.manifest.as_deref()).collect();
    plugins.retain(|plugin| !served.contains(&read::absolute_allowing_missing(Path::new(plugin))));
    let addresses = added("servers").filter_map(|server| server["url"].as_str()).collect();
    let points: [(Vec<&str>, &str); 9] = [
        (unreachable.into_iter().collect(), "write an address that Copilot can reach in"),
        (open().filter(|it| it.is_faulty()).filter_map(name).collect(), "fix the findings of"),
        (plugins.into_iter().collect(), "run --init also with the server of"),
        (
            open().filter(is_an_unmarked_read).filter_map(name).collect(),
            "run --init again with --call-reads, to call",
        ),
        (
            open().filter(needs_a_call).filter_map(name).collect(),
            "add an entry to `calls` or to `uncited` for",
        ),
        (texts("uncited"), "check that no citation is needed for"),
        (texts("links"), "check that your links should look like"),
        (
            variables.iter().map(String::as_str).collect(),
            "keep the secrets out of the file, and set",
        ),
        (addresses, "if CI must start the server, add a `start` command for"),
    ];
    let points = points.into_iter().filter(|(names, _)| !names.is_empty());
    points.map(|(names, task)| format!("{task} {}", quote_all(names, "and"))).collect()
}
