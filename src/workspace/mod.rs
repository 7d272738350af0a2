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

use crate::capture::{self, ReplyBudget};
use crate::check::{self, CallRecord, Inputs, Policy, Provenance, Report, Response, Server};
use crate::diagnostic::Failure;
use crate::manifest::Files;
use crate::project::Project;
use crate::resolve::LinkAnswers;
use crate::source::Source;
use fix_loop::FixLoop;
use harm::Harms;

pub struct Workspace {
    project: Project,
    inputs: Inputs,
}

impl Workspace {
    pub fn new(project: Project, policy: Policy) -> Self {
        Self { project, inputs: Inputs { policy, ..Inputs::default() } }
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

    pub fn set_link_answers(&mut self, answers: LinkAnswers) {
        self.inputs.link_answers = answers;
    }

    pub fn policy(&self) -> &Policy {
        &self.inputs.policy
    }

    /// Makes a response from the schema of each tool, to be previewed where it has no other.
    pub fn add_samples(&mut self, budget: &mut ReplyBudget) -> Result<(), Failure> {
        for (source, provenance) in check::samples(&self.project.files(), &self.inputs, budget)? {
            self.add_response(source, provenance)?;
        }
        Ok(())
    }

    pub fn files(&mut self) -> Files {
        self.project.files()
    }

    /// Each fix in the report is one that `fix` would make.
    pub fn check(&mut self) -> Result<Report<'_>, Failure> {
        let mut report = check::check(&self.project.files(), &self.inputs)?;
        if harm::fixes_may_harm(&report) {
            let fix_loop = FixLoop { project: &self.project, inputs: &self.inputs, first: &report };
            let harms = fix_loop.settle(FixMode::Safe, &Harms::default())?.harms;
            harms.put_in_doubt(&mut report);
        }
        Ok(report)
    }

    /// What the fixes would make of the files. It changes neither them nor the workspace.
    pub fn fix(&mut self, mode: FixMode) -> Result<AppliedFixes, Failure> {
        let first = check::check(&self.project.files(), &self.inputs)?;
        let fix_loop = FixLoop { project: &self.project, inputs: &self.inputs, first: &first };
        let mut held_back = Harms::default();
        loop {
            let settled = fix_loop.settle(mode, &held_back)?;
            if mode == FixMode::Suggestions || !held_back.absorb(settled.harms) {
                return Ok(settled.applied);
            }
        }
    }
}
