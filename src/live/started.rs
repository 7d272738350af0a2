//! An HTTP server that citecheck starts, waits for and ends.

use std::process::ChildStdin;
use std::time::Duration;

use url::Url;

use super::deadline::Deadline;
use super::http::{HttpClient, HttpServer};
use super::process::Process;
use super::{CallError, ServerCommand};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Dropping it ends the server, with all that the server started.
pub struct StartedServer {
    /// Some development servers exit when their input closes.
    _input: ChildStdin,
    process: Process,
}

impl StartedServer {
    pub fn start(command: &ServerCommand) -> Result<Self, CallError> {
        let (process, input, output) = Process::start(command)?;
        process.log(output);
        Ok(Self { _input: input, process })
    }

    pub fn wait_for(&self, url: &Url, timeout: Duration) -> Result<(), CallError> {
        let deadline = Deadline::after(timeout);
        while !is_answered(url, deadline) {
            if self.process.reap() {
                return Err(self.process.explain_exit());
            }
            if deadline.pause(POLL_INTERVAL).is_err() {
                let last_output = self.process.last_output();
                return Err(CallError::NotListening { timeout, last_output });
            }
        }
        Ok(())
    }

    /// Ends the server, and gives the end of what it has printed.
    pub fn last_output(self) -> String {
        self.process.last_output()
    }
}

pub fn is_answered(url: &Url, deadline: Deadline) -> bool {
    HttpClient::new(&HttpServer::new(url.clone(), Vec::new())).is_answered(url, deadline)
}
