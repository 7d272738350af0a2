//! What a front end that stays running needs of a workspace.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::Workspace;
use crate::capture::ReplyBudget;
use crate::check::{self, FunctionData, FunctionPlace, Report, Response, Scope, Server};
use crate::diagnostic::Failure;
use crate::project::Project;
use crate::source::{Origin, Source};

impl Workspace {
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Adds a recorded response, in the place of an earlier text of its file.
    pub fn set_recording(&mut self, source: Rc<Source>) -> Result<(), Failure> {
        let is_its_list = |server: &Server| {
            server.tools.as_ref().is_some_and(|list| list.source.origin == source.origin)
        };
        self.inputs.servers.retain(|server| !is_its_list(server));
        self.inputs.responses.retain(|response| response.capture.source().origin != source.origin);
        self.add_recording(source)?;
        self.sort_responses();
        Ok(())
    }

    /// In a partial check, a recording that belongs to no function is skipped.
    pub fn set_partial(&mut self, is_partial: bool) {
        self.inputs.policy.is_partial = is_partial;
    }

    /// Shows `look` the report on one manifest, with the responses that have these names.
    pub fn check_one<T>(
        &mut self,
        manifest: &Path,
        names: &BTreeSet<String>,
        look: impl FnOnce(Report) -> Option<T>,
    ) -> Option<T> {
        let usual_start = self.project.start_from(Some(manifest.to_owned()));
        let is_another = |response: &mut Response| !names.contains(&response.capture.source().name);
        let others: Vec<_> = self.inputs.responses.extract_if(.., is_another).collect();
        let seen = self.check().ok().and_then(look);
        self.project.start_from(usual_start);
        self.inputs.responses.extend(others);
        self.sort_responses();
        seen
    }

    /// Shows `look` the report, with a sample for each function that has no response.
    pub fn check_with_samples<T>(
        &mut self,
        scope: Scope,
        look: impl FnOnce(Option<Report>) -> T,
    ) -> T {
        let responses = self.inputs.responses.len();
        // A sample that is past a limit costs only its own preview.
        self.add_samples(&mut ReplyBudget::default()).ok();
        self.set_scope(scope);
        let seen = look(self.check().ok());
        self.set_scope(Scope::Everything);
        self.inputs.responses.truncate(responses);
        self.inputs.has_samples = false;
        seen
    }

    fn sort_responses(&mut self) {
        let responses = &mut self.inputs.responses;
        responses
            .sort_by(|left, right| left.capture.source().name.cmp(&right.capture.source().name));
    }

    /// Looks at the data of the function that `holder` stands for, as if `file` held `text`.
    pub fn with_function_data<T>(
        &mut self,
        file: &Path,
        text: &str,
        holder: FunctionPlace,
        look: impl Fn(&FunctionData) -> Option<T>,
    ) -> Option<T> {
        let mut draft = self.project.clone();
        draft.set_text(file, text);
        // The draft may have lost a function, whose recording must not stand in the way.
        let was_partial = std::mem::replace(&mut self.inputs.policy.is_partial, true);
        let origin = Origin::File(file.to_owned());
        let seen = check::with_function_data(&draft.files(), &self.inputs, &origin, holder, look);
        self.set_partial(was_partial);
        seen
    }
}
