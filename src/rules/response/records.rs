//! Records with links that give no citation.

use crate::diagnostic::wording::count;
use crate::diagnostic::{Finding, Impact};
use crate::manifest::{Key, Path};
use crate::resolve::Citation;
use crate::rules::advice::{self, Advice};
use crate::rules::cause::tried_to_be_json;
use crate::rules::faulty::place;
use crate::rules::{Check, ResolvedReply, Rule, Sink};
use crate::suggest::{self, Gap, LOOKED_AT, MissedRecords, ReplyKind};

pub static RECORDS_NOT_CITED: Rule = Rule {
    name: "records-not-cited",
    summary: "Records with links give no citation, and no error says why",
    explanation: "The mapping finds a link or an empty list, so it seems to work, but it misses the sources. The \
        usual ways: only the object around the records is cited, such as the wrapper of a search; `url` takes the first of a \
        list; a text block or some elements are skipped. A record's own labels, attachments and comments do not \
        count. Neither does anything that a filter leaves out. `--fix` writes a path that keeps every link that \
        works.",
    checks: &[Check::Reply(check), Check::Reply(in_a_text_block)],
    impact: Impact::Suspect,
    is_only_for_sources: true,
    ..Rule::WARNING
};

fn check(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(MissedRecords { gap, payload, node, records }) = resolved.missed_records() else {
        return;
    };
    let (place, sources) = (place(node, payload), count(records, "record"));
    let (message, key) = match gap {
        Gap::InsideTheItem => {
            (format!("only the object around {sources} in `{place}` is cited"), Key::DataPath)
        }
        Gap::HitsWithoutLinks => {
            let message =
                format!("only the search itself is cited, and not the {sources} in `{place}`");
            let help = "make the server return a link for each hit, and return the hits as `results` or select them with `data_path`";
            let finding = Finding::new(message, node.key_span().first_line(), help);
            return sink.report(finding.labelled("these have no links"));
        }
        Gap::OnlyTheFirst => {
            (format!("only the first of {sources} in `{place}` is cited"), Key::URL)
        }
        Gap::OtherPayload => (
            format!("another text block or line has {sources}, and gives no citation"),
            Key::DataPath,
        ),
        Gap::OtherElements => {
            (format!("`data_path` skips {sources}, starting at `{place}`"), Key::DataPath)
        }
        Gap::BesideAnEmptyList => {
            (format!("the selected list is empty, and `{place}` has {sources}"), Key::DataPath)
        }
    };
    let Advice { help, fixes } = advice(resolved, gap);
    sink.report(
        Finding::new(message, node.key_span().first_line(), help)
            .labelled("these have links")
            .also(resolved.tool.span_of(key), "mapped here")
            .with_fixes(fixes),
    );
}

/// A block that only repeats the cited links, for a person to read, loses nothing.
fn in_a_text_block(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(result) = resolved
        .reply
        .tool_result()
        .filter(|_| resolved.kind == ReplyKind::Cited && resolved.cause.is_none())
    else {
        return;
    };
    let has_another_link = |text: &str| {
        let cited =
            || resolved.citations().iter().filter_map(Citation::clickable_url).take(LOOKED_AT);
        text.contains("://") && !cited().all(|link| text.contains(link))
    };
    let mut texts = result.texts_without_json().take(LOOKED_AT);
    if let Some(text) =
        texts.find(|text| text.as_str().is_some_and(has_another_link) && tried_to_be_json(*text))
    {
        let message =
            "a text block has links in JSON with other text around it, and gives no citation";
        sink.report(Finding::new(
            message,
            text.span(),
            "return only that JSON, without a code fence or prose",
        ));
    }
}

fn advice(resolved: &ResolvedReply, gap: Gap) -> Advice {
    const ONE_LIST: &str = "return all records in one list, as `results`";
    let clickable = resolved.resolution.clickable();
    let mut proposals = resolved.better_data_paths().map_leaders(Clone::clone);
    proposals.retain(|proposal| {
        proposal.score.clickable > clickable || gap == Gap::InsideTheItem && proposal.score.has_list
    });
    if resolved.tool.mapping.data_path == Path::Absent {
        let blocks =
            proposals.map_leaders(|leader| suggest::whole_block(leader, resolved.payloads));
        if let Some(help) = advice::beyond_inference(resolved, ONE_LIST, &proposals) {
            return Advice { help, fixes: resolved.fixes(&blocks) };
        }
    }
    match advice::proofs(&proposals, resolved.tool.mapping) {
        Some(help) => Advice { help, fixes: resolved.fixes(&proposals) },
        None => Advice::in_words(format!("make the server {ONE_LIST}, and select that")),
    }
}
