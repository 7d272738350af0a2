//! The ranking of proposals. In each kind of merit, an earlier field outweighs all later ones.

use std::cmp::Reverse;

use super::{LOOKED_AT, Score, names};
use crate::diagnostic::wording::shorten;
use crate::json::Node;
use crate::json::path::{JsonPath, Selector};
use crate::manifest::{Field, Mapping, PerField};
use crate::resolve::Resolution;
use crate::source::{Limit, Origin};

#[derive(Clone)]
pub struct Proposal {
    pub mapping: Mapping,
    pub score: Score,
    /// The values of its first item, unless that was made from a schema.
    pub first: PerField<Option<String>>,
}

#[derive(Default)]
pub struct Proposals {
    /// The best comes first.
    pub ranked: Vec<Proposal>,
    /// How many share the first place.
    tied: usize,
    /// The proposals differ in the path of this field.
    field: Option<Field>,
}

impl Proposal {
    pub fn new(mapping: Mapping, payloads: &[Node]) -> Self {
        Self::on_first(Limit::Items.most(), mapping, payloads)
    }

    pub(super) fn on_first(most: usize, mapping: Mapping, payloads: &[Node]) -> Self {
        let resolution = Resolution::of_first(most, &mapping, payloads);
        let item = resolution
            .citations
            .first()
            .filter(|it| it.item.document.source().origin != Origin::Made);
        let first = PerField::from_fn(|field| Some(shorten(&item?.text(field)?, 60)));
        Self { score: Score::of(&mapping, &resolution), mapping, first }
    }

    pub fn path(&self, field: Field) -> Option<&JsonPath> {
        self.mapping.fields[field].valid()
    }

    /// Whether the name of its path is known to mean the item's own page or title.
    pub fn is_known(&self, field: Field) -> bool {
        let (url, title) = (self.path(Field::Url), self.path(Field::Title));
        match field {
            Field::Url => url.is_some_and(|url| {
                names::names_a_page(url) && names::stays_in_the_item(url, title)
            }),
            _ => title.is_some_and(|title| names::is_plainly_its_title(title, url)),
        }
    }

    fn could_serve_as(&self, field: Field) -> bool {
        match field {
            Field::Url => self.score.is_for_readers(),
            _ => {
                self.score.titled * 2 > self.score.items
                    && !self
                        .path(field)
                        .and_then(JsonPath::last_name)
                        .is_some_and(names::is_subtitle)
            }
        }
    }
}

impl From<Proposal> for Proposals {
    fn from(only: Proposal) -> Self {
        Self { ranked: vec![only], tied: 1, field: None }
    }
}

impl Proposals {
    /// Leaves out the mappings that have no merit.
    pub(super) fn rank<Rank: Ord>(
        field: Option<Field>,
        mappings: impl Iterator<Item = Mapping>,
        payloads: &[Node],
        rank_of: impl Fn(&Proposal) -> Option<Rank>,
    ) -> Self {
        const FINALISTS: usize = 4;
        let order = |proposals: &mut Vec<Proposal>| {
            proposals.retain(|proposal| rank_of(proposal).is_some());
            proposals.sort_by_cached_key(|proposal| Reverse(rank_of(proposal)));
        };
        let mut ranked: Vec<_> =
            mappings.map(|mapping| Proposal::on_first(LOOKED_AT, mapping, payloads)).collect();
        order(&mut ranked);
        ranked.truncate(FINALISTS);
        for finalist in ranked.iter_mut().filter(|finalist| finalist.score.items == LOOKED_AT) {
            *finalist = Proposal::new(finalist.mapping.clone(), payloads);
        }
        order(&mut ranked);
        let best = ranked.first().and_then(&rank_of);
        let tied = ranked.iter().take_while(|proposal| rank_of(proposal) == best).count();
        Self { ranked, tied, field }
    }

    pub fn best(&self) -> Option<&Proposal> {
        self.ranked.first()
    }

    /// The best, and each that is as good. There is none where the choice is the author's.
    pub fn leaders(&self) -> &[Proposal] {
        if self.open_choice().is_some() { &[] } else { &self.ranked[..self.tied] }
    }

    /// Where no name is known and several fields could serve, these are up to three of them.
    pub fn open_choice(&self) -> Option<(Field, Vec<&Proposal>)> {
        let field = self.field.filter(|field| {
            !self.ranked.iter().any(|it| it.is_known(*field) && it.could_serve_as(*field))
        })?;
        let rivals: Vec<_> =
            self.ranked.iter().filter(|it| it.could_serve_as(field)).take(3).collect();
        (rivals.len() > 1).then_some((field, rivals))
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&Proposal) -> bool) {
        let tied = self.ranked[..self.tied].iter().filter(|proposal| is_wanted(proposal)).count();
        self.ranked.retain(is_wanted);
        self.tied = tied.max(1).min(self.ranked.len());
    }

    /// The leaders alone, each as `change` leaves it.
    pub fn map_leaders(&self, change: impl Fn(&Proposal) -> Proposal) -> Self {
        Self {
            ranked: self.leaders().iter().map(change).collect(),
            tied: self.leaders().len(),
            field: None,
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ListRank {
    gives_links: bool,
    gives_titles: bool,
    keeps_the_url: bool,
    is_flat: bool,
    clickable: usize,
    fields: usize,
    is_list: bool,
}

impl ListRank {
    pub fn of(proposal: &Proposal, old: &Mapping) -> Option<Self> {
        let Score { clickable, titled, fields, has_list, .. } = proposal.score;
        if fields == 0 && !has_list {
            return None;
        }
        let mut route = proposal.mapping.data_path.valid()?.segments().iter().rev().skip(1);
        let old_url = old.fields[Field::Url].valid().and_then(JsonPath::last_name);
        Some(Self {
            gives_links: clickable > 0,
            gives_titles: titled > 0,
            keeps_the_url: proposal.path(Field::Url).and_then(JsonPath::last_name) == old_url,
            is_flat: route.all(|segment| segment.selector != Selector::Wildcard),
            clickable,
            fields,
            is_list: has_list,
        })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LinkRank {
    pages: usize,
    clickable: usize,
    is_known: bool,
    is_for_browsers: bool,
}

impl LinkRank {
    pub fn of(proposal: &Proposal) -> Option<Self> {
        let (path, Score { pages, clickable, .. }) = (proposal.path(Field::Url)?, proposal.score);
        (clickable > 0).then(|| Self {
            pages,
            clickable,
            is_known: proposal.is_known(Field::Url),
            is_for_browsers: names::is_for_browsers(path),
        })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TitleRank {
    is_known: bool,
    titled: usize,
    is_no_subtitle: bool,
    nearness: Reverse<usize>,
}

impl TitleRank {
    pub fn of(proposal: &Proposal) -> Option<Self> {
        let path = proposal.path(Field::Title).filter(|path| !names::leads_to_another(path))?;
        Some(Self {
            is_known: proposal.is_known(Field::Title),
            titled: proposal.score.titled,
            is_no_subtitle: !path.last_name().is_some_and(names::is_subtitle),
            nearness: Reverse(path.segments().len()),
        })
    }
}
