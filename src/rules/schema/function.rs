//! Functions that no runtime has or runs.

use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::{quote, quote_all};
use crate::diagnostic::{Finding, Impact};
use crate::json::Node;
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema};
use crate::source::placeholder;
use crate::suggest::LOOKED_AT;

pub static UNKNOWN_FUNCTION: Rule = Rule {
    name: "unknown-function",
    summary: "A function is not an operation or pinned tool of its runtime, or the server's list lacks it",
    explanation: "A function's `name` must be an `operationId` of its OpenAPI file, or the name of \
        a tool of its MCP server. Otherwise its `response_semantics` apply to nothing. Correct the \
        name, also in `run_for_functions`. The rule also reports a server that lacks a tool which the \
        config's `calls` or the approved citations name.",
    checks: &[Check::Tool(unknown), Check::Tool(lost)],
    ..Rule::ERROR
};

fn unknown(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    let (Some(function), Some(catalog)) = (tool.function, schema.missing_from) else { return };
    if function.name.is_empty() || placeholder::is_in(function.name) {
        return;
    }
    let help = match catalog.nearest(function.name) {
        Some(meant) => format!("did you mean {}?", quote(meant)),
        None if catalog.entries.is_empty() => format!("give the {} this name there", catalog.noun),
        None => format!(
            "add that {} or remove the function; {} has {}",
            catalog.noun,
            catalog.file_name,
            quote_all(catalog.names(), "and")
        ),
    };
    let message =
        format!("there is no {} {} in {}", catalog.noun, quote(function.name), catalog.file_name);
    let cause = format!("there is no such {} in {}", catalog.noun, catalog.file_name);
    sink.report(Finding::new(message, function.name_node().span(), help).caused_by(cause));
}

fn lost(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    let (Some(span), Some(name)) = (tool.wanted_at, tool.name) else { return };
    let help = match schema.missing_from.and_then(|catalog| catalog.nearest(name)) {
        Some(meant) => format!("did you mean {}?", quote(meant)),
        None => "give the server that tool again; if it is gone on purpose, remove it from `calls`, and run again with --approve"
            .to_owned(),
    };
    let finding =
        Finding::new(format!("the server has no tool {}", quote(name)), span.clone(), help);
    sink.report(finding.caused_by("the server has no such tool"));
}

pub static FUNCTION_NOT_RUN: Rule = Rule {
    name: "function-not-run",
    summary: "No runtime runs a function, two claim it, or a plugin has no function and discovers none",
    explanation: "Copilot calls a function through the one runtime whose `run_for_functions` names \
        it. A runtime without that list runs all that it describes, and `[\"*\"]` lets an MCP \
        runtime discover its tools. An empty list runs nothing.",
    checks: &[Check::Tool(unclaimed), Check::Tool(claimed_twice), Check::Tool(discovers_nothing)],
    impact: Impact::Dead,
    ..Rule::WARNING
};

fn unclaimed(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let (Some(plugin), Some(function)) = (tool.plugin, tool.function) else { return };
    let name = function.name;
    if name.is_empty() || placeholder::is_in(name) || !plugin.runtimes.of(name).is_empty() {
        return;
    }
    let list =
        plugin.runtimes.all.first().and_then(|runtime| runtime.node.get("run_for_functions"));
    // A list of runtimes that is misspelt or of another type has its own finding.
    let is_unreadable = match plugin.root.get("runtimes") {
        Some(runtimes) => !runtimes.value.is_array(),
        None => nearest("runtimes", plugin.root.keys()).is_some(),
    };
    if is_unreadable {
        return;
    }
    let is_stale = |listed: &&str| {
        !listed.contains('*') && plugin.functions.iter().all(|it| it.name != *listed)
    };
    let listed = list.into_iter().flat_map(Node::elements).take(LOOKED_AT).filter_map(Node::as_str);
    let stale: Vec<_> = listed.filter(is_stale).collect();
    let help = match list {
        Some(_) if !stale.is_empty() => format!(
            "`run_for_functions` has {}, and no function has that name; write {} in its place, or add it",
            quote_all(nearest(name, stale.clone()).map_or(stale, |meant| vec![meant]), "and"),
            quote(name)
        ),
        Some(_) => format!("add {} to the `run_for_functions` of its runtime", quote(name)),
        None => "add a runtime to `runtimes`".to_owned(),
    };
    let finding =
        Finding::new(format!("no runtime runs {}", quote(name)), function.name_node().span(), help);
    sink.report(finding.also(list.map(|list| list.key_span()), "it is not named here"));
}

fn claimed_twice(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    let (Some(function), [first, second, ..]) = (tool.function, &schema.claims[..]) else {
        return;
    };
    let [first, second] = [first, second].map(|runtime| {
        runtime.get("run_for_functions").unwrap_or(*runtime).key_span().first_line()
    });
    let finding = Finding::new(
        format!("two runtimes claim {}", quote(function.name)),
        function.name_node().span(),
        "name it in the `run_for_functions` of only one runtime",
    );
    sink.report(finding.also(first, "this one runs it").also(second, "and so does this one"));
}

fn discovers_nothing(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let Some(plugin) = tool.plugin.filter(|plugin| plugin.functions.is_empty()) else { return };
    let runtimes = &plugin.runtimes.all;
    if let Some(list) = runtimes.first().and_then(|runtime| runtime.node.get("run_for_functions"))
        && runtimes.iter().all(|runtime| runtime.runs_nothing())
    {
        sink.report(Finding::new(
            "the plugin has no function, and discovers none",
            list.span(),
            r#"write `"run_for_functions": ["*"]` to discover every tool, or declare the functions"#,
        ));
    }
}
