//! Elements that lack what they need to show or to act.

use super::element_faults::{self, Complaint};
use crate::card::{Content, ElementFault, Purpose, Role};
use crate::diagnostic::Level;
use crate::diagnostic::wording::quote;
use crate::resolve::link::Defect;
use crate::rules::{Check, Rule};

pub static CARD_INCOMPLETE: Rule = Rule {
    name: "card-incomplete",
    level: Level::Warning,
    summary: "An element lacks what it needs to show or act, or a member is misspelt",
    explanation: "The renderer passes over a member that it does not know, so `txt` leaves a \
        `TextBlock` empty, and `action`, as in Microsoft's own example, leaves a card without \
        buttons. A button or a picture needs an absolute `url`. The npm renderer shows text only \
        if it is a string, and `${count}` alone stays a number. The template is checked, and then \
        what its bindings give on each item. A member that is merely unknown is not reported, nor \
        is text that an item leaves empty.",
    checks: &[
        Check::Template(|template, _, sink| {
            element_faults::in_template(template, incomplete, sink)
        }),
        Check::Citations(|attempt, sink| element_faults::on_items(attempt, incomplete, sink)),
    ],
};

fn incomplete(element_fault: &ElementFault) -> Option<Complaint> {
    let (message, help) = match element_fault {
        ElementFault::UnknownType(..) | ElementFault::Unsupported(..) => return None,
        ElementFault::Misspelt { written, meant } => (
            format!("{} is misspelt, so it is ignored", quote(written)),
            format!("write `{meant}`"),
        ),
        ElementFault::Absent(role) => {
            let Role { kind, member, .. } = role;
            (format!("`{}` has no `{}`{}", kind.name, member.key, loss(role)), supply(role))
        }
        ElementFault::WrongType(role, given) => {
            let (wanted, help) = wanted(role, given);
            let message =
                format!("{} is {given}, and the npm renderer takes only {wanted}", name(role));
            (message, help.to_owned())
        }
        ElementFault::DeadAddress(role, defect, address) => (
            format!("{} {}{}: {}", name(role), defect.complaint(), loss(role), quote(address)),
            repair(*defect).to_owned(),
        ),
    };
    Some(Complaint { message, help })
}

fn name(Role { kind, member, .. }: &Role) -> String {
    format!("the `{}` of `{}`", member.key, kind.name)
}

fn loss(role: &Role) -> &'static str {
    match role.member.content.purpose() {
        Some(Purpose::Link | Purpose::Dialog) => ", so it opens nothing",
        Some(Purpose::Picture) => ", so no picture shows",
        Some(Purpose::Media) => ", so nothing plays",
        None => "",
    }
}

fn supply(role: &Role) -> String {
    let key = role.member.key;
    match role.member.content {
        Content::Address(_) | Content::Background => format!(
            "give it an absolute `{key}`; where an item may have none, drop the element with \
            `\"$when\": \"${{!empty(…)}}\"`"
        ),
        Content::Text => format!(r#"add `"{key}": "…"`, or remove the element"#),
        Content::One(_) => format!(r#"add `"{key}": {{…}}`, or remove the element"#),
        Content::List(_) | Content::FilledList(_) => {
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
fn wanted(role: &Role, given: &str) -> (&'static str, &'static str) {
    match (role.member.content, given) {
        (Content::Text, "an array") => {
            ("a string", "make one text of it, as `${join(…, ', ')}` does")
        }
        (Content::Text, "an object") => ("a string", "bind one of its members"),
        (Content::Text, _) => ("a string", "write it in quotes, or bind it as `${string(…)}`"),
        (Content::Address(_) | Content::Background, _) => {
            ("a string", "give it one absolute address")
        }
        (Content::One(_), _) => ("an object", "write one `{…}` there"),
        (Content::List(_) | Content::FilledList(_), _) => {
            ("an array", "put `[` and `]` around its elements")
        }
    }
}
