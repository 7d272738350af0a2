//! Keeps users' text from acting on a terminal, on a CI runner or on the reader's eyes.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use crate::source::secret;

/// Controls, bidirectional overrides and line separators, which act in a browser too.
fn is_a_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A terminal may reorder a line at a bidirectional mark too.
fn is_active(character: char) -> bool {
    is_a_control(character) || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}')
}

/// Whether the character between `before` and the rest completes a runner's command:
/// `##[` or `##vso[` anywhere, or `::` at the start.
fn completes_command(before: &str, character: char) -> bool {
    match character {
        '[' => before.ends_with("##") || before.ends_with("##vso"),
        ':' => before.strip_suffix(':').is_some_and(|start| start.trim_end().is_empty()),
        _ => false,
    }
}

/// How to show the character that follows `before`, if not as itself.
pub fn substitute(before: &str, character: char) -> Option<String> {
    if completes_command(before, character) {
        Some(format!("\\{character}"))
    } else {
        is_active(character).then(|| character.escape_default().to_string())
    }
}

/// One line of inert text, without secrets.
pub fn printable(text: &str) -> String {
    inert(&secret::mask(text))
}

pub fn inert(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        match substitute(&text[..offset], character) {
            Some(substitute) => printable += &substitute,
            None => printable.push(character),
        }
    }
    printable
}

/// One line of text for a web page, without secrets. No CI runner reads a page, and right-to-left text needs its marks.
pub fn as_sent(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in secret::mask(text).chars() {
        if is_a_control(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Like [`printable`], for prose in which a line break means no more than a space.
pub fn flowing(text: &str) -> String {
    printable(&with_single_spaces(text))
}

/// Like [`flowing`], for a web page.
pub fn flowing_as_sent(text: &str) -> String {
    as_sent(&with_single_spaces(text))
}

fn with_single_spaces(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// Respells in JSON what `printable` would, so that the values stay exact.
struct InertJson<W>(W);

impl<W: Write> Write for InertJson<W> {
    /// serde_json writes each run of a string that it does not escape in one piece, and a buffer
    /// only joins pieces.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        // Folding without an early exit lets the compiler test many bytes at once.
        let is_suspect = bytes
            .iter()
            .fold(false, |is_suspect, byte| is_suspect | (*byte >= 0x7f) | (*byte == b'#'));
        if is_suspect {
            self.0.write_all(respell(&String::from_utf8_lossy(bytes)).as_bytes())
        } else {
            self.0.write_all(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn respell(run: &str) -> Cow<'_, str> {
    let mut respelt = String::new();
    let mut copied = 0;
    for (offset, character) in run.char_indices() {
        // serde_json has escaped each line break that stood in a string.
        if is_active(character) && character != '\n'
            || character == '[' && completes_command(&run[..offset], character)
        {
            respelt.extend([&run[copied..offset], &format!("\\u{:04x}", u32::from(character))]);
            copied = offset + character.len_utf8();
        }
    }
    if copied == 0 { run.into() } else { (respelt + &run[copied..]).into() }
}

/// Writes indented JSON and a final newline.
pub fn write_json(output: impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(64 << 10, InertJson(output));
    serde_json::to_writer_pretty(&mut output, value)?;
    output.write_all(b"\n")?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = " ::error::\u{1b}[2J\u{9b}\u{202e}\n###[group] http://[::1]/ 出張";

    #[test]
    fn text_is_shown_and_does_nothing() {
        assert_eq!(
            printable(HOSTILE),
            r" :\:error::\u{1b}[2J\u{9b}\u{202e}\n###\[group] http://[::1]/ 出張"
        );
    }

    #[test]
    fn json_is_inert_and_exact() {
        let mut json = Vec::new();
        let more_than_a_buffer = vec![HOSTILE; 10_000];
        write_json(&mut json, &more_than_a_buffer).unwrap();
        let json = String::from_utf8(json).unwrap();
        assert!(!json.replace('\n', "").contains(is_active) && !json.contains("##["));
        assert_eq!(serde_json::from_str::<Vec<String>>(&json).unwrap(), more_than_a_buffer);
    }
}
