//! The end of a server's standard error, which often says why it exited.

use std::io::{self, Write};
use std::process::{ChildStderr, ChildStdout};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::{GRACE, POLL_INTERVAL};
use crate::live::lock;

const KEPT_BYTES: usize = 2048;
/// Node prints its error first, and then a stack of some fifteen lines.
const KEPT_LINES: usize = 20;

pub struct ErrorLog {
    tail: Tail,
    reader: JoinHandle<io::Result<u64>>,
}

#[derive(Clone, Default)]
struct Tail(Arc<Mutex<Vec<u8>>>);

impl ErrorLog {
    /// Reads all the time, because a server blocks once the pipe is full.
    pub fn follow(mut stream: ChildStderr) -> Self {
        let tail = Tail::default();
        let mut sink = tail.clone();
        Self { tail, reader: thread::spawn(move || io::copy(&mut stream, &mut sink)) }
    }

    pub fn add(&self, mut stream: ChildStdout) {
        let mut sink = self.tail.clone();
        thread::spawn(move || io::copy(&mut stream, &mut sink));
    }

    pub fn last_lines(&self) -> String {
        // A process that left the group could hold the pipe open, so the wait is bounded.
        let start = Instant::now();
        while !self.reader.is_finished() && start.elapsed() < GRACE {
            thread::sleep(POLL_INTERVAL);
        }
        let tail = lock(&self.tail.0);
        let plain = anstream::adapter::strip_str(&String::from_utf8_lossy(&tail)).to_string();
        let lines: Vec<_> = plain
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.replace(char::is_control, " "))
            .collect();
        lines[lines.len().saturating_sub(KEPT_LINES)..].join("\n")
    }
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut tail = lock(&self.0);
        tail.extend_from_slice(bytes);
        let excess = tail.len().saturating_sub(KEPT_BYTES);
        if excess > 0 {
            // Half a secret would not be masked, so the cut is made between two words.
            let rest = tail[excess..].iter().position(u8::is_ascii_whitespace);
            let cut = rest.map_or(tail.len(), |length| excess + length);
            tail.drain(..cut);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
