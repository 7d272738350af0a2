//! The budget for all replies of a run, which are held in memory together.

use crate::source::{Limit, Refusal, Source};

#[derive(Default)]
pub struct ReplyBudget {
    bytes: usize,
    values: usize,
}

impl ReplyBudget {
    /// Counts a reply before it is parsed. The first reply has only the limits of one file.
    pub fn spend(&mut self, reply: &Source) -> Result<(), Refusal> {
        let is_the_first = self.bytes == 0;
        self.bytes += reply.text.len();
        // Parsed JSON takes its memory by the value, and each value follows a comma or a bracket.
        let count = |mark| memchr::memchr_iter(mark, reply.text.as_bytes()).count();
        self.values += count(b',') + count(b'{') + count(b'[');
        let limits = [(self.bytes, Limit::AllReplyBytes), (self.values, Limit::AllReplyValues)];
        match limits.into_iter().find(|(spent, limit)| *spent > limit.most() && !is_the_first) {
            Some((_, limit)) => Err(limit.passed_at(&reply.name)),
            None => Ok(()),
        }
    }
}
