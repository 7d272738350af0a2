//! The stdio transport: one message to a line, over the pipes of a child process.
//!
//! A pipe has no timeout, so threads do the reading and writing, and a call waits for them.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::message::{self, Incoming};
use super::transport::{Outgoing, Transport};
use crate::live::deadline::Deadline;
use crate::live::error::excerpt;
use crate::live::process::Process;
use crate::live::{Answer, CallError, MOST_REPLY_BYTES, ServerCommand, lock};

/// Past this, a server is not reading its input, and more messages would only fill memory.
const MOST_QUEUED: usize = 1024;
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct Stdio {
    switchboard: Arc<Mutex<Switchboard>>,
    process: Process,
}

/// What the calls share with the thread that reads.
struct Switchboard {
    /// The queue of the thread that writes. Once it is gone, the server's input closes.
    input: Option<SyncSender<Value>>,
    waiting: HashMap<u64, Sender<Vec<u8>>>,
    /// Why no more replies will come, unless the output has merely closed.
    breakdown: Option<CallError>,
    /// A careless server answers a notification with an error that has no id.
    has_notified: bool,
    /// This error had no id, and may be about that notification. It explains a timeout.
    unclaimed_error: Option<Vec<u8>>,
}

impl Stdio {
    pub fn start(command: &ServerCommand) -> Result<Self, CallError> {
        let (process, input, output) = Process::start(command)?;
        let (queue, queued) = mpsc::sync_channel(MOST_QUEUED);
        let switchboard = Switchboard {
            input: Some(queue),
            waiting: HashMap::new(),
            breakdown: None,
            has_notified: false,
            unclaimed_error: None,
        };
        let switchboard = Arc::new(Mutex::new(switchboard));
        let shared = Arc::clone(&switchboard);
        thread::spawn(move || write_messages(&queued, input));
        thread::spawn(move || {
            let breakdown = read_messages(output, &shared).err();
            lock(&shared).close(breakdown);
        });
        Ok(Self { switchboard, process })
    }

    fn wait(&self, replies: &Receiver<Vec<u8>>, deadline: Deadline) -> Result<Vec<u8>, CallError> {
        loop {
            match replies.recv_timeout(deadline.remaining()?.min(EXIT_POLL_INTERVAL)) {
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Timeout) => drop(self.process.reap()),
                Err(RecvTimeoutError::Disconnected) => {
                    let breakdown = lock(&self.switchboard).breakdown.clone();
                    return Err(breakdown.unwrap_or_else(|| self.process.explain_exit()));
                }
            }
        }
    }
}

impl Transport for Stdio {
    fn request(
        &self,
        id: u64,
        message: &Outgoing,
        deadline: Deadline,
    ) -> Result<Answer, CallError> {
        let replies = lock(&self.switchboard).ask(id, message.to_json(Some(id)));
        let reply = self.wait(&replies, deadline);
        let mut switchboard = lock(&self.switchboard);
        switchboard.waiting.remove(&id);
        switchboard.has_notified = false;
        match (reply, switchboard.unclaimed_error.take()) {
            (Err(CallError::TimedOut(_)), Some(body)) | (Ok(body), _) => {
                Ok(Answer { status: None, body })
            }
            (Err(error), _) => Err(error),
        }
    }

    fn notify(&self, message: &Outgoing, _: Deadline) -> Result<(), CallError> {
        let mut switchboard = lock(&self.switchboard);
        switchboard.has_notified = true;
        switchboard.send(message.to_json(None));
        Ok(())
    }

    fn close(&self) {
        self.process.end();
    }
}

impl Drop for Stdio {
    /// The end of its input asks the server to exit, before the process is dropped in turn.
    fn drop(&mut self) {
        lock(&self.switchboard).input = None;
    }
}

impl Switchboard {
    /// If the server is gone, the receiver is disconnected from the start.
    fn ask(&mut self, id: u64, request: Value) -> Receiver<Vec<u8>> {
        let (sender, receiver) = mpsc::channel();
        if self.input.is_some() {
            self.waiting.insert(id, sender);
            self.send(request);
        }
        receiver
    }

    /// A message that cannot be queued is dropped, and its call ends in a timeout or an exit.
    fn send(&self, message: Value) {
        if let Some(input) = &self.input {
            input.try_send(message).ok();
        }
    }

    fn route(&mut self, bytes: &[u8], incoming: Incoming) -> Result<(), CallError> {
        match incoming {
            Incoming::Reply { id: Some(id) } => {
                if let Some(call) = self.waiting.remove(&id) {
                    call.send(bytes.to_vec()).ok();
                }
            }
            Incoming::Request { response } => self.send(response),
            Incoming::Reply { id: None } if self.has_notified || self.waiting.len() != 1 => {
                self.unclaimed_error = Some(bytes.to_vec())
            }
            // The server could not read the one request that is open.
            Incoming::Reply { id: None } => {
                self.waiting.drain().for_each(|(_, call)| drop(call.send(bytes.to_vec())))
            }
            Incoming::Notification => {}
            Incoming::Stray => return Err(CallError::StrayOutput { line: excerpt(bytes) }),
        }
        Ok(())
    }

    fn close(&mut self, breakdown: Option<CallError>) {
        self.breakdown = breakdown;
        self.input = None;
        self.waiting.clear();
    }
}

fn write_messages(queued: &Receiver<Value>, mut input: ChildStdin) -> io::Result<()> {
    for message in queued {
        input.write_all(format!("{message}\n").as_bytes())?;
    }
    Ok(())
}

/// Returns when the output closes, and fails when it holds something that is not a message.
fn read_messages(output: ChildStdout, switchboard: &Mutex<Switchboard>) -> Result<(), CallError> {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let room = MOST_REPLY_BYTES + "\r\n".len();
        if let Ok(0) | Err(_) = output.by_ref().take(room as u64).read_until(b'\n', &mut line) {
            return Ok(());
        }
        let text = line.strip_suffix(b"\n").unwrap_or(&line);
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        if text.len() > MOST_REPLY_BYTES {
            return Err(CallError::EndlessLine);
        }
        if text.trim_ascii().is_empty() {
            continue;
        }
        for bytes in message::unbatch(text) {
            let incoming = message::classify(bytes);
            lock(switchboard).route(bytes, incoming)?;
        }
    }
}
