//! A capture together with its replies, so that it is read once however often it is checked.

use std::rc::Rc;

use super::{Capture, Context, Reply};
use crate::source::{Refusal, Source};

struct Readings<'a> {
    as_it_looks: Vec<Reply<'a>>,
    /// There is a second reading only where a body is an MCP result if an MCP server sent it.
    as_mcp: Option<Vec<Reply<'a>>>,
}

self_cell::self_cell!(
    struct Owned {
        owner: Capture,
        #[covariant]
        dependent: Readings,
    }
);

pub struct Response(Owned);

impl Response {
    pub fn read(source: Rc<Source>) -> Result<Self, Refusal> {
        let owned = Owned::try_new(Capture::read(source)?, |capture| {
            let (as_it_looks, is_ambiguous) = capture.replies(Context::Unknown)?;
            let as_mcp = if is_ambiguous { Some(capture.replies(Context::Mcp)?.0) } else { None };
            Ok::<_, Refusal>(Readings { as_it_looks, as_mcp })
        });
        owned.map(Self)
    }

    /// There is always one, since a capture without a result has a reply that says so.
    pub fn replies(&self) -> &[Reply<'_>] {
        &self.0.borrow_dependent().as_it_looks
    }

    pub fn source(&self) -> &Rc<Source> {
        &self.0.borrow_owner().source
    }

    /// The replies if an MCP server sent them, where that makes a difference.
    pub fn replies_as_mcp(&self) -> Option<&[Reply<'_>]> {
        self.0.borrow_dependent().as_mcp.as_deref()
    }
}
