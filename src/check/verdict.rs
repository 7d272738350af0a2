//! What is known of each tool. "No findings" must never be mistaken for "it works".

use std::time::Duration;

use super::findings::Fault;
use super::reading::{Reading, Tally};
use super::{NextStep, Policy, SkipReason};
use crate::capture::Body;
use crate::diagnostic::Impact;
use crate::diagnostic::wording::{count, shorten};
use crate::manifest::{Function, Path, Plugin};
use crate::rules::{self, NoSource, Role, Rule, Tool, ToolSchema};
use crate::suggest::ReplyKind;

/// The order is that of reports, from the worst news to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Dead,
    Suspect,
    Unknown,
    Likely,
    Uncited,
    Proved,
}

impl Verdict {
    pub const ALL: [Self; 6] =
        [Self::Dead, Self::Suspect, Self::Unknown, Self::Likely, Self::Uncited, Self::Proved];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "dead",
            Self::Suspect => "suspect",
            Self::Unknown => "unknown",
            Self::Likely => "likely",
            Self::Uncited => "uncited",
            Self::Proved => "proved",
        }
    }
}

pub const NOT_COMPILED: &str =
    "this TypeSpec project is not compiled yet; compile it, as with `atk package`";

/// What decided a verdict.
pub enum Reason {
    /// The tool is not a source. The fault is an error that it still has.
    NoSource(NoSource, Option<Fault>),
    Fault(Fault),
    /// A fault of the plugin or of a file breaks the tool. The rule reports it there.
    FaultElsewhere(&'static str, Option<&'static Rule>),
    Citations(usize),
    Schema,
    /// An automatic call showed nothing about citations. It holds the server's words.
    Inconclusive(ReplyKind, Option<String>),
    OldNote,
    NoEvidence(&'static str),
}

impl Reason {
    /// Why a reply that is not conclusive leaves its tool unknown.
    pub(super) fn of_inconclusive(reading: &Reading) -> Self {
        let body = &reading.pairing.reply.body;
        if matches!(body, Body::Note(note) if !note.has("reply")) {
            return Self::OldNote;
        }
        // A status line may be a token, so only a message about an error or no hits is quoted.
        let is_a_message = reading.kind.is_a_failure()
            || reading.kind == ReplyKind::Empty && reading.pairing.payloads.is_empty();
        let words = body.error_message().filter(|_| is_a_message).map(|words| shorten(&words, 100));
        Self::Inconclusive(reading.kind, words)
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::NoSource(..) => Verdict::Uncited,
            Self::Fault(fault) if fault.impact == Impact::Suspect => Verdict::Suspect,
            Self::Fault(_) | Self::FaultElsewhere(..) => Verdict::Dead,
            Self::Citations(_) => Verdict::Proved,
            Self::Schema => Verdict::Likely,
            Self::Inconclusive(..) | Self::OldNote | Self::NoEvidence(_) => Verdict::Unknown,
        }
    }

    pub fn rule(&self) -> Option<&'static Rule> {
        match self {
            Self::Fault(fault) => Some(fault.rule),
            Self::FaultElsewhere(_, rule) => *rule,
            _ => None,
        }
    }

    fn in_words(&self, function: Option<&str>) -> String {
        match self {
            Self::NoSource(why, None) => why.reason().to_owned(),
            Self::NoSource(why, Some(fault)) => {
                format!("{}; but {}", why.reason(), fault.in_words(function))
            }
            Self::Fault(fault) => fault.in_words(function),
            Self::FaultElsewhere(words, _) | Self::NoEvidence(words) => (*words).to_owned(),
            Self::Citations(number) => count(*number, "clickable citation"),
            Self::Schema => "no response, but its schema has the link".to_owned(),
            Self::Inconclusive(kind, Some(words)) => {
                format!("it returned {} ({words})", kind.in_words())
            }
            Self::Inconclusive(kind, None) if kind.is_a_failure_or_empty() => {
                format!("it returned {}", kind.in_words())
            }
            Self::Inconclusive(kind, None) => {
                format!("it returned {}; add links, or list it under `uncited`", kind.in_words())
            }
            Self::OldNote => {
                "its recording is a note of version 1, which proves nothing; record again"
                    .to_owned()
            }
        }
    }
}

pub struct Judgement {
    pub manifest: Option<String>,
    /// There is none for the tools of a plugin that are not known at all.
    pub name: Option<String>,
    pub verdict: Verdict,
    pub reason: Reason,
    pub clickable: usize,
    pub items: usize,
    pub passes_the_gate: bool,
    /// It would be `uncited` if the config had no list of those.
    pub seems_uncited: bool,
    pub not_called: Option<SkipReason>,
    pub next: Option<NextStep>,
    pub has_a_response: bool,
    /// It is an action, or the config has settled it, so no command is offered for it.
    pub is_left_alone: bool,
    /// Its plugin has `unreachable-server`, so it does not pass the gate.
    pub has_an_unreachable_server: bool,
    /// These are the names in the first item of its responses.
    pub fields: Option<Vec<String>>,
    pub slowest_call: Option<Duration>,
}

impl Judgement {
    pub fn is_faulty(&self) -> bool {
        matches!(self.verdict, Verdict::Dead | Verdict::Suspect)
    }

    /// Nothing is wrong with it, and no server was there to call it on.
    pub fn lacks_a_server(&self) -> bool {
        !self.is_faulty() && !self.has_a_response && self.not_called.is_none()
    }

    /// `faults` has what fired on the tool, before any level or ignore is applied.
    pub(super) fn of(
        tool: &Tool,
        schema: &ToolSchema,
        faults: &[Fault],
        tally: Tally,
        inconclusive: Option<Reason>,
    ) -> Self {
        let counts = |fault: &&Fault| tool.no_source.is_none() || !fault.rule.is_only_for_sources;
        let worst = faults.iter().filter(counts).min_by_key(|fault| fault.rank()).cloned();
        let reason = match (tool.no_source, worst) {
            (Some(why), worst) => {
                Reason::NoSource(why, worst.filter(|fault| fault.impact == Impact::Dead))
            }
            (None, _) if tool.plugin.is_some_and(Plugin::is_unused) => Reason::FaultElsewhere(
                "no agent uses its plugin, so Copilot never calls it",
                Some(&rules::PLUGIN_NOT_USED),
            ),
            (None, Some(fault)) if fault.impact == Impact::Dead => Reason::Fault(fault),
            (None, worst) => (fault_elsewhere(tool).or(worst.map(Reason::Fault)).or(inconclusive))
                .unwrap_or_else(|| evidence(tool, schema, tally)),
        };
        Self {
            name: tool.name.map(str::to_owned),
            clickable: tally.clickable,
            items: tally.items,
            has_a_response: tool.has_a_response(),
            ..Self::of_a_manifest(tool.plugin.map(|plugin| plugin.name()), reason)
        }
    }

    pub(super) fn of_a_manifest(manifest: Option<&str>, reason: Reason) -> Self {
        let verdict = reason.verdict();
        Self {
            manifest: manifest.map(str::to_owned),
            name: None,
            verdict,
            reason,
            clickable: 0,
            items: 0,
            passes_the_gate: false,
            seems_uncited: false,
            not_called: None,
            next: None,
            has_a_response: false,
            is_left_alone: false,
            has_an_unreachable_server: false,
            fields: None,
            slowest_call: None,
        }
    }

    /// The release gate.
    pub(super) fn is_good_for_a_release(
        &self,
        policy: &Policy,
        role: Role,
        faults: &[Fault],
    ) -> bool {
        let is_ignored = |fault: &Fault| policy.ignores_by_name(fault.rule, self.name.as_deref());
        match self.reason {
            _ if self.has_an_unreachable_server => false,
            Reason::Citations(_) | Reason::NoSource(..) => true,
            // Proving an action would change data.
            Reason::Schema => role == Role::Action,
            _ => self.can_be_accepted() && faults.iter().all(is_ignored),
        }
    }

    /// Whether entries of `ignore` for its faults can let it pass the gate.
    pub(super) fn can_be_accepted(&self) -> bool {
        matches!(self.reason, Reason::Fault(_)) && self.clickable > 0
    }

    /// Whether a response that citecheck could get would settle its verdict.
    pub fn awaits_a_response(&self) -> bool {
        matches!(self.verdict, Verdict::Unknown | Verdict::Likely) && !self.is_left_alone
    }

    pub fn next_step(&self) -> Option<&NextStep> {
        self.next.as_ref().filter(|_| self.awaits_a_response())
    }

    /// The reason in words, with why the tool was not called.
    pub fn cause(&self) -> String {
        let mut reason = self.reason.in_words(self.name.as_deref());
        if self.has_an_unreachable_server && self.verdict >= Verdict::Likely {
            reason += "; but Copilot cannot reach its server [unreachable-server]";
        }
        match self.not_called.as_ref().filter(|_| self.verdict != Verdict::Uncited) {
            None => reason,
            Some(why) if self.has_a_response => {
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

fn evidence(tool: &Tool, schema: &ToolSchema, tally: Tally) -> Reason {
    if tool.has_a_proof {
        return Reason::Citations(tally.clickable);
    }
    Reason::NoEvidence(if !tool.has_a_response() && schema.promises_a_link(tool.mapping) {
        return Reason::Schema;
    } else if tool.has_a_response() && (tally.items > 0 || tool.mapping.data_path == Path::Unknown)
    {
        "a placeholder decides its paths, and --env fills it in"
    } else if tool.has_a_response() {
        "no response has an item with a link"
    } else if tool.name.is_none() {
        "its tools are not known"
    } else if schema.response.is_present() {
        "no response, and its schema does not show whether it has a link"
    } else {
        "no response and no schema"
    })
}

fn fault_elsewhere(tool: &Tool) -> Option<Reason> {
    let plugin = tool.plugin?;
    let runtimes = match tool.name {
        Some(name) => plugin.runtimes.of(name),
        None => plugin.runtimes.all.iter().collect(),
    };
    let has = |is_so: fn(&Function) -> bool| tool.function.is_some_and(is_so);
    let is_misplaced = has(|function| function.has_misplaced_semantics)
        || plugin.functions.is_empty() && !plugin.misplaced.is_empty();
    let (words, rule) = if is_misplaced {
        (
            "`response_semantics` is in a place where Copilot ignores it",
            Some(&rules::MISPLACED_RESPONSE_SEMANTICS),
        )
    } else if has(|function| function.has_broken_card) {
        ("its card is missing or does not parse", None)
    } else if runtimes.iter().any(|runtime| runtime.has_broken_file) {
        ("the file of its runtime is missing or does not parse", None)
    } else {
        return None;
    };
    Some(Reason::FaultElsewhere(words, rule))
}
