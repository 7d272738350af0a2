//! Runs what the arguments ask for.

mod arguments;
mod calling;
mod fixing;
mod keeping;
mod lint;
mod listening;
mod next;
mod operand;
mod operands;
mod pipe;
mod plan;
mod publish;
mod real_response;
mod remarks;
mod run;
mod servers;
mod streams;
mod watching;

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;

use crate::lsp::{self, Ending};
use crate::output::manual;
use arguments::{Arguments, Format};
use lint::ExitStatus;
use run::{Mode, Output};
use streams::Streams;

pub fn run() -> ExitCode {
    let words = without_flags_of_editors(env::args_os().collect());
    let (output, mode) = run::parse(&Arguments::command().get_matches_from(words));
    let streams = Streams::new(output.color);
    let status = mode.and_then(|mode| dispatch(mode, &output, streams)).unwrap_or_else(|error| {
        publish::failure(&error, &output, streams);
        ExitStatus::CouldNotCheck
    });
    ExitCode::from(status as u8)
}

/// Many clients add these to the command of any language server, and `--stdio` has another meaning here.
fn without_flags_of_editors(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.iter().any(|word| word == "--lsp") {
        let mut is_a_process_id = false;
        words.retain(|word| {
            let is_added = is_a_process_id
                || word == "--stdio"
                || word.to_string_lossy().starts_with("--clientProcessId");
            is_a_process_id = word == "--clientProcessId";
            !is_added
        });
    }
    words
}

fn dispatch(mode: Mode, output: &Output, streams: Streams) -> Result<ExitStatus> {
    match mode {
        Mode::Check(run) => return lint::once(&run, streams),
        Mode::Listen(port, run) => return listening::run(port, &run, streams),
        Mode::Watch(run) => watching::run(&run, streams)?,
        Mode::LogOut(run) => calling::log_out(&run, streams)?,
        Mode::Explain(rule) => streams.styled(|output| manual::explain(output, rule))?,
        Mode::ListRules if output.format == Format::Json => {
            Streams::plain(|output| manual::list_as_json(output))?
        }
        Mode::ListRules => streams.styled(manual::list)?,
        Mode::Completions(shell) => {
            // The generator panics when a write fails, so it gets a buffer.
            let (mut script, name) = (Vec::new(), env!("CARGO_PKG_NAME"));
            clap_complete::generate(shell, &mut Arguments::command(), name, &mut script);
            Streams::plain(|output| output.write_all(&script))?;
        }
        Mode::LanguageServer => match lsp::serve()? {
            Ending::AfterShutdown => {}
            // The protocol asks for the status 1.
            Ending::Abrupt => return Ok(ExitStatus::Findings),
        },
    }
    Ok(ExitStatus::Passed)
}
