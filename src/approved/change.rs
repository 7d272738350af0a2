//! How today's citations of one call differ from the approved ones.

use std::cmp::Reverse;

use super::pairing::Pairing;
use super::{Appearance, Current};
use crate::diagnostic::grouped;

pub struct Comparison {
    pub pairs: usize,
    pub gone: usize,
    pub new: usize,
    pub changes: Vec<Alike>,
}

/// Changes of one part that were made in the same way. It is never empty.
pub struct Alike {
    pub part: Part,
    pub pattern: Pattern,
    pub changes: Vec<Change>,
}

/// What differs in one pair, by the first part that does.
pub struct Change {
    /// The index of the approved citation.
    pub approved: usize,
    pub part: Part,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Link,
    ButtonLinks,
    TitleAndSubtitle,
    Title,
    Subtitle,
    Thumbnail,
    CardTexts,
    CardPictures,
    ButtonTexts,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Lost,
    Gained,
    /// It holds the piece that was replaced and its replacement, as `/kb/…` and `/articles/…`.
    Replaced(String, String),
    /// The changes have nothing in common but their part.
    Other,
}

impl Comparison {
    pub fn of(approved: &[Appearance], current: &[Current]) -> Self {
        let Pairing { pairs, gone, new } = Pairing::of(approved, current);
        let changes = pairs
            .iter()
            .filter_map(|&(old, new)| Change::of(old, &approved[old], &current[new].appearance));
        Self {
            changes: grouped(changes, |change| change.part)
                .into_iter()
                .flat_map(by_pattern)
                .collect(),
            pairs: pairs.len(),
            gone: gone.len(),
            new: new.into_iter().filter(|index| current[*index].is_cited).count(),
        }
    }
}

/// The commonest patterns get a group each, and all other changes of the part share one.
fn by_pattern(changes: Vec<Change>) -> Vec<Alike> {
    const MOST_PATTERNS: usize = 3;
    let part = changes[0].part;
    let mut groups = grouped(changes, Change::pattern);
    groups.sort_by_key(|group| Reverse(group.len()));
    let (mut alike, mut others) = (Vec::new(), Vec::new());
    for changes in groups {
        let pattern = changes[0].pattern();
        let is_telling = changes.len() > 1 || matches!(pattern, Pattern::Lost | Pattern::Gained);
        if is_telling && pattern != Pattern::Other && alike.len() < MOST_PATTERNS {
            alike.push(Alike { part, pattern, changes });
        } else {
            others.extend(changes);
        }
    }
    if !others.is_empty() {
        others.sort_by_key(|change| change.approved);
        alike.push(Alike { part, pattern: Pattern::Other, changes: others });
    }
    alike
}

impl Change {
    fn of(approved: usize, old: &Appearance, new: &Appearance) -> Option<Self> {
        let are_swapped =
            old.title != old.subtitle && old.title == new.subtitle && old.subtitle == new.title;
        let (part, (before, after)) = if old == new {
            return None;
        } else if old.link != new.link {
            (Part::Link, (old.link.clone(), new.link.clone()))
        } else if opens_other_addresses(old, new) {
            (Part::ButtonLinks, what_differs(&buttons(old), &buttons(new)))
        } else if old.title != new.title {
            let part = if are_swapped { Part::TitleAndSubtitle } else { Part::Title };
            (part, (old.title.clone(), new.title.clone()))
        } else if old.subtitle != new.subtitle {
            (Part::Subtitle, (old.subtitle.clone(), new.subtitle.clone()))
        } else if old.thumbnail != new.thumbnail {
            (Part::Thumbnail, (old.thumbnail.clone(), new.thumbnail.clone()))
        } else if old.card_texts != new.card_texts {
            (Part::CardTexts, what_differs(&old.card_texts, &new.card_texts))
        } else if old.card_pictures != new.card_pictures {
            (Part::CardPictures, what_differs(&old.card_pictures, &new.card_pictures))
        } else {
            (Part::ButtonTexts, what_differs(&buttons(old), &buttons(new)))
        };
        Some(Self { approved, part, before, after })
    }

    fn pattern(&self) -> Pattern {
        match (&self.before, &self.after) {
            _ if self.part == Part::TitleAndSubtitle => Pattern::Other,
            (Some(before), Some(after)) => replaced_piece(before, after),
            (Some(_), None) => Pattern::Lost,
            (None, _) => Pattern::Gained,
        }
    }
}

impl Part {
    pub fn is_an_address(self) -> bool {
        matches!(self, Self::Link | Self::ButtonLinks)
    }

    /// The member of an approved citation that holds it.
    pub fn member(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::TitleAndSubtitle | Self::Title => "title",
            Self::Subtitle => "subtitle",
            Self::Thumbnail => "thumbnail",
            Self::CardTexts => "card_texts",
            Self::CardPictures => "card_pictures",
            Self::ButtonLinks | Self::ButtonTexts => "card_buttons",
        }
    }
}

/// The same buttons in another order, or with other words, open the same pages.
fn opens_other_addresses(old: &Appearance, new: &Appearance) -> bool {
    let with_links = |appearance: &Appearance| -> Vec<_> {
        appearance.card_buttons.iter().filter(|it| it.link.is_some()).cloned().collect()
    };
    let (mut olds, mut news) = (with_links(old), with_links(new));
    if olds.iter().map(|it| &it.link).eq(news.iter().map(|it| &it.link)) {
        return false;
    }
    olds.sort();
    news.sort();
    olds != news
}

fn buttons(appearance: &Appearance) -> Vec<String> {
    let spell = |text: &str, link: &str| format!("[{text}] {link}").trim_end().to_owned();
    let buttons = appearance.card_buttons.iter();
    buttons
        .map(|it| {
            spell(it.text.as_deref().unwrap_or_default(), it.link.as_deref().unwrap_or_default())
        })
        .collect()
}

/// How many elements two lists share at their start, and how many more at their end.
fn shared_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    (start, ends.take_while(|(old, new)| old == new).count())
}

/// Each list without the lines that both start and end with.
fn what_differs(old: &[String], new: &[String]) -> (Option<String>, Option<String>) {
    let (start, end) = shared_ends(old, new);
    let middle = |lines: &[String]| {
        Some(lines[start..lines.len() - end].join(" · ")).filter(|it| !it.is_empty())
    };
    (middle(old), middle(new))
}

/// The words in which two texts differ, each with the mark before and after it.
fn replaced_piece(before: &str, after: &str) -> Pattern {
    let [old, new] = [before, after].map(words_and_marks);
    let (start, end) = shared_ends(&old, &new);
    if start == 0 && end == 0 {
        return Pattern::Other;
    }
    let piece = |tokens: &[&str]| {
        let is_a_mark = |token: &&str| !token.contains(char::is_alphanumeric);
        let before = tokens[..start].last().copied().filter(is_a_mark).unwrap_or_default();
        let after =
            tokens[tokens.len() - end..].first().copied().filter(is_a_mark).unwrap_or_default();
        let opening = if start > 0 && before != "/" { "…" } else { "" };
        let closing = if end > 0 { "…" } else { "" };
        format!("{opening}{before}{}{after}{closing}", tokens[start..tokens.len() - end].concat())
    };
    Pattern::Replaced(piece(&old), piece(&new))
}

/// `/kb/12` is `/`, `kb`, `/` and `12`.
fn words_and_marks(text: &str) -> Vec<&str> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    for (offset, mark) in text.match_indices(|character: char| !character.is_alphanumeric()) {
        tokens.extend([&text[start..offset], mark]);
        start = offset + mark.len();
    }
    tokens.push(&text[start..]);
    tokens.retain(|token| !token.is_empty());
    tokens
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Few values, so that titles and links repeat and are missing.
    fn messy() -> impl Strategy<Value = Appearance> {
        let value = |name: &'static str| {
            proptest::option::of((0..3).prop_map(move |n| format!("{name} {n}")))
        };
        (value("title"), value("subtitle"), value("link")).prop_map(|(title, subtitle, link)| {
            Appearance { title, subtitle, link, ..Appearance::default() }
        })
    }

    fn own(number: usize) -> Appearance {
        let (title, link) =
            (Some(format!("Own {number}")), Some(format!("https://example.com/kb/{number}")));
        Appearance { title, link, ..Appearance::default() }
    }

    fn compare(
        approved: &[Appearance],
        mut todays: Vec<Appearance>,
        order: &[Index],
    ) -> Comparison {
        for (position, other) in order.iter().enumerate().take(todays.len()) {
            let other = other.index(todays.len());
            todays.swap(position, other);
        }
        let current: Vec<_> =
            todays.into_iter().map(|appearance| Current { appearance, is_cited: true }).collect();
        Comparison::of(approved, &current)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn another_order_and_other_records_are_no_change(
            kept in vec(messy(), 1..12), gone in 0..4usize, new in 0..4usize, order in vec(any::<Index>(), 20),
        ) {
            let approved = [kept.clone(), (0..gone).map(own).collect()].concat();
            let found = compare(&approved, [kept.clone(), (10..10 + new).map(own).collect()].concat(), &order);
            prop_assert_eq!((found.changes.len(), found.pairs, found.gone, found.new), (0, kept.len(), gone, new));
        }

        /// The new link may be missing, or be that of any other record.
        #[test]
        fn a_changed_link_under_a_title_of_its_own_is_always_found(
            others in vec(messy(), 0..12), changed in messy(), order in vec(any::<Index>(), 20),
        ) {
            let approved = [vec![own(1)], others.clone()].concat();
            let found = compare(&approved, [vec![Appearance { title: own(1).title, ..changed }], others].concat(), &order);
            let parts: Vec<_> = found.changes.iter().map(|it| (it.part, it.changes[0].approved)).collect();
            prop_assert_eq!(parts, [(Part::Link, 0)]);
        }
    }

    #[test]
    fn changes_that_are_alike_share_their_pattern() {
        for (before, after, old, new) in [
            ("https://a.example/kb/12", "https://a.example/articles/12", "/kb/…", "/articles/…"),
            ("https://a.example/12", "https://a.example/12?tab=edit", "…", "…?tab=edit"),
            ("TK-1: Bees", "TK-1: undefined", "… Bees", "… undefined"),
        ] {
            assert_eq!(replaced_piece(before, after), Pattern::Replaced(old.into(), new.into()));
        }
        assert_eq!(replaced_piece("Bees", "Tides"), Pattern::Other);
    }
}
