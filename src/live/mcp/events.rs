//! Server-sent events, read as they arrive.
//!
//! Unlike a browser, this keeps a last event that lacks its blank line.

use std::io::{self, BufRead};
use std::mem;
use std::time::Duration;

use super::message::without_mark;

/// Where and when a broken stream may be taken up again. It outlives one connection.
#[derive(Default)]
pub struct Bookmark {
    pub last_id: Vec<u8>,
    pub retry: Option<Duration>,
}

pub struct Events<R> {
    stream: R,
    is_after_carriage_return: bool,
}

impl<R: BufRead> Events<R> {
    pub fn new(stream: R) -> Self {
        Self { stream, is_after_carriage_return: false }
    }

    /// The data of the next event that has any.
    pub fn next_data(&mut self, bookmark: &mut Bookmark) -> io::Result<Option<Vec<u8>>> {
        let mut data = Vec::new();
        // An id counts once its event is whole, or resuming would skip an event that was cut.
        let mut id = None;
        loop {
            let line = self.next_line()?;
            let text = without_mark(line.as_deref().unwrap_or_default());
            if text.is_empty() {
                if let Some(id) = id.take() {
                    bookmark.last_id = id;
                }
                data.pop();
                let data = mem::take(&mut data);
                if !data.trim_ascii().is_empty() {
                    return Ok(Some(data));
                }
                if line.is_none() {
                    return Ok(None);
                }
            }
            match split_field(text) {
                (b"data", value) => {
                    data.extend_from_slice(value);
                    data.push(b'\n');
                }
                (b"id", value) => id = Some(value.to_vec()),
                (b"retry", value) => bookmark.retry = milliseconds(value).or(bookmark.retry),
                _ => {}
            }
        }
    }

    /// A line ends in CR, LF or both. Looking past a CR could block, so its LF is skipped later.
    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.stream.fill_buf()?;
            if buffer.is_empty() {
                return Ok(if line.is_empty() { None } else { Some(line) });
            }
            if mem::take(&mut self.is_after_carriage_return) && buffer[0] == b'\n' {
                self.stream.consume(1);
            } else if let Some(end) = memchr::memchr2(b'\r', b'\n', buffer) {
                line.extend_from_slice(&buffer[..end]);
                self.is_after_carriage_return = buffer[end] == b'\r';
                self.stream.consume(end + 1);
                return Ok(Some(line));
            } else {
                line.extend_from_slice(buffer);
                let length = buffer.len();
                self.stream.consume(length);
            }
        }
    }
}

fn split_field(line: &[u8]) -> (&[u8], &[u8]) {
    let Some(colon) = memchr::memchr(b':', line) else { return (line, &[]) };
    let value = &line[colon + 1..];
    (&line[..colon], value.strip_prefix(b" ").unwrap_or(value))
}

fn milliseconds(digits: &[u8]) -> Option<Duration> {
    str::from_utf8(digits).ok()?.parse().ok().map(Duration::from_millis)
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;
    use std::time::Duration;

    use super::{Bookmark, Events};

    #[test]
    fn reads_every_line_ending_however_the_bytes_arrive() {
        let stream = "\u{feff}id: 1\ndata:\n\n: alive\r\ndata: a\r\ndata:  b\r\n\r\n\
                      retry: 25\rdata:c\r\rid: 2\nevent: message\ndata: last";
        for capacity in [1, 2, 3, 1024] {
            let mut events = Events::new(BufReader::with_capacity(capacity, stream.as_bytes()));
            let mut bookmark = Bookmark::default();
            let mut all = Vec::new();
            while let Some(data) = events.next_data(&mut bookmark).unwrap() {
                all.push(String::from_utf8(data).unwrap());
            }
            assert_eq!(all, ["a\n b", "c", "last"]);
            assert_eq!(bookmark.last_id, b"2");
            assert_eq!(bookmark.retry, Some(Duration::from_millis(25)));
        }
    }
}
