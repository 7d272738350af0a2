//! A project with its responses, which can be changed and checked any number of times.

mod editing;
mod fix_loop;
mod harm;
mod round;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::rc::Rc;

pub use fix_loop::{AppliedFixes, FileChange};
pub use round::FixMode;

use crate::capture::{self, ReplyBudget, recording};
use crate::check::{
    self, CallRecord, FixDoubts, Inputs, Policy, Provenance, Report, Response, Scope, Server,
};
use crate::diagnostic::Failure;
use crate::manifest::Files;
use crate::project::config::Config;
use crate::project::{Project, recordings};
use crate::resolve::LinkAnswers;
use crate::source::Source;
use fix_loop::FixLoop;

pub struct Workspace {
    project: Project,
    inputs: Inputs,
}

impl Workspace {
    /// The command line and the language server both start here.
    pub fn new(mut project: Project, config: &Config) -> Self {
        project.set_environment(config.env.clone());
        Self {
            project,
            inputs: Inputs {
                policy: config.policy.clone(),
                approvals: config.approvals.clone(),
                ..Inputs::default()
            },
        }
    }

    /// Adds a file of the responses folder: a recorded reply, or a recorded list of tools.
    pub fn add_recording(&mut self, source: Rc<Source>) -> Result<(), Failure> {
        if !source.file().is_some_and(recording::is_the_tool_list) {
            return self.add_response(source, Provenance::Recorded);
        }
        self.inputs.servers.push(recordings::server(source)?);
        Ok(())
    }

    /// Puts a text in the place of a file, in memory only. The path must be absolute.
    pub fn set_text(&mut self, file: &Path, text: &str) {
        self.project.set_text(file, text);
    }

    pub fn add_response(
        &mut self,
        source: Rc<Source>,
        provenance: Provenance,
    ) -> Result<(), Failure> {
        self.inputs
            .responses
            .push(Response { capture: capture::Response::read(source)?, provenance });
        Ok(())
    }

    /// Names the function that the responses belong to.
    pub fn set_function(&mut self, name: Option<String>) {
        self.inputs.function = name;
    }

    /// Adds what is known of a server, with the calls that were made to it.
    pub fn add_server(&mut self, server: Server, replies: Vec<(CallRecord, capture::Response)>) {
        let index = self.inputs.servers.len();
        self.inputs.servers.push(server);
        self.inputs.responses.extend(replies.into_iter().map(|(record, capture)| Response {
            capture,
            provenance: Provenance::Live(CallRecord { server: index, ..record }),
        }));
    }

    pub fn note_a_failed_server(&mut self) {
        self.inputs.has_a_failed_server = true;
    }

    pub fn set_scope(&mut self, scope: Scope) {
        self.inputs.scope = scope;
    }

    pub fn set_link_answers(&mut self, answers: LinkAnswers) {
        self.inputs.link_answers = answers;
    }

    pub fn policy(&self) -> &Policy {
        &self.inputs.policy
    }

    /// Makes a response from the schema of each tool, to be previewed where it has no other.
    pub fn add_samples(&mut self, budget: &mut ReplyBudget) -> Result<(), Failure> {
        self.inputs.has_samples = true;
        for (source, provenance) in check::samples(&self.project.files(), &self.inputs, budget)? {
            self.add_response(source, provenance)?;
        }
        Ok(())
    }

    pub fn files(&mut self) -> Rc<Files> {
        self.project.files()
    }

    /// Each fix in the report is one that `fix` would make.
    pub fn check(&mut self) -> Result<Report<'_>, Failure> {
        let (files, no_doubts) = (self.project.files(), FixDoubts::default());
        let report = check::check(&files, &self.inputs, &no_doubts)?;
        if !harm::fixes_may_harm(&report) {
            return Ok(report);
        }
        let fix_loop = FixLoop { project: &self.project, inputs: &self.inputs, first: &report };
        let harms = fix_loop.settle(FixMode::Safe, &no_doubts)?.harms;
        if harms.0.is_empty() { Ok(report) } else { check::check(&files, &self.inputs, &harms) }
    }

    /// What the fixes would make of the files. It changes neither them nor the workspace.
    pub fn fix(&mut self, mode: FixMode) -> Result<AppliedFixes, Failure> {
        let mut held_back = FixDoubts::default();
        let first = check::check(&self.project.files(), &self.inputs, &held_back)?;
        let fix_loop = FixLoop { project: &self.project, inputs: &self.inputs, first: &first };
        loop {
            let settled = fix_loop.settle(mode, &held_back)?;
            let known = held_back.0.len();
            held_back.0.extend(settled.harms.0);
            if mode == FixMode::Suggestions || held_back.0.len() == known {
                return Ok(settled.applied);
            }
        }
    }
}
