//! Titles that were written for a search engine's own page.

use crate::diagnostic::wording::quote;
use crate::json::path::without_root;
use crate::manifest::{Field, Key, Mode};
use crate::resolve::Citation;
use crate::rules::{Check, ResolvedReply, Rule, Sink, advice};
use crate::source::Vocabulary;
use crate::suggest;

pub static MARKUP_IN_TITLE: Rule = Rule {
    name: "markup-in-title",
    summary: "A title has HTML tags or a search engine's highlight marks",
    explanation: "Search engines mark the matching words, as in `<em>bees</em>` or \
        `@@@hl@@@bees@@@endhl@@@`. citecheck assumes that Copilot shows a title as plain text, so \
        the reader sees the marks. Map a field that has the plain title, or remove the marks in \
        the server. A tag that is never closed, as in `Vec<T>`, is not reported.",
    checks: &[Check::Citations(check)],
    is_only_for_sources: true,
    ..Rule::WARNING
};

/// SharePoint numbers its tags, from `c0`.
const TAGS: Vocabulary =
    Vocabulary("em b strong mark i u span font a hi highlight sup sub c0 c1 c2");
/// Confluence writes the first pair, and Slack the second.
const MARKS: [[&str; 2]; 2] = [["@@@hl@@@", "@@@endhl@@@"], ["\u{e000}", "\u{e001}"]];

fn check(resolved: &ResolvedReply, sink: &mut Sink) {
    let plain_title = |citation: &Citation| without_markup(&citation.text(Field::Title)?);
    let Some(faulty) = resolved.faulty(|citation| plain_title(citation).is_some()) else { return };

    let first = faulty.first();
    let clean_field = plain_title(first).and_then(|plain| suggest::text_in(first.item, &plain));
    let help = match (clean_field, resolved.resolution.mode) {
        (Some(path), Mode::Explicit) => {
            format!("map the plain title: {}", advice::entry(Key::TITLE, &path))
        }
        (Some(path), Mode::Inferred) => {
            format!("make the server return {} as `title`", quote(without_root(path.as_str())))
        }
        (None, _) => {
            "make the server remove the marks, or turn off highlighting in its search".to_owned()
        }
    };
    let message =
        faulty.share("title", ["has markup", "have markup"]) + " that the reader will see";
    sink.report(faulty.finding(message, help, |citation| {
        (citation.found(Field::Title).unwrap_or(citation.item), "has markup".to_owned())
    }));
}

/// There is none if the title has no markup.
fn without_markup(title: &str) -> Option<String> {
    if !title.contains(['<', '@', '\u{e000}']) {
        return None;
    }
    let mut plain = title.to_owned();
    for [start, end] in MARKS.into_iter().filter(|[start, _]| title.contains(start)) {
        plain = plain.replace(start, "").replace(end, "");
    }
    for tag in TAGS.iter().filter(|tag| title.contains(&format!("</{tag}>"))) {
        plain = without_tag(&plain, tag);
    }
    (plain != title).then_some(plain)
}

fn without_tag(text: &str, tag: &str) -> String {
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>') {
            Some((inside, rest))
                if inside.trim_start_matches('/').split(' ').next() == Some(tag) =>
            {
                plain += rest
            }
            _ => plain.extend(["<", piece]),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::without_markup;

    #[test]
    fn marks_are_found_and_taken_out() {
        for title in [
            "<em>Hive</em> care",
            "<span class=\"hit\">Hive</span> <b>care</b>",
            "@@@hl@@@Hive@@@endhl@@@ care",
            "\u{e000}Hive\u{e001} care",
            "<c0>Hive</c0> care",
        ] {
            assert_eq!(without_markup(title).as_deref(), Some("Hive care"), "{title}");
        }
    }

    #[test]
    fn brackets_that_are_part_of_the_title_are_not_markup() {
        for title in [
            "Vec<T>",
            "a < b > c",
            "The <em> element",
            "Mail <me@example.com>",
            "Use <div></div> well",
            "@@@",
        ] {
            assert_eq!(without_markup(title), None, "{title}");
        }
    }
}
