//! YAML, read into the same tree as JSON.

use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::{Event, Parser};

use super::SyntaxCause;
use super::layout::{Layout, LayoutBuilder};
use super::parse::ParseFault;
use super::tree::Tree;
use crate::source::{Limit, character_at, placeholder};

/// These take the place of `{{` and `}}`, which would end a flow collection. They are as long, so
/// every offset is kept, and are letters that no text is likely to hold.
const MASKS: [(&str, &str); 2] = [("{{", "\u{1c0}"), ("}}", "\u{1c1}")];

fn mask(text: &str) -> String {
    let masked = placeholder::fill(text, |range| {
        MASKS.iter().fold(text[range].to_owned(), |text, (braces, mask)| text.replace(braces, mask))
    });
    // The parser refuses these tags, and JSON has their values as plain strings.
    [" !!timestamp ", " !!binary "]
        .iter()
        .fold(masked, |text, tag| text.replace(tag, &" ".repeat(tag.len())))
}

fn unmask(text: String) -> String {
    let is_masked = text.contains(MASKS[0].1) && placeholder::is_in(&with_braces(&text));
    if is_masked { with_braces(&text) } else { text }
}

fn with_braces(text: &str) -> String {
    MASKS.iter().fold(text.to_owned(), |text, (braces, mask)| text.replace(mask, braces))
}

fn unmasked(value: Value) -> Value {
    match value {
        Value::String(text) => unmask(text).into(),
        Value::Array(elements) => elements.into_iter().map(unmasked).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(key, it)| (unmask(key), unmasked(it))).collect()
        }
        other => other,
    }
}

pub fn value(text: &str) -> Result<Value, ParseFault> {
    // No document has more nodes than bytes, unless aliases multiply them.
    let most_nodes = text.len() + 250_000;
    let options = serde_saphyr::options! {
            strict_booleans: true,
    null_as_string: true,
            with_snippet: false,
            non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
            duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
            budget: serde_saphyr::budget! {
                max_depth: Limit::Nesting.most(),
                max_nodes: most_nodes,
                max_events: 2 * most_nodes,
                max_aliases: most_nodes,
                max_anchors: most_nodes,
                max_merge_keys: most_nodes,
                max_total_scalar_bytes: Limit::FileBytes.most(),
                enforce_alias_anchor_ratio: false,
            },
        };
    let parsed = serde_saphyr::from_str_with_options(&mask(text), options);
    parsed.map(|Tree(value)| unmasked(value)).map_err(|error| {
        let offset =
            error.location().and_then(|location| location.span().byte_offset()).unwrap_or(0);
        let range = character_at(text, offset as usize);
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let message = match error.budget_breach() {
            Some(BudgetBreach::Depth { .. }) => {
                return ParseFault::Limit(range.start, Limit::Nesting);
            }
            None if message.contains("recursion limit") => {
                return ParseFault::Limit(range.start, Limit::Nesting);
            }
            Some(_) => "its aliases multiply past the limit",
            None => message.split(" at line ").next().unwrap_or_default(),
        };
        ParseFault::Syntax(range, SyntaxCause::Yaml(message.to_owned()))
    })
}

pub fn layout(text: &str, root: &Value) -> Layout {
    let mut builder = LayoutBuilder::new(root);
    for (event, span) in Parser::new_from_str(&mask(text)).map_while(Result::ok) {
        let range = span.byte_range().unwrap_or_default();
        match event {
            Event::Scalar { value, .. } if builder.expects_key() => {
                builder.key(&unmask(value.to_string()), range)
            }
            Event::Scalar { .. } | Event::Alias { .. } => builder.scalar(range),
            Event::MappingStart { .. } => builder.open(range.start, true),
            Event::SequenceStart { .. } => builder.open(range.start, false),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => builder.close(range.end),
            _ => {}
        }
    }
    builder.finish()
}

#[cfg(test)]
mod tests {
    use crate::json::Document;

    #[test]
    fn status_codes_placeholders_and_anchors_are_ordinary() {
        let document = Document::of(
            "é: [{url: ${{HOST}}/api}]\nbase: &base\n  on: .inf\n\
            responses:\n  200:\n    <<: *base\n    no: *base\n",
        );
        assert_eq!(document.root().value["é"][0]["url"], "${{HOST}}/api");
        let success = document.root().get("responses").unwrap().get("200").unwrap();
        assert_eq!(success.key_span().to_string(), "test:5:3");
        assert_eq!(success.get("on").unwrap().key_span().to_string(), "test:5:3");
        assert_eq!(
            success.get("no").unwrap().get("on").unwrap().key_span().to_string(),
            "test:7:5"
        );
    }
}
