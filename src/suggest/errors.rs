//! Bodies and lines that are plainly errors, although no status or flag says so.

use serde_json::Value;

use super::names;
use crate::json::Node;
use crate::manifest::Field;
use crate::resolve::{Citation, Resolution};
use crate::source::Vocabulary;

const ERROR_MEMBERS: [&str; 5] = ["error", "errors", "odata.error", "fault", "errormessages"];
const STATUS_MEMBERS: [&str; 5] = ["status", "statuscode", "status_code", "code", "httpstatus"];
const MESSAGE_MEMBERS: [&str; 5] = ["message", "title", "detail", "reason", "msg"];

/// The payload that is an error, where the mapping finds no records in any.
pub fn error_body<'a>(resolution: &Resolution, payloads: &[Node<'a>]) -> Option<Node<'a>> {
    let &[payload] = payloads else { return None };
    if resolution.citations.iter().any(|citation| citation.item.identity() != payload.identity()) {
        return None;
    }
    // The `type` of a problem is not a link of its own, but a record with a link only looks like one.
    let links_elsewhere = resolution.citations.iter().any(|citation| {
        citation.clickable_url().is_some_and(|url| {
            ["type", "instance"].iter().all(|key| payload.text_of(key) != Some(url))
        })
    });
    let is_a_problem = is_problem_details(payload)
        && (has_an_error_status(payload) && !payload.has("id") || !links_elsewhere);
    // The `url` of an error is that of the request that failed, and such a body has no title.
    let is_a_titled_page = |it: &Citation| it.clickable_url().and(it.found(Field::Title)).is_some();
    let is_no_page = !resolution.citations.iter().any(is_a_titled_page);
    let is_an_error = is_a_problem || (is_no_page && is_an_error(payload));
    is_an_error.then_some(payload)
}

/// Whether a line of prose tells of a failure.
pub fn reads_like_an_error(line: &str) -> bool {
    const WORDS: Vocabulary = Vocabulary(
        "error failed failure exception traceback unauthorized unauthorised \
        unauthenticated forbidden denied invalid unable cannot unavailable timeout expired refused \
        required missing unreachable wrong down bad maintenance offline disconnected undefined null",
    );
    const PHRASES: [&str; 11] = [
        "[object ",
        "try again",
        "could not",
        "couldn't",
        "can't",
        "timed out",
        "not configured",
        "not allowed",
        "rate limit",
        "log in",
        "sign in",
    ];
    // Node names a failure of the system by a code such as `ECONNREFUSED`.
    let has_a_code = ["ECONN", "ENOENT", "ENOTFOUND", "ETIMEDOUT", "EACCES", "EAI_", "EHOST"]
        .iter()
        .any(|code| line.contains(code));
    let line = line.to_lowercase();
    has_a_code || WORDS.has_a_word_of(&line) || PHRASES.iter().any(|phrase| line.contains(phrase))
}

/// Whether a line of prose says that nothing was found.
pub fn reads_like_no_hits(line: &str) -> bool {
    let line = line.to_lowercase();
    // In "Found 0 notes" a noun follows the number. In "exit status 0" none does.
    let counts_none = line.split_whitespace().rev().skip(1).any(|word| word == "0");
    Vocabulary("no nothing none empty").has_a_word_of(&line)
        || line.contains("not found")
        || counts_none
}

/// The members that have one of these names, in any letter case.
fn named<'a>(body: Node<'a>, names: &[&str]) -> impl Iterator<Item = &'a Value> {
    let is_named = |key: &str| names.iter().any(|name| name.eq_ignore_ascii_case(key));
    body.members().filter(move |(key, _)| is_named(key)).map(|(_, member)| member.value)
}

pub fn has_an_error_status(body: Node) -> bool {
    let number = |status: &Value| status.as_u64().or_else(|| status.as_str()?.parse().ok());
    named(body, &STATUS_MEMBERS).filter_map(number).any(|status| (400..600).contains(&status))
}

/// RFC 9457 gives `type` as an address, and all of its members may be left out.
fn is_problem_details(body: Node) -> bool {
    let is_typed = body.text_of("type").is_some_and(|it| it == "about:blank" || it.contains('/'));
    is_typed
        && body.has("title")
        && (has_an_error_status(body) || body.has("detail") && !body.has("id"))
}

fn is_an_error(body: Node) -> bool {
    // A job or a log entry has an `error` of its own, and a search that partly failed has records.
    let is_a_record = body.has("id") && body.keys().any(names::is_title);
    let has_records = body.members().any(|(key, member)| {
        let is_about_the_error =
            ERROR_MEMBERS.contains(&key.to_lowercase().as_str()) || key.starts_with("detail");
        !is_about_the_error && holds_a_list(member)
    });
    let has_a_message = named(body, &MESSAGE_MEMBERS).next().is_some();
    if has_an_error_status(body) && has_a_message {
        return !is_a_record;
    }
    let says_so = named(body, &ERROR_MEMBERS).any(is_filled)
        || named(body, &["ok", "success"]).any(|flag| *flag == false)
        || named(body, &["status"]).any(|status| matches!(status.as_str(), Some("error" | "fail")));
    // FastAPI sends `detail` alone, and GitHub a message with a link to its manual.
    let is_of_a_known_form =
        body.keys().eq(["detail"]) || body.has("message") && body.has("documentation_url");
    (says_so || is_of_a_known_form) && !is_a_record && !has_records
}

fn is_filled(value: &Value) -> bool {
    match value {
        Value::Bool(flag) => *flag,
        Value::String(text) => !text.trim().is_empty() && !text.eq_ignore_ascii_case("none"),
        Value::Array(elements) => !elements.is_empty(),
        Value::Object(members) => members.values().any(is_filled),
        Value::Null | Value::Number(_) => false,
    }
}

fn holds_a_list(node: Node) -> bool {
    node.elements().any(|element| element.value.is_object())
        || node.members().any(|(_, member)| holds_a_list(member))
}
