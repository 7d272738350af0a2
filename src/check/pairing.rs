//! Each reply with its tool, and with what is expected of it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::catalogs::Catalogs;
use super::chooser::Chooser;
use super::{Inputs, Provenance, Response};
use crate::capture::{CallName, Reply};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::json::Node;
use crate::manifest::{Files, Function, Plugin};
use crate::rules::{Choice, Expectation};
use crate::source::Source;

/// Indexes into the plugins and their functions. A discovered tool has no function, and without a
/// manifest it has no plugin either.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub plugin: Option<usize>,
    pub function: Option<usize>,
}

impl Target {
    pub fn function_in<'a>(self, plugins: &'a [Plugin<'a>]) -> Option<&'a Function<'a>> {
        plugins[self.plugin?].functions.get(self.function?)
    }
}

pub struct Pairing<'r> {
    /// The index of the response, and that of the reply in it.
    pub position: (usize, usize),
    pub reply: &'r Reply<'r>,
    pub payloads: Vec<Node<'r>>,
    pub target: Target,
    pub name: Option<String>,
    pub choice: Choice,
    pub is_sample: bool,
    pub expectation: Option<&'r Expectation>,
    /// A live reply takes the place of these.
    pub recordings: Vec<&'r Response>,
}

#[derive(Default)]
pub struct Paired<'r> {
    pub pairings: Vec<Pairing<'r>>,
    /// These are recordings of a discovered tool that the server no longer lists.
    pub orphans: Vec<&'r Rc<Source>>,
    /// Each is a sentence about a reply or a call that was left out.
    pub unchecked: Vec<String>,
}

pub fn pair<'r>(
    plugins: &[Plugin],
    catalogs: &Catalogs,
    files: &Files,
    inputs: &'r Inputs,
) -> Result<Paired<'r>, Failure> {
    let chooser = Chooser::new(plugins, catalogs, files, inputs);
    // A manifest that does not parse may well have the function.
    let is_excused = !files.unparsed_plugins.is_empty() || plugins.is_empty();
    if let Some(name) = chooser.flag
        && chooser.named(name).is_none()
        && !is_excused
    {
        return Err(chooser.no_such_function("`--function` names", name));
    }
    let replaced = replaced_recordings(inputs);
    let expectations: HashMap<_, _> =
        inputs.policy.calls.iter().map(|call| (&call.name, call.expectation.as_ref())).collect();
    let Paired { mut pairings, mut orphans, mut unchecked } = Paired::default();
    let mut answered = HashSet::new();
    for (index, response) in inputs.responses.iter().enumerate() {
        let (call, is_recorded) = (response.call(), response.provenance == Provenance::Recorded);
        let recordings = call.as_ref().and_then(|call| replaced.get(call));
        if is_recorded && recordings.is_some() {
            continue;
        }
        let mut sorted = chooser.sort(index, response, response.capture.replies());
        if let Some(replies) = response.capture.replies_as_mcp()
            && sorted.pairings.iter().any(|pairing| chooser.is_mcp(pairing))
        {
            sorted = chooser.sort(index, response, replies);
        }
        let is_excused = is_excused || is_recorded && inputs.policy.is_partial;
        for name in sorted.strangers {
            let file = &response.capture.source().name;
            if let Some(name) = &name
                && sorted.pairings.is_empty()
                && !is_excused
            {
                return Err(chooser.no_such_function(&format!("{file} is a response of"), name));
            }
            let name = quote(name.as_deref().unwrap_or("a function"));
            unchecked.push(format!("{file}: a response of {name}, which no checked manifest has"));
        }
        answered.extend(call.clone());
        let has_other_arguments =
            matches!(response.provenance, Provenance::Live { is_configured: false, .. });
        for mut pairing in sorted.pairings {
            let is_unlisted =
                pairing.name.as_deref().is_some_and(|name| catalogs.server_lacks(name));
            if is_recorded && pairing.target.function.is_none() && is_unlisted {
                orphans.push(response.capture.source());
                continue;
            }
            if !has_other_arguments {
                pairing.expectation = call.as_ref().and_then(|call| *expectations.get(call)?);
            }
            pairing.recordings = recordings.cloned().unwrap_or_default();
            pairings.push(pairing);
        }
    }
    let has_none = pairings.iter().all(|pairing| pairing.is_sample) && inputs.visit.is_none();
    if let Some(name) = chooser.flag
        && has_none
        && files.unparsed_plugins.is_empty()
    {
        return Err(Failure::new(format!(
            "`--function` names {}, and there is no response of it; did the command before the pipe \
            fail? Name a file, or `-` for standard input",
            quote(name)
        )));
    }
    for call in inputs.policy.calls.iter().filter(|call| !answered.contains(&call.name)) {
        unchecked.push(format!(
            "{}: the call {}, which has no reply or recording",
            call.span,
            quote(call.name.stem())
        ));
    }
    Ok(Paired { pairings, orphans, unchecked })
}

/// Each call that the server has answered, with its recordings.
fn replaced_recordings(inputs: &Inputs) -> HashMap<CallName, Vec<&Response>> {
    let mut replaced = HashMap::new();
    for response in &inputs.responses {
        if let Provenance::Live { call, .. } = &response.provenance {
            replaced.insert(call.clone(), Vec::new());
        }
    }
    for response in inputs.responses.iter().filter(|it| it.provenance == Provenance::Recorded) {
        if let Some(recordings) = response.call().and_then(|call| replaced.get_mut(&call)) {
            recordings.push(response);
        }
    }
    replaced
}
