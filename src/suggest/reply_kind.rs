//! What a reply is: an error, no hits, a status or records. All who ask get this one answer.

use serde::{Deserialize, Serialize};

use super::errors::{error_body, has_an_error_status, reads_like_an_error, reads_like_no_hits};
use super::{LOOKED_AT, addresses, candidates, empty_hits, names};
use crate::capture::{Block, Body, Reply, ToolResult};
use crate::json::path::JsonPath;
use crate::json::{Node, starts_like_json};
use crate::manifest::Mapping;
use crate::resolve::{RESULTS_ALIASES, Resolution};
use crate::source::Vocabulary;

/// A longer text is prose, and not a status or a message.
const LONGEST_LINE: usize = 200;

/// A recording's note stores it by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReplyKind {
    /// It gave a clickable citation.
    Cited,
    NoAnswer,
    Error,
    /// It is marked as a success, and reads like an error.
    ErrorText,
    Empty,
    /// It is a status, a count or one short line.
    Status,
    TitledRecords,
    /// Its records have a text or a page link, and no title.
    Texts,
    /// It has several lines of prose, or something else that is not JSON.
    Prose,
    /// It is a list of other things, such as people or labels.
    List,
    Other,
}

impl ReplyKind {
    pub fn of(reply: &Reply, payloads: &[Node], resolution: &Resolution) -> Self {
        match &reply.body {
            Body::NoAnswer(_) => Self::NoAnswer,
            Body::Note(note) => {
                note.get("reply").and_then(|it| it.read().ok()).unwrap_or(Self::Other)
            }
            body if body.is_a_failure() || error_body(resolution, payloads).is_some() => {
                Self::Error
            }
            _ if empty_hits(resolution).is_some() => Self::Empty,
            _ if resolution.clickable() > 0 => Self::Cited,
            _ if resolution.citations.is_empty() && !resolution.exempt.is_empty() => Self::Empty,
            Body::Mcp(result) if payloads.is_empty() => Self::of_result_without_json(result),
            Body::Mcp(_) | Body::Plain(_) => Self::of_payloads(payloads),
            Body::NoResult(..) => Self::Other,
            _ => Self::Prose,
        }
    }

    /// The kind by the first items alone, for a caller that has not resolved the reply.
    pub fn with_mapping(reply: &Reply, mapping: &Mapping) -> Self {
        let payloads = reply.payloads();
        Self::of(reply, &payloads, &Resolution::of_first(LOOKED_AT, mapping, &payloads))
    }

    /// "an error", to follow "it returned".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Cited => "clickable citations",
            Self::NoAnswer => "no answer",
            Self::Error => "an error",
            Self::ErrorText => "a text that reads like an error",
            Self::Empty => "no results",
            Self::Status => "only a status, a count or one line",
            Self::TitledRecords | Self::Texts => "records that give no clickable citation",
            Self::Prose => "text that is not JSON",
            Self::List => "a list without titles or links",
            Self::Other => "data without titles or links",
        }
    }

    pub fn has_records(self) -> bool {
        matches!(self, Self::Cited | Self::TitledRecords | Self::Texts | Self::List)
    }

    pub fn is_a_failure(self) -> bool {
        matches!(self, Self::NoAnswer | Self::Error | Self::ErrorText)
    }

    /// Other arguments may do better after such a reply.
    pub fn is_a_failure_or_empty(self) -> bool {
        self.is_a_failure() || self == Self::Empty
    }

    fn of_result_without_json(result: &ToolResult) -> Self {
        let texts: Vec<_> = result.texts_without_json().filter_map(Node::as_str).collect();
        let of_text = Self::of_text(&texts.join("\n"));
        let is_a_resource =
            |block: &Block| matches!(block, Block::Resource(_) | Block::ResourceLink(_));
        match result.structured_content().map(|data| Self::of_payloads(&[data])) {
            Some(kind @ (Self::TitledRecords | Self::Texts | Self::List)) => kind,
            _ if result.blocks.iter().any(is_a_resource) => Self::Texts,
            _ if texts.is_empty() && !result.blocks.is_empty() => Self::Other,
            _ => of_text,
        }
    }

    fn of_text(text: &str) -> Self {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let Some(first) = lines.next() else { return Self::Empty };
        let is_one_line = lines.next().is_none() && first.len() <= LONGEST_LINE;
        // In a longer text only the first words count, since a hit may be about errors.
        let words_that_count = if is_one_line { usize::MAX } else { 2 };
        let start = first.split_whitespace().take(words_that_count).collect::<Vec<_>>().join(" ");
        let opens_with_a_count_of_none = !is_one_line && start.ends_with(" 0");
        let is_a_page =
            ["<html", "<!doctype"].iter().any(|tag| first.to_lowercase().starts_with(tag));
        if is_a_page {
            // A proxy or a sign-in page has answered in the place of the service.
            if reads_like_an_error(text.get(..500).unwrap_or(text)) {
                Self::ErrorText
            } else {
                Self::Prose
            }
        } else if starts_like_json(first) || first.starts_with(['#', '`']) {
            Self::Prose
        } else if reads_like_an_error(&start) {
            Self::ErrorText
        } else if reads_like_no_hits(&start) || opens_with_a_count_of_none {
            Self::Empty
        } else if is_one_line {
            Self::Status
        } else {
            Self::Prose
        }
    }

    fn of_payloads(payloads: &[Node]) -> Self {
        let payloads = &payloads[..payloads.len().min(LOOKED_AT)];
        match payloads {
            [] => return Self::Empty,
            [only] if only.value.is_null() => return Self::Empty,
            [only] if only.value.is_string() => {
                return Self::of_text(only.as_str().unwrap_or_default());
            }
            _ => {}
        }
        let lists = main_lists(payloads);
        let has_a_filled_list = lists.iter().any(|list| list.elements().next().is_some());
        let is_a_record = |payload: &&Node| {
            lists.is_empty()
                || payload
                    .keys()
                    .any(|key| names::is_an_id(key) || names::is_a_text(key) || key == "title")
        };
        let records = lists.iter().flat_map(|list| list.elements().take(LOOKED_AT));
        let records: Vec<_> = payloads.iter().filter(is_a_record).copied().chain(records).collect();
        let has = |is_wanted: fn(&str, &str) -> bool, is_its_own: fn(&JsonPath) -> bool| {
            candidates::to_values(records.iter().copied(), is_wanted).iter().any(is_its_own)
        };
        let is_a_page_link =
            |path: &JsonPath| names::names_a_page(path) && names::stays_in_the_item(path, None);
        if has(is_a_title, |path| !names::leads_to_another(path)) {
            Self::TitledRecords
        } else if has(is_a_text, |path| !names::leads_to_another(path))
            || has(|_, text| addresses::is_page(text), is_a_page_link)
        {
            Self::Texts
        } else if has_a_filled_list || payloads.len() > 1 {
            Self::List
        } else if lists.is_empty() {
            Self::of_single_value(payloads[0])
        } else {
            Self::Empty
        }
    }

    fn of_single_value(value: Node) -> Self {
        const STATUSES: Vocabulary = Vocabulary(
            "status state health result message msg version time timestamp date \
            now uptime timezone service",
        );
        if has_an_error_status(value) {
            return Self::ErrorText;
        }
        let mut kind = Self::Status;
        for (name, member) in value.members() {
            let is_a_status = STATUSES.has_the_last_word_of(name);
            let own = match member.as_str() {
                Some(text) if is_a_status => Self::of_text(text),
                None if names::is_paging(name) && *member.value == 0 => Self::Empty,
                None if member.value.is_null() && RESULTS_ALIASES.contains(&name) => Self::Empty,
                None if *member.value == false
                    && Vocabulary("healthy ready connected authenticated")
                        .has_the_last_word_of(name) =>
                {
                    Self::ErrorText
                }
                None if member.children().next().is_none() => Self::Status,
                _ => Self::Other,
            };
            match own {
                Self::Status => {}
                Self::Other => kind = Self::Other,
                telling => return telling,
            }
        }
        if value.value.as_object().is_some_and(|members| members.is_empty()) {
            Self::Empty
        } else {
            kind
        }
    }
}

/// The lists that are nearest to the root, except those that stand beside the results.
fn main_lists<'a>(payloads: &[Node<'a>]) -> Vec<Node<'a>> {
    const DEEPEST: usize = 3;
    let mut level = payloads.to_vec();
    for _ in 0..=DEEPEST {
        if level.iter().any(|node| node.value.is_array()) {
            level.retain(|node| node.value.is_array());
            return level;
        }
        let members = level.iter().flat_map(|node| node.members().take(LOOKED_AT));
        let main = members.filter(|(name, _)| !names::is_aside(name));
        level = main.map(|(_, member)| member).take(LOOKED_AT).collect();
    }
    Vec::new()
}

fn is_a_title(name: &str, text: &str) -> bool {
    names::is_the_title_of_a_source(name) && !text.trim().is_empty()
}

fn is_a_text(name: &str, text: &str) -> bool {
    names::is_a_text(name) && !text.trim().is_empty()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::capture::Response;
    use crate::manifest::Mapping;
    use crate::source::Source;

    #[test]
    fn the_kind_of_a_text_block() {
        use ReplyKind::*;
        let table: [(ReplyKind, &[&str]); 10] = [
            (Cited, &[r#"[{"url": "https://example.com/1"}]"#]),
            (Error, &[r#"{"error": "Unauthorized"}"#]),
            (
                ErrorText,
                &[
                    "Unauthorized",
                    "Failed to connect",
                    "connect ECONNREFUSED 127.0.0.1:5432",
                    "undefined",
                    r#"{"status": 500}"#,
                    "<html>\n<h1>502 Bad Gateway</h1>",
                    "Error: a\n  at b",
                    r#"{"message": "Token expired"}"#,
                ],
            ),
            (
                Empty,
                &[
                    "No tickets found.",
                    "Found 0 notes",
                    "[]",
                    "{}",
                    r#"{"hits": [], "query": "a"}"#,
                    r#"{"count": 0}"#,
                    r#"{"results": null}"#,
                ],
            ),
            (Status, &["pong", "12", r#"{"status": "ok", "errors": []}"#, r#"{"count": 3}"#]),
            (
                TitledRecords,
                &[
                    r#"{"hits": [{"title": "A"}]}"#,
                    r#"{"id": 1, "fields": {"summary": "A"}, "labels": []}"#,
                ],
            ),
            (
                Texts,
                &[
                    r#"[{"name": "A", "permalink": "/1"}]"#,
                    r#"{"answer": "Yes"}"#,
                    r#"{"title": "", "body": "a"}"#,
                ],
            ),
            (
                Prose,
                &["1. Bees\n2. Tides", "# Error codes\nA list", "Found 2 notes on errors:\n- a"],
            ),
            (
                List,
                &[
                    r#"["a", "b"]"#,
                    r#"[{"name": "Bug", "description": "A", "self": "https://example.com/rest/api/2/1"}]"#,
                ],
            ),
            (
                Other,
                &[
                    r#"{"name": "A", "email": "a@example.com"}"#,
                    r#"{"registry": "https://example.com/"}"#,
                ],
            ),
        ];
        for (kind, texts) in table {
            for text in texts {
                let result = json!({"content": [{"type": "text", "text": text}]});
                let response = Response::read(Source::named("reply", &result.to_string())).unwrap();
                let reply = &response.replies()[0];
                let payloads = reply.payloads();
                let resolution = Resolution::new(&Mapping::default(), &payloads).unwrap();
                assert_eq!(ReplyKind::of(reply, &payloads, &resolution), kind, "{text}");
            }
        }
    }
}
