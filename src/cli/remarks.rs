//! Remarks on standard error, about what was given and not used.

use super::arguments::Format;
use super::pipe::{self, Pipe};
use super::run::{Fixing, Input, Run};
use crate::check::{Diagnostic, Report};
use crate::manifest::Files;
use crate::output::RunReport;
use crate::workspace::FixMode;

pub fn of(shown: &RunReport, run: &Run, files: &Files) -> Vec<&'static str> {
    let (report, input) = (shown.report, &run.input);
    let is_sealed =
        |found: &Diagnostic| found.finding.fixes.fix.is_some() && found.applicable_fix().is_none();
    let has_fixed_nothing = run.fixing == Some(Fixing::Write) && shown.fixed.is_empty();
    let has_suggestions = || report.totals(&report.diagnostics).fixable_unsafely > 0;
    let remarks = [
        (
            run.fixing.is_some() && report.diagnostics.iter().any(is_sealed),
            "a zip is never edited; run --fix on the folder that it was built from",
        ),
        (
            has_fixed_nothing && run.fix_mode == FixMode::Safe && has_suggestions(),
            "--fix changed nothing, because no fix is safe; read the suggestions, and add --unsafe-fixes to write them",
        ),
        (
            run.fix_mode == FixMode::Suggestions && run.fixing.is_none(),
            "--unsafe-fixes was not used, because it needs --fix or --diff",
        ),
        (
            !run.output.has_a_report && run.output.format != Format::Text,
            "--format was not used, because --diff prints only a diff",
        ),
        (
            input.tools.is_some() && report.manifests > 0 && !report.has_mcp_runtime,
            "--tools was not used, because no plugin has a `RemoteMCPServer` runtime",
        ),
        (
            files.has_a_nested_config && input.config.is_none(),
            "a citecheck.json in a subfolder was not used; check that folder in a separate run",
        ),
        (
            files.has_a_skipped_template,
            "a *.template.json was not checked, because the file that is made from it was",
        ),
        (
            report.has_rival_servers,
            "one tool list was used for several servers; check each plugin in a separate run",
        ),
        (
            is_pipe_unread(report, input),
            "standard input was not read; to check it as a response, add `-`",
        ),
    ];
    remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark).collect()
}

fn is_pipe_unread(report: &Report, input: &Input) -> bool {
    if !input.may_read_a_pipe || report.is_live() || input.pipes() > 0 {
        return false;
    }
    match pipe::state() {
        Pipe::None => false,
        // Many CI systems leave a pipe open, so that matters only where a response is lacking.
        Pipe::Waiting => report.previews.is_empty() && (cfg!(unix) || input.path.is_dir()),
        #[cfg(unix)]
        Pipe::Filled => true,
    }
}
