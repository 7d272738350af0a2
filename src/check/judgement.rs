//! What the check says of one tool.

use super::facts::Facts;
use super::findings::FaultSite;
use super::gate::{Gate, Reported, Shortfall};
use super::ignoring::Ignoring;
use super::{NextStep, Reason, Verdict};
use crate::rules::UNPROVED;

pub struct Judgement {
    pub facts: Facts,
    pub reason: Reason,
    pub verdict: Verdict,
    /// It is worked out in every run, and is shown only under the gate.
    pub gate: Gate,
}

impl Judgement {
    pub(super) fn of(facts: Facts, reported: Reported, ignoring: &Ignoring) -> Self {
        let reason = Reason::of(&facts, &facts.observed);
        let gate = Gate::of(&facts, reported, ignoring);
        // An entry for `unproved` is not idle just because something else fails the gate first.
        if reason.verdict() != Verdict::Proved && matches!(gate, Gate::Failed(_)) {
            ignoring.take_by_name(&UNPROVED, facts.key());
        }
        Self { verdict: reason.verdict(), reason, gate, facts }
    }

    pub fn is_faulty(&self) -> bool {
        matches!(self.verdict, Verdict::Dead | Verdict::Suspect)
    }

    pub fn fails_the_gate(&self) -> bool {
        matches!(self.gate, Gate::Failed(_))
    }

    /// Nothing is wrong with it, and no server was there to call it on.
    pub fn lacks_a_server(&self) -> bool {
        !self.is_faulty() && !self.facts.has_a_response() && self.facts.not_called.is_none()
    }

    /// Whether a response that citecheck could get would settle its verdict.
    pub fn awaits_a_response(&self) -> bool {
        let is_open = matches!(self.verdict, Verdict::Unknown | Verdict::Likely);
        is_open && self.fails_the_gate() && !self.facts.role.is_an_action()
    }

    /// Whether it is a source that Copilot would call, and only a schema or a name speaks for it so far.
    pub fn lacks_a_real_response(&self) -> bool {
        let cannot_be_called =
            self.facts.observed.faults.iter().any(|fault| fault.site == FaultSite::Elsewhere);
        let is_open = self.verdict != Verdict::Uncited
            && self.fails_the_gate()
            && !self.facts.has_a_response();
        is_open && !cannot_be_called && !self.facts.role.is_an_action()
    }

    pub fn next_step(&self) -> Option<&NextStep> {
        self.facts.step.as_ref().filter(|_| self.awaits_a_response())
    }

    /// The reason in words, with why the tool was not called.
    pub fn cause(&self) -> String {
        let mut reason = self.reason.in_words(self.facts.name.as_deref());
        if let Gate::Failed(Shortfall::Plugin(rule)) = self.gate
            && self.verdict >= Verdict::Likely
        {
            reason += &format!("; but its plugin has `{}`", rule.name);
        }
        if self.verdict == Verdict::Proved && matches!(self.gate, Gate::Failed(Shortfall::Error)) {
            reason += "; but it has an error";
        }
        match self.facts.not_called.as_ref().filter(|_| self.verdict != Verdict::Uncited) {
            None => reason,
            Some(why) if self.facts.has_a_response() => {
                format!("{reason}, by its recording; not called, because {why}")
            }
            Some(why) if self.verdict == Verdict::Unknown => format!("not called, because {why}"),
            Some(why) => format!("{reason}; not called, because {why}"),
        }
    }

    /// The cause, and what would get the tool called.
    pub fn explanation(&self) -> String {
        match self.next_step() {
            Some(next) => format!("{}: {next}", self.cause()),
            None => self.cause(),
        }
    }
}
