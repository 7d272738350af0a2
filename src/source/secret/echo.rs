//! Finds known texts in any spelling: as they are, in a URL, and in JSON that may itself be in a JSON string.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

/// One search finds all secrets at once, so its time does not grow with their number.
pub struct EchoFinder(AhoCorasick);

impl EchoFinder {
    pub fn new<'s>(secrets: impl Iterator<Item = &'s String>) -> Self {
        let spellings = secrets.flat_map(|it| [it.clone().into_bytes(), Unescaped::of(it).bytes]);
        let long_enough: BTreeSet<_> =
            spellings.filter(|spelling| spelling.len() >= super::known::SHORTEST).collect();
        // A listener builds a finder for each new token, and the default, a DFA, is slow to build.
        let finder = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(long_enough);
        Self(finder.expect("the secrets are far below the limits of the automaton"))
    }

    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut echoes: Vec<_> = self.0.find_iter(text).map(|echo| echo.range()).collect();
        if memchr::memchr2(b'\\', b'%', text.as_bytes()).is_some() {
            let plain = Unescaped::of(text);
            let in_the_text =
                |echo: aho_corasick::Match| plain.offset(echo.start())..plain.end(echo.end());
            echoes.extend(self.0.find_iter(&plain.bytes).map(in_the_text));
        }
        echoes.retain(|echo| text.get(echo.clone()).is_some());
        echoes
    }
}

/// A text without its backslashes, and with each `\uXXXX`, `\n` and `%XX` decoded.
struct Unescaped {
    bytes: Vec<u8>,
    /// For each escape, its place in `bytes` and its place in the text.
    escapes: Vec<(Range<usize>, Range<usize>)>,
}

impl Unescaped {
    fn of(text: &str) -> Self {
        let (mut bytes, mut escapes, mut copied) = (Vec::new(), Vec::new(), 0);
        for start in memchr::memchr2_iter(b'\\', b'%', text.as_bytes()) {
            if start < copied {
                continue;
            }
            let Some((length, decoded)) = decode(&text[start..]) else { continue };
            bytes.extend(&text.as_bytes()[copied..start]);
            escapes.push((bytes.len()..bytes.len() + decoded.len(), start..start + length));
            bytes.extend(decoded);
            copied = start + length;
        }
        bytes.extend(&text.as_bytes()[copied..]);
        Self { bytes, escapes }
    }

    /// Where the byte at this index starts in the text.
    fn offset(&self, index: usize) -> usize {
        let before = self.escapes.partition_point(|(plain, _)| plain.start <= index);
        match before.checked_sub(1).map(|last| &self.escapes[last]) {
            Some((plain, written)) if index < plain.end => written.start,
            Some((plain, written)) => written.end + (index - plain.end),
            None => index,
        }
    }

    /// Where the bytes before this index end in the text. The backslash of a closing quote is not theirs.
    fn end(&self, index: usize) -> usize {
        let before = self.escapes.partition_point(|(plain, _)| plain.start < index);
        match before.checked_sub(1).map(|last| &self.escapes[last]) {
            Some((plain, written)) => written.end + index.saturating_sub(plain.end),
            None => index,
        }
    }
}

/// The length and the meaning of the escape that a text starts with.
fn decode(text: &str) -> Option<(usize, Vec<u8>)> {
    if let Some(rest) = text.strip_prefix('%') {
        return Some((3, vec![u8::from_str_radix(rest.get(..2)?, 16).ok()?]));
    }
    let unit = |text: &str| {
        let rest = text.strip_prefix('\\')?.trim_start_matches('\\');
        let unit = u16::from_str_radix(rest.strip_prefix('u')?.get(..4)?, 16).ok()?;
        Some((text.len() - rest.len() + 5, unit))
    };
    let Some((length, first)) = unit(text) else {
        let backslashes = text.len() - text.trim_start_matches('\\').len();
        let is_a_line_break = text[backslashes..].starts_with('n');
        return Some(if is_a_line_break {
            (backslashes + 1, vec![b'\n'])
        } else {
            (backslashes, Vec::new())
        });
    };
    let (length, character) = match char::from_u32(first.into()) {
        Some(character) => (length, character),
        None => {
            let (more, second) = unit(&text[length..])?;
            (length + more, char::decode_utf16([first, second]).next()?.ok()?)
        }
    };
    Some((length, character.to_string().into_bytes()))
}
