//! What an address looks like: a page, a picture, an API endpoint.

use super::names::is_data;
use crate::source::{Vocabulary, words};

/// The parts of an absolute URL. It is cut by hand, since each link of a response passes here.
struct Address<'u> {
    host: &'u str,
    path: &'u str,
}

impl<'u> Address<'u> {
    fn of(url: &'u str) -> Self {
        let url = url.trim().split(['?', '#']).next().unwrap_or_default();
        let rest = url.split_once("//").map_or(url, |(_, rest)| rest);
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        Self { host, path }
    }

    fn segments(&self) -> impl DoubleEndedIterator<Item = &'u str> + use<'u> {
        self.path.split('/').filter(|segment| !segment.is_empty())
    }

    fn has_label(&self, vocabulary: Vocabulary) -> bool {
        self.host.split(['.', '-']).any(|label| vocabulary.has(label))
    }

    fn has_segment(&self, vocabulary: Vocabulary) -> bool {
        self.segments().any(|segment| vocabulary.has(segment))
    }

    fn has_extension(&self, vocabulary: Vocabulary) -> bool {
        let extension = self.path.rsplit_once('.').map_or("", |(_, extension)| extension);
        vocabulary.has_in_any_case(extension)
    }

    /// How many of the marks of an API it has.
    fn marks_of_an_api(&self) -> usize {
        let marks = [
            self.has_label(Vocabulary("api apis graph googleapis")),
            self.has_segment(Vocabulary("api _api _apis odata graphql wp-json $metadata")),
            self.segments().find(|segment| *segment != "rest").is_some_and(is_version),
            self.has_extension(Vocabulary("json")),
        ];
        marks.into_iter().filter(|is_there| *is_there).count()
    }

    /// A manual and a stored document are for people, although they may live under `/api/`.
    fn is_for_reading(&self) -> bool {
        const MANUALS: Vocabulary = Vocabulary(
            "docs doc documentation reference guide guides manual tutorials blob tree swagger developer developers learn",
        );
        // A help desk, a wiki and a blog have pages about APIs, and have an API of their own too.
        const PRODUCTS: Vocabulary = Vocabulary("help support wiki blog");
        let first_label = self.host.split('.').next().unwrap_or_default();
        // Under a version, `/docs/12` is a collection of records.
        let before_version = || self.segments().take_while(|segment| !is_version(segment));
        let is_under = |names: Vocabulary| {
            names.has(first_label) || before_version().any(|segment| names.has(segment))
        };
        let is_a_file_of_records = self.asks_for_a_record()
            && self.has_extension(Vocabulary("json"))
            && !self.has_segment(Vocabulary("blob tree"));
        let is_in_a_manual = is_under(MANUALS) && !is_a_file_of_records;
        let is_in_a_product = is_under(PRODUCTS) && !self.asks_for_a_record();
        // `/api/v1/files/a.md` answers with data about that document.
        let is_in_a_versioned_api =
            self.segments().skip_while(|it| *it != "api").nth(1).is_some_and(is_version);
        let is_a_stored_document =
            self.has_extension(Vocabulary("md pdf docx pptx xlsx")) && !is_in_a_versioned_api;
        is_in_a_manual
            || is_in_a_product
            || self.has_extension(Vocabulary("html htm aspx"))
            || is_a_stored_document
    }

    /// Whether an id follows the mark of an API, as in `/rest/api/content/31`.
    fn asks_for_a_record(&self) -> bool {
        let mut after = self
            .segments()
            .skip_while(|segment| !Vocabulary("api _api _apis odata wp-json").has(segment));
        let is_an_id = |segment: &str| {
            let stem = segment.strip_suffix(".json").unwrap_or(segment);
            stem.contains(char::is_numeric)
                && stem.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        };
        after.next().is_some() && after.any(is_an_id)
    }
}

fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|number| {
        number.starts_with(|first: char| first.is_ascii_digit()) && number.parse::<f32>().is_ok()
    })
}

pub fn is_picture(url: &str) -> bool {
    Address::of(url).has_extension(Vocabulary("png jpg jpeg gif webp svg avif bmp ico"))
}

/// Whether an address has a mark of an API, and none of a page about one.
pub fn may_be_an_endpoint(url: &str) -> bool {
    let address = Address::of(url);
    address.marks_of_an_api() > 0 && !address.is_for_reading()
}

/// Whether an address is surely one that answers with data. A page about an API is none.
pub fn is_an_endpoint(url: &str) -> bool {
    let address = Address::of(url);
    let marks = address.marks_of_an_api();
    if marks == 0 || address.is_for_reading() {
        return false;
    }
    let names_a_record = address.segments().any(|segment| !is_version(segment) && is_data(segment));
    let after_version = address.segments().skip_while(|segment| !is_version(segment)).count();
    let is_deep_in_a_version = address.has_segment(Vocabulary("api")) && after_version > 2;
    marks > 1
        || names_a_record
        || address.asks_for_a_record()
        || address.has_segment(Vocabulary("_api _apis odata graphql wp-json $metadata"))
        || is_deep_in_a_version
}

/// `/login`, `/auth/sign-in.aspx`.
pub fn is_named_a_sign_in(path: &str) -> bool {
    path.split(['/', '.']).any(|part| Vocabulary("login logon signin").has(&words(part).concat()))
}

/// Whether an address is that of a page of results, such as the next one.
pub fn is_a_listing(url: &str) -> bool {
    const PARAMETERS: Vocabulary =
        Vocabulary("page offset cursor skip skiptoken start after q query search");
    let query = url.split_once('?').map_or("", |(_, query)| query);
    let mut names = query.split('&').filter_map(|parameter| parameter.split('=').next());
    names.any(|name| PARAMETERS.has_a_word_of(name))
        || Address::of(url).segments().last() == Some("search")
}

/// Whether an address is that of a page in a manual or an encyclopedia.
pub fn is_a_reference_page(url: &str) -> bool {
    Address::of(url).is_for_reading()
}

pub fn is_page(url: &str) -> bool {
    !is_picture(url) && !may_be_an_endpoint(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endpoint_is_told_from_a_page_about_one() {
        let endpoints = "api.github.com/repos/acme/hive/issues/1 example.com/rest/api/2/issue/1001 \
            graph.microsoft.com/v1.0/me example.com/sites/a/_api/web example.com/api/v1/notes/bees \
            example.com/api/notes/12 api.example.com/v2/docs/bees example.com/issues/1024.json \
            example.com/api/v1/files/a.md";
        let pages = "docs.example.com/api/reference/list-users api.slack.com/methods/chat.postMessage \
            example.com/api/v2/authentication api.example.com/docs/v2/errors example.com/v2/intro \
            github.com/acme/hive/blob/main/package.json learn.microsoft.com/graph/api/user-get \
            storage.googleapis.com/files/2026-report.pdf example.com/notes/12 rapid.example.com/12 \
            example.com/api/guide.md github.com/acme/hive/blob/main/api/v1/README.md";
        for (addresses, expected) in [(endpoints, true), (pages, false)] {
            for address in addresses.split(' ') {
                assert_eq!(is_an_endpoint(&format!("https://{address}")), expected, "{address}");
            }
        }
    }
}
