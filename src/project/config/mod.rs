//! `citecheck.json`.

mod format;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{EnvironmentName, read};
use crate::approved::{self, Approvals};
use crate::capture::CallName;
use crate::check::{Call, Ignore, PluginFilter, Policy, UncitedEntry};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::json::path::JsonPath;
use crate::json::{Document, Node, ParseError, Text, edit};
use crate::resolve::{LinkPattern, LinkPatterns, Wildcard};
use crate::rules::{self, Expectation, Expected, Rule};
use crate::source::{Source, Span, path};
use format::{CallEntry, ConfigFile, Expect, IgnoreEntry, NoCitations, UncitedObject};

pub use format::ServerEntry;

pub const FILE_NAME: &str = "citecheck.json";

type Result<T> = std::result::Result<T, Failure>;

/// Gives the text of a file. The language server has unsaved texts, and names files in its own way.
pub type Reader<'r> = &'r dyn Fn(&Path) -> Result<Rc<Source>>;

pub struct Config {
    pub policy: Policy,
    pub approvals: Rc<Approvals>,
    pub responses: Option<PathBuf>,
    pub exclude: Gitignore,
    pub env: Option<EnvironmentName>,
    /// Each entry comes with its place in the file.
    pub servers: Vec<(ServerEntry, Span)>,
    /// The file that was read, if there is one.
    pub source: Option<Rc<Source>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            policy: Policy::default(),
            approvals: Rc::default(),
            responses: None,
            exclude: Gitignore::empty(),
            env: None,
            servers: Vec::new(),
            source: None,
        }
    }
}

impl Config {
    /// Reads `file`, or else the first config from `start` upward, and the approved citations beside it.
    pub fn load(file: Option<&Path>, start: &Path, reader: Reader) -> Result<Self> {
        let (config, mistakes) = Self::load_what_is_right(file, start, reader, None);
        mistakes.into_iter().next().map_or(Ok(config), Err)
    }

    /// An editor goes on without the members that have a mistake, or with the `last_good` text.
    pub fn load_what_is_right(
        file: Option<&Path>,
        start: &Path,
        reader: Reader,
        last_good: Option<&Rc<Source>>,
    ) -> (Self, Vec<Failure>) {
        let start = match read::absolute(start) {
            Ok(start) => start,
            Err(failure) => return (Self::default(), vec![failure]),
        };
        let (file, mut mistakes) =
            (file.map(Path::to_owned).or_else(|| nearest(&start, FILE_NAME)), Vec::new());
        let config = file.as_ref().and_then(|file| {
            let source = reader(file).map_err(|failure| mistakes.push(failure)).ok()?;
            let rest = Self::read_without_its_mistakes(file, source, &start, &mut mistakes);
            let earlier = last_good.filter(|_| !mistakes.is_empty());
            earlier.and_then(|source| Self::read(file, source, &start).ok()).or(rest)
        });
        let checked_folder = start.ancestors().find(|path| path.is_dir()).unwrap_or(&start);
        let approved = match file {
            Some(file) => file.with_file_name(approved::FILE_NAME),
            None => nearest(&start, approved::FILE_NAME)
                .unwrap_or(checked_folder.join(approved::FILE_NAME)),
        };
        let stored = approved.exists().then(|| Approvals::read(&reader(&approved)?, Path::exists));
        let stored = stored.and_then(|read| read.map_err(|failure| mistakes.push(failure)).ok());
        let approvals = stored
            .unwrap_or_else(|| Approvals::none_at(read::absolute_allowing_missing(&approved)));
        (Self { approvals: Rc::new(approvals), ..config.unwrap_or_default() }, mistakes)
    }

    fn read_without_its_mistakes(
        file: &Path,
        mut source: Rc<Source>,
        start: &Path,
        mistakes: &mut Vec<Failure>,
    ) -> Option<Self> {
        const MOST_MISTAKES: usize = 10;
        for _ in 0..MOST_MISTAKES {
            let mistake = match Self::read(file, &source, start) {
                Ok(config) => return Some(config),
                Err(mistake) => mistake,
            };
            let offset = mistake.location.as_ref().map(|location| location.range.start);
            mistakes.push(mistake);
            source = without_the_member_at(&source, offset?)?;
        }
        None
    }

    /// Reads `source` as the text of `file`, for a check of the real path `start`.
    fn read(file: &Path, source: &Rc<Source>, start: &Path) -> Result<Self> {
        let document = parse(source)?;
        let folder = read::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
        let start_folder = if start.is_dir() { Some(start) } else { start.parent() };
        let root = document.root();
        let written: ConfigFile = root.read()?;
        if let Some(node) = root
            .get("responses")
            .filter(|it| matches!(it.as_str().map(str::trim), Some("" | "." | "./")))
        {
            let message =
                "`responses` names a folder that holds only recordings, such as \"responses\"";
            return Err(Failure::in_source(node.span(), message));
        }
        let mut levels = HashMap::new();
        for (name, node) in root.get("rules").into_iter().flat_map(Node::members) {
            levels.insert(rule(name, node)?.name, written.rules[name]);
        }
        let ignores = written.ignore.into_iter().zip(root.elements_of("ignore"));
        let uncited = root.elements_of("uncited").map(|node| uncited(node, &folder));
        let policy = Policy {
            levels,
            ignores: ignores.map(|(it, node)| ignore(it, node, &folder)).collect::<Result<_>>()?,
            calls: calls(written.calls, root, &folder)?,
            uncited: written.uncited.map(|_| uncited.collect()).transpose()?,
            links: links(&written.links, root)?,
            redact: written.redact,
            learns_links: false,
            is_approving: false,
            is_partial: start_folder.is_some_and(|it| it != folder && it.starts_with(&folder)),
        };
        Ok(Self {
            policy,
            approvals: Rc::default(),
            servers: servers(written.servers, root)?,
            source: Some(source.clone()),
            responses: written.responses.map(|it| file.with_file_name(it.replace('\\', "/"))),
            exclude: patterns(&written.exclude, root, &folder)?,
            env: written.env.map(EnvironmentName::new).transpose().map_err(|failure| {
                Failure::in_source(root.get("env").unwrap_or(root).span(), failure)
            })?,
        })
    }
}

/// Spaces take the member's place, so that all other places stay where they are.
fn without_the_member_at(source: &Rc<Source>, offset: usize) -> Option<Rc<Source>> {
    let document = parse(source).ok()?;
    let holds_it =
        |member: &Node| (member.key_span().range.start..member.span().range.end).contains(&offset);
    let range = edit::remove(document.root().children().find(holds_it)?).range;
    let mut text = source.text.clone();
    text.replace_range(range.clone(), &" ".repeat(range.len()));
    Some(Source::new(source.name.clone(), source.origin.clone(), text))
}

/// The real path of what the config in `folder` names.
pub fn path_in(folder: &Path, written: &str) -> PathBuf {
    read::absolute_allowing_missing(&folder.join(written.replace('\\', "/")))
}

/// Whether the patterns of `exclude` cover a file.
pub fn is_excluded(exclude: &Gitignore, file: &Path) -> bool {
    !exclude.is_empty()
        && file.starts_with(exclude.path())
        && exclude.matched_path_or_any_parents(file, false).is_ignore()
}

/// The nearest file of this name from `start` upward, by its path from the working directory.
fn nearest(start: &Path, name: &str) -> Option<PathBuf> {
    let found = start.ancestors().map(|folder| folder.join(name)).find(|file| file.is_file())?;
    let working = read::absolute(Path::new("."));
    Some(working.map(|working| path::relative(&working, &found)).unwrap_or(found))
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

/// A misspelt path would leave its entry without effect, and nothing would say so.
fn plugin(written: Option<String>, entry: Node, folder: &Path) -> Result<PluginFilter> {
    let Some(written) = written else { return Ok(PluginFilter::default()) };
    let file = path_in(folder, &written);
    if file.is_file() {
        return Ok(PluginFilter(Some(file)));
    }
    let message = format!("`plugin` names {}, and there is no such file", quote(written));
    Err(Failure::in_source(entry.get("plugin").unwrap_or(entry).span(), message))
}

fn ignore(entry: IgnoreEntry, node: Node, folder: &Path) -> Result<Ignore> {
    Ok(Ignore {
        plugin: plugin(entry.plugin, node, folder)?,
        rule: rule(&entry.rule, node.get("rule").unwrap_or(node))?,
        function: entry.function,
        reason: entry.reason,
        span: node.span(),
    })
}

fn uncited(node: Node, folder: &Path) -> Result<UncitedEntry> {
    let entry = match node.as_str() {
        Some(name) => UncitedObject { function: name.to_owned(), ..UncitedObject::default() },
        None => node.read()?,
    };
    let filter = |written: String| {
        let message = "`items` is a JSONPath filter on one record, such as `@.status == 'draft'`";
        let place = || node.get("items").unwrap_or(node).span();
        let path = JsonPath::new(&format!("$[?{written}]")).filter(|it| it.segments().len() == 1);
        // In a filter, `$` would stand for the list, which no reader expects.
        let path = path.filter(|_| !written.trim_start().starts_with('$'));
        path.ok_or_else(|| Failure::in_source(place(), message))
    };
    Ok(UncitedEntry {
        plugin: plugin(entry.plugin, node, folder)?,
        function: Wildcard::new(&entry.function),
        items: entry.items.map(filter).transpose()?,
        span: node.span(),
    })
}

fn links(written: &[String], root: Node) -> Result<LinkPatterns> {
    let message = "a pattern starts with a scheme, as `https://example.com/*` does";
    let pattern = |(text, node): (&String, Node)| {
        LinkPattern::new(text).ok_or_else(|| Failure::in_source(node.span(), message))
    };
    let patterns = written.iter().zip(root.elements_of("links")).map(pattern);
    patterns.collect::<Result<_>>().map(LinkPatterns::new)
}

fn calls(entries: Vec<CallEntry>, root: Node, folder: &Path) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    let mut names = HashSet::new();
    for (entry, node) in entries.into_iter().zip(root.elements_of("calls")) {
        let name = CallName { function: entry.function, label: entry.name };
        let plugin = plugin(entry.plugin, node, folder)?;
        if !names.insert((plugin.clone(), name.clone())) {
            let message = match name.label {
                Some(_) => {
                    "an earlier call of this function has the same `name`; give each its own"
                }
                None => {
                    "a second call of a function needs a name of its own, such as `\"name\": \"drafts\"`"
                }
            };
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
            plugin,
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
            .non_null_member(&[
                "start",
                "headers",
                "token_command",
                "client_id",
                "scope",
                "redirect_uri",
            ])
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
