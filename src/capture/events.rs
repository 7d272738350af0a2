//! Server-sent events, as the HTML standard defines them, from a capture or from a live stream.
//!
//! Unlike a browser, this keeps a last event that lacks its blank line: captures get trimmed.

use std::mem;
use std::ops::Range;
use std::time::Duration;

use super::messages::Messages;
use crate::json::{Document, Text, starts_like_json};
use crate::source::{Refusal, Span, without_bom};

pub fn is_stream(body: &str) -> bool {
    ["data:", "event:", "id:", "retry:", ":"].iter().any(|field| body.starts_with(field))
}

pub(super) fn read(body: &Span) -> Result<Messages, Refusal> {
    let mut messages = Messages::default();
    let mut reader = EventReader::default();
    while let Some(data) = reader.next_message(body.text().as_bytes(), true) {
        let lines = data.into_iter().map(|line| body.part(line));
        messages.add(Document::json(Text::join(lines.collect())))?;
    }
    Ok(messages)
}

/// A place in a stream that may still grow.
#[derive(Default)]
pub struct EventReader {
    line_start: usize,
    /// The bytes before this offset hold no line ending that is still unread.
    searched: usize,
    event: Event,
    /// A broken stream can be resumed after the event with this id.
    pub last_id: Vec<u8>,
    pub retry: Option<Duration>,
}

#[derive(Default)]
struct Event {
    id: Option<Vec<u8>>,
    has_other_type: bool,
    data: Vec<Range<usize>>,
}

impl EventReader {
    /// A reader for the stream that continues this one.
    pub fn resumed(self) -> Self {
        Self { last_id: self.last_id, retry: self.retry, ..Self::default() }
    }

    /// The data of the next message. `stream` is all that has arrived so far.
    pub fn next_data(&mut self, stream: &[u8], has_ended: bool) -> Option<Vec<u8>> {
        let lines = self.next_message(stream, has_ended)?;
        Some(lines.into_iter().map(|line| &stream[line]).collect::<Vec<_>>().join(&b'\n'))
    }

    /// The data lines of the next message.
    pub fn next_message(&mut self, stream: &[u8], has_ended: bool) -> Option<Vec<Range<usize>>> {
        while let Some(line) = self.next_line(stream, has_ended) {
            if !line.is_empty() {
                self.read_field(stream, line);
                continue;
            }
            // An id counts only once its event is whole, or resuming would skip a cut event.
            let mut event = mem::take(&mut self.event);
            if let Some(id) = event.id.take() {
                self.last_id = id;
            }
            if event.is_a_message(stream) {
                return Some(event.data);
            }
        }
        let is_last = has_ended && self.event.is_a_message(stream);
        is_last.then(|| mem::take(&mut self.event).data)
    }

    /// Takes the bytes that no later message needs out of the stream.
    pub fn forget_what_was_read(&mut self, stream: &mut Vec<u8>) {
        // The last line ending stays, since it may be the CR of a CRLF.
        let needed = self.event.data.first().map_or(self.line_start, |line| line.start);
        let forgotten = needed.saturating_sub(1);
        stream.drain(..forgotten);
        self.line_start -= forgotten;
        self.searched = self.searched.saturating_sub(forgotten);
        self.event
            .data
            .iter_mut()
            .for_each(|line| *line = line.start - forgotten..line.end - forgotten);
    }

    /// A line ends in CR, LF or both. Waiting for what follows a CR could block.
    fn next_line(&mut self, stream: &[u8], has_ended: bool) -> Option<Range<usize>> {
        if stream[..self.line_start].ends_with(b"\r") && stream.get(self.line_start) == Some(&b'\n')
        {
            self.line_start += 1;
        }
        let from = self.searched.max(self.line_start);
        let ending = memchr::memchr2(b'\r', b'\n', &stream[from..]).map(|offset| from + offset);
        let is_last = has_ended && self.line_start < stream.len();
        self.searched = ending.unwrap_or(stream.len());
        let end = ending.or(is_last.then_some(stream.len()))?;
        let start = mem::replace(&mut self.line_start, stream.len().min(end + 1));
        Some(end - without_bom(&stream[start..end]).len()..end)
    }

    fn read_field(&mut self, stream: &[u8], line: Range<usize>) {
        let mut parts = stream[line.clone()].splitn(2, |byte| *byte == b':');
        let (field, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let value = value.strip_prefix(b" ").unwrap_or(value);
        match field {
            b"data" => self.event.data.push(line.end - value.len()..line.end),
            b"event" => self.event.has_other_type = !matches!(value, b"" | b"message"),
            b"id" => self.event.id = Some(value.to_vec()),
            b"retry" => {
                let milliseconds = String::from_utf8_lossy(value).parse().ok();
                self.retry = milliseconds.map(Duration::from_millis).or(self.retry);
            }
            _ => {}
        }
    }
}

impl Event {
    /// Priming events, keep-alives, `[DONE]` and the `endpoint` of the 2024 transport are not.
    fn is_a_message(&self, stream: &[u8]) -> bool {
        let mut lines = self.data.iter().map(|line| stream[line.clone()].trim_ascii());
        lines.find(|line| !line.is_empty()).is_some_and(|first| {
            let is_json = || starts_like_json(&String::from_utf8_lossy(first));
            first != b"[DONE]" && (!self.has_other_type || is_json())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_line_ending_and_keeps_the_id_of_the_last_whole_event() {
        let stream = "\u{feff}id: 1\ndata:\n\n: alive\r\ndata: a\r\ndata:  b\r\n\r\n\
                      retry: 25\rdata:c\r\rid: 2\nevent: message\ndata: last";
        let mut reader = EventReader::default();
        let messages = std::iter::from_fn(|| reader.next_message(stream.as_bytes(), true));
        let lines: Vec<_> = messages.flatten().map(|line| &stream[line]).collect();
        assert_eq!(lines, ["a", " b", "c", "last"]);
        assert_eq!((reader.last_id, reader.retry), (b"1".into(), Some(Duration::from_millis(25))));
    }
}
