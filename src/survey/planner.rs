//! The order of automatic calls. A tool that needs another tool's record waits until there is one.

use std::collections::{BTreeSet, HashMap};

use super::arguments::{self, FilledArguments, Leniency, Refused};
use super::callable::Callable;
use super::caller::{CallOutcome, Caller, Request};
use super::records::{FieldKey, MOST_TRIES};
use crate::check::{ChosenBy, NextStep, NotCalled, SkipReason};
use crate::diagnostic::Failure;

const LENIENCIES: [Leniency; 3] = [Leniency::RightKind, Leniency::AnyRecord, Leniency::Examples];

/// Calls each tool that may be called and whose arguments can be filled in.
pub fn call_automatically(caller: &mut Caller, tools: &[&Callable]) -> Result<(), Failure> {
    let settings = caller.settings;
    let mut waiting = BTreeSet::new();
    let mut waiting_for: HashMap<FieldKey, Vec<usize>> = HashMap::new();
    for (index, tool) in tools.iter().enumerate() {
        if tool.skip_reason(settings.calls_reads).is_none() {
            waiting.insert(index);
            for (key, _) in tool.inputs.iter().flat_map(|input| arguments::sources(tool, input)) {
                waiting_for.entry(key).or_default().push(index);
            }
        }
    }
    // A tool is looked at again only when a field that it could use turns up, so the work is linear.
    let looks = |index| LENIENCIES.map(|leniency| (leniency, index));
    let mut to_look_at: BTreeSet<_> = waiting.iter().copied().flat_map(looks).collect();
    while let Some((leniency, index)) = to_look_at.pop_first() {
        let is_ready = || {
            FilledArguments::fill(
                tools[index],
                settings,
                &caller.pool,
                leniency,
                &Refused::default(),
            )
            .missing
            .is_empty()
        };
        if !waiting.contains(&index) || !is_ready() {
            continue;
        }
        waiting.remove(&index);
        caller.calls_left = waiting.len();
        for key in call_until_it_answers(caller, tools[index])? {
            to_look_at.extend(waiting_for.remove(&key).into_iter().flatten().flat_map(looks));
        }
    }
    for (index, tool) in tools.iter().enumerate() {
        let filled = FilledArguments::fill(
            tool,
            settings,
            &caller.pool,
            Leniency::Examples,
            &Refused::default(),
        );
        let needs =
            waiting.contains(&index).then(|| SkipReason::NeedsArguments(filled.missing.clone()));
        if let Some(why) = tool.skip_reason(settings.calls_reads).or(needs) {
            let next = next_step(tool, &why, filled);
            caller.not_called.insert(tool.name.to_owned(), NotCalled { why, next });
        }
    }
    Ok(())
}

/// After a rejection another record is tried. Returns the new fields that the last reply had.
fn call_until_it_answers(caller: &mut Caller, tool: &Callable) -> Result<Vec<FieldKey>, Failure> {
    let (mut tried, first_try) = (Vec::new(), caller.replies.len());
    let mut refused = Refused::default();
    for _ in 0..MOST_TRIES {
        let filled = FilledArguments::fill(
            tool,
            caller.settings,
            &caller.pool,
            Leniency::Examples,
            &refused,
        );
        if tried.contains(&filled.values) {
            break;
        }
        tried.push(filled.values.clone());
        let chosen_by = ChosenBy::Citecheck { has_a_guess: filled.has_a_guess };
        let (arguments, uses_a_record) = (filled.values.clone().into(), filled.uses_a_record);
        match caller.call(tool, Request { label: None, arguments, chosen_by, uses_a_record })? {
            CallOutcome::Answered(new_fields) => return Ok(new_fields),
            CallOutcome::Empty => refused.add(&filled.values, None),
            CallOutcome::Rejected(message) => refused.add(&filled.values, Some(&message)),
        }
    }
    // The last reply is the one that is judged, and the first try had the likeliest arguments.
    caller.replies[first_try..].reverse();
    Ok(Vec::new())
}

/// No step proposes a call of a tool that is neither marked safe nor named like a read.
fn next_step(tool: &Callable, why: &SkipReason, filled: FilledArguments) -> Option<NextStep> {
    Some(match why {
        SkipReason::NotMarkedSafe if tool.role.is_named_like_a_read() => NextStep::CallReads,
        SkipReason::NeedsArguments(_) if filled.lacks_only_a_query => NextStep::Query,
        SkipReason::NeedsArguments(names) if names.len() == 1 => {
            NextStep::Argument(names[0].clone())
        }
        SkipReason::NeedsArguments(_) => NextStep::call(tool.name, &filled.with_stand_ins(tool)),
        _ => return None,
    })
}
