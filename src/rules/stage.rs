//! The stages of a check, what a rule sees in each, and where it reports.

use std::rc::Rc;
use std::time::Duration;

use super::{ResolvedReply, Tool, ToolSchema};
use crate::approved::{Approvals, Comparison};
use crate::card::Template;
use crate::diagnostic::Finding;
use crate::manifest::{Domains, Files, Function, Plugin};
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
    /// It runs after [`Check::Citations`], unless the cards were filled from the wrong items.
    Cards(fn(&ResolvedReply, &mut Sink)),
    /// It runs for each call that a server has answered, and each recording that a call replaces.
    Call(fn(&CallEvent, &mut Sink)),
    /// It runs for each approved call that the run has made, or should have.
    Approved(fn(&ApprovedEvent, &mut Sink)),
    /// It runs for each entry of the config that nothing has matched.
    UnusedEntry(fn(&UnusedEntry, &mut Sink)),
}

impl Check {
    pub(super) fn is_about_replies(&self) -> bool {
        matches!(self, Self::Reply(_) | Self::Citations(_) | Self::Cards(_) | Self::Call(_))
    }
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
    Cards(&'s ResolvedReply<'s>),
    Call(&'s CallEvent<'s>),
    Approved(&'s ApprovedEvent<'s>),
    UnusedEntry(&'s UnusedEntry<'s>),
}

/// What is known of a call besides its reply.
pub enum CallEvent<'a> {
    /// The rules make something else of the server's reply than of its recording.
    StaleRecording { recording: &'a Rc<Source>, change: &'a str },
    /// citecheck waited so long for a reply.
    Answered { reply: &'a Rc<Source>, duration: Duration, timeout: Duration },
}

pub struct ApprovedEvent<'a> {
    pub approvals: &'a Approvals,
    /// The index of the approved call.
    pub call: usize,
    /// There is none if the survey did not make the call.
    pub comparison: Option<&'a Comparison>,
    /// An edit of its mapping or its card may be the cause.
    pub function: Option<&'a Function<'a>>,
}

pub struct UnusedEntry<'a> {
    /// The config's list that holds it.
    pub key: &'static str,
    pub span: &'a Span,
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
            | (Check::Citations(check), Self::Citations(resolved))
            | (Check::Cards(check), Self::Cards(resolved)) => check(resolved, sink),
            (Check::Call(check), Self::Call(event)) => check(event, sink),
            (Check::Approved(check), Self::Approved(event)) => check(event, sink),
            (Check::UnusedEntry(check), Self::UnusedEntry(entry)) => check(entry, sink),
            _ => {}
        }
    }
}
