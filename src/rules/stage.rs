//! The stages of a check, what a rule sees in each, and where it reports.

use std::rc::Rc;
use std::time::Duration;

use super::{ResolvedReply, Tool, ToolSchema};
use crate::card::Template;
use crate::diagnostic::Finding;
use crate::manifest::{Domains, Files, Plugin};
use crate::schema::Entry;
use crate::source::{Source, Span};

/// A rule's function for one stage.
pub enum Check {
    Files(fn(&Files, &mut Sink)),
    /// It runs on the app manifests and their agents.
    Package(fn(&Files, &mut Sink)),
    Plugin(fn(&Plugin, &mut Sink)),
    /// It runs for each OpenAPI file, with the operations that a plugin uses.
    Operations(fn(&[&Entry], &mut Sink)),
    /// It runs for each function, and for each tool that is discovered at run time.
    Tool(fn(&Tool, &ToolSchema, &mut Sink)),
    Template(fn(&Template, Option<&Domains>, &mut Sink)),
    /// It runs for each reply, whatever became of it.
    Reply(fn(&ResolvedReply, &mut Sink)),
    /// It runs for each reply, unless a cause has left nothing clickable.
    Citations(fn(&ResolvedReply, &mut Sink)),
    /// It runs on what the other rules have found.
    Outcome(fn(&Outcome, &mut Sink)),
}

#[derive(Clone, Copy)]
pub enum Stage<'s, 'a> {
    Files(&'s Files),
    Package(&'s Files),
    Plugin(&'s Plugin<'s>),
    Operations(&'s [&'s Entry<'a>]),
    Tool(&'s Tool<'s>, &'s ToolSchema<'s, 'a>),
    Template(&'s Template<'s>, Option<&'s Domains<'s>>),
    Reply(&'s ResolvedReply<'s>),
    Citations(&'s ResolvedReply<'s>),
    Outcome(&'s Outcome<'s>),
}

/// Something that is known only when all other rules have run.
pub enum Outcome<'a> {
    /// An entry of the config's list with this key matches nothing.
    UnusedEntry { key: &'static str, entry: &'a Span },
    /// The rules make something else of the server's reply than of its recording.
    StaleRecording { recording: &'a Rc<Source>, change: &'a str },
    /// citecheck waited so long for a reply.
    Call { reply: &'a Rc<Source>, duration: Duration, timeout: Duration },
    /// A tool has this verdict, which is not good enough for a release, and it has no error.
    Unproved {
        name: Option<&'a str>,
        span: &'a Span,
        verdict: &'static str,
        reason: &'a str,
        is_faulty: bool,
        /// It has a fault and a clickable citation, so `ignore` can let it pass.
        can_be_accepted: bool,
        /// It is a source only because the config's `uncited` does not list it.
        seems_uncited: bool,
        has_an_unreachable_server: bool,
    },
}

/// Collects the findings of one rule.
#[derive(Default)]
pub struct Sink(Vec<Finding>);

impl Sink {
    pub fn report(&mut self, finding: Finding) {
        self.0.push(finding);
    }
}

impl Stage<'_, '_> {
    /// Runs those of a rule's checks that are for this stage.
    pub(super) fn findings_of(self, checks: &[Check]) -> Vec<Finding> {
        let mut sink = Sink::default();
        for check in checks {
            self.offer(check, &mut sink);
        }
        sink.0
    }

    fn offer(self, check: &Check, sink: &mut Sink) {
        match (check, self) {
            (Check::Operations(check), Self::Operations(operations)) => check(operations, sink),
            (Check::Files(check), Self::Files(files))
            | (Check::Package(check), Self::Package(files)) => check(files, sink),
            (Check::Plugin(check), Self::Plugin(plugin)) => check(plugin, sink),
            (Check::Tool(check), Self::Tool(tool, schema)) => check(tool, schema, sink),
            (Check::Template(check), Self::Template(template, domains)) => {
                check(template, domains, sink);
            }
            (Check::Reply(check), Self::Reply(resolved))
            | (Check::Citations(check), Self::Citations(resolved)) => check(resolved, sink),
            (Check::Outcome(check), Self::Outcome(outcome)) => check(outcome, sink),
            _ => {}
        }
    }
}
