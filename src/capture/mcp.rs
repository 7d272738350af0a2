//! The result of an MCP tool, in the spellings of every revision and of the Python SDK.

use crate::json::{Document, Node};
use crate::source::Refusal;

pub(super) const DECODED_TEXT: &str = "textAsJson";
const STRUCTURED_CONTENT: [&str; 2] = ["structuredContent", "structured_content"];
const IS_ERROR: [&str; 2] = ["isError", "is_error"];
const OTHER_RESULT_MEMBERS: [&str; 5] = ["content", "_meta", "meta", "resultType", "result_type"];

/// What is known of a body before it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// It came in JSON-RPC, or from a tool of an MCP runtime.
    Mcp,
    /// It is an MCP result whose text blocks the recorder has decoded.
    Recording,
    Unknown,
}

pub enum Block<'a> {
    Json(Document<'a>),
    /// The JSON of a text block, as a recording holds it.
    Decoded(Node<'a>),
    /// The `text` of a block that holds no JSON.
    Text(Node<'a>),
    Resource(Node<'a>),
    ResourceLink(Node<'a>),
    Media,
    /// An entry of `content` that is not an MCP block.
    Foreign(Node<'a>),
}

pub struct ToolResult<'a> {
    pub node: Node<'a>,
    pub blocks: Vec<Block<'a>>,
}

impl<'a> ToolResult<'a> {
    pub fn recognise(body: Node<'a>, context: Context) -> Result<Option<Self>, Refusal> {
        let content = body.get("content").unwrap_or(body);
        let is_expected = context != Context::Unknown && body.value.is_object();
        let is_possible = if body.value.is_array() {
            body.elements().next().is_some() && body.elements().all(is_block)
        } else if content.value.is_array() {
            is_expected || content.elements().any(is_block)
        } else {
            is_expected
                && (body.non_null_member(&STRUCTURED_CONTENT).is_some()
                    || body.non_null_member(&IS_ERROR).is_some())
                && !body.has("content")
        };
        if !is_possible {
            return Ok(None);
        }
        let blocks = content
            .elements()
            .map(|entry| Block::read(entry, context))
            .collect::<Result<_, _>>()?;
        let result = Self { node: body, blocks };
        let looks_like_a_record = result.foreign_members().next().is_some()
            || body.elements().any(has_foreign_block_member);
        Ok((is_expected || !looks_like_a_record || result.texts_with_json().next().is_some())
            .then_some(result))
    }

    /// The list of blocks, or the whole result where it has none.
    pub fn content(&self) -> Node<'a> {
        self.node.get("content").unwrap_or(self.node)
    }

    pub fn is_error(&self) -> bool {
        self.node.non_null_member(&IS_ERROR).is_some_and(|flag| *flag.value == true)
    }

    pub fn structured_content(&self) -> Option<Node<'a>> {
        self.node.non_null_member(&STRUCTURED_CONTENT)
    }

    /// The members that no MCP result has.
    pub fn foreign_members(&self) -> impl Iterator<Item = (&'a str, Node<'a>)> + use<'a> {
        let is_known = |key| {
            [&STRUCTURED_CONTENT[..], &IS_ERROR, &OTHER_RESULT_MEMBERS]
                .iter()
                .any(|keys| keys.contains(&key))
        };
        self.node.members().filter(move |(key, member)| !is_known(key) && !member.value.is_null())
    }

    pub fn texts_with_json(&self) -> impl Iterator<Item = Node<'_>> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Json(document) => Some(document.root()),
            Block::Decoded(json) => Some(*json),
            _ => None,
        })
    }

    pub fn texts_without_json(&self) -> impl Iterator<Item = Node<'a>> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Text(text) => Some(*text),
            _ => None,
        })
    }

    pub fn payloads(&self) -> Vec<Node<'_>> {
        let mut payloads: Vec<_> = self.texts_with_json().collect();
        // Beside real data, a block that reads `3` or `"done"` is prose that happens to parse.
        let is_container = |payload: &Node| payload.value.is_object() || payload.value.is_array();
        if payloads.iter().any(is_container) {
            payloads.retain(is_container);
        }
        payloads.extend(
            self.blocks.iter().any(|block| matches!(block, Block::Foreign(_))).then_some(self.node),
        );
        payloads
    }
}

impl<'a> Block<'a> {
    fn read(entry: Node<'a>, context: Context) -> Result<Self, Refusal> {
        if let Some(json) = entry.get(DECODED_TEXT).filter(|_| context == Context::Recording) {
            return Ok(Self::Decoded(json));
        }
        Ok(match (entry.text_of("type"), entry.get("text")) {
            (Some("text"), Some(text)) => {
                Document::within(text)?.map_or(Self::Text(text), Self::Json)
            }
            _ if !is_block(entry) => Self::Foreign(entry),
            (Some("resource"), _) => Self::Resource(entry),
            (Some("resource_link"), _) => Self::ResourceLink(entry),
            _ => Self::Media,
        })
    }
}

fn is_block(entry: Node) -> bool {
    match entry.text_of("type") {
        Some("text") => entry.has("text"),
        Some("image" | "audio") => entry.has("data"),
        Some("resource") => entry.has("resource"),
        Some("resource_link") => entry.has("uri"),
        _ => false,
    }
}

/// A `resource_link` block may have members such as `name`, so it is exempt.
fn has_foreign_block_member(block: Node) -> bool {
    const MEMBERS: [&str; 9] = [
        "type",
        "text",
        "data",
        "mimeType",
        "mime_type",
        "resource",
        "annotations",
        "_meta",
        "meta",
    ];
    block.text_of("type") != Some("resource_link")
        && block.keys().any(|key| !MEMBERS.contains(&key))
}
