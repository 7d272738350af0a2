//! Whether a new mapping may be written by `--fix`.
//!
//! A wrong fix turns a red check green, so a mapping is safe only on positive evidence. Any other
//! has a doubt, which says what evidence is missing.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt;

use super::search::{is_a_short_summary, rival_link};
use super::{LOOKED_AT, Score, addresses, candidates, names};
use crate::diagnostic::wording::quote;
use crate::json::Node;
use crate::json::path::{JsonPath, Segment, Selector};
use crate::manifest::{Field, Key, Mapping};
use crate::resolve::{Citation, Resolution};
use crate::source::Limit;
use crate::source::Vocabulary;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    NoGain,
    WorsensAResponse,
    Tied,
    GuessedFunction,
    OnlyASchema,
    SchemaConfirmsThePath(String),
    PathFindsAList,
    DropsAFilter,
    DropsARecord,
    DropsALink,
    Aside(String),
    KeyIsData(String),
    PicksOneElement,
    NotAllClickable,
    UnknownName(String),
    NotTheItemsOwn(String),
    HasARival(String),
    NoTitleName(String),
    NoPages,
    OneLinkForAll,
    WorksForMostItems,
    MayHaveNoHits,
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let reason = match self {
            Self::NoGain => "it does not improve any response",
            Self::WorsensAResponse => "it makes a response of this function worse",
            Self::Tied => "another path is as good",
            Self::GuessedFunction => "the response may belong to another function",
            Self::OnlyASchema => "it is based only on the schema, and no response has proved it",
            Self::SchemaConfirmsThePath(key) => {
                &format!("the function's schema confirms the present `{key}`")
            }
            Self::PathFindsAList => "the present `data_path` finds a list in a response",
            Self::DropsAFilter => "it drops the filter of the present `data_path`",
            Self::DropsARecord => "it cites the parts of a record in place of the record",
            Self::DropsALink => "it loses a link that works",
            Self::Aside(name) => &format!("{} does not look like a list of results", quote(name)),
            Self::KeyIsData(key) => {
                &format!("{} is a date, an ID or a number, which changes with the call", quote(key))
            }
            Self::PicksOneElement => "it picks one element of a list by its position",
            Self::NotAllClickable => "some or all of its records still have no clickable link",
            Self::UnknownName(name) => {
                &format!("{} is not known to mean the item's own page", quote(name))
            }
            Self::NotTheItemsOwn(path) => {
                &format!("{} may be the link of something that the item mentions", quote(path))
            }
            Self::HasARival(path) => &format!("{} could be the item's page too", quote(path)),
            Self::NoTitleName(name) => {
                &format!("{} is not known to mean the item's own title", quote(name))
            }
            Self::NoPages => "its links look like API endpoints or pictures",
            Self::WorksForMostItems => "the present path works for most items",
            Self::MayHaveNoHits => "the response may simply have no hits",
            Self::OneLinkForAll => "it gives different items the same link",
        };
        formatter.write_str(reason)
    }
}

/// The payloads of one response.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub payloads: &'a [Node<'a>],
    /// It was paired with the function by fit.
    pub is_guessed: bool,
}

/// All that is known of what one function returns.
#[derive(Default)]
pub struct Evidence<'a> {
    pub responses: Vec<Seen<'a>>,
    /// The function's schema has what these paths lead to.
    pub confirmed: Vec<Key>,
    /// Each result of a long transcript proposes the same change.
    doubts: RefCell<HashMap<(Mapping, Mapping), Option<Doubt>>>,
}

impl<'a> Evidence<'a> {
    pub fn new(responses: Vec<Seen<'a>>, confirmed: Vec<Key>) -> Self {
        Self { responses, confirmed, doubts: RefCell::default() }
    }

    pub fn payloads(&self) -> impl Iterator<Item = Node<'a>> {
        self.responses.iter().flat_map(|response| response.payloads).copied()
    }

    /// Why `new` should not take the place of `old` under `--fix`; none if it is safe.
    pub fn doubt(&self, new: &Mapping, old: &Mapping) -> Option<Doubt> {
        let mut doubts = self.doubts.borrow_mut();
        // Each change is tried on every response, and so many rivals show that none fits them all.
        const MOST_CHANGES: usize = 64;
        let has_room = doubts.len() < MOST_CHANGES;
        let judge = || if has_room { self.judge(new, old).err() } else { Some(Doubt::Tied) };
        doubts.entry((new.clone(), old.clone())).or_insert_with(judge).clone()
    }

    fn judge(&self, new: &Mapping, old: &Mapping) -> Result<(), Doubt> {
        let (mut has_gain, mut first_doubt) = (false, Ok(()));
        let mut present = Score::default();
        for response in &self.responses {
            let [after, before] = [new, old].map(|mapping| {
                Resolution::of_first(Limit::Items.most(), mapping, response.payloads)
            });
            let (new_score, old_score) = (Score::of(new, &after), Score::of(old, &before));
            if new_score.worsens(&old_score) {
                return Err(Doubt::WorsensAResponse);
            }
            has_gain |= new_score.improves(&old_score);
            present.items += old_score.items;
            present.titled += old_score.titled;
            present.pages += old_score.pages;
            let change = MappingChange { new, old, after, before };
            if first_doubt.is_ok() {
                first_doubt = change.judge();
            }
        }
        if !has_gain {
            return Err(Doubt::NoGain);
        }
        let is_left = |key: &&Key| match **key {
            Key::Field(field) => new.fields[field] != old.fields[field],
            _ => new.data_path != old.data_path,
        };
        if let Some(key) = self.confirmed.iter().find(is_left) {
            return Err(Doubt::SchemaConfirmsThePath(key.to_string()));
        }
        let is_replaced =
            |field| old.fields[field].valid().is_some() && new.fields[field] != old.fields[field];
        let served = [(Field::Title, present.titled), (Field::Url, present.pages)];
        if new.data_path == old.data_path
            && served.iter().any(|(field, items)| is_replaced(*field) && items * 2 > present.items)
        {
            return Err(Doubt::WorksForMostItems);
        }
        first_doubt
    }
}

/// One response, before and after a change of its mapping.
struct MappingChange<'a> {
    new: &'a Mapping,
    old: &'a Mapping,
    after: Resolution<'a>,
    before: Resolution<'a>,
}

impl MappingChange<'_> {
    fn judge(&self) -> Result<(), Doubt> {
        self.judge_records()?;
        self.judge_links()?;
        self.judge_title()
    }

    fn new_path(&self, field: Field) -> Option<&JsonPath> {
        self.new.fields[field].valid().filter(|new| self.old.fields[field].valid() != Some(new))
    }

    fn judge_title(&self) -> Result<(), Doubt> {
        let old = self.old.fields[Field::Title].valid();
        match self.new_path(Field::Title) {
            // The author has chosen this field, and has only written too long a way to it.
            Some(path) if old.is_some_and(|old| old.as_str().ends_with(&path.as_str()[1..])) => {
                Ok(())
            }
            Some(path) if is_a_short_summary(path, &self.after) => Ok(()),
            Some(path)
                if !names::names_its_own_title(path, self.new.fields[Field::Url].valid()) =>
            {
                Err(Doubt::NoTitleName(path.to_string()))
            }
            _ => Ok(()),
        }
    }

    fn judge_records(&self) -> Result<(), Doubt> {
        let Some(path) = self.new.data_path.valid() else { return Ok(()) };
        if self.new.data_path == self.old.data_path || self.selects_the_same() {
            return Ok(());
        }
        let old_path = self.old.data_path.valid();
        let keys = || path.segments().iter().filter_map(Segment::name);
        let is_new = |key: &&str| {
            old_path.is_none_or(|old| old.segments().iter().all(|it| it.name() != Some(key)))
        };
        if let Some(key) = keys().filter(is_new).find(|key| names::is_data(key)) {
            return Err(Doubt::KeyIsData(key.to_owned()));
        }
        if let Some(name) = keys().filter(is_new).find(|name| names::is_aside(name)) {
            return Err(Doubt::Aside(name.to_owned()));
        }
        if old_path.and_then(candidates::filter_of).is_some()
            && candidates::filter_of(path).is_none()
        {
            return Err(Doubt::DropsAFilter);
        }
        if self.may_have_no_hits() {
            return Err(Doubt::MayHaveNoHits);
        }
        if self.had_its_list() {
            return Err(Doubt::PathFindsAList);
        }
        if self.drops_a_record() && !path.last_name().is_some_and(names::is_results) {
            return Err(Doubt::DropsARecord);
        }
        if self.after.clickable() < self.after.citations.len() {
            return Err(Doubt::NotAllClickable);
        }
        let kept: HashSet<_> = self.after.citations.iter().filter_map(Citation::url).collect();
        if !self
            .before
            .citations
            .iter()
            .filter_map(Citation::clickable_url)
            .all(|it| kept.contains(it))
        {
            return Err(Doubt::DropsALink);
        }
        Ok(())
    }

    /// A new block spells out the list that inference has found.
    fn selects_the_same(&self) -> bool {
        let identities = |resolution: &Resolution| -> Vec<_> {
            resolution.selection.nodes.iter().map(|(_, node)| node.identity()).collect()
        };
        !self.after.selection.nodes.is_empty()
            && identities(&self.after) == identities(&self.before)
    }

    /// A list that is empty, or `null`, is what a search without hits returns.
    fn had_its_list(&self) -> bool {
        self.before.citations.is_empty() && !self.before.selection.nodes.is_empty()
    }

    /// The reply counts no hits, or the new records are only its paging links.
    fn may_have_no_hits(&self) -> bool {
        let Some(first) = self.after.citations.first() else { return false };
        let is_a_paging_link = |it: &Citation| {
            it.item.has("rel")
                || it.found(Field::Title).is_none() && it.url().is_some_and(addresses::is_a_listing)
        };
        counts_no_hits(first.payload)
            || self.after.citations.iter().take(LOOKED_AT).all(is_a_paging_link)
    }

    /// What has a title is a record, and the lists inside it are its parts.
    fn drops_a_record(&self) -> bool {
        let mut citations = self.before.citations.iter().take(LOOKED_AT);
        let Some(title) = citations.find_map(|citation| citation.found(Field::Title)) else {
            return false;
        };
        !self.after.selection.nodes.iter().any(|(_, kept)| title.is_within(*kept))
    }

    fn judge_links(&self) -> Result<(), Doubt> {
        let infers_for_new_records = self.new.fields[Field::Url].valid().is_none()
            && self.new.data_path != self.old.data_path;
        match self.new_path(Field::Url) {
            Some(url) => self.judge_name(url)?,
            None if infers_for_new_records => {}
            None => return Ok(()),
        }
        let links: Vec<_> =
            self.after.citations.iter().filter_map(Citation::clickable_url).collect();
        if !links.iter().all(|link| addresses::is_page(link)) {
            return Err(Doubt::NoPages);
        }
        if links.len() > 1 && links.iter().collect::<HashSet<_>>().len() * 2 <= links.len() {
            return Err(Doubt::OneLinkForAll);
        }
        Ok(())
    }

    fn judge_name(&self, url: &JsonPath) -> Result<(), Doubt> {
        if url.segments().iter().any(|segment| segment.selector == Selector::Index) {
            return Err(Doubt::PicksOneElement);
        }
        if !names::names_a_page(url) {
            return Err(Doubt::UnknownName(url.last_name().unwrap_or("$").to_owned()));
        }
        let title = self.new.fields[Field::Title].valid();
        if !names::stays_in_the_item(url, title) || !names::may_lead_to_its_page(url) {
            return Err(Doubt::NotTheItemsOwn(url.to_string()));
        }
        let first = self.after.citations.iter().find(|citation| citation.link.is_some());
        match first.and_then(|citation| rival_link(url, citation.item)) {
            Some(rival) => Err(Doubt::HasARival(rival.to_string())),
            None => Ok(()),
        }
    }
}

/// Whether a count of 0 stands anywhere in a payload, outside its lists.
fn counts_no_hits(holder: Node) -> bool {
    holder.members().take(LOOKED_AT).any(|(name, member)| {
        let is_a_count = Vocabulary("count total hits found").has_a_word_of(name)
            && !Vocabulary("error errors failed warning").has_a_word_of(name);
        let is_none = *member.value == 0 || *member.value == "0";
        let is_a_total = is_a_count && (is_none || member.value["value"] == 0);
        is_a_total || counts_no_hits(member)
    })
}
