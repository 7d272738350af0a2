//! The budget for all replies of a run, which are held in memory together.

use std::rc::Rc;

use crate::source::{Limit, Refusal, Source};

#[derive(Default)]
pub struct ReplyBudget {
    bytes: usize,
    values: usize,
    /// Most runs have one reply, so its values are counted only when a second one comes.
    uncounted: Option<Rc<Source>>,
}

impl ReplyBudget {
    /// Counts a reply before it is parsed. The first reply has only the limits of one file.
    pub fn spend(&mut self, reply: &Rc<Source>) -> Result<(), Refusal> {
        let is_the_first = self.bytes == 0;
        self.bytes += reply.text.len();
        if is_the_first {
            self.uncounted = Some(reply.clone());
            return Ok(());
        }
        self.values +=
            self.uncounted.take().map_or(0, |first| values_in(&first)) + values_in(reply);
        let limits = [(self.bytes, Limit::AllReplyBytes), (self.values, Limit::AllReplyValues)];
        match limits.into_iter().find(|(spent, limit)| *spent > limit.most()) {
            Some((_, limit)) => Err(limit.passed_at(&reply.name)),
            None => Ok(()),
        }
    }
}

/// Parsed JSON takes its memory by the value, and each value follows a comma or a bracket.
fn values_in(reply: &Source) -> usize {
    let count = |mark| memchr::memchr_iter(mark, reply.text.as_bytes()).count();
    count(b',') + count(b'{') + count(b'[')
}
