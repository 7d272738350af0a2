//! What an address looks like: a page, a picture, an API endpoint.

use super::names::is_among;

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

    fn has_label(&self, vocabulary: &str) -> bool {
        self.host.split(['.', '-']).any(|label| is_among(label, vocabulary))
    }

    fn has_segment(&self, vocabulary: &str) -> bool {
        self.segments().any(|segment| is_among(segment, vocabulary))
    }

    fn has_extension(&self, vocabulary: &str) -> bool {
        let extension = self.path.rsplit_once('.').map_or("", |(_, extension)| extension);
        vocabulary.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// How many of the marks of an API it has.
    fn marks_of_an_api(&self) -> usize {
        let marks = [
            self.has_label("api apis graph googleapis"),
            self.has_segment("api _api _apis odata graphql wp-json"),
            self.segments().next().is_some_and(is_version),
            self.has_extension("json"),
        ];
        marks.into_iter().filter(|is_there| *is_there).count()
    }

    /// A manual and a stored document are for people, although they may live under `/api/`.
    fn is_for_reading(&self) -> bool {
        const SECTIONS: &str = "docs doc documentation reference guide guides manual tutorials help \
            blog wiki blob tree swagger";
        let first_label = self.host.split('.').next().unwrap_or_default();
        // Under a version, `/docs/12` is a collection of records.
        let mut before_version = self.segments().take_while(|segment| !is_version(segment));
        is_among(first_label, "docs doc developer developers learn help support wiki blog")
            || before_version.any(|segment| is_among(segment, SECTIONS))
            || self.has_extension("html htm aspx md pdf docx pptx xlsx")
    }
}

fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|number| {
        number.starts_with(|first: char| first.is_ascii_digit()) && number.parse::<f32>().is_ok()
    })
}

pub fn is_picture(url: &str) -> bool {
    Address::of(url).has_extension("png jpg jpeg gif webp svg avif bmp ico")
}

/// Whether an address has a mark of an API, and none of a page about one.
pub fn may_be_an_endpoint(url: &str) -> bool {
    let address = Address::of(url);
    address.marks_of_an_api() > 0 && !address.is_for_reading()
}

pub fn is_page(url: &str) -> bool {
    !is_picture(url) && !may_be_an_endpoint(url)
}
