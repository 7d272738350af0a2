//! `citecheck.approved.json`.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Appearance;
use crate::capture::CallName;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::json::{Document, Node, ParseError, Text};
use crate::source::{Origin, Source, Span, path};

pub const FILE_NAME: &str = "citecheck.approved.json";
const KIND: &str = "approved citations";
const VERSION: u64 = 1;

/// The file, or the place where it would be.
#[derive(Default)]
pub struct Approvals {
    /// It is a real path.
    pub file: PathBuf,
    pub calls: Vec<ApprovedCall>,
    document: Option<Document<'static>>,
    indexes: HashMap<CallKey, usize>,
}

#[derive(Clone)]
pub struct ApprovedCall {
    pub key: CallKey,
    /// The path of its recording, from the folder of the file.
    pub recording: Option<String>,
    pub citations: Vec<Appearance>,
    /// Its plugin manifest or its recording is no longer there.
    pub has_lost_its_file: bool,
}

/// A call is compared only with the approved call of the same key.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallKey {
    /// The path of its manifest, from the folder of the file.
    pub plugin: Option<String>,
    pub function: String,
    pub medium: Medium,
    pub name: Option<String>,
    /// A second page has the name and the arguments of its first, since a cursor may change.
    pub is_a_second_page: bool,
}

/// "`search`", "`search.no-hits`", "the second page of `search`".
impl Display for CallKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let call = quote(CallName { function: self.function.clone(), label: self.name.clone() });
        let page = if self.is_a_second_page { "the second page of " } else { "" };
        write!(formatter, "{page}{call}")
    }
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Medium {
    /// It holds the arguments as JSON, with their names in order.
    Live(String),
    Recording,
}

impl Medium {
    pub fn live(arguments: &Value) -> Self {
        let mut arguments = arguments.clone();
        arguments.sort_all_objects();
        Self::Live(arguments.to_string())
    }
}

/// An entry of `calls`, as the file spells it.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a call")]
struct WrittenCall<Citations> {
    #[serde(skip_serializing_if = "Option::is_none")]
    plugin: Option<String>,
    function: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: Option<String>,
    citations: Citations,
}

impl Approvals {
    pub fn none_at(file: PathBuf) -> Self {
        Self { file, ..Self::default() }
    }

    /// `exists` is asked about the real paths that the file names.
    pub fn read(source: &Rc<Source>, exists: impl Fn(&Path) -> bool) -> Result<Self, Failure> {
        let file = source.file().map(Path::to_owned).unwrap_or_default();
        if source.text.trim().is_empty() {
            return Ok(Self::none_at(file));
        }
        let document = parse(source)?;
        let root = document.root();
        if root.text_of("citecheck") != Some(KIND) {
            let message =
                "this is not a file that --approve has written, and it is left as it is; rename it";
            return Err(Failure::in_source(root.span().first_line(), message));
        }
        if root.value["version"].as_u64().is_some_and(|version| version > VERSION) {
            let message = "a later citecheck has written this file; use that version";
            return Err(Failure::in_source(root.get("version").unwrap_or(root).span(), message));
        }
        if root.value["version"] != VERSION || !root.value["calls"].is_array() {
            return Err(damaged(root.span().first_line(), "it needs a `version` and `calls`"));
        }
        let (mut calls, mut indexes) = (Vec::new(), HashMap::new());
        for node in root.elements_of("calls") {
            let call = read_call(node, |written| exists(&file.with_file_name(written)))?;
            if indexes.insert(call.key.clone(), calls.len()).is_some() {
                return Err(damaged(
                    node.span().first_line(),
                    "an earlier entry is for the same call",
                ));
            }
            calls.push(call);
        }
        Ok(Self { file, calls, document: Some(document), indexes })
    }

    pub fn source(&self) -> Option<&Rc<Source>> {
        self.document.as_ref().map(Document::source)
    }

    pub fn index_of(&self, key: &CallKey) -> Option<usize> {
        self.indexes.get(key).copied()
    }

    /// What the file calls a manifest or a recording. A manifest in a zip is a copy of one that it names.
    pub fn name_of(&self, source: &Source) -> String {
        let folder = self.file.parent().unwrap_or(&self.file);
        if let Origin::File(file) = &source.origin {
            return path::with_slashes(&path::relative(folder, file));
        }
        let mut plugins = self.calls.iter().filter_map(|call| call.key.plugin.as_ref());
        plugins.find(|it| source.is_at(Path::new(it))).unwrap_or(&source.name).clone()
    }

    /// The line of a call's function.
    pub fn place_of_call(&self, call: usize) -> Option<Span> {
        Some(self.node_of(call)?.get("function")?.span())
    }

    /// The line of one member of a citation, or else its first line.
    pub fn place_of(&self, call: usize, citation: usize, member: &str) -> Option<Span> {
        let citation = self.node_of(call)?.elements_of("citations").nth(citation)?;
        let node = citation.get(member).or(citation.children().next()).unwrap_or(citation);
        Some(node.span().first_line())
    }

    fn node_of(&self, call: usize) -> Option<Node<'_>> {
        self.document.as_ref()?.root().elements_of("calls").nth(call)
    }
}

fn parse(source: &Rc<Source>) -> Result<Document<'static>, Failure> {
    Document::json(Text::Slice(source.whole())).map_err(|error| {
        let is_a_mark = |line: &Span| ["<<<<<<<", ">>>>>>>"].iter().any(|it| line.text().starts_with(it));
        match (source.whole().lines().find(is_a_mark), error) {
            (Some(mark), _) => Failure::in_source(
                mark,
                "this file has the marks of a merge conflict; take either side, and run --approve again",
            ),
            (None, ParseError::Syntax(error)) => damaged(error.span, error.cause.problem()),
            (None, ParseError::Refused(refusal)) => refusal.into(),
        }
    })
}

fn damaged(place: Span, cause: impl Display) -> Failure {
    let advice = "restore it from version control, or delete it and run --approve";
    Failure::in_source(place, format!("the approved citations are damaged: {cause}; {advice}"))
}

fn read_call(node: Node, exists: impl Fn(&str) -> bool) -> Result<ApprovedCall, Failure> {
    let written = WrittenCall::<Vec<Appearance>>::deserialize(node.value);
    let WrittenCall { plugin, function, name, arguments, page, recording, citations } =
        written.map_err(|error| damaged(node.span().first_line(), error))?;
    let medium = match (&arguments, &recording) {
        (Some(arguments), None) => Medium::live(arguments),
        (None, Some(_)) => Medium::Recording,
        _ => {
            return Err(damaged(
                node.span().first_line(),
                "a call needs either `arguments` or `recording`",
            ));
        }
    };
    Ok(ApprovedCall {
        has_lost_its_file: plugin.iter().chain(&recording).any(|file| !exists(file)),
        key: CallKey { plugin, function, medium, name, is_a_second_page: page.is_some() },
        recording,
        citations,
    })
}

/// Calls and citations are sorted, so that another order of the same records changes no byte.
pub fn text_of(calls: &[ApprovedCall]) -> String {
    let mut calls: Vec<_> = calls.iter().collect();
    calls.sort_by_key(|call| &call.key);
    let written = calls.into_iter().map(|ApprovedCall { key, recording, citations, .. }| {
        let mut citations: Vec<_> = citations.iter().collect();
        citations.sort();
        WrittenCall {
            plugin: key.plugin.clone(),
            function: key.function.clone(),
            name: key.name.clone(),
            arguments: match &key.medium {
                Medium::Live(arguments) => serde_json::from_str(arguments).ok(),
                Medium::Recording => None,
            },
            page: key.is_a_second_page.then_some(2),
            recording: recording.clone(),
            citations,
        }
    });
    format!(
        "{:#}\n",
        json!({"citecheck": KIND, "version": VERSION, "calls": written.collect::<Vec<_>>()})
    )
}
