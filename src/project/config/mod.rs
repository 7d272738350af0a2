//! `citecheck.json`.

mod format;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::read;
use crate::capture::CallName;
use crate::check::{Call, Ignore, Policy, UncitedEntry};

use crate::diagnostic::Failure;
use crate::json::{Document, Node, ParseError, Text};
use crate::resolve::{LinkPattern, Wildcard};
use crate::rules::{self, Expectation, Expected, Rule};
use crate::source::{Source, Span, path};
use format::{CallEntry, ConfigFile, Expect, NoCitations};

pub use format::ServerEntry;

pub const FILE_NAME: &str = "citecheck.json";

type Result<T> = std::result::Result<T, Failure>;

pub struct Config {
    pub policy: Policy,
    pub responses: Option<PathBuf>,
    pub exclude: Gitignore,
    pub env: Option<String>,
    pub redact: Vec<String>,
    /// Each entry comes with its place in the file.
    pub servers: Vec<(ServerEntry, Span)>,
    /// The file that was read, if there is one.
    pub source: Option<Rc<Source>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            policy: Policy::default(),
            responses: None,
            exclude: Gitignore::empty(),
            env: None,
            redact: Vec::new(),
            servers: Vec::new(),
            source: None,
        }
    }
}

impl Config {
    /// Reads `file`, or else the first config from `start` upward.
    pub fn load(file: Option<&Path>, start: &Path) -> Result<Self> {
        let start = read::absolute(start)?;
        match file.map(Path::to_owned).or_else(|| find(&start)) {
            Some(file) => Self::read(&file, &read::file(&file)?, &start),
            None => Ok(Self::default()),
        }
    }

    /// Reads `source` as the text of `file`, for a check of the real path `start`.
    pub fn read(file: &Path, source: &Rc<Source>, start: &Path) -> Result<Self> {
        let document = parse(source)?;
        let folder = read::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
        let start_folder = if start.is_dir() { Some(start) } else { start.parent() };
        let is_partial =
            start_folder.is_some_and(|start| start != folder && start.starts_with(&folder));
        let root = document.root();
        let written: ConfigFile = root.read()?;
        let mut policy =
            Policy { is_partial, calls: calls(written.calls, root)?, ..Policy::default() };
        for (name, node) in root.get("rules").into_iter().flat_map(Node::members) {
            policy.levels.insert(rule(name, node)?.name, written.rules[name]);
        }
        for (entry, node) in written.ignore.into_iter().zip(root.elements_of("ignore")) {
            let rule = rule(&entry.rule, node.get("rule").unwrap_or(node))?;
            policy.ignores.push(Ignore { rule, function: entry.function, span: node.span() });
        }
        let entry = |(name, node): (&String, Node)| UncitedEntry {
            pattern: Wildcard::new(name),
            span: node.span(),
        };
        policy.uncited = written
            .uncited
            .map(|names| names.iter().zip(root.elements_of("uncited")).map(entry).collect());
        for (pattern, node) in written.links.iter().zip(root.elements_of("links")) {
            let message = "a pattern starts with a scheme, as `https://example.com/*` does";
            policy.links.push(
                LinkPattern::new(pattern)
                    .ok_or_else(|| Failure::in_source(node.span(), message))?,
            );
        }
        Ok(Self {
            policy,
            redact: written.redact,
            servers: servers(written.servers, root)?,
            source: Some(source.clone()),
            responses: written
                .responses
                .map(|folder| file.with_file_name(folder.replace('\\', "/"))),
            exclude: patterns(&written.exclude, root, &folder)?,
            env: written.env,
        })
    }
}

/// Whether the patterns of `exclude` cover a file.
pub fn is_excluded(exclude: &Gitignore, file: &Path) -> bool {
    !exclude.is_empty()
        && file.starts_with(exclude.path())
        && exclude.matched_path_or_any_parents(file, false).is_ignore()
}

pub fn nearest(start: &Path) -> Option<PathBuf> {
    start.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
}

/// The nearest config, by its path from the working directory.
fn find(start: &Path) -> Option<PathBuf> {
    let found = nearest(start)?;
    Some(path::relative(&read::absolute(Path::new(".")).ok()?, &found))
}

fn parse(source: &Rc<Source>) -> Result<Document<'static>> {
    Document::json(Text::Slice(source.whole())).map_err(|error| match error {
        ParseError::Syntax(error) => Failure::in_source(
            error.span,
            format!("the config is not valid JSON: {}", error.cause.problem()),
        ),
        ParseError::Refused(refusal) => refusal.into(),
    })
}

fn calls(entries: Vec<CallEntry>, root: Node) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    let mut names = HashSet::new();
    for (entry, node) in entries.into_iter().zip(root.elements_of("calls")) {
        let name = CallName { function: entry.function, label: entry.name };
        if !names.insert(name.clone()) {
            let message = "an earlier call of this function has the same `name`; give each its own";
            return Err(Failure::in_source(node.span(), message));
        }
        let span_of = |key| node.get(key).unwrap_or(node).span();
        let expected = entry.expect.map(|expect| match expect {
            Expect::Citations(fewest) => Expected::Citations(fewest),
            Expect::Nothing(NoCitations::Empty) => Expected::Empty,
            Expect::Nothing(NoCitations::Error) => Expected::Error,
        });
        let expectation =
            expected.map(|expected| Expectation { expected, span: span_of("expect") });
        calls.push(Call {
            name,
            arguments: entry.arguments.into(),
            expectation,
            span: span_of("function"),
        });
    }
    Ok(calls)
}

fn servers(entries: Vec<ServerEntry>, root: Node) -> Result<Vec<(ServerEntry, Span)>> {
    let mut servers = Vec::new();
    for (entry, node) in entries.into_iter().zip(root.elements_of("servers")) {
        if entry.url.is_some() == entry.stdio.is_some() {
            return Err(Failure::in_source(
                node.span(),
                "a server needs either a `url` or a `stdio`",
            ));
        }
        if let Some(member) = node
            .non_null_member(&["start", "headers", "token_command", "client_id", "scope"])
            .filter(|_| entry.url.is_none())
        {
            return Err(Failure::in_source(
                member.key_span(),
                "this is only for a server with a `url`",
            ));
        }
        servers.push((entry, node.span()));
    }
    Ok(servers)
}

fn patterns(patterns: &[String], root: Node, folder: &Path) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    for (pattern, node) in patterns.iter().zip(root.elements_of("exclude")) {
        let written = pattern.replace('\\', "/");
        let anchored =
            written.strip_prefix("./").map_or(written.clone(), |rest| format!("/{rest}"));
        builder
            .add_line(None, &anchored)
            .map_err(|error| Failure::in_source(node.span(), error))?;
    }
    builder.build().map_err(|error| Failure::in_source(root.span(), error))
}

fn rule(name: &str, member: Node) -> Result<&'static Rule> {
    rules::named(name).map_err(|message| Failure::in_source(member.key_span(), message))
}
