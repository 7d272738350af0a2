//! A server's process, which ends together with all that it started.

mod command;
mod error_log;
mod output;

use std::io;
use std::process::{self, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, Once, Weak};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

pub use command::ServerCommand;
pub use output::output_of;

use super::{CallError, lock};
use error_log::ErrorLog;

/// How long a server gets to exit by itself, and again after it is told to.
const GRACE: Duration = Duration::from_millis(300);
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// What a shell reports for a program that Ctrl-C ended.
pub const INTERRUPTED: i32 = 130;

/// A group of its own does not get the terminal's Ctrl-C, so the signal handler must find it.
static GROUPS: Mutex<Vec<Weak<ServerGroup>>> = Mutex::new(Vec::new());

pub struct Process {
    group: Arc<ServerGroup>,
    errors: ErrorLog,
}

/// A process group on Unix, and a job on Windows.
struct ServerGroup(Mutex<State>);

enum State {
    Running(Box<dyn ChildWrapper>),
    /// The system may give the group's number to another, so it gets no more signals.
    Ended(Option<ExitStatus>),
}

impl Process {
    pub fn start(command: &ServerCommand) -> Result<(Self, ChildStdin, ChildStdout), CallError> {
        let mut command = command::parse(command)?;
        let program = command.get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // These are meant for an HTTP server, and this one might echo its environment.
        command.env_remove(super::TOKEN_VARIABLE).env_remove(super::CLIENT_SECRET_VARIABLE);

        // While the list is locked, no signal is handled between the start and the entry.
        let mut groups = watched_groups();
        let mut child = spawn_group(command.into())
            .map_err(|error| CallError::CannotStart { program, cause: error.to_string() })?;
        let input = child.stdin().take().expect("standard input is piped");
        let output = child.stdout().take().expect("standard output is piped");
        let errors = ErrorLog::follow(child.stderr().take().expect("standard error is piped"));
        let group = Arc::new(ServerGroup(Mutex::new(State::Running(child))));
        groups.retain(|group| group.strong_count() > 0);
        groups.push(Arc::downgrade(&group));
        Ok((Self { group, errors }, input, output))
    }

    /// If the server has exited, ends what it left behind, which could hold its output open.
    /// Returns whether it has exited.
    pub fn reap(&self) -> bool {
        self.group.reap()
    }

    /// Keeps the end of standard output too, for a server that is not spoken to through it.
    pub fn log(&self, output: ChildStdout) {
        self.errors.add(output);
    }

    pub fn end(&self) {
        self.group.terminate();
    }

    /// Ends the server, and gives the end of what it has printed.
    pub fn last_output(&self) -> String {
        self.end();
        self.errors.last_lines()
    }

    /// Ends a server whose output has closed, and says how it went.
    pub fn explain_exit(&self) -> CallError {
        let status = self.group.stop();
        CallError::Exited { status, last_errors: self.errors.last_lines() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.stop();
        // If a signal is being handled, this waits for its exit code to be the one that counts.
        drop(lock(&GROUPS));
    }
}

impl ServerGroup {
    fn stop(&self) -> Option<ExitStatus> {
        self.wait_briefly();
        self.terminate()
    }

    /// Asks before it kills, because a launcher such as `docker run` must pass the request on.
    fn terminate(&self) -> Option<ExitStatus> {
        #[cfg(unix)]
        {
            const SIGTERM: i32 = 15;
            if let State::Running(child) = &*lock(&self.0) {
                child.signal(SIGTERM).ok();
            }
            self.wait_briefly();
        }
        lock(&self.0).kill()
    }

    fn wait_briefly(&self) {
        let start = Instant::now();
        while !self.reap() && start.elapsed() < GRACE {
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Returns whether the group has ended.
    fn reap(&self) -> bool {
        let mut state = lock(&self.0);
        if let State::Running(child) = &mut *state
            && matches!(child.try_wait(), Ok(None))
        {
            return false;
        }
        state.kill();
        true
    }
}

impl State {
    fn kill(&mut self) -> Option<ExitStatus> {
        let status = match self {
            Self::Ended(status) => *status,
            Self::Running(child) => {
                // This fails when the whole group has exited already.
                child.start_kill().ok();
                wait_for_leader(child.as_mut())
            }
        };
        *self = Self::Ended(status);
        status
    }
}

fn wait_for_leader(child: &mut dyn ChildWrapper) -> Option<ExitStatus> {
    // On Windows, `wait` blocks for ever if a poll has already taken the job's last event.
    loop {
        if let Some(status) = child.try_wait().ok()? {
            return Some(status);
        }
        thread::sleep(POLL_INTERVAL);
    }
}

fn spawn_group(mut command: CommandWrap) -> io::Result<Box<dyn ChildWrapper>> {
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

/// The first call takes over Ctrl-C and the signals that ask a program to end.
fn watched_groups() -> MutexGuard<'static, Vec<Weak<ServerGroup>>> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        let handler = || {
            let groups = lock(&GROUPS);
            for group in groups.iter().filter_map(Weak::upgrade) {
                group.terminate();
            }
            process::exit(INTERRUPTED);
        };
        ctrlc::set_handler(handler).expect("nothing else in citecheck handles signals");
    });
    lock(&GROUPS)
}
