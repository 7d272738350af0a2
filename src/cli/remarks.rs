//! Remarks on standard error, about what was given and not used.

use super::arguments::{Arguments, Format};
use super::operand::is_standard_input;
use super::pipe::{self, Pipe};
use crate::check::{Diagnostic, Judgement, Report, SkipReason, Verdict};
use crate::manifest::Files;

pub fn of(report: &Report, arguments: &Arguments, files: &Files) -> Vec<&'static str> {
    let is_fixing = arguments.fix || arguments.diff;
    let is_sealed =
        |found: &Diagnostic| found.finding.fixes.fix.is_some() && found.applicable_fix().is_none();
    let mut remarks = Vec::new();
    if is_fixing && report.diagnostics.iter().any(is_sealed) {
        remarks.push("a zip is never edited; run --fix on the folder that it was built from");
    }
    if arguments.fix
        && !arguments.unsafe_fixes
        && report.fixed.is_empty()
        && report.totals(&report.diagnostics).fixable_unsafely > 0
    {
        remarks.push("--fix changed nothing, because no fix is safe; read the suggestions, and add --unsafe-fixes to write them");
    }
    if arguments.unsafe_fixes && !is_fixing {
        remarks.push("--unsafe-fixes was not used, because it needs --fix or --diff");
    }
    if arguments.diff && arguments.format != Format::Text {
        remarks.push("--format was not used, because --diff prints only a diff");
    }
    if arguments.tools.is_some() && report.manifests > 0 && !report.has_mcp_runtime {
        remarks.push("--tools was not used, because no plugin has a `RemoteMCPServer` runtime");
    }
    if files.has_a_nested_config && arguments.config.is_none() {
        remarks.push(
            "a citecheck.json in a subfolder was not used; check that folder in a separate run",
        );
    }
    if report.has_rival_servers {
        remarks.push(
            "one tool list was used for several servers; check each plugin in a separate run",
        );
    }
    if arguments.live.is_given() && !report.is_live && report.has_an_unparsed_manifest {
        remarks.push("the server was not called, because a plugin manifest does not parse");
    }
    let is_only_recorded = |it: &Judgement| {
        it.verdict == Verdict::Proved
            && matches!(
                it.not_called,
                Some(SkipReason::NeedsArguments(_) | SkipReason::ServerIsBusy)
            )
    };
    if report.judgements.iter().any(is_only_recorded) {
        remarks.push("some functions could not be called, and only their recordings prove them; give each an entry in `calls`, as --init does");
    }
    if is_pipe_unread(report, arguments) {
        remarks.push("standard input was not read; to check it as a response, add `-`");
    }
    remarks
}

fn is_pipe_unread(report: &Report, arguments: &Arguments) -> bool {
    if arguments.no_stdin
        || report.is_live
        || arguments.paths().chain(&arguments.tools).any(|it| is_standard_input(it))
    {
        return false;
    }
    match pipe::state() {
        Pipe::None => false,
        // Many CI systems leave a pipe open, so that matters only where a response is lacking.
        Pipe::Waiting => report.previews.is_empty() && (cfg!(unix) || arguments.path.is_dir()),
        #[cfg(unix)]
        Pipe::Filled => true,
    }
}
