//! Expressions that do not give what their author meant.

use super::group::groups;
use crate::card::{CardFault, FaultKind, Template, Throw, Trigger};
use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::manifest::Domains;
use crate::resolve::Citation;
use crate::rules::{Check, ResolvedReply, Rule, Sink};

pub static CARD_EXPRESSION_FAILS: Rule = Rule {
    name: "card-expression-fails",
    summary: "An expression throws on an item, or `$when` is not a boolean",
    explanation: "If an expression throws, the card is not shown, or the expression stays in it as text. In a \
        test, such as `$when` or `if`, it counts as false, and the element is silently dropped. That is reported \
        unless the item simply has no such data. The usual causes are a null inside text, a number sent as a \
        string, `length` for the `count` of a list, and a function that does not exist. `$when` keeps its \
        element only for `true`, so `\"$when\": \"${title}\"` always drops it; write `${exists(title)}`.",
    checks: &[Check::Template(always_fail), Check::Cards(fail_on_items)],
    ..Rule::WARNING
};

const BOOLEAN: &str =
    "write one expression that gives a boolean, such as `${exists(x)}` or `${x == 'a'}`";

fn always_fail(template: &Template, _: Option<&Domains>, sink: &mut Sink) {
    for fault in &template.faults {
        match fault.kind {
            FaultKind::UnknownFunction(similar) => {
                let help = match similar {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => "use a function of the Adaptive Cards expression language".to_owned(),
                };
                let message = format!("there is no function {}", quote(fault.written()));
                sink.report(Finding::new(message, fault.span(), help));
            }
            FaultKind::ConstantCondition => {
                let message = "`$when` is not one `${…}`, so it does not depend on the item";
                sink.report(Finding::new(message, fault.string.span(), BOOLEAN));
            }
            _ => {}
        }
    }
}

fn fail_on_items(resolved: &ResolvedReply, sink: &mut Sink) {
    let fails = |fault: &CardFault, _: &Citation| {
        matches!(
            fault.kind,
            FaultKind::Throws(_) | FaultKind::Swallowed(_) | FaultKind::NotBoolean(_)
        )
    };
    for group in groups(resolved, fails) {
        let (cause, help) = match &group.fault.kind {
            FaultKind::Throws(throw) => {
                let guard =
                    "guard it with `if(…)` or `$when`, or make the server send what it needs";
                (throw.message.clone(), advice(throw).unwrap_or(guard))
            }
            FaultKind::Swallowed(throw) => {
                let convert = "convert the value, as with `float(…)` or `string(…)`, or make the server send what the test needs";
                (
                    format!("{}, so the test counts as false", throw.message),
                    advice(throw).unwrap_or(convert),
                )
            }
            FaultKind::NotBoolean(kind) => {
                (format!("`$when` gives {kind}, not a boolean, so its element is dropped"), BOOLEAN)
            }
            _ => continue,
        };
        let (expression, extent) = (quote(group.fault.written()), group.extent(resolved));
        let opens_nothing =
            matches!(group.fault.kind, FaultKind::Throws(_)) && group.is_in_a_button_link();
        let finding =
            group.finding(format!("{expression} fails {extent}: {cause}"), help.to_owned());
        sink.report(finding.suspect_if(opens_nothing));
    }
}

fn advice(throw: &Throw) -> Option<&'static str> {
    (throw.trigger == Trigger::LengthOfList).then_some(
        "write `count(…)` for `length(…)`. Microsoft's page uses `length` on a list, but the npm \
        engine takes only a string there; which engine Copilot uses is not documented",
    )
}
