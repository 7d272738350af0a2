//! The one step that a report ends with.

use std::env;

use super::run::{Fixing, Run};
use super::servers;
use crate::check::{NextStep, Report};
use crate::diagnostic::wording::{command_line, count};
use crate::init;
use crate::manifest::Files;
use crate::output::NextCommand;
use crate::project::config::Config;
use crate::resolve::link;
use crate::rules::server_address;
use crate::source::{placeholder, secret};

pub struct NextStepChoice<'c> {
    pub run: &'c Run,
    pub config: &'c Config,
    pub files: &'c Files,
    pub report: &'c Report<'c>,
    pub has_read_a_pipe: bool,
}

impl NextStepChoice<'_> {
    /// The first step that applies.
    pub fn next(&self) -> Option<NextCommand> {
        if self.run.output.is_focused {
            return None;
        }
        self.safe_fixes()
            .or_else(|| self.more_calls())
            .or_else(|| self.a_server())
            .or_else(|| self.init())
            .or_else(|| self.approve())
            .or_else(|| self.gate())
    }

    fn safe_fixes(&self) -> Option<NextCommand> {
        let has_fixes = self.report.totals(&self.report.diagnostics).fixable > 0;
        (has_fixes && self.run.fixing != Some(Fixing::Write))
            .then(|| self.with_more("to apply the fixes", &["--fix".to_owned()]))
    }

    fn more_calls(&self) -> Option<NextCommand> {
        let step =
            NextStep::most_helpful(self.report.judgements.iter().filter_map(|it| it.next_step()))?;
        Some(self.with_more(step.purpose(), &step.arguments()))
    }

    fn a_server(&self) -> Option<NextCommand> {
        let report = self.report;
        let awaiting = report.judgements.iter().filter(|it| it.awaits_a_response()).count();
        if report.is_live() || awaiting == 0 || report.manifests == 0 {
            return None;
        }
        let purpose = if report.judgements.len() == 1 {
            "to prove it".to_owned()
        } else {
            format!("to prove {}", count(awaiting, "more function"))
        };
        if !self.config.servers.is_empty() {
            return Some(self.on_the_project(&purpose, &["--live"]));
        }
        Some(match address_of_the_server(self.files) {
            Some(address) => self.on_the_project(&purpose, &["--server", &address]),
            None => NextCommand::InWords(format!(
                "{purpose}: add `--server` with your server's address"
            )),
        })
    }

    fn init(&self) -> Option<NextCommand> {
        let endpoint = servers::on_the_command_line(self.run.calling.as_ref()?).ok()??;
        let server = self.report.servers.iter().find(|server| server.is_called())?;
        let is_its_entry = |entry| init::is_the_entry(entry, &endpoint, Some(server));
        (!self.run.init && !self.config.servers.iter().any(is_its_entry))
            .then(|| self.with_more("to write the config for a gate", &["--init".to_owned()]))
    }

    fn approve(&self) -> Option<NextCommand> {
        const PURPOSE: &str = "to keep today's citations, and compare later runs with them";
        let is_due = self.report.approved.unapproved_calls > 0 && !self.report.has_an_error();
        let calling = self.run.calling.as_ref();
        if self.run.approve || calling.is_some_and(|it| !it.asked.is_empty()) {
            None
        } else if self.run.init && !self.report.has_an_error() {
            // The gate has no --query, so the calls to approve are those that it makes.
            Some(self.on_the_project(PURPOSE, &["--live", "--approve"]))
        } else {
            (is_due && !self.run.init).then(|| self.with_more(PURPOSE, &["--approve".to_owned()]))
        }
    }

    fn gate(&self) -> Option<NextCommand> {
        let has_set_it_up = self.run.approve && self.run.calls_the_configured_servers();
        let flags = ["--live", "--check-links", "-D", "unproved"];
        (has_set_it_up && !self.report.has_an_error())
            .then(|| self.on_the_project("to run the gate, as CI will", &flags))
    }

    /// A new command for the same project, config and environment.
    fn on_the_project(&self, purpose: &str, more: &[&str]) -> NextCommand {
        let input = &self.run.input;
        let path = input.path.display().to_string();
        let mut arguments = Vec::from_iter(Some(path).filter(|path| path != "."));
        if let Some(file) = &input.config {
            arguments.extend(["--config".to_owned(), file.display().to_string()]);
        }
        if let Some(name) = &input.env {
            arguments.extend(["--env".to_owned(), name.clone()]);
        }
        arguments.extend(more.iter().map(|word| (*word).to_owned()));
        NextCommand::Run { purpose: purpose.to_owned(), arguments }
    }

    /// This run's command with more arguments, unless it has a secret or reads a pipe.
    fn with_more(&self, purpose: &str, more: &[String]) -> NextCommand {
        // The sign-in is stored by now, and the other two cannot be used with every step.
        const LEFT_OUT: [&str; 3] = ["--login", "--watch", "--diff"];
        let given = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        let mut command: Vec<_> = given.filter(|word| !LEFT_OUT.contains(&word.as_str())).collect();
        let end_of_flags = command.iter().position(|word| word == "--").unwrap_or(command.len());
        command.splice(end_of_flags..end_of_flags, more.iter().cloned());

        let has_headers = self.run.calling.as_ref().is_some_and(|it| !it.headers.is_empty());
        let has_a_secret = has_headers || command.iter().any(|word| secret::mask(word) != *word);
        if has_a_secret || self.has_read_a_pipe {
            let more = command_line(more);
            return NextCommand::InWords(format!("{purpose}: add `{more}` to this command"));
        }
        NextCommand::Run { purpose: purpose.to_owned(), arguments: command }
    }
}

/// The address that the only runtime has in its manifest or its description.
fn address_of_the_server(files: &Files) -> Option<String> {
    let plugins = files.read_plugins();
    let [plugin] = &plugins[..] else { return None };
    let [runtime] = &plugin.runtimes.all[..] else { return None };
    let address = server_address(runtime)?.url;
    let is_usable = link::parse(&address).is_some()
        && !placeholder::is_in(&address)
        && secret::mask(&address) == address;
    is_usable.then_some(address)
}
