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
    /// It starts nothing if the address answers already.
    pub fn start(
        command: &ServerCommand,
        url: &Url,
        timeout: Duration,
    ) -> Result<Option<Self>, CallError> {
        let (http, deadline) =
            (HttpClient::new(&HttpServer::new(url.clone(), Vec::new())), Deadline::after(timeout));
        if http.is_answered(url, deadline) {
            return Ok(None);
        }
        let (process, input, output) = Process::start(command)?;
        process.log(output);
        while !http.is_answered(url, deadline) {
            if process.reap() {
                return Err(process.explain_exit());
            }
            if deadline.pause(POLL_INTERVAL).is_err() {
                return Err(CallError::NotListening {
                    timeout,
                    last_output: process.last_output(),
                });
            }
        }
        Ok(Some(Self { _input: input, process }))
    }

    /// Ends the server, and gives the end of what it has printed.
    pub fn last_output(self) -> String {
        self.process.last_output()
    }
}
