//! Lists inside lists.

use crate::diagnostic::Finding;
use crate::json::path::Selector;
use crate::manifest::Key;
use crate::rules::{Check, ResolvedReply, Rule, Sink, Tool, ToolSchema};

pub static NESTED_ARRAYS: Rule = Rule {
    name: "nested-arrays",
    summary: "`data_path` crosses two or more arrays, or the items are arrays",
    explanation: "Microsoft names nested arrays, as in `$.content[0].results[0].items`, as the \
        pattern most likely to fail silently. If the server is yours, return one flat list.",
    checks: &[Check::Tool(in_path), Check::Citations(in_items)],
    ..Rule::WARNING
};

const HELP: &str =
    r#"return one flat list, as in `{"results": […]}`, and select it with `$.results`"#;

fn in_path(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let (Some(path), Some(node)) = (tool.mapping.data_path.valid(), tool.value_of(Key::DataPath))
    else {
        return;
    };
    let mut crossings = path.segments().iter().filter(|segment| {
        matches!(segment.selector, Selector::Index | Selector::Wildcard | Selector::Slice)
    });
    if let Some(second) = crossings.nth(1) {
        let message = "`data_path` crosses nested arrays, which can fail silently";
        let span = node.span_within(second.range.clone());
        sink.report(Finding::new(message, span, HELP).labelled("the second level"));
    }
}

fn in_items(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(faulty) = resolved.faulty(|citation| citation.item.value.is_array()) else { return };
    let message = faulty.share("item", ["is itself an array", "are themselves arrays"]);
    sink.report(
        faulty.finding(message, HELP, |citation| (citation.item, "is an array".to_owned())),
    );
}
