//! Each reply with its tool, and with what is expected of it. Newer replies replace older ones.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::chooser::{Chooser, Chosen, Unpaired};
use super::inventory::{Inventory, ToolPlace};
use super::{ChosenBy, Inputs, PluginFilter, Policy, Response};
use crate::approved::{Approvals, ApprovedCall, Medium};
use crate::capture::{CallName, Reply, abridged};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::json::Node;
use crate::manifest::Files;
use crate::rules::{Choice, Expectation};
use crate::source::{Source, Span, path};

/// The index of a response, and that of a reply in it.
pub type ReplyPosition = (usize, usize);

pub struct Pairing<'r> {
    pub position: ReplyPosition,
    pub response: &'r Response,
    pub reply: &'r Reply<'r>,
    pub payloads: Vec<Node<'r>>,
    pub place: ToolPlace,
    pub name: Option<String>,
    pub choice: Choice,
    pub expectation: Option<&'r Expectation>,
    /// Today's reply takes the place of these.
    pub recordings: Vec<&'r Reply<'r>>,
}

impl Pairing<'_> {
    /// The call that it answers. A file's name gives a label only if it names the function too.
    fn call_name(&self) -> Option<CallName> {
        let function = abridged(self.name.as_ref()?);
        let named = self.response.call_name().map(|call| call.abridged());
        let label = named.filter(|call| call.function == function).and_then(|call| call.label);
        Some(CallName { function, label })
    }
}

#[derive(Default)]
pub struct Paired<'r> {
    pub pairings: Vec<Pairing<'r>>,
    /// These are recordings of a discovered tool that the server does not list.
    pub orphans: Vec<&'r Rc<Source>>,
    /// Each is a sentence about a reply or a call that was left out.
    pub unchecked: Vec<String>,
    /// Each is a recording or a call that belongs to no function.
    pub strays: Vec<Failure>,
    pub lost_tools: Vec<LostTool<'r>>,
}

/// A tool that the config or the approved citations name, and that its server does not list.
pub struct LostTool<'r> {
    pub place: ToolPlace,
    pub name: &'r str,
    pub span: Span,
}

pub fn pair<'r>(
    inventory: &Inventory,
    files: &Files,
    inputs: &'r Inputs,
) -> Result<Paired<'r>, Failure> {
    let flag = inputs.function.as_deref();
    let chooser = Chooser::new(inventory, files, flag);
    // A manifest that does not parse may well have the function.
    let is_excused = !files.unparsed_plugins.is_empty() || inventory.plugins.is_empty();
    if let Some(name) = flag.filter(|name| chooser.named(name).is_empty() && !is_excused) {
        return Err(Failure::new(format!("`--function` names {}", chooser.not_a_function(name))));
    }
    let mut paired = Paired::default();
    for (index, response) in inputs.responses.iter().enumerate() {
        let is_wanted = |name: &str| {
            response.call_name().is_some_and(|it| it.abridged().function == abridged(name))
        };
        if response.is_recorded() && !flag.is_none_or(is_wanted) {
            continue;
        }
        let choices = choose_each(&chooser, response);
        let is_partly_paired = choices.iter().any(|(_, chosen)| chosen.is_ok());
        let may_be_of_another_plugin = response.is_recorded() && inputs.policy.is_partial;
        let may_be_unpaired = is_excused || is_partly_paired || may_be_of_another_plugin;
        let file = &response.capture.source().name;
        for (number, (reply, chosen)) in choices.into_iter().enumerate() {
            match chosen {
                Ok(chosen) => paired.add((index, number), response, reply, chosen, inventory),
                Err(Unpaired::Stray(Some(name))) if !may_be_unpaired => {
                    let stray =
                        format!("{file} is a response of {}", chooser.not_a_function(&name));
                    if !response.is_recorded() {
                        return Err(Failure::new(stray));
                    }
                    paired.strays.push(Failure::new(format!("{stray}; rename or delete the file")));
                }
                Err(Unpaired::Stray(Some(name)) | Unpaired::OfAnotherPlugin(name)) => {
                    let name = quote(name);
                    paired.unchecked.push(format!(
                        "{file}: a response of {name}, which no checked manifest has"
                    ));
                }
                Err(Unpaired::Stray(None)) => {
                    paired.unchecked.push(format!(
                        "{file}: a response of a function, which no checked manifest has"
                    ));
                }
            }
        }
    }
    let has_none = paired.pairings.iter().all(|it| it.response.is_a_sample()) && !inputs.is_live();
    if let Some(name) = flag.filter(|_| has_none && files.unparsed_plugins.is_empty()) {
        return Err(Failure::new(format!(
            "`--function` names {}, and there is no response of it; did the command before the pipe \
             fail? Name a file, or `-` for standard input",
            quote(name)
        )));
    }
    paired.keep_the_newest();
    let answered = paired.add_expectations(inventory, &inputs.policy);
    let has_every_server = !inputs.policy.is_partial && !inputs.has_a_failed_server;
    let is_whole_project = has_every_server && files.unparsed_plugins.is_empty();
    for (index, call) in inputs.policy.calls.iter().enumerate() {
        let name = &*call.name.function;
        let is_in_the_check = call.plugin.admits(None)
            || inventory.plugins.iter().any(|plugin| call.plugin.admits(Some(plugin.source())));
        let is_missing = is_whole_project
            && is_in_the_check
            && inventory.is_complete_for(&call.plugin)
            && !inventory.has(&call.plugin, name);
        let lost_at = is_missing.then(|| inventory.place_for_a_lost_tool(&call.plugin)).flatten();
        if let Some(place) = lost_at {
            paired.lost_tools.push(LostTool { place, name, span: call.span.clone() });
        } else if answered.contains(&index) {
            continue;
        } else if is_missing {
            let stray = format!("this call names {}", chooser.not_a_function(name));
            paired.strays.push(Failure::in_source(call.span.clone(), stray));
        } else {
            let call_name = quote(&call.name);
            let note =
                format!("{}: the call {call_name}, which has no reply or recording", call.span);
            paired.unchecked.push(note);
        }
    }
    if is_whole_project && !inputs.policy.is_approving {
        paired.lost_tools.extend(lost_approved_tools(inventory, &inputs.approvals));
    }
    Ok(paired)
}

fn lost_approved_tools<'r>(inventory: &Inventory, approvals: &'r Approvals) -> Vec<LostTool<'r>> {
    let lost = |(index, ApprovedCall { key, .. }): (usize, &'r ApprovedCall)| {
        let file =
            key.plugin.as_ref().map(|name| path::normalise(&approvals.file.with_file_name(name)));
        let plugin = PluginFilter(file);
        let is_live = key.medium != Medium::Recording;
        if !is_live || inventory.has(&plugin, &key.function) || !inventory.is_complete_for(&plugin)
        {
            return None;
        }
        let place = inventory.place_for_a_lost_tool(&plugin)?;
        Some(LostTool { place, name: &key.function, span: approvals.place_of_call(index)? })
    };
    approvals.calls.iter().enumerate().filter_map(lost).collect()
}

/// A body that may be an MCP result is read as one if an MCP server runs its tool.
fn choose_each<'r>(
    chooser: &Chooser,
    response: &'r Response,
) -> Vec<(&'r Reply<'r>, Result<Chosen, Unpaired>)> {
    let choose = |replies: &'r [Reply<'r>]| -> Vec<_> {
        replies.iter().map(|reply| (reply, chooser.choose(response, reply))).collect()
    };
    let choices = choose(response.capture.replies());
    let is_mcp = choices.iter().flat_map(|(_, chosen)| chosen).any(|it| chooser.is_mcp(it));
    if is_mcp && let Some(replies) = response.capture.replies_as_mcp() {
        return choose(replies);
    }
    choices
}

impl<'r> Paired<'r> {
    fn add(
        &mut self,
        position: ReplyPosition,
        response: &'r Response,
        reply: &'r Reply<'r>,
        Chosen { place, name, choice }: Chosen,
        inventory: &Inventory,
    ) {
        let is_unlisted = || inventory.describe(place, name.as_deref()).missing_from.is_some();
        if response.is_recorded() && inventory.function(place).is_none() && is_unlisted() {
            self.orphans.push(response.capture.source());
            return;
        }
        let (payloads, expectation, recordings) = (reply.payloads(), None, Vec::new());
        self.pairings.push(Pairing {
            position,
            response,
            reply,
            payloads,
            place,
            name,
            choice,
            expectation,
            recordings,
        });
    }

    /// Today's reply replaces the recording of its call, and a later try replaces an earlier one.
    fn keep_the_newest(&mut self) {
        let key = |pairing: &Pairing| Some((pairing.place, pairing.call_name()?));
        let is_todays = |it: &&Pairing| {
            !it.response.is_recorded() && !it.response.is_a_sample() && !it.choice.is_guess()
        };
        let todays = self.pairings.iter().filter(is_todays);
        let newest: HashMap<_, _> = todays.filter_map(|it| Some((key(it)?, it.position))).collect();
        let mut replaced: HashMap<_, Vec<_>> = HashMap::new();
        self.pairings.retain(|pairing| {
            let Some(&position) = key(pairing).and_then(|key| newest.get(&key)) else {
                return true;
            };
            if pairing.response.is_recorded() {
                replaced.entry(position).or_default().push(pairing.reply);
                return false;
            }
            let ((newest_response, _), (own_response, _)) = (position, pairing.position);
            let is_automatic = pairing.response.record().is_some_and(|call| call.is_automatic());
            let is_an_earlier_try = is_automatic && own_response != newest_response;
            !is_an_earlier_try
        });
        for pairing in &mut self.pairings {
            pairing.recordings = replaced.remove(&pairing.position).unwrap_or_default();
        }
    }

    /// Returns the indexes of the config's calls that have a reply.
    fn add_expectations(&mut self, inventory: &Inventory, policy: &'r Policy) -> HashSet<usize> {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (index, call) in policy.calls.iter().enumerate() {
            by_name.entry(call.name.abridged()).or_default().push((index, call));
        }
        let mut answered = HashSet::new();
        for pairing in self.pairings.iter_mut().filter(|_| !by_name.is_empty()) {
            let is_configured =
                pairing.response.record().is_some_and(|call| call.chosen_by == ChosenBy::Config);
            if !is_configured && !pairing.response.is_recorded() {
                continue;
            }
            let manifest = inventory.key(pairing.place, None).manifest;
            let named = pairing.call_name().and_then(|name| by_name.get(&name));
            for (index, call) in named.into_iter().flatten() {
                if call.plugin.admits(manifest) {
                    pairing.expectation = call.expectation.as_ref();
                    answered.insert(*index);
                }
            }
        }
        answered
    }
}
