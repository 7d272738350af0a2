//! HTTP heads, as `curl -i` prints them. curl has already joined a chunked body.

use crate::source::Span;

pub struct StatusLine {
    pub code: u16,
    pub span: Span,
}

/// The bodies of a capture that count, each with the status that it came under.
pub fn split(whole: Span) -> Vec<(Option<StatusLine>, Span)> {
    let mut rest = whole.trim_start();
    if status(&rest).is_none() {
        return vec![(None, rest)];
    }
    let mut transfers = Vec::new();
    while let Some(status) = status(&rest) {
        let blank = rest.lines().find(|line| line.text().trim().is_empty());
        rest.range.start = blank.map_or(rest.range.end, |blank| blank.range.end);
        let length = next_head(&rest).unwrap_or(rest.range.len());
        let body = rest.part(0..length).trim_start();
        rest.range.start += length;
        // A proxy's greeting, a redirect or a challenge that the client went on to answer.
        let is_interim =
            body.range.is_empty() || matches!(status.code, 100..=199 | 300..=399 | 401 | 407);
        if rest.range.is_empty() || !is_interim {
            transfers.push((Some(status), body));
        }
    }
    transfers
}

fn status(text: &Span) -> Option<StatusLine> {
    // Enough for a status line; the rest of a body's only line may be huge.
    let start = text.part(0..crate::source::character_start(text.text(), 200));
    let line = start.first_line();
    let (_version, rest) = line.text().strip_prefix("HTTP/")?.split_once(' ')?;
    let code = rest.split(' ').next().filter(|code| code.len() == 3)?.parse().ok()?;
    // A status line that is quoted inside JSON has a closing quote after it.
    (!rest.contains('"')).then_some(StatusLine { code, span: line })
}

/// A body need not end its last line, so the next head may follow its closing bracket.
fn next_head(rest: &Span) -> Option<usize> {
    let text = rest.text();
    memchr::memmem::find_iter(text.as_bytes(), "HTTP/").find(|&start| {
        text[..start].ends_with(['\n', '\r', '}', ']'])
            && status(&rest.part(start..text.len()))
                .is_some_and(|status| status.span.range.len() < 100)
    })
}

/// Whether a line may be part of a request's or a response's head, and so hold a token.
pub fn looks_like_a_head(line: &str) -> bool {
    let line = line.trim_start();
    let is_header_name = |name: &str| {
        name != "data"
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    ["> ", "< ", "* ", "HTTP/"].iter().any(|prefix| line.starts_with(prefix))
        || line.contains(" HTTP/")
        || line.split_once(':').is_some_and(|(name, _)| is_header_name(name.trim_end()))
}
