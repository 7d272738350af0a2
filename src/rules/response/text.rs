//! Text blocks that hold no JSON.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::json::{Document, ParseError, SyntaxCause, SyntaxError, Text, kind_of};
use crate::rules::cause::Cause;
use crate::rules::{Check, ResolvedReply, Rule, Sink};

pub static TEXT_NOT_JSON: Rule = Rule {
    name: "text-not-json",
    summary: "No text block of an MCP result holds JSON, or one starts like JSON and is not",
    explanation: "Copilot parses the `text` of each block as JSON and applies `data_path` to that. \
        Markdown, a code fence, prose around the JSON, a Python repr and `[object Object]` all \
        give nothing to cite. Return `JSON.stringify(data)` or `json.dumps(data)`, and put any \
        prose in a block of its own.",
    checks: &[Check::Reply(no_text_block), Check::Reply(no_json)],
    is_only_for_sources: true,
    ..Rule::ERROR
};

/// The example has the shape that `data_path` asks for.
fn return_json(resolved: &ResolvedReply) -> String {
    let path = resolved.tool.mapping.data_path.valid();
    let example = match path.filter(|path| path.as_str() != "$.results") {
        Some(path) => format!(
            "`JSON.stringify(data)` or `json.dumps(data)`, with the items at {}",
            quote(path)
        ),
        None => r#"`JSON.stringify({results})` or `json.dumps({"results": results})`"#.to_owned(),
    };
    format!("return the data as JSON in a text block: {example}")
}

fn no_text_block(resolved: &ResolvedReply, sink: &mut Sink) {
    if let Some(Cause::NoTextBlock(content)) = resolved.cause {
        sink.report(Finding::new(
            "the result has no text block",
            content.key_span(),
            return_json(resolved),
        ));
    }
}

fn no_json(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::TextIsNoJson(text)) = resolved.cause else { return };
    if !text.value.is_string() {
        let message = format!("the block's `text` is {}, not a string", kind_of(text.value));
        return sink.report(Finding::new(message, text.key_span(), return_json(resolved)));
    }
    let Err(ParseError::Syntax(SyntaxError { span, cause })) = Document::json(Text::Quoted(text))
    else {
        return;
    };
    let help = match cause {
        SyntaxCause::Prose => &format!(
            "{}. An answer in prose can stay beside its sources, as in `{{\"answer\": \"…\", \"results\": [{{\"title\": \"…\", \"url\": \"…\"}}]}}`",
            return_json(resolved)
        ),
        SyntaxCause::Empty | SyntaxCause::Html | SyntaxCause::Xml => &return_json(resolved),
        SyntaxCause::ProseAround | SyntaxCause::Delimiters => {
            "return only the JSON, and put the prose in a text block of its own"
        }
        _ => cause.advice(),
    };
    let message = format!("the text block is not JSON: {}", cause.problem());
    sink.report(Finding::new(message, span, help));
}
