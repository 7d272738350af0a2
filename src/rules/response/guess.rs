//! A response that nothing ties to one function.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::{list, quote};
use crate::rules::{Check, Choice, ResolvedReply, Rule, Sink};

pub static FUNCTION_GUESSED: Rule = Rule {
    name: "function-guessed",
    summary: "The function was chosen by fit, and another would give a different result",
    explanation: "When no flag, request or file name says whose response it is, citecheck takes \
        the function that gives the most clickable citations. Name it with `--function`, or name \
        the file after it, as in `search.json`. No mapping is fixed on a guess.",
    checks: &[Check::Reply(check)],
    ..Rule::NOTE
};

fn check(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(function) = resolved.tool.function else { return };
    let (others, help) = match resolved.choice {
        Choice::BestFit(others) if !others.is_empty() => (
            list(others.iter().cloned(), "or"),
            "name the function with `--function`, or name the response file after it",
        ),
        Choice::BestNamesake(plugins) => (
            format!("the function of the same name in {}", list(plugins.iter().cloned(), "or")),
            "check each plugin by itself, with its own responses",
        ),
        _ => return,
    };
    let (response, name) = (&resolved.reply.source.name, quote(function.name));
    let message = format!("{response} was checked as a response of {name}, not of {others}");
    sink.report(Finding::new(message, function.name_node().span(), help).labelled("the best fit"));
}
