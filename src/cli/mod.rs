//! Runs what the arguments ask for.

mod arguments;
mod calling;
mod fixing;
mod keeping;
mod links;
mod lint;
mod listening;
mod live_arguments;
mod next;
mod operand;
mod operands;
mod pipe;
mod plan;
mod publish;
mod remarks;
mod servers;
mod sign_in_arguments;
mod streams;
mod watching;

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::lsp::{self, Ending};
use crate::output::manual;
use arguments::Arguments;
use lint::ExitStatus;
use streams::Streams;

pub fn run() -> ExitCode {
    let matches =
        Arguments::command().get_matches_from(without_flags_of_editors(env::args_os().collect()));
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let streams = Streams::new(arguments.color);
    let status = dispatch(&arguments, &matches, streams).unwrap_or_else(|error| {
        streams.error(format_args!("{error:#}"));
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

fn dispatch(arguments: &Arguments, matches: &ArgMatches, streams: Streams) -> Result<ExitStatus> {
    if let Some(rule) = arguments.explain {
        streams.styled(|output| manual::explain(output, rule))?;
    } else if arguments.list_rules {
        streams.styled(manual::list)?;
    } else if let Some(shell) = arguments.completions {
        // The generator panics when a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(
            shell,
            &mut Arguments::command(),
            env!("CARGO_PKG_NAME"),
            &mut script,
        );
        Streams::plain(|output| output.write_all(&script))?;
    } else if arguments.lsp {
        return Ok(match lsp::serve()? {
            Ending::AfterShutdown => ExitStatus::Passed,
            // The protocol asks for the status 1.
            Ending::Abrupt => ExitStatus::Findings,
        });
    } else if arguments.sign_in.logout {
        calling::log_out(arguments, streams)?;
    } else if let Some(port) = arguments.live.listen {
        return listening::run(port, arguments, matches, streams)
            .inspect_err(|error| publish::failure(error, arguments));
    } else if arguments.watch {
        watching::run(arguments, matches, streams)?;
    } else {
        return lint::once(arguments, matches, streams)
            .inspect_err(|error| publish::failure(error, arguments));
    }
    Ok(ExitStatus::Passed)
}
