//! The calls of one survey, in an order that does not depend on which answer comes first.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use serde_json::{Map, Value};

use super::arguments::{self, ArgumentPool, Basis, Filled};
use super::client::{Client, Request};
use super::reply::{self, Yield};
use super::{Replied, Settings, Survey};
use crate::capture::{self, CallName, recording};
use crate::check::{Call, Visit};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote_all;
use crate::live::{self, Answer};
use crate::manifest::Mapping;
use crate::schema::{Effect, Entry};

/// A tool of the server that Copilot would call.
pub struct Callable<'c, 'a> {
    pub name: &'c str,
    pub entry: &'c Entry<'a>,
    pub mapping: Mapping,
    pub maps_a_url: bool,
}

#[derive(Clone, Copy)]
enum Reason {
    Flag,
    Config,
    Unasked(Basis),
}

type Answered = Result<Answer, live::CallError>;

pub struct Calling<'s> {
    client: &'s Client,
    settings: &'s Settings<'s>,
    pool: ArgumentPool<'s>,
    survey: Survey,
    sent: usize,
    unauthorized: usize,
}

impl<'s> Calling<'s> {
    pub fn new(client: &'s Client, settings: &'s Settings) -> Self {
        let survey = Survey { tools: None, replies: Vec::new(), visit: Visit::default() };
        Self {
            client,
            settings,
            pool: ArgumentPool::new(settings.query),
            survey,
            sent: 0,
            unauthorized: 0,
        }
    }

    /// Without arguments, `--call` makes the config's calls of that function, or else fills them in.
    pub fn asked(&mut self, callable: &Callable, arguments: Option<&Value>) -> Result<(), Failure> {
        let configured =
            self.settings.configured.iter().filter(|it| it.name.function == callable.name);
        let configured: Vec<_> = configured.map(|call| (callable, call)).collect();
        let earlier = self.replies_of(callable.name);
        if arguments.is_none() && !configured.is_empty() && earlier == 0 {
            return self.configured(&configured);
        }
        let filled = || self.pool.fill(callable.name, callable.entry).arguments.into();
        let arguments = arguments.cloned().unwrap_or_else(filled);
        let label = (earlier > 0).then(|| (earlier + 1).to_string());
        self.call_alone(
            callable,
            CallName { function: callable.name.to_owned(), label },
            arguments,
            Reason::Flag,
        )
    }

    /// These may change something, so they go one by one, in their order.
    pub fn configured(&mut self, calls: &[(&Callable, &Call)]) -> Result<(), Failure> {
        for (callable, call) in calls {
            self.call_alone(callable, call.name.clone(), call.arguments.clone(), Reason::Config)?;
        }
        Ok(())
    }

    /// Calls each safe tool whose arguments can be filled, again and again, since one tool's items
    /// may hold the `id` that another needs.
    pub fn unasked(&mut self, mut waiting: Vec<&Callable>) -> Result<(), Failure> {
        waiting.retain(|callable| self.replies_of(callable.name) == 0);
        for callable in waiting.extract_if(.., |callable| !callable.entry.is_safe_to_call()) {
            let reason = match (callable.entry.route, callable.entry.effect()) {
                (_, Effect::Changes) => "not called, as it changes something",
                (Some(_), _) => "not called, as it is no GET",
                (None, _) => "not called, as it has no `readOnlyHint`",
            };
            self.leave_out(callable, reason, &Map::new());
        }
        loop {
            let filled = waiting.drain(..).map(|it| (it, self.pool.fill(it.name, it.entry)));
            let (ready, unfilled): (Vec<_>, Vec<_>) =
                filled.partition(|(_, filled)| filled.missing.is_empty());
            if ready.is_empty() {
                for (callable, Filled { arguments, missing, needs_a_query, .. }) in unfilled {
                    self.survey.visit.needs_a_query |= needs_a_query;
                    let query = if needs_a_query && missing.len() == 1 {
                        ", which --query gives"
                    } else {
                        ""
                    };
                    let reason =
                        format!("not called, as it needs {}{query}", quote_all(missing, "and"));
                    self.leave_out(callable, &reason, &arguments);
                }
                return Ok(());
            }
            waiting = unfilled.into_iter().map(|(callable, _)| callable).collect();
            let requests: Vec<_> = ready
                .iter()
                .map(|(it, filled)| {
                    Request::new(it.name, it.entry, filled.arguments.clone().into())
                })
                .collect();
            for ((callable, filled), answered) in ready.iter().zip(self.send_all(&requests)) {
                let call = CallName { function: callable.name.to_owned(), label: None };
                self.take(callable, call, answered, Reason::Unasked(filled.basis))?;
            }
        }
    }

    pub fn finish(self) -> Result<Survey, Failure> {
        // An API has no handshake at which to refuse a client.
        if self.sent > 0 && self.unauthorized == self.sent {
            return Err(Failure::new(
                live::CallError::Unauthorized { challenge: None }.to_string(),
            ));
        }
        Ok(self.survey)
    }

    fn replies_of(&self, function: &str) -> usize {
        self.survey.replies.iter().filter(|replied| replied.call.function == function).count()
    }

    fn leave_out(&mut self, callable: &Callable, reason: &str, known: &Map<String, Value>) {
        let flag = arguments::flag(callable.name, callable.entry, known);
        self.survey.visit.left_out.insert(callable.name.to_owned(), format!("{reason}: {flag}"));
    }

    fn call_alone(
        &mut self,
        callable: &Callable,
        call: CallName,
        arguments: Value,
        reason: Reason,
    ) -> Result<(), Failure> {
        let request = Request::new(callable.name, callable.entry, arguments);
        (self.settings.progress)(callable.name);
        let answered = self.client.send(&request);
        self.take(callable, call, answered, reason)
    }

    /// A few calls run at once. The answers come in the order of the requests.
    fn send_all(&self, requests: &[Request]) -> Vec<Answered> {
        const AT_ONCE: usize = 4;
        let (client, progress, next) = (self.client, self.settings.progress, AtomicUsize::new(0));
        let work = || {
            let mut answers = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(request) = requests.get(index) else { return answers };
                progress(&request.function);
                answers.push((index, client.send(request)));
            }
        };
        let mut answers: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> =
                (0..AT_ONCE.min(requests.len())).map(|_| scope.spawn(work)).collect();
            let finished = workers.into_iter().map(|worker| worker.join());
            finished
                .flat_map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        answers.sort_by_key(|(index, _)| *index);
        answers.into_iter().map(|(_, answered)| answered).collect()
    }

    fn take(
        &mut self,
        callable: &Callable,
        call: CallName,
        answered: Answered,
        reason: Reason,
    ) -> Result<(), Failure> {
        self.sent += 1;
        self.unauthorized +=
            usize::from(matches!(answered, Err(live::CallError::Unauthorized { .. })));
        let mut source = match answered {
            Ok(answer) => reply::capture(&call, &answer),
            Err(failure) if failure.is_fatal() => return Err(Failure::new(failure.to_string())),
            Err(failure)
                if failure.is_about_the_request() && matches!(reason, Reason::Unasked(_)) =>
            {
                self.leave_out(callable, &format!("not called, as {failure}"), &Map::new());
                return Ok(());
            }
            Err(failure) if failure.is_about_the_request() => {
                return Err(Failure::at(format_args!("cannot call `{}`", callable.name), failure));
            }
            Err(failure) => {
                reply::named(&call, recording::note_of_no_answer(&failure.to_string()).as_bytes())
            }
        };
        let response = capture::Response::read(source.clone())?;
        let first = &response.replies()[0];
        if let Reason::Unasked(basis) = reason
            && let Some(words) = reply::rejection(first, basis)
        {
            let quoted = if words.is_empty() { words } else { format!(" ({words})") };
            self.leave_out(
                callable,
                &format!("it rejected the guessed arguments{quoted}"),
                &Map::new(),
            );
            return Ok(());
        }
        if let Some(item) = reply::first_item(&first.payloads(), &callable.mapping) {
            self.pool.learn(item);
        }
        if let (Reason::Unasked(basis), false) = (reason, callable.maps_a_url) {
            match Yield::of(first, &callable.mapping, basis) {
                Yield::Something => {}
                Yield::NoLink => {
                    source = reply::named(&call, recording::note_of_no_source().as_bytes())
                }
                Yield::NoRecords => {
                    self.leave_out(
                        callable,
                        "it gave no record and no link for this --query",
                        &Map::new(),
                    );
                    return Ok(());
                }
            }
        }
        self.survey.replies.push(Replied {
            call,
            is_configured: matches!(reason, Reason::Config),
            source,
        });
        Ok(())
    }
}
