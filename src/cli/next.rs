//! The one step that a report ends with.

use std::env;

use super::arguments::Arguments;
use super::operand::is_standard_input;
use crate::check::{Judgement, NextCommand, NextStep, Report};
use crate::diagnostic::wording::{command_line, count};
use crate::manifest::Files;
use crate::resolve::link;
use crate::rules::{Rule, server_address};

use crate::source::{Origin, placeholder, secret};

pub fn of(
    report: &Report,
    arguments: &Arguments,
    files: &Files,
    config_has_servers: bool,
) -> Option<NextCommand> {
    if !report.failures.is_empty() || arguments.live.listen.is_some() {
        return None;
    }
    let totals = report.totals(&report.diagnostics);
    let awaiting: Vec<_> = report.judgements.iter().filter(|it| it.awaits_a_response()).collect();
    let to_prove = match &awaiting[..] {
        [_] if report.judgements.len() == 1 => "to prove it".to_owned(),
        _ => format!("to prove {}", count(awaiting.len(), "more function")),
    };

    if totals.fixable > 0 && !arguments.fix && !arguments.watch {
        return Some(with_more(
            report,
            arguments,
            "to apply the fixes".to_owned(),
            vec!["--fix".to_owned()],
        ));
    }
    let step = NextStep::most_helpful(awaiting.iter().filter_map(|it| it.next_step()));
    let with_the_step =
        |step: &NextStep| with_more(report, arguments, step.purpose().to_owned(), step.arguments());
    if let Some(step @ (NextStep::Query | NextStep::CallReads)) = step {
        return Some(with_the_step(step));
    }
    if report.manifests > 1 && !report.is_live && !config_has_servers {
        return one_plugin(&report.judgements, files);
    }
    if totals.fixable_unsafely > 0 && !arguments.fix && !arguments.watch {
        let flags = vec!["--diff".to_owned(), "--unsafe-fixes".to_owned()];
        return Some(with_more(
            report,
            arguments,
            "to see the suggested changes".to_owned(),
            flags,
        ));
    }
    if let Some(step) = step {
        return Some(with_the_step(step));
    }
    let faults = report
        .judgements
        .iter()
        .filter(|it| it.is_faulty() && !it.passes_the_gate && !it.is_left_alone);
    let is_reported = |rule: &&Rule| report.diagnostics.iter().any(|found| found.rule == *rule);
    if let Some(rule) =
        faults.min_by_key(|it| it.verdict).and_then(|it| it.reason.rule()).filter(is_reported)
    {
        let arguments = vec!["--explain".to_owned(), rule.name.to_owned()];
        return Some(NextCommand::Run {
            purpose: "to learn more about the cause".to_owned(),
            arguments,
        });
    }
    if report.is_live || awaiting.is_empty() || report.manifests == 0 {
        return None;
    }

    let mut command = vec![arguments.path.display().to_string()];
    command.extend(
        arguments
            .config
            .iter()
            .flat_map(|file| ["--config".to_owned(), file.display().to_string()]),
    );
    command.extend(arguments.env.iter().flat_map(|name| ["--env".to_owned(), name.clone()]));
    if config_has_servers {
        command.push("--live".to_owned());
    } else if let Some(address) = address_of_the_server(files) {
        command.extend(["--server".to_owned(), address]);
    } else {
        return Some(NextCommand::InWords(format!(
            "{to_prove}: add `--server` with your server's address, or `--stdio` with its command"
        )));
    }
    Some(NextCommand::Run { purpose: to_prove, arguments: command })
}

/// This run's command with more arguments, unless it has a secret or reads a pipe.
fn with_more(
    report: &Report,
    arguments: &Arguments,
    purpose: String,
    more: Vec<String>,
) -> NextCommand {
    let given = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    // The sign-in is stored by now.
    let mut command: Vec<_> = given.filter(|word| word != "--login").collect();
    let end_of_flags = command.iter().position(|word| word == "--").unwrap_or(command.len());
    command.splice(end_of_flags..end_of_flags, more.iter().cloned());

    let has_a_secret =
        arguments.live.has_headers() || command.iter().any(|word| secret::mask(word) != *word);
    let reads_a_pipe =
        arguments.paths().any(|path| is_standard_input(path)) || report.has_read_a_pipe;
    if has_a_secret || reads_a_pipe {
        return NextCommand::InWords(format!(
            "{purpose}: add `{}` to this command",
            command_line(&more)
        ));
    }
    NextCommand::Run { purpose, arguments: command }
}

/// Each plugin has a server of its own, so the step is to take the worst one by itself.
fn one_plugin(judgements: &[Judgement], files: &Files) -> Option<NextCommand> {
    let open = judgements.iter().filter(|it| it.is_faulty() || it.awaits_a_response());
    let name = open.min_by_key(|it| it.verdict)?.manifest.clone()?;
    let mut sources = files.plugins.iter().map(|plugin| plugin.manifest.source());
    sources.find(|source| source.name == name && matches!(source.origin, Origin::File(_)))?;
    Some(NextCommand::Run {
        purpose: "to work on one plugin at a time".to_owned(),
        arguments: vec![name],
    })
}

/// The address that the only runtime has in its manifest or its description.
fn address_of_the_server(files: &Files) -> Option<String> {
    let plugins = files.read_plugins();
    let [runtime] = &plugins.first()?.runtimes.all[..] else { return None };
    let address = server_address(runtime)?.url;
    let is_usable = link::parse(&address).is_some()
        && !placeholder::is_in(&address)
        && secret::mask(&address) == address;
    is_usable.then_some(address)
}
