//! Text blocks that hold no JSON.

use crate::diagnostic::Finding;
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

const RETURN_JSON: &str = "return the data as JSON in a text block: \
    `JSON.stringify({results})` or `json.dumps({\"results\": results})`";

fn no_text_block(resolved: &ResolvedReply, sink: &mut Sink) {
    if let Some(Cause::NoTextBlock(content)) = resolved.cause {
        sink.report(Finding::new("the result has no text block", content.key_span(), RETURN_JSON));
    }
}

fn no_json(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::TextIsNoJson(text)) = resolved.cause else { return };
    if !text.value.is_string() {
        let message = format!("the block's `text` is {}, not a string", kind_of(text.value));
        return sink.report(Finding::new(message, text.key_span(), RETURN_JSON));
    }
    let Err(ParseError::Syntax(SyntaxError { span, cause })) = Document::json(Text::Quoted(text))
    else {
        return;
    };
    let help = match cause {
        SyntaxCause::Prose | SyntaxCause::Empty | SyntaxCause::Html | SyntaxCause::Xml => {
            RETURN_JSON
        }
        SyntaxCause::ProseAround | SyntaxCause::Delimiters => {
            "return only the JSON, and put the prose in a text block of its own"
        }
        _ => cause.advice(),
    };
    let message = format!("the text block is not JSON: {}", cause.problem());
    sink.report(Finding::new(message, span, help));
}
