//! JSONPath (RFC 9535), within limits and with help for the usual slips.

mod complexity;
mod iregexp;
mod patterns;
mod segment;
mod slip;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use serde_json::Value;

pub use complexity::Excess;
pub use segment::{Segment, Selector};
pub use slip::{Reading, Slip};

use super::Node;
use crate::source::placeholder;

#[derive(Clone)]
pub struct JsonPath(Rc<ParsedPath>);

struct ParsedPath {
    text: String,
    query: serde_json_path::JsonPath,
    segments: Vec<Segment>,
    is_only_names: bool,
}

pub enum PathError {
    Invalid(Slip),
    TooComplex(Range<usize>, Excess),
    /// A placeholder decides what the path is.
    Unknown,
}

impl JsonPath {
    /// Parses a path that a manifest holds.
    pub fn parse(text: &str) -> Result<Self, PathError> {
        complexity::check_size(text)?;
        if placeholder::is_in(text) && could_become_a_path(text) {
            return Err(PathError::Unknown);
        }
        match compile(text) {
            Ok(query) => complexity::check_cost(text)
                .and_then(|()| patterns::check_literals(text))
                .map(|()| Self::with_query(text, query)),
            Err(error) => Err(PathError::Invalid(slip::explain(text, &error))),
        }
    }

    /// A path that is valid and within the limits, with no word on why another is not.
    pub fn new(text: &str) -> Option<Self> {
        complexity::check_size(text).ok()?;
        let query = compile(text).ok()?;
        complexity::check_cost(text).ok()?;
        Some(Self::with_query(text, query))
    }

    /// The path to one member of the root.
    pub fn to_member(name: &str) -> Option<Self> {
        Self::new(&format!("${}", member(name)))
    }

    fn with_query(text: &str, query: serde_json_path::JsonPath) -> Self {
        let segments = segment::split(text);
        let is_only_names = segments.iter().all(|segment| segment.name().is_some());
        Self(Rc::new(ParsedPath { text: text.to_owned(), query, segments, is_only_names }))
    }

    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0.segments
    }

    /// Whether it only steps from member to member.
    pub fn is_only_names(&self) -> bool {
        self.0.is_only_names
    }

    /// The last member name in the path.
    pub fn last_name(&self) -> Option<&str> {
        self.segments().iter().rev().find_map(Segment::name)
    }

    /// The path made of these segments alone.
    pub fn part(&self, segments: Range<usize>) -> Option<Self> {
        let written =
            self.segments()[segments].iter().map(|segment| &self.0.text[segment.range.clone()]);
        Self::new(&format!("${}", written.collect::<String>()))
    }

    pub fn select<'a>(&self, root: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.0.query.query(root.value).into_iter().map(move |value| root.at(value))
    }

    /// The first selected value, and whether there are more.
    pub fn first<'v>(&self, root: &'v Value) -> Option<(&'v Value, bool)> {
        // Properties are applied to every item, and a query allocates at each step.
        if self.0.is_only_names {
            let value = self
                .segments()
                .iter()
                .try_fold(root, |value, segment| named(value, segment.name()?))?;
            return Some((value, false));
        }
        let selected = self.0.query.query(root);
        Some((selected.first()?, selected.len() > 1))
    }
}

impl PartialEq for JsonPath {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for JsonPath {}

impl Hash for JsonPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for JsonPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// Among a record's few members, comparing is cheaper than hashing.
fn named<'v>(object: &'v Value, name: &str) -> Option<&'v Value> {
    const FEW: usize = 24;
    match object.as_object()? {
        members if members.len() > FEW => members.get(name),
        members => members.iter().find_map(|(key, member)| (key == name).then_some(member)),
    }
}

fn compile(text: &str) -> Result<serde_json_path::JsonPath, serde_json_path::ParseError> {
    // The parser panics where a text ends inside `\u`. With a space after it, it is an error.
    if text.trim_end_matches(['d', 'D']).ends_with("\\u") {
        return serde_json_path::JsonPath::parse(&format!("{text} "));
    }
    serde_json_path::JsonPath::parse(text)
}

fn could_become_a_path(text: &str) -> bool {
    let filled = |start, elsewhere| {
        placeholder::fill(text, |range| if range.start == 0 { start } else { elsewhere })
    };
    ["$", "$.a"].into_iter().any(|start| {
        ["a", "0", ".a", "@"]
            .into_iter()
            .any(|elsewhere| JsonPath::new(&filled(start, elsewhere)).is_some())
    })
}

/// The segment that selects `name`: `.name` where the syntax allows, else `['name']`.
pub fn member(name: &str) -> String {
    if name.chars().all(segment::is_name_character)
        && name.starts_with(|first: char| !first.is_ascii_digit())
    {
        return format!(".{name}");
    }
    format!("['{}']", super::escaped(name).replace("\\\"", "\"").replace('\'', "\\'"))
}

/// "links.web" for `$.links.web`: how a sentence names the member that a path leads to.
pub fn without_root(path: &str) -> &str {
    path.strip_prefix("$.").unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_can_be_selected() {
        for name in ["url", "出張", "@odata.id", "0", "", "it's", "a\"b", "a\\", "a\\\"b", "a\nb"]
        {
            let path = JsonPath::new(&format!("${}", member(name))).unwrap();
            assert_eq!(path.segments()[0].name(), Some(name));
            assert_eq!(
                path.select(
                    crate::json::Document::of(&serde_json::json!({name: 1}).to_string()).root()
                )
                .count(),
                1
            );
        }
    }

    #[test]
    fn a_path_that_is_cut_anywhere_in_an_escape_is_invalid() {
        let whole = r"$[?@.a=='\u00e9\ud7ff\uD83D\uDC1D']";
        assert!(JsonPath::new(whole).is_some());
        for text in (2..whole.len()).map(|end| &whole[..end]) {
            assert!(matches!(JsonPath::parse(text), Err(PathError::Invalid(_))), "{text}");
        }
    }

    #[test]
    fn a_placeholder_is_unknown_unless_nothing_could_make_a_path_of_it() {
        for text in ["${{PATH}}", "$.${{KEY}}.url", "$['${{KEY}}']", "$.a[${{N}}]", "[[key]]"] {
            assert!(matches!(JsonPath::parse(text), Err(PathError::Unknown)), "{text}");
        }
        assert!(matches!(JsonPath::parse("${{HOST}}/$.id"), Err(PathError::Invalid(_))));
    }
}
