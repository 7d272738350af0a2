//! Previews and lints the citations of Microsoft 365 Copilot plugins.
//!
//! The resolver records what Copilot would do, rules judge that record, and outputs print it.
//! Each module below imports only from those after it.

#[cfg(fuzzing)]
pub mod invariants;
#[cfg(all(test, not(fuzzing)))]
mod invariants;

mod cli;

mod listen;

mod lsp;

mod watch;

mod survey;

mod sign_in;

mod live;

mod output;

mod workspace;

mod project;

mod check;

mod rules;

mod approved;
mod suggest;

mod card;

mod record;
mod resolve;

mod capture;
mod manifest;
mod schema;

mod init;
mod json;

mod diagnostic;

mod source;

use std::process::ExitCode;
use std::thread;

/// Input may nest as deep as the limits allow. Windows gives the main thread only 1 MiB, and an
/// unoptimised build has large frames.
const NEEDS_MORE_STACK: bool = cfg!(any(windows, debug_assertions));
const STACK_BYTES: usize = 64 << 20;

/// Runs the command line with the arguments of this process.
pub fn run() -> ExitCode {
    // Off the main thread, glibc grows the heap a page at a time, which costs a tenth of the run.
    if !NEEDS_MORE_STACK {
        return cli::run();
    }
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(cli::run);
    worker.map_or_else(
        |_| cli::run(),
        |worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
    )
}
