//! The search for other values of `data_path`, `url` and `title`.

use super::proposals::{LinkRank, ListRank, TitleRank};
use super::{LOOKED_AT, Proposal, Proposals, addresses, candidates, names};
use crate::diagnostic::spelling::nearest;
use crate::json::Node;
use crate::json::path::{self, JsonPath};
use crate::manifest::{Field, Key, Mapping, Mode, Path};
use crate::resolve::{Citation, Resolution, link};
use crate::source::Vocabulary;

/// Other values for `data_path`, each with the properties changed as far as it needs.
pub fn data_paths(mapping: &Mapping, payloads: &[Node]) -> Proposals {
    let filter = mapping.data_path.valid().and_then(candidates::filter_of);
    let with_filter = |list: &JsonPath| {
        let path = JsonPath::new(&format!("{list}{}", filter?))?;
        let mut payloads = payloads.iter().take(LOOKED_AT);
        payloads.any(|payload| path.first(payload.value).is_some()).then_some(path)
    };
    let mappings = candidates::to_items(payloads)
        .into_iter()
        .map(|path| with_filter(&path).unwrap_or(path))
        .filter(|path| {
            mapping.data_path.valid() != Some(path) && !is_only_mentioned(path, payloads)
        })
        .map(|path| adapted(mapping.clone().with_data_path(path), payloads));
    Proposals::rank(None, mappings, payloads, |proposal| ListRank::of(proposal, mapping))
}

/// A record's author is not the record. In `{"ok": true, "user": {…}}`, the user is.
fn is_only_mentioned(path: &JsonPath, payloads: &[Node]) -> bool {
    let Some(to_holder) = path.part(0..path.segments().len().saturating_sub(1)) else {
        return false;
    };
    let holder =
        payloads.iter().take(LOOKED_AT).find_map(|&payload| to_holder.select(payload).next());
    let describes_a_record =
        |name: &str| names::is_title(name) || names::is_subtitle(name) || names::is_an_id(name);
    path.last_name().is_some_and(names::is_another)
        && holder.is_some_and(|holder| holder.keys().any(describes_a_record))
}

/// Other values for `url`.
pub fn links(mapping: &Mapping, resolution: &Resolution, payloads: &[Node]) -> Proposals {
    let mappings = with_each_link(mapping, resolution, payloads);
    let mut links = Proposals::rank(Some(Field::Url), mappings, payloads, LinkRank::of);
    if resolution.citations.first().and_then(link_template).is_some() {
        links.retain(|link| link.is_known(Field::Url));
    }
    links
}

/// A text beside the items, such as `https://example.com/notes/{id}`, into which an item's field gives its link.
pub fn link_template(&Citation { payload, item, .. }: &Citation) -> Option<JsonPath> {
    let takes_a_field = |_: &str, text: &str| {
        let mut names = text.split('{').filter_map(|rest| Some(rest.split_once('}')?.0.trim()));
        text.starts_with("http") && names.any(|name| item.has(name))
    };
    candidates::to_values([payload].into_iter(), takes_a_field)
        .into_iter()
        .find(JsonPath::is_only_names)
}

/// Other values for `url` whose links may be the items' pages.
pub fn page_links(mapping: &Mapping, resolution: &Resolution, payloads: &[Node]) -> Proposals {
    let mut links = links(mapping, resolution, payloads);
    links.retain(|link| link.score.is_for_readers());
    links
}

fn with_each_link(
    mapping: &Mapping,
    resolution: &Resolution,
    payloads: &[Node],
) -> impl Iterator<Item = Mapping> + use<> {
    // The items that lack a link say most about where else it is.
    let lacking = resolution.citations.iter().filter(|citation| citation.link.is_none());
    let others = resolution.citations.iter().filter(|citation| citation.link.is_some());
    let items = lacking.chain(others).map(|citation| citation.item);
    let mut paths = candidates::to_values(items, |_, text| link::parse(text).is_some());
    paths.retain(|path| mapping.fields[Field::Url].valid() != Some(path));
    let explicit = spelt_out_with_a_title(mapping, resolution, payloads);
    paths.into_iter().map(move |path| explicit.clone().with_field(Field::Url, path))
}

/// Where one item has a link to its page.
pub fn link_in(item: Node) -> Option<JsonPath> {
    let is_page = |_: &str, text: &str| link::parse(text).is_some() && addresses::is_page(text);
    candidates::to_values([item].into_iter(), is_page).into_iter().find(names::may_lead_to_its_page)
}

/// Another link of an item that could be its page, where `url` has a bare name such as `uri`.
pub fn rival_link(url: &JsonPath, item: Node) -> Option<JsonPath> {
    let is_telling = url.last_name().is_some_and(|name| Field::Url.aliases().contains(&name));
    let own = url
        .first(item.value)?
        .0
        .as_str()
        .filter(|_| !is_telling && !names::is_for_browsers(url))?;
    let is_another_page = |_: &str, text: &str| {
        text != own && link::parse(text).is_some() && addresses::is_page(text)
    };
    let mut paths = candidates::to_values([item].into_iter(), is_another_page).into_iter();
    paths.find(|path| names::may_lead_to_its_page(path) && names::stays_in_the_item(path, None))
}

/// The address that a record or a payload says its relative links start from.
pub fn base_address(holder: Node<'_>) -> Option<Node<'_>> {
    let is_a_base = |name: &str, text: &str| {
        Vocabulary("base").has_a_word_of(name)
            && link::parse(text).is_some_and(|_| addresses::is_page(text))
    };
    let paths = candidates::to_values([holder].into_iter(), is_a_base);
    paths.iter().find(|path| path.is_only_names())?.select(holder).next()
}

/// Where an item has exactly this text.
pub fn text_in(item: Node, wanted: &str) -> Option<JsonPath> {
    candidates::to_values([item].into_iter(), |_, text| text == wanted).into_iter().next()
}

/// Where one item has a text with a link somewhere inside.
pub fn link_in_a_text(item: Node) -> Option<JsonPath> {
    let holds_one = |_: &str, text: &str| {
        link::parse(text).is_none() && (text.contains("https://") || text.contains("http://"))
    };
    candidates::to_values([item].into_iter(), holds_one).into_iter().next()
}

/// Other values for `title`: fields that are named like one, or else any that could serve.
pub fn titles(mapping: &Mapping, resolution: &Resolution, payloads: &[Node]) -> Proposals {
    const LONGEST: usize = 160;
    let items = || resolution.citations.iter().take(LOOKED_AT).map(|citation| citation.item);
    let could_serve = |name: &str, text: &str| {
        let is_a_phrase = text.len() <= LONGEST
            && text.contains(char::is_alphabetic)
            && !text.contains(['\n', '/'])
            && !names::is_bookkeeping(name);
        link::parse(text).is_none() && (names::is_title(name) || is_a_phrase)
    };
    // What is the same in every item names none of them.
    let tells_items_apart = |path: &JsonPath| {
        let mut values = items().map(|item| path.first(item.value));
        let first = values.next();
        resolution.citations.len() == 1 || values.any(|value| Some(value) != first)
    };
    let explicit = spelt_out(mapping, resolution);
    let mappings = candidates::to_values(items(), could_serve)
        .into_iter()
        .filter(|path| mapping.fields[Field::Title].valid() != Some(path))
        .filter(|path| names::leads_through_a_title(path) || tells_items_apart(path))
        .map(|path| explicit.clone().with_field(Field::Title, path));
    Proposals::rank(Some(Field::Title), mappings, payloads, TitleRank::of)
}

/// What a property that finds nothing may have been meant to be.
pub fn property(
    key: Key,
    path: &JsonPath,
    mapping: &Mapping,
    resolution: &Resolution,
    payloads: &[Node],
) -> Option<JsonPath> {
    let (name, item) = (path.last_name()?, resolution.citations.first()?.item);
    let is_text = |other: &JsonPath| {
        other != path && other.first(item.value).is_some_and(|(value, _)| value.is_string())
    };
    let similar = nearest(name, item.keys()).and_then(JsonPath::to_member);
    let deeper = candidates::to_values([item].into_iter(), |other, _| other == name);
    // Azure DevOps has names such as `System.Title`, which a path must put in brackets.
    let is_split =
        |other: &str, _: &str| other.contains('.') && path.as_str().ends_with(&format!(".{other}"));
    let with_dots = candidates::to_values([item].into_iter(), is_split).into_iter();
    let by_spelling = with_dots.chain(relative_to_items(path, &resolution.citations));
    if let Some(meant) = by_spelling.chain(similar).chain(deeper).find(is_text) {
        return Some(meant);
    }
    let Key::Field(field) = key else { return None };
    let by_role = match field {
        Field::Url => page_links(mapping, resolution, payloads),
        Field::Title => {
            let mut titles = titles(mapping, resolution, payloads);
            titles.retain(|title| title.path(field).is_some_and(names::leads_through_a_title));
            titles
        }
        _ => {
            let names = field.aliases().iter().copied().chain(obvious_member(field, item));
            return names.filter_map(JsonPath::to_member).find(is_text);
        }
    };
    by_role.leaders().first()?.path(field).cloned()
}

/// The longest tail of `path` that finds something in an item, as `$.url` is of `$.results[0].url`.
pub fn relative_to_items(path: &JsonPath, citations: &[Citation]) -> Option<JsonPath> {
    let length = path.segments().len();
    let finds_something = |tail: &JsonPath| {
        citations.iter().take(LOOKED_AT).any(|citation| tail.first(citation.item.value).is_some())
    };
    (1..length).filter_map(|start| path.part(start..length)).find(finds_something)
}

/// Shortens the properties that a new `data_path` has left behind, and maps a link if none is left.
fn adapted(mut mapping: Mapping, payloads: &[Node]) -> Mapping {
    let first = Resolution::of_first(LOOKED_AT, &mapping, payloads);
    for field in Field::ALL {
        if let Some(path) = mapping.fields[field].valid()
            && first.citations.iter().all(|citation| citation.found(field).is_none())
            && let Some(tail) = relative_to_items(path, &first.citations)
        {
            mapping.fields[field] = Path::Valid(tail);
        }
    }
    let first = Resolution::of_first(LOOKED_AT, &mapping, payloads);
    if first.citations.iter().any(|citation| citation.link.is_some()) {
        return mapping;
    }
    match page_links(&mapping, &first, payloads).leaders() {
        [only] => only.mapping.clone(),
        _ => mapping,
    }
}

/// A proposal with its inferred fields written out, unless items differ in their aliases.
pub fn whole_block(proposal: &Proposal, payloads: &[Node]) -> Proposal {
    let first = Resolution::of_first(LOOKED_AT, &proposal.mapping, payloads);
    let explicit =
        Proposal::new(spelt_out_with_a_title(&proposal.mapping, &first, payloads), payloads);
    let is_as_good = explicit.score.titled == explicit.score.items
        && explicit.score.fields >= proposal.score.fields
        && !explicit.score.worsens(&proposal.score);
    if is_as_good { explicit } else { proposal.clone() }
}

/// Writes out what inference found, since mapping one field turns inference off for all.
fn spelt_out(mapping: &Mapping, resolution: &Resolution) -> Mapping {
    let mut explicit = mapping.clone();
    if mapping.data_path == Path::Absent {
        let list = resolution.selection.alias.map(path::member).unwrap_or_default();
        explicit.data_path = JsonPath::new(&format!("${list}")).map_or(Path::Absent, Path::Valid);
    }
    if resolution.mode == Mode::Explicit {
        return explicit;
    }
    for field in Field::INFERABLE {
        let mut outcomes = resolution.citations.iter().map(|citation| citation.fields[field]);
        let alias = outcomes.find(|outcome| outcome.value().is_some()).and_then(|it| it.alias());
        let name = alias.or_else(|| obvious_member(field, resolution.citations.first()?.item));
        explicit.fields[field] =
            name.and_then(JsonPath::to_member).map_or(Path::Absent, Path::Valid);
    }
    explicit
}

/// A title that inference has missed is added, if no other field could be it.
fn spelt_out_with_a_title(
    mapping: &Mapping,
    resolution: &Resolution,
    payloads: &[Node],
) -> Mapping {
    let mut explicit = spelt_out(mapping, resolution);
    if resolution.mode == Mode::Explicit || explicit.fields[Field::Title] != Path::Absent {
        return explicit;
    }
    if let [only] = titles(mapping, resolution, payloads).leaders()
        && only
            .path(Field::Title)
            .is_some_and(|title| names::names_its_own_title(title, only.path(Field::Url)))
    {
        return only.mapping.clone();
    }
    // Issue trackers call a title `summary`, which inference takes for the subtitle.
    let Some(summary) =
        JsonPath::to_member("summary").filter(|it| is_a_short_summary(it, resolution))
    else {
        return explicit;
    };
    if explicit.fields[Field::Subtitle].valid() == Some(&summary) {
        explicit.fields[Field::Subtitle] = Path::Absent;
    }
    explicit.with_field(Field::Title, summary)
}

/// Whether a path leads to a `summary` that is one short phrase on every item.
pub fn is_a_short_summary(path: &JsonPath, resolution: &Resolution) -> bool {
    const LONGEST: usize = 120;
    let is_a_phrase = |text: &str| {
        (1..=LONGEST).contains(&text.trim().chars().count())
            && !text.contains('\n')
            && !text.contains(". ")
    };
    let has_one = |citation: &Citation| {
        path.first(citation.item.value)
            .and_then(|(value, _)| value.as_str())
            .is_some_and(is_a_phrase)
    };
    path.last_name() == Some("summary")
        && !names::leads_to_another(path)
        && !resolution.citations.is_empty()
        && resolution.citations.iter().take(LOOKED_AT).all(has_one)
}

/// The one member of an item that can be meant as a field, although it is not an alias.
fn obvious_member(field: Field, item: Node<'_>) -> Option<&str> {
    let mut fitting = item.members().filter(|(name, member)| {
        let Some(text) = member.as_str().filter(|text| !text.trim().is_empty()) else {
            return false;
        };
        let is_its_own =
            JsonPath::to_member(name).is_some_and(|path| !names::leads_to_another(&path));
        let is_link = link::parse(text).is_some();
        is_its_own
            && match field {
                Field::Subtitle => names::is_subtitle(name) && !is_link,
                Field::ThumbnailUrl => names::is_picture(name) && is_link,
                Field::Title | Field::Url | Field::Label => false,
            }
    });
    let (name, _) = fitting.next()?;
    fitting.next().is_none().then_some(name)
}
