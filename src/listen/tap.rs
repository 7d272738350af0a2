//! A copy of each body for the check: unpacked, within the limit, and cut into events where it is a stream.

use std::io::{self, Write};
use std::sync::Arc;
use std::{iter, mem};

use brotli_decompressor::DecompressorWriter;
use flate2::write::{GzDecoder, ZlibDecoder};
use memchr::memmem;

use super::queue::{Event, Queue, SeenReply, SeenRequest};
use super::wire::{Headers, ReplyHead};
use crate::capture::EventReader;
use crate::live::Answer;
use crate::source::Limit;

pub enum BodyCopy {
    Plain(LimitedBytes),
    Gzip(Box<GzDecoder<LimitedBytes>>),
    Deflate(Box<ZlibDecoder<LimitedBytes>>),
    Brotli(Box<DecompressorWriter<LimitedBytes>>),
    /// It holds why the body cannot be read.
    Lost(String),
}

/// It holds the bytes, and how many there may be.
pub struct LimitedBytes(Vec<u8>, usize);

impl Write for LimitedBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > self.1 {
            return Err(io::Error::other(format!("it is over {} MiB", self.1 >> 20)));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl BodyCopy {
    /// A download or an upload belongs to no function, and is not held. A small body is, since an
    /// edit may just have added its operation.
    pub fn decoding(headers: &Headers, is_of_a_function: bool) -> Self {
        const SMALL: usize = 1 << 20;
        let most = if is_of_a_function { Limit::FileBytes.most() } else { SMALL };
        let bytes = LimitedBytes(Vec::new(), most);
        match headers.get("content-encoding").map(|it| it.trim().to_ascii_lowercase()).as_deref() {
            None | Some("identity" | "") => Self::Plain(bytes),
            Some("gzip" | "x-gzip") => Self::Gzip(Box::new(GzDecoder::new(bytes))),
            Some("deflate") => Self::Deflate(Box::new(ZlibDecoder::new(bytes))),
            Some("br") => Self::Brotli(Box::new(DecompressorWriter::new(bytes, 16 << 10))),
            Some(other) => Self::Lost(format!("citecheck cannot unpack `{other}`")),
        }
    }

    pub fn add(&mut self, piece: &[u8]) {
        let decoder: &mut dyn Write = match self {
            Self::Plain(bytes) => bytes,
            Self::Gzip(decoder) => decoder,
            Self::Deflate(decoder) => decoder,
            Self::Brotli(decoder) => decoder,
            Self::Lost(_) => return,
        };
        if let Err(error) = decoder.write_all(piece).and_then(|()| decoder.flush()) {
            *self = Self::Lost(error.to_string());
        }
    }

    pub fn finish(mut self) -> Result<Vec<u8>, String> {
        self.so_far().map(mem::take)
    }

    fn so_far(&mut self) -> Result<&mut Vec<u8>, String> {
        Ok(match self {
            Self::Plain(bytes) => &mut bytes.0,
            Self::Gzip(decoder) => &mut decoder.get_mut().0,
            Self::Deflate(decoder) => &mut decoder.get_mut().0,
            Self::Brotli(decoder) => &mut decoder.get_mut().0,
            Self::Lost(why) => return Err(why.clone()),
        })
    }
}

pub struct ReplyTap<'t> {
    request: &'t Arc<SeenRequest>,
    queue: &'t Queue,
    status: u16,
    body: BodyCopy,
    /// Only an event stream has one.
    events: Option<EventReader>,
}

impl<'t> ReplyTap<'t> {
    pub fn new(request: &'t Arc<SeenRequest>, head: &ReplyHead, queue: &'t Queue) -> Self {
        let is_a_stream = head
            .headers
            .get("content-type")
            .is_some_and(|it| it.to_ascii_lowercase().starts_with("text/event-stream"));
        let is_of_mcp = is_a_stream || memmem::find(&request.body, b"\"jsonrpc\"").is_some();
        Self {
            request,
            queue,
            status: head.status,
            body: BodyCopy::decoding(
                &head.headers,
                is_of_mcp || queue.has_a_route_for(&request.head),
            ),
            events: is_a_stream.then(EventReader::default),
        }
    }

    pub fn add(&mut self, piece: &[u8]) {
        self.body.add(piece);
        self.offer_events(false);
    }

    pub fn finish(mut self) {
        self.offer_events(true);
        match self.body.so_far().map(mem::take) {
            Ok(_) if self.events.is_some() => {}
            body => self.offer(body),
        }
    }

    fn offer_events(&mut self, has_ended: bool) {
        let (Some(reader), Ok(stream)) = (&mut self.events, self.body.so_far()) else { return };
        let messages: Vec<_> = iter::from_fn(|| reader.next_data(stream, has_ended)).collect();
        // A stream may stay open for hours, so what has been read is let go.
        reader.forget_what_was_read(stream);
        messages
            .into_iter()
            .filter(|it| !is_a_notification(it))
            .for_each(|message| self.offer(Ok(message)));
    }

    fn offer(&self, body: Result<Vec<u8>, String>) {
        // After these redirects the client sends the same call again, and that reply counts.
        if matches!(self.status, 307 | 308) {
            return;
        }
        let answer = body.map(|body| Answer { status: Some(self.status), body });
        self.queue.offer(Event::Reply(SeenReply {
            request: self.request.clone(),
            answer,
            duration: self.request.started.elapsed(),
        }));
    }
}

/// A burst of progress or log messages would fill the queue, and the result after it would be dropped.
fn is_a_notification(message: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Message {
        method: String,
    }
    let parsed = serde_json::from_slice::<Message>(message);
    parsed.is_ok_and(|it| matches!(&*it.method, "notifications/progress" | "notifications/message"))
}
