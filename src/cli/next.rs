//! The one step that a report ends with.

use std::cmp::Reverse;
use std::env;
use std::path::Path;

use super::real_response::{self, Offer};
use super::run::{Fixing, Run};
use super::servers;
use crate::capture::CallName;
use crate::check::{NextStep, Report};
use crate::diagnostic::grouped;
use crate::diagnostic::wording::command_line;
use crate::init;
use crate::manifest::Files;
use crate::output::NextCommand;
use crate::project::config::Config;
use crate::source::secret;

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
            .or_else(|| self.a_real_response())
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

    /// Of several plugins, it is for the one with the most sources that lack a response.
    fn a_real_response(&self) -> Option<NextCommand> {
        if self.report.is_live() {
            return None;
        }
        let plugins = self.files.read_plugins();
        let waiting = self.report.judgements.iter().filter(|it| it.lacks_a_real_response());
        let mut by_plugin = grouped(waiting, |it| it.facts.manifest_name());
        by_plugin.sort_by_key(|functions| Reverse(functions.len()));
        let functions = by_plugin.first()?;
        let plugin =
            plugins.iter().find(|it| Some(it.name()) == functions[0].facts.manifest_name())?;
        let name = functions[0].facts.name.as_deref();
        let runtime =
            name.and_then(|name| plugin.runtimes.of(name).pop()).or(plugin.runtimes.all.first())?;
        if !self.config.servers.is_empty() {
            return Some(self.on_the_project("to check real responses", &["--live"]));
        }

        let is_the_only_one = plugins.iter().filter(|it| !it.is_unused()).count() == 1;
        let checked = if is_the_only_one { &self.run.input.path } else { Path::new(plugin.name()) };
        let call = |purpose, address: &str| self.on(checked, purpose, &["--server", address]);
        let by_hand = || {
            let file = CallName { function: name.unwrap_or("tool").to_owned(), label: None }
                .file_name(|_| false);
            let command = command_line(&[plugin.name().to_owned(), file.clone()]);
            Some(format!(
                "without a server, save one response as {file} (`curl -o`, or the MCP Inspector), and run `citecheck {command}`"
            ))
        };
        let (step, hint) = match Offer::of(plugin, runtime, is_the_only_one) {
            Offer::Local(address) => {
                (call("start your local server, and check real responses", &address), None)
            }
            Offer::Public(address) => (call("to check real responses", &address), by_hand()),
            Offer::ByHand(what) => {
                (NextCommand::in_words(format!("to check real responses: {what}")), by_hand())
            }
        };
        Some(NextCommand {
            hints: real_response::credential(runtime).into_iter().chain(hint).collect(),
            ..step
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
        self.on(&self.run.input.path, purpose, more)
    }

    fn on(&self, path: &Path, purpose: &str, more: &[&str]) -> NextCommand {
        let input = &self.run.input;
        let path = path.display().to_string();
        let mut arguments = Vec::from_iter(Some(path).filter(|path| path != "."));
        if let Some(file) = &input.config {
            arguments.extend(["--config".to_owned(), file.display().to_string()]);
        }
        if let Some(name) = &input.env {
            arguments.extend(["--env".to_owned(), name.clone()]);
        }
        arguments.extend(more.iter().map(|word| (*word).to_owned()));
        NextCommand::run(purpose, arguments)
    }

    /// This run's command with more arguments, unless it has a secret or reads a pipe.
    fn with_more(&self, purpose: &str, more: &[String]) -> NextCommand {
        // The sign-in is stored by now, and the other two cannot be used with every step.
        const LEFT_OUT: [&str; 3] = ["--login", "--watch", "--diff"];
        let given = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        let mut command: Vec<_> = given.filter(|word| !LEFT_OUT.contains(&word.as_str())).collect();
        if more.iter().any(|word| word == "--call") {
            // A call from the command line cannot be approved.
            command.retain(|word| word != "--approve");
        }
        let end_of_flags = command.iter().position(|word| word == "--").unwrap_or(command.len());
        command.splice(end_of_flags..end_of_flags, more.iter().cloned());

        let has_headers = self.run.calling.as_ref().is_some_and(|it| !it.headers.is_empty());
        let has_a_secret = has_headers || command.iter().any(|word| secret::mask(word) != *word);
        if has_a_secret || self.has_read_a_pipe {
            let more = command_line(more);
            return NextCommand::in_words(format!("{purpose}: add `{more}` to this command"));
        }
        NextCommand::run(purpose, command)
    }
}
