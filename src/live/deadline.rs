//! One time limit for all the steps of a call.

use std::thread;
use std::time::{Duration, Instant};

use super::CallError;

/// A longer timeout could overflow the clock, and nobody waits for it.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

#[derive(Clone, Copy)]
pub struct Deadline {
    start: Instant,
    timeout: Duration,
}

impl Deadline {
    pub fn after(timeout: Duration) -> Self {
        Self { start: Instant::now(), timeout: timeout.min(LONGEST_TIMEOUT) }
    }

    /// For a message that only helps the server to tidy up, and is not worth a long wait.
    pub fn for_courtesy() -> Self {
        Self::after(Duration::from_secs(1))
    }

    pub fn remaining(self) -> Result<Duration, CallError> {
        self.timeout.checked_sub(self.start.elapsed()).ok_or_else(|| self.missed())
    }

    /// Waits as long as a server asked, or fails at once if that would pass the deadline.
    pub fn pause(self, length: Duration) -> Result<(), CallError> {
        if length >= self.remaining()? {
            return Err(self.missed());
        }
        thread::sleep(length);
        Ok(())
    }

    pub fn missed(self) -> CallError {
        CallError::TimedOut(self.timeout)
    }
}
