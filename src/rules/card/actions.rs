//! Actions that Copilot does not run.

use super::element_faults::{self, FaultWording};
use crate::card::{ElementFault, Support};

use crate::rules::{Check, Rule};

pub static CARD_UNSUPPORTED: Rule = Rule {
    name: "card-unsupported",
    summary: "A card has an action that Copilot does not run",
    explanation: "Microsoft's page of known issues lists `Action.ToggleVisibility` as unsupported \
        in response semantics. Plugin authors report the same of `Action.Submit`, and Microsoft \
        documents `Action.Execute` for sending a card's inputs to a function. The same page lists \
        `Action.OpenUrl` too, but the pages on cards and manifests use it, so it is not reported.",
    checks: &[
        Check::Template(|template, _, sink| {
            element_faults::in_template(template, unsupported, sink)
        }),
        Check::Cards(|resolved, sink| element_faults::on_items(resolved, unsupported, sink)),
    ],
    ..Rule::WARNING
};

fn unsupported(element_fault: &ElementFault) -> Option<FaultWording> {
    let ElementFault::Unsupported(kind, support) = element_fault else { return None };
    let (witness, help) = match support {
        Support::Submitting => (
            "plugin authors report",
            "use `Action.Execute`, with the name of the function to call as its `verb`",
        ),
        Support::Toggling => (
            "Microsoft documents",
            "show the content from the start, or link to it with `Action.OpenUrl`",
        ),
    };
    let message = format!("Copilot does not run `{}`, as {witness}", kind.name);
    Some(FaultWording { opens_nothing: false, message, help: help.to_owned() })
}
