//! What a name says of its value: a title, a link, a picture, a list of results.

use crate::json::path::{JsonPath, Segment, Selector};
use crate::manifest::Field;
use crate::resolve::RESULTS_ALIASES;
use crate::source::{Vocabulary, words};

const TITLE_WORDS: Vocabulary = Vocabulary("title subject heading headline");
/// These name a record, and a person, a tag or a type too.
const NAME_WORDS: Vocabulary = Vocabulary("name label");
const LINK_WORDS: Vocabulary = Vocabulary("url uri link href permalink src");
/// These say that a link is meant for a browser.
const BROWSER_WORDS: Vocabulary =
    Vocabulary("html web webui permalink canonical browse browser view");

/// In `$.Cells[?@.Key=='Title'].Value`, the text in the filter is a name too.
fn names_of(path: &JsonPath) -> impl DoubleEndedIterator<Item = &str> {
    path.segments().iter().filter_map(|segment| match segment.selector {
        Selector::Filter => path.as_str()[segment.range.clone()].split('\'').nth(1),
        _ => segment.name(),
    })
}

pub fn is_title(name: &str) -> bool {
    Field::Title.aliases().contains(&name)
        || TITLE_WORDS.has_the_last_word_of(name)
        || NAME_WORDS.has_the_last_word_of(name)
}

/// Only a document or a ticket has such a member. Jira calls it `summary`.
pub fn is_the_title_of_a_source(name: &str) -> bool {
    TITLE_WORDS.has_the_last_word_of(name) || Vocabulary("summary").has_the_last_word_of(name)
}

/// `body`, `snippet`: a text that an answer could quote.
pub fn is_a_text(name: &str) -> bool {
    Vocabulary("text body content snippet excerpt abstract answer markdown passage chunk")
        .has_the_last_word_of(name)
}

/// A result with such a member says more than that an action was done.
pub fn is_content(name: &str) -> bool {
    is_the_title_of_a_source(name)
        || is_a_text(name)
        || Vocabulary("answers response reply output").has_the_last_word_of(name)
}

/// `excerpt`, `shortDescription`: a text that says what a record is about.
pub fn is_subtitle(name: &str) -> bool {
    Field::Subtitle.aliases().contains(&name)
        || Vocabulary("subtitle description summary snippet excerpt abstract teaser")
            .has_the_last_word_of(name)
}

pub fn is_link(name: &str) -> bool {
    LINK_WORDS.has_the_last_word_of(name)
}

/// `image`, `avatar_url`, `consultantPhotoUrl`; but not `photo_page_url`.
pub fn is_picture(name: &str) -> bool {
    const PICTURE_WORDS: Vocabulary =
        Vocabulary("image images img photo picture avatar thumbnail thumbnails thumb icon logo");
    let subject = words(name).into_iter().rfind(|word| !LINK_WORDS.has(word.trim_end_matches('s')));
    subject.is_some_and(|subject| PICTURE_WORDS.has(&subject))
}

/// `hits`, `searchResults`: the list that a response is about.
pub fn is_results(name: &str) -> bool {
    RESULTS_ALIASES.contains(&name)
        || Vocabulary("results hits matches documents docs rows list").has_a_word_of(name)
}

/// `attachments`, `comments`: a list that a record has of its own.
pub fn is_parts(name: &str) -> bool {
    const PARTS: Vocabulary = Vocabulary(
        "attachments comments replies labels tags links images photos authors \
        assignees reviewers owners categories related children",
    );
    PARTS.has_a_word_of(name)
}

/// `formats`, `urls`: a list of ways to one thing.
pub fn is_variants(name: &str) -> bool {
    Vocabulary("urls uris formats versions mirrors alternates sizes translations renditions")
        .has_a_word_of(name)
}

/// `suggestions`, `facets`: a list that stands beside the results and is none of them.
pub fn is_aside(name: &str) -> bool {
    const ASIDES: Vocabulary = Vocabulary(
        "related similar suggestions suggested recommendations recommended facets \
        filters errors warnings ads sponsored promoted breadcrumbs navigation pagination paging",
    );
    ASIDES.has_a_word_of(name)
}

/// `id`, `createdAt`, `mime_type`: a text that describes a record and does not name it.
pub fn is_bookkeeping(name: &str) -> bool {
    const WORDS: Vocabulary = Vocabulary(
        "id ids key guid uuid etag hash sha token cursor type kind object status \
        state date time timestamp at created updated modified language lang locale format color \
        version typename",
    );
    WORDS.has_the_last_word_of(name)
}

/// `status`, `record_type`: a member that sorts records into a few kinds.
pub fn is_a_state(name: &str) -> bool {
    Vocabulary("status state type kind visibility").has_the_last_word_of(name)
}

/// `id`, `order_id`; but not that of the request itself.
pub fn is_an_id(name: &str) -> bool {
    Vocabulary("id").has_the_last_word_of(name)
        && !Vocabulary("request trace correlation session search query").has_a_word_of(name)
}

/// `total`, `has_more`: a member that describes a search and not a record.
pub fn is_paging(name: &str) -> bool {
    const WORDS: Vocabulary =
        Vocabulary("total count page pages offset limit cursor next more query skip");
    words(name)
        .iter()
        .all(|word| WORDS.has(word) || Vocabulary("has per size results link url token").has(word))
        && WORDS.has_a_word_of(name)
}

/// `query`, `searchText`: an argument that takes what the user is looking for.
pub fn is_a_search_text(name: &str) -> bool {
    is_plainly_a_search_text(name) || Vocabulary("text prompt topic").has_the_last_word_of(name)
}

/// A `topic` or a `text` is not, since it may take only certain words.
pub fn is_plainly_a_search_text(name: &str) -> bool {
    Vocabulary("q query search keyword keywords term terms question").has_the_last_word_of(name)
}

/// `2026-12-26`, a GUID, `12`: a key that will be another in the next response.
pub fn is_data(key: &str) -> bool {
    let digits = key.bytes().filter(u8::is_ascii_digit).count();
    let is_hexadecimal = key.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let has_no_word = is_hexadecimal || !key.contains(char::is_alphabetic);
    let is_an_id = digits >= 3 || (digits > 0 && has_no_word);
    let is_an_email = key.contains('@') && !key.starts_with('@') && !key.contains("@odata");
    is_an_id || is_an_email || key.contains("://")
}

/// Whether a path leads to a picture. In `$.image.url` it is the name before the last that tells.
pub fn leads_to_a_picture(path: &JsonPath) -> bool {
    let is_telling = |name: &&str| words(name).len() > 1 || !is_link(name);
    names_of(path).rev().find(is_telling).is_some_and(is_picture)
}

/// `author`, `channel`: something that a record only mentions.
pub fn is_another(name: &str) -> bool {
    const OTHERS: Vocabulary = Vocabulary(
        "author user owner creator by assignee reporter publisher organization \
        license parent repository next previous channel sender",
    );
    OTHERS.has_a_word_of(name)
}

/// Whether a path leads to something that the item only mentions, as `$.author.name` does.
pub fn leads_to_another(path: &JsonPath) -> bool {
    // A title may be a list of runs of text, as in `title[0].plain_text`.
    let enters_a_list = |steps: &[Segment]| {
        steps[1].selector == Selector::Index
            && steps[2].name() != Some("href")
            && !steps[0].name().is_some_and(is_title)
    };
    path.segments().windows(3).any(enters_a_list) || names_of(path).any(is_another)
}

/// Whether a path is known to lead to the record's own title, as `$.team.name` and `$.team_name` are not.
pub fn names_its_own_title(path: &JsonPath, url: Option<&JsonPath>) -> bool {
    let Some(name) = path.last_name().filter(|name| is_title(name)) else { return false };
    (is_qualified_as_own(name) || !NAME_WORDS.has_the_last_word_of(name))
        && !leads_to_another(path)
        && stays_in_the_item(path, url)
}

/// `ticketTitle` may be the record's title, and `jobTitle` is not. No such doubt is left about `displayTitle`.
pub fn is_plainly_its_title(path: &JsonPath, url: Option<&JsonPath>) -> bool {
    let name = names_of(path).rfind(|name| is_title(name));
    let is_plain =
        name.is_some_and(|name| is_qualified_as_own(name.rsplit('.').next().unwrap_or(name)));
    let is_inside_its_title = name != path.last_name() && !leads_to_another(path);
    is_plain && (is_inside_its_title || names_its_own_title(path, url))
}

fn is_qualified_as_own(name: &str) -> bool {
    const QUALIFIERS: Vocabulary =
        Vocabulary("display file full page document doc item product article web short long");
    words(name).iter().rev().skip(1).all(|word| QUALIFIERS.has(word))
}

pub fn leads_through_a_title(path: &JsonPath) -> bool {
    names_of(path).any(is_title)
}

/// Whether nothing in a path speaks against the item's page, as `deleteUrl` or `poster` would.
pub fn may_lead_to_its_page(path: &JsonPath) -> bool {
    const NO_PAGE: Vocabulary = Vocabulary(
        "api odata endpoint schema webhook hook callback clone download upload \
        edit delete remove cancel approve reject unsubscribe login logout signin signup poster \
        cover banner map",
    );
    !leads_to_another(path)
        && !names_of(path).any(|name| is_picture(name) || NO_PAGE.has_a_word_of(name))
}

/// Whether the last names of a path are known to mean a page: `html_url`, `_links.web.href`.
pub fn names_a_page(path: &JsonPath) -> bool {
    let Some(name) = path.segments().last().and_then(Segment::name) else { return false };
    let is_page_word =
        |word: &String| BROWSER_WORDS.has(word) || Vocabulary("url uri link href page").has(word);
    let words = words(name);
    let is_grouped = path.segments().len() > 1 && words.len() == 1 && is_for_browsers(path);
    Field::Url.aliases().contains(&name)
        || words.iter().all(is_page_word) && (is_link(name) || is_grouped)
}

/// Beside `html_url`, a plain `url` is often the API's own.
pub fn is_for_browsers(path: &JsonPath) -> bool {
    names_of(path).any(|name| BROWSER_WORDS.has_a_word_of(name))
}

/// `$.links.web` does, as does a link beside the title. `$.project.url` is the project's.
pub fn stays_in_the_item(url: &JsonPath, title: Option<&JsonPath>) -> bool {
    const HOLDERS: Vocabulary = Vocabulary(
        "link links url urls alternate meta metadata fields attributes \
        properties details info data resource source document node content item",
    );
    let Some((_, route)) = url.segments().split_last() else { return true };
    let title_route = title.map_or(&[][..], JsonPath::segments);
    let only_groups =
        |name: &str| words(name).iter().all(|word| HOLDERS.has(word) || BROWSER_WORDS.has(word));
    route.iter().enumerate().all(|(index, segment)| {
        segment.name().is_some_and(only_groups)
            || title_route.get(index).is_some_and(|step| step.selector == segment.selector)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_known(text: &str) -> bool {
        let path = JsonPath::new(text).unwrap();
        names_a_page(&path) && stays_in_the_item(&path, None)
    }

    #[test]
    fn few_names_are_known_to_mean_the_items_page() {
        let known = "$.link $.URL $.uri $.html_url $.permalink $.browseUrl $.webViewLink \
            $.page_url $.canonical_url $._links.webui $.links.html.href $._source.url";
        let unknown = "$.feedback_page $.signin_url $.ticketUrl $.page $.src $.next_page_url \
            $.homepage $.project.web_url $.links.self $._links.self.href $.source_repo.url $.html";
        known.split(' ').for_each(|path| assert!(is_known(path), "{path}"));
        unknown.split(' ').for_each(|path| assert!(!is_known(path), "{path}"));
    }

    #[test]
    fn a_key_is_data_if_it_holds_a_date_or_an_id() {
        for key in ["2026-12-26", "12", "1.5", "a1b2c3d4-e5f6", "LIB-1024", "bee@example.com"] {
            assert!(is_data(key), "{key}");
        }
        for key in ["hits", "v2", "top10", "s3Objects", "@graph", "feed", "value@odata.delta"] {
            assert!(!is_data(key), "{key}");
        }
    }
}
