//! Data in the parts of an MCP result that Microsoft's pages do not mention.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::rules::cause::{Cause, DataPlace};
use crate::rules::{Check, ResolvedReply, Rule, Sink, advice};

pub static DATA_OUTSIDE_TEXT_BLOCK: Rule = Rule {
    name: "data-outside-text-block",
    summary: "The data is only in `structuredContent`, a resource, resource links or beside \
        `content`",
    explanation: "Microsoft documents that Copilot reads the text blocks of an MCP result; \
        citecheck assumes that it reads nothing else. The MCP specification too asks that \
        `structuredContent` be repeated as JSON in a text block. A TypeScript handler that returns \
        `{results}` sends an empty `content`.",
    checks: &[Check::Reply(check)],
    is_only_for_sources: true,
    ..Rule::ERROR
};

fn check(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::Outside(place, node)) = &resolved.cause else { return };
    let unread = |place: &str, help: &str| {
        Finding::new(format!("the data is only in {place}"), node.key_span(), help)
            .labelled("assumed not to be read: Microsoft documents only text blocks")
    };
    sink.report(match place {
        DataPlace::Structured => unread(
            "`structuredContent`",
            &format!(
                "`structuredContent` needs the same JSON in a text block: \
            `JSON.stringify(data)` or `json.dumps(data)`{}",
                advice::cause_behind(resolved, *node)
            ),
        ),
        DataPlace::Resource => unread(
            "an embedded resource",
            r#"return the JSON in a text block: `{type: "text", text: JSON.stringify(data)}`"#,
        ),
        DataPlace::ResourceLink => unread(
            "resource links",
            r#"add a text block that lists them: `{"results": [{"title": …, "url": …}]}`"#,
        ),
        DataPlace::Beside(key) => unread(
            &format!("{}, beside `content`", quote(key)),
            "a handler that returns `{results}` sends an empty `content`; return \
            `{content: [{type: \"text\", text: JSON.stringify({results})}]}`",
        ),
        DataPlace::MistypedBlock => Finding::new(
            "the data is only in a block whose `type` is not `text`",
            node.get("type").unwrap_or(*node).span(),
            r#"return it with `"type": "text"`, in lower case"#,
        ),
        DataPlace::MiscasedBlock(key) => Finding::new(
            format!("the data is not in a text block, because {} is not in lower case", quote(key)),
            node.key_span(),
            "return `content`, `type` and `text` in lower case; in C#, serialise with \
            `JsonNamingPolicy.CamelCase`",
        ),
    });
}
