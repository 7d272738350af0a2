//! A command that prints a secret and exits.

use std::io::{self, Read};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{Process, ServerCommand};
use crate::live::CallError;
use crate::source::secret;

const LONGEST_OUTPUT: u64 = 64 << 10;

/// The error is a sentence about "it". It never quotes the standard output, and quotes the rest only
/// if `shows_errors`, since a trace may hold the secrets that the command was given.
pub fn output_of(
    command: &ServerCommand,
    timeout: Duration,
    shows_errors: bool,
) -> Result<String, String> {
    let (process, input, output) = Process::start(command).map_err(|error| error.to_string())?;
    drop(input);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(io::read_to_string(output.take(LONGEST_OUTPUT))));
    let Ok(text) = receiver.recv_timeout(timeout) else {
        return Err(format!("it did not end within {} s", timeout.as_secs_f64()));
    };
    let text = text.map_err(|_| "it did not print text")?.trim().to_owned();
    secret::note(&text);
    match process.explain_exit() {
        CallError::Exited { status: Some(status), .. } if status.success() => Ok(text),
        _ if !shows_errors => Err("it failed; -v shows what it printed".to_owned()),
        CallError::Exited { last_errors, .. } if !last_errors.is_empty() => {
            Err(format!("it failed; its output ends with:\n{last_errors}"))
        }
        _ => Err("it failed".to_owned()),
    }
}
