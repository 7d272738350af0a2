//! The way from the traffic to the check. If the check falls behind, events are dropped, and no call waits.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::operations;
use super::wire::RequestHead;
use crate::live::{Answer, lock};
use crate::source::Limit;

/// A call is a request and a reply, so a burst of 5,000 calls can wait for the check.
const MOST_EVENTS: usize = 10_000;

pub struct SeenRequest {
    pub head: RequestHead,
    /// It is decoded, and is empty if it could not be read.
    pub body: Vec<u8>,
    pub started: Instant,
}

impl SeenRequest {
    fn bytes(&self) -> usize {
        let headers = self.head.headers.0.iter().map(|(name, value)| name.len() + value.len());
        self.head.target.len() + headers.sum::<usize>() + self.body.len()
    }
}

/// A whole body, or one message of an event stream.
pub struct SeenReply {
    pub request: Arc<SeenRequest>,
    /// The error says why the body cannot be read.
    pub answer: Result<Answer, String>,
    pub duration: Duration,
}

pub enum Event {
    Request(Arc<SeenRequest>),
    Reply(SeenReply),
    Problem(String),
    Stop,
}

#[derive(Default)]
struct Load {
    bytes: AtomicUsize,
    dropped_replies: AtomicUsize,
    /// The method and the path of each operation, as the check last saw them.
    routes: Mutex<Vec<(String, String)>>,
}

#[derive(Clone)]
pub struct Queue {
    sender: mpsc::SyncSender<Event>,
    load: Arc<Load>,
}

pub struct Inbox {
    receiver: mpsc::Receiver<Event>,
    load: Arc<Load>,
}

pub fn new() -> (Queue, Inbox) {
    let ((sender, receiver), load) = (mpsc::sync_channel(MOST_EVENTS), Arc::<Load>::default());
    (Queue { sender, load: load.clone() }, Inbox { receiver, load })
}

impl Event {
    fn bytes(&self) -> usize {
        match self {
            Self::Request(request) => request.bytes(),
            Self::Reply(reply) => {
                reply.request.bytes() + reply.answer.as_ref().map_or(0, |answer| answer.body.len())
            }
            Self::Problem(_) | Self::Stop => 0,
        }
    }
}

impl Queue {
    pub fn offer(&self, event: Event) {
        let (bytes, is_a_reply) = (event.bytes(), matches!(event, Event::Reply(_)));
        let has_room = self.load.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes
            <= Limit::AllReplyBytes.most();
        if !has_room || self.sender.try_send(event).is_err() {
            self.load.bytes.fetch_sub(bytes, Ordering::Relaxed);
            self.load.dropped_replies.fetch_add(usize::from(is_a_reply), Ordering::Relaxed);
        }
    }

    pub fn has_a_route_for(&self, head: &RequestHead) -> bool {
        let path = head.target.split('?').next().unwrap_or_default();
        let is_its_own = |(method, template): &(String, String)| {
            method.eq_ignore_ascii_case(&head.method) && operations::ends_with(path, template)
        };
        lock(&self.load.routes).iter().any(is_its_own)
    }

    /// What is in the queue is still checked.
    pub fn stop(&self) {
        self.sender.send(Event::Stop).ok();
    }
}

impl Inbox {
    pub fn next(&self) -> Event {
        let event = self.receiver.recv().unwrap_or(Event::Stop);
        self.load.bytes.fetch_sub(event.bytes(), Ordering::Relaxed);
        event
    }

    pub fn set_routes(&self, routes: Vec<(String, String)>) {
        *lock(&self.load.routes) = routes;
    }

    pub fn dropped_replies(&self) -> usize {
        self.load.dropped_replies.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_waits_for_the_check_and_each_reply_past_it_is_counted() {
        let head = RequestHead::parse(b"GET / HTTP/1.1\r\n\r\n").unwrap();
        let request = Arc::new(SeenRequest { head, body: Vec::new(), started: Instant::now() });
        let (queue, inbox) = new();
        let call = || {
            let (answer, duration) = (Err(String::new()), Duration::ZERO);
            queue.offer(Event::Request(request.clone()));
            queue.offer(Event::Reply(SeenReply { request: request.clone(), answer, duration }));
        };
        (0..5000).for_each(|_| call());
        assert_eq!(inbox.dropped_replies(), 0);
        call();
        assert_eq!(inbox.dropped_replies(), 1);
    }
}
