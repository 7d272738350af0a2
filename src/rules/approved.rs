//! Citations that differ from the approved ones.

use serde_json::json;

use super::{ApprovedEvent, Check, Precedence, Rule, Sink};
use crate::approved::{Alike, Change, Medium, Part, Pattern};
use crate::diagnostic::wording::{count, one_line, quote};
use crate::diagnostic::{Difference, Finding, Impact};
use crate::manifest::{Field, Function, Key};
use crate::source::Span;

/// A finding shows no more of its changes than this.
const MOST_SHOWN: usize = 10;

pub static LINK_CHANGED: Rule = Rule {
    name: "link-changed",
    summary: "The link of a citation, or of a button on its card, is not the approved one",
    explanation: "No rule can know that a link opens the wrong record, or that a card had a button \
        yesterday. `--approve` keeps today's citations in `citecheck.approved.json`, and later runs \
        compare with them. A link that is another one, is lost or is new gives this finding. If the \
        change is right, run `--approve` again, and commit the file.",
    checks: &[Check::Approved(links)],
    impact: Impact::None,
    precedence: Precedence::Comparison,
    ..Rule::ERROR
};

fn links(event: &ApprovedEvent, sink: &mut Sink) {
    let help = "fix the server or the manifest; or, if this is right, run again with --approve";
    report_changes(event, Part::is_an_address, help, sink);
}

pub static CITATION_CHANGED: Rule = Rule {
    name: "citation-changed",
    summary: "A title, subtitle, thumbnail or card is not the approved one, or no approved citation is left",
    explanation: "What a reader sees of a citation differs from `citecheck.approved.json`. Records that \
        are new or gone, and another order, are not a change, unless no approved citation of the call \
        is left. Under the gate, this rule also reports an approved call that was not made. If the \
        change is right, run `--approve` again. If a function's data changes by itself, ignore this \
        rule for that function; its links are still compared.",
    checks: &[Check::Approved(texts), Check::Approved(whole_call)],
    impact: Impact::None,
    precedence: Precedence::Comparison,
    ..Rule::ERROR
};

fn texts(event: &ApprovedEvent, sink: &mut Sink) {
    report_changes(event, |part| !part.is_an_address(), &both_ways_out(event), sink);
}

fn whole_call(event: &ApprovedEvent, sink: &mut Sink) {
    let approved = &event.approvals.calls[event.call];
    let call = &approved.key;
    let (message, help) = match event.comparison {
        None => {
            let arguments = match &approved.key.medium {
                Medium::Live(arguments) => format!(" with {}", quote(arguments)),
                Medium::Recording => String::new(),
            };
            let help = "give it an entry in `calls`, so that every run makes it; if it is gone on purpose, run again with --approve";
            (
                format!("this run did not make the approved call of {call}{arguments}"),
                help.to_owned(),
            )
        }
        Some(comparison) if comparison.pairs == 0 && comparison.gone > 0 => {
            let (gone, new) =
                (count(comparison.gone, "approved citation"), count(comparison.new, "other"));
            (format!("{call} has none of its {gone} any more, and has {new}"), both_ways_out(event))
        }
        Some(_) => return,
    };
    if let Some(place) = event.approvals.place_of_call(event.call) {
        let mapping = event.function.and_then(|function| function.value_of(Key::DataPath));
        sink.report(
            Finding::new(message, place, help)
                .also_marked(mapping.map(|it| it.span()), "mapped here"),
        );
    }
}

fn both_ways_out(event: &ApprovedEvent) -> String {
    let function = &event.approvals.calls[event.call].key.function;
    let entry =
        one_line(&json!({"rule": CITATION_CHANGED.name, "function": function, "reason": "…"}));
    format!(
        "fix the server or the manifest; or, if this is right, run again with --approve. If this data changes by itself, add `{entry}` to `ignore` in citecheck.json"
    )
}

fn report_changes(event: &ApprovedEvent, is_wanted: fn(Part) -> bool, help: &str, sink: &mut Sink) {
    let Some(comparison) = event.comparison else { return };
    let approved = &event.approvals.calls[event.call];
    for alike in comparison.changes.iter().filter(|alike| is_wanted(alike.part)) {
        let first = &alike.changes[0];
        let Some(place) = event.approvals.place_of(event.call, first.approved, alike.part.member())
        else {
            continue;
        };
        let extent = format!("{} of {}", alike.changes.len(), count(comparison.pairs, "citation"));
        let message = format!("on {extent} of {}, {}", approved.key, what_happened(alike));
        let difference = |Change { approved: index, before, after, .. }: &Change| {
            let citation = &approved.citations[*index];
            let subject =
                citation.title.as_ref().or(citation.link.as_ref()).cloned().unwrap_or_default();
            Difference { subject, before: before.clone(), after: after.clone() }
        };
        let differences = alike.changes.iter().take(MOST_SHOWN).map(difference).collect();
        let mapping = event.function.and_then(|function| mapping_of(function, alike.part));
        let finding = Finding::new(message, place, help)
            .labelled("approved")
            .also_marked(mapping, "mapped here");
        sink.report(Finding { differences, ..finding });
    }
}

fn what_happened(Alike { part, pattern, changes }: &Alike) -> String {
    let noun = match part {
        Part::TitleAndSubtitle => return "the title and the subtitle are swapped".to_owned(),
        Part::Link => "the link",
        Part::Title => "the title",
        Part::Subtitle => "the subtitle",
        Part::Thumbnail => "the thumbnail",
        Part::ButtonLinks | Part::ButtonTexts => "a button of the card",
        Part::CardTexts => "a text of the card",
        Part::CardPictures => "a picture of the card",
    };
    let [before, after] = [&changes[0].before, &changes[0].after]
        .map(|it| it.as_ref().map_or("nothing".to_owned(), quote));
    let example = if changes.len() > 1 { "for example " } else { "" };
    match pattern {
        Pattern::Lost => format!("{noun} is gone: {example}{before}"),
        Pattern::Gained => format!("{noun} is new: {example}{after}"),
        Pattern::Replaced(old, new) => format!("{} became {} in {noun}", quote(old), quote(new)),
        Pattern::Other => format!("{noun} changed: {example}{before} became {after}"),
    }
}

/// Where the author writes this part.
fn mapping_of(function: &Function, part: Part) -> Option<Span> {
    let field = match part {
        Part::Link => Field::Url,
        Part::Title | Part::TitleAndSubtitle => Field::Title,
        Part::Subtitle => Field::Subtitle,
        Part::Thumbnail => Field::ThumbnailUrl,
        _ => return Some(function.card.unwrap_or(function.name_node()).span().first_line()),
    };
    Some(function.value_of(Key::Field(field)).unwrap_or(function.name_node()).span())
}
