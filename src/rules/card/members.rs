//! Elements that lack what they need to show or to act.

use super::element_faults::{self, FaultWording};
use super::group::is_a_button_link;
use crate::card::{ElementFault, MemberContent, MemberRole, Purpose};

use crate::diagnostic::wording::quote;
use crate::resolve::link::Defect;
use crate::rules::{Check, Rule};

pub static CARD_INCOMPLETE: Rule = Rule {
    name: "card-incomplete",
    summary: "An element lacks what it needs to show or act, or a member is misspelt",
    explanation: "The renderer skips a member that it does not know, so `txt` leaves a `TextBlock` empty, and \
        `action`, as in Microsoft's own example, leaves a card without buttons. A button or a picture needs an \
        absolute `url`. The npm renderer shows text only if it is a string, and `${count}` alone stays a number. \
        The template is checked, and then what its bindings give on each item. An unknown member is not reported \
        if it is not close to a known name. Text that an item leaves empty is not reported either. `when` in \
        the place of `$when` has a safe fix.",
    checks: &[
        Check::Template(|template, _, sink| {
            element_faults::in_template(template, incomplete, sink)
        }),
        Check::Cards(|resolved, sink| element_faults::on_items(resolved, incomplete, sink)),
    ],
    ..Rule::WARNING
};

fn incomplete(element_fault: &ElementFault) -> Option<FaultWording> {
    let (message, help) = match element_fault {
        ElementFault::UnknownType(..) | ElementFault::Unsupported(..) => return None,
        ElementFault::Misspelt { written, meant, .. } => (
            format!("{} is misspelt, so it is ignored", quote(written)),
            format!("write `{meant}`"),
        ),
        ElementFault::Absent(role) => {
            let MemberRole { kind, member, .. } = role;
            (format!("`{}` has no `{}`{}", kind.name, member.key, loss(role)), how_to_add(role))
        }
        ElementFault::WrongType(role, given) => {
            let (wanted, help) = wanted(role, given);
            let message =
                format!("{} is {given}, and the npm renderer takes only {wanted}", name(role));
            (message, help.to_owned())
        }
        ElementFault::DeadAddress(role, defect, address) => (
            format!("{} {}{}: {}", name(role), defect.problem(), loss(role), quote(address)),
            repair(*defect).to_owned(),
        ),
    };
    let opens_nothing = match element_fault {
        ElementFault::Absent(role)
        | ElementFault::WrongType(role, _)
        | ElementFault::DeadAddress(role, ..) => is_a_button_link(role.kind.name, role.member.key),
        ElementFault::Misspelt { kind, meant, .. } => is_a_button_link(kind.name, meant),
        _ => false,
    };
    Some(FaultWording { message, help, opens_nothing })
}

fn name(MemberRole { kind, member, .. }: &MemberRole) -> String {
    format!("the `{}` of `{}`", member.key, kind.name)
}

fn loss(role: &MemberRole) -> &'static str {
    match role.member.content.purpose() {
        Some(Purpose::Link | Purpose::Dialog) => ", so it opens nothing",
        Some(Purpose::Picture) => ", so no picture shows",
        Some(Purpose::Media) => ", so nothing plays",
        None => "",
    }
}

fn how_to_add(role: &MemberRole) -> String {
    let key = role.member.key;
    match role.member.content {
        MemberContent::Address(_) | MemberContent::Background => format!(
            "give it an absolute `{key}`; where an item may have none, drop the element with \
            `\"$when\": \"${{!empty(…)}}\"`"
        ),
        MemberContent::Text => format!(r#"add `"{key}": "…"`, or remove the element"#),
        MemberContent::One(_) => format!(r#"add `"{key}": {{…}}`, or remove the element"#),
        MemberContent::List(_) | MemberContent::FilledList(_) => {
            format!(r#"add `"{key}": […]`, or remove the element"#)
        }
    }
}

fn repair(defect: Defect) -> &'static str {
    match defect {
        Defect::Template => "fill it in: a card binds `${name}`, and the toolkit fills `${{NAME}}`",
        _ => "give it an absolute address, which starts with `https://`",
    }
}

/// What the member takes, and how to get there from what it was `given`.
fn wanted(role: &MemberRole, given: &str) -> (&'static str, &'static str) {
    match (role.member.content, given) {
        (MemberContent::Text, "an array") => {
            ("a string", "turn it into one string, for example with `${join(…, ', ')}`")
        }
        (MemberContent::Text, "an object") => ("a string", "bind one of its members"),
        (MemberContent::Text, _) => {
            ("a string", "write it in quotes, or bind it as `${string(…)}`")
        }
        (MemberContent::Address(_) | MemberContent::Background, _) => {
            ("a string", "give it one absolute address")
        }
        (MemberContent::One(_), _) => ("an object", "write one `{…}` there"),
        (MemberContent::List(_) | MemberContent::FilledList(_), _) => {
            ("an array", "put `[` and `]` around its elements")
        }
    }
}
