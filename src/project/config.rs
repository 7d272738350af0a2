//! `citecheck.json`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::{Map, Value};

use super::read;
use crate::capture::CallName;
use crate::check::{Call, Ignore, Policy};
use crate::diagnostic::wording::{hint, quote};
use crate::diagnostic::{Failure, Level};
use crate::json::{Document, Node, ParseError, Text, kind_of};
use crate::rules::{self, Expectation, Expected, Rule};
use crate::source::{Source, path};

pub const FILE_NAME: &str = "citecheck.json";
const KEYS: &[&str] = &["rules", "ignore", "responses", "exclude", "env", "calls", "$schema"];

type Result<T> = std::result::Result<T, Failure>;

pub struct Config {
    pub policy: Policy,
    pub responses: Option<PathBuf>,
    pub exclude: Gitignore,
    pub env: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self { policy: Policy::default(), responses: None, exclude: Gitignore::empty(), env: None }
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
        let mut config = Self::default();
        let document = parse(source)?;
        let folder = read::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
        let start_folder = if start.is_dir() { Some(start) } else { start.parent() };
        config.policy.is_partial =
            start_folder.is_some_and(|start| start != folder && start.starts_with(&folder));
        for (key, value) in members(document.root(), KEYS)? {
            match key {
                "rules" => config.policy.levels.extend(levels(value)?),
                "ignore" => {
                    config.policy.ignores = elements(value)?.map(ignore).collect::<Result<_>>()?;
                }
                "responses" => {
                    config.responses = Some(file.with_file_name(text(value)?.replace('\\', "/")));
                }
                "env" => config.env = Some(text(value)?.to_owned()),
                "calls" => config.policy.calls = calls(value)?,
                "exclude" => config.exclude = patterns(value, &folder)?,
                _ => {}
            }
        }
        Ok(config)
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

fn levels(table: Node) -> Result<Vec<(&'static str, Level)>> {
    const LEVELS: [Level; 4] = [Level::Error, Level::Warning, Level::Note, Level::Off];
    expect(table, table.value.is_object(), "an object")?;
    let mut levels = Vec::new();
    for (name, value) in table.members() {
        let written = text(value)?;
        let Some(level) = LEVELS.into_iter().find(|level| level.name() == written) else {
            let hint = hint(written, LEVELS.map(Level::name));
            return Err(Failure::in_source(
                value.span(),
                format!("{} is no level; {hint}", quote(written)),
            ));
        };
        levels.push((rule(name, value)?.name, level));
    }
    Ok(levels)
}

fn ignore(entry: Node) -> Result<Ignore> {
    expect(entry, entry.value.is_object(), r#"an object such as `{"rule": "missing-url"}`"#)?;
    for (_, value) in members(entry, &["rule", "function", "reason"])? {
        text(value)?;
    }
    let Some(name) = entry.get("rule") else {
        return Err(Failure::in_source(entry.span(), "an `ignore` entry needs a `rule`"));
    };
    Ok(Ignore {
        rule: rule(text(name)?, name)?,
        function: entry.text_of("function").map(str::to_owned),
        span: entry.span(),
    })
}

fn calls(list: Node) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    let mut names = HashSet::new();
    for entry in elements(list)? {
        members(entry, &["function", "name", "arguments", "expect"]).map(drop)?;
        let Some(function) = entry.get("function") else {
            return Err(Failure::in_source(entry.span(), "a call needs a `function`"));
        };
        let label = entry.get("name").map(text).transpose()?.map(str::to_owned);
        let name = CallName { function: text(function)?.to_owned(), label };
        if !names.insert(name.clone()) {
            let message = "an earlier call of this function has the same `name`; give each its own";
            return Err(Failure::in_source(entry.span(), message));
        }
        let mut arguments = Value::Object(Map::new());
        if let Some(given) = entry.get("arguments") {
            expect(given, given.value.is_object(), "an object")?;
            arguments = given.value.clone();
        }
        let expectation = entry.get("expect").map(expectation).transpose()?;
        calls.push(Call { name, arguments, expectation, span: function.span() });
    }
    Ok(calls)
}

fn expectation(node: Node) -> Result<Expectation> {
    let expected = match (node.value.as_u64(), node.as_str()) {
        (Some(fewest), _) => Expected::Citations(fewest.try_into().unwrap_or(usize::MAX)),
        (_, Some("empty")) => Expected::Empty,
        (_, Some("error")) => Expected::Error,
        _ => {
            let message = r#"`expect` is the fewest clickable citations, "empty" or "error""#;
            return Err(Failure::in_source(node.span(), message));
        }
    };
    Ok(Expectation { expected, span: node.span() })
}

fn patterns(list: Node, folder: &Path) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    for pattern in elements(list)? {
        let written = text(pattern)?.replace('\\', "/");
        let anchored =
            written.strip_prefix("./").map_or(written.clone(), |rest| format!("/{rest}"));
        builder
            .add_line(None, &anchored)
            .map_err(|error| Failure::in_source(pattern.span(), error))?;
    }
    builder.build().map_err(|error| Failure::in_source(list.span(), error))
}

fn rule(name: &str, member: Node) -> Result<&'static Rule> {
    rules::named(name).map_err(|message| Failure::in_source(member.key_span(), message))
}

fn members<'a>(
    object: Node<'a>,
    keys: &[&str],
) -> Result<impl Iterator<Item = (&'a str, Node<'a>)> + use<'a>> {
    expect(object, object.value.is_object(), "an object")?;
    if let Some((key, value)) = object.members().find(|(key, _)| !keys.contains(key)) {
        let hint = hint(key, keys.iter().copied());
        return Err(Failure::in_source(
            value.key_span(),
            format!("{} is no key here; {hint}", quote(key)),
        ));
    }
    Ok(object.members())
}

fn elements(array: Node<'_>) -> Result<impl Iterator<Item = Node<'_>>> {
    expect(array, array.value.is_array(), "an array")?;
    Ok(array.elements())
}

fn text(string: Node<'_>) -> Result<&str> {
    expect(string, string.value.is_string(), "a string")?;
    Ok(string.as_str().unwrap_or_default())
}

fn expect(node: Node, is_so: bool, wanted: &str) -> Result<()> {
    if is_so {
        return Ok(());
    }
    Err(Failure::in_source(
        node.span(),
        format!("this must be {wanted}, and is {}", kind_of(node.value)),
    ))
}
