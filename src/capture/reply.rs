//! What a server replied to one call, without its transport.

use std::rc::Rc;

use super::{OtherMessage, StatusLine, ToolResult};
use crate::json::{Node, SyntaxError};
use crate::source::{Source, Span};

/// A wrapper that was peeled off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Http,
    Events,
    Lines,
    Batch,
    JsonRpc,
    Inspector,
    Task,
    TextBlock,
    McpResult,
    Recording,
}

impl Layer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Http => "HTTP",
            Self::Events => "server-sent events",
            Self::Lines => "JSON Lines",
            Self::Batch => "batch",
            Self::JsonRpc => "JSON-RPC",
            Self::Inspector => "MCP Inspector",
            Self::Task => "task",
            Self::TextBlock => "MCP text block",
            Self::McpResult => "MCP result",
            Self::Recording => "recording",
        }
    }
}

pub enum Body<'a> {
    /// The payloads of a response that is not an MCP result.
    Plain(Vec<Node<'a>>),
    Mcp(ToolResult<'a>),
    /// It holds the status, the body, and the body's first JSON value.
    HttpError(&'a StatusLine, &'a Span, Option<Node<'a>>),
    RpcError(Node<'a>),
    Unparsed(&'a SyntaxError),
    /// citecheck called the tool, and got no answer for the cause in this string.
    NoAnswer(Node<'a>),
    /// A recording keeps only this note of what the reply showed.
    Note(Node<'a>),
    NoResult(OtherMessage, Option<Node<'a>>),
}

pub struct Reply<'a> {
    pub source: &'a Rc<Source>,
    pub layers: Vec<Layer>,
    /// The tool that the transcript's request named.
    pub tool: Option<&'a str>,
    pub body: Body<'a>,
    /// A recording is laid out for people, and says how long the text was as it came.
    pub(super) recorded_bytes: Option<usize>,
}

impl Body<'_> {
    /// Whether the reply itself says that the call failed.
    pub fn is_a_failure(&self) -> bool {
        match self {
            Self::HttpError(..) | Self::RpcError(_) => true,
            Self::Mcp(result) => result.is_error(),
            _ => false,
        }
    }
}

impl Reply<'_> {
    /// The length of the JSON that the model gets.
    pub fn text_bytes(&self) -> usize {
        self.recorded_bytes.unwrap_or_else(|| {
            self.payloads().iter().map(|payload| payload.document.length()).sum()
        })
    }
    pub fn payloads(&self) -> Vec<Node<'_>> {
        match &self.body {
            Body::Plain(payloads) => payloads.clone(),
            Body::Mcp(result) if !result.is_error() => result.payloads(),
            _ => Vec::new(),
        }
    }

    pub fn tool_result(&self) -> Option<&ToolResult<'_>> {
        match &self.body {
            Body::Mcp(result) => Some(result),
            _ => None,
        }
    }
}
