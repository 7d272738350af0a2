//! The second page of a paged tool, whose code is often another query than the first.

use serde_json::Value;

use super::callable::Callable;
use crate::capture::Reply;
use crate::diagnostic::spelling::letters;
use crate::json::Node;
use crate::resolve::link;
use crate::schema::Input;
use crate::suggest::{LOOKED_AT, ReplyKind};

pub struct SecondPage {
    pub arguments: Value,
    /// Only the number was counted up, so there may be no such page.
    pub is_a_guess: bool,
}

impl SecondPage {
    /// There is none unless the reply or the tool says how to ask for it.
    pub fn after(tool: &Callable, first: &Value, reply: &Reply, kind: ReplyKind) -> Option<Self> {
        let with = |input: &Input, value: Value, is_a_guess| {
            let mut arguments = first.clone();
            arguments[input.name] = value;
            (arguments != *first).then_some(Self { arguments, is_a_guess })
        };
        let payloads = reply.payloads();
        let cursor_for =
            |input| payloads.iter().take(LOOKED_AT).find_map(|it| cursor_in(*it, input, 0));
        if let Some((input, cursor)) = tool.inputs.iter().find_map(|it| Some((it, cursor_for(it)?)))
        {
            return with(input, cursor.clone(), false);
        }
        let is_a_page_number =
            |it: &&Input| it.name == "page" && !it.is_required && it.shape.is_a_number();
        let page = tool.inputs.iter().find(is_a_page_number).filter(|_| kind.has_records())?;
        let number = first
            .get(page.name)
            .or(page.shape.default_value())
            .and_then(Value::as_u64)
            .unwrap_or(1);
        with(page, number.checked_add(1)?.into(), true)
    }

    /// An empty second page is no finding, and neither is an error on a page that may not exist.
    pub fn counts(&self, kind: ReplyKind) -> bool {
        if self.is_a_guess {
            kind.has_records()
        } else {
            !matches!(kind, ReplyKind::Empty | ReplyKind::Status)
        }
    }
}

/// The value of a member such as `nextCursor` for the input `cursor`, also inside an object such as `pagination`.
fn cursor_in<'a>(holder: Node<'a>, input: &Input, depth: usize) -> Option<&'a Value> {
    const DEEPEST: usize = 2;
    let wanted = format!("next{}", letters(input.name));
    let fits = |value: &Value| match value {
        Value::String(text) => {
            input.shape.may_be_text() && !text.is_empty() && link::parse(text).is_none()
        }
        Value::Number(_) => input.shape.is_a_number(),
        _ => false,
    };
    holder.members().take(LOOKED_AT).find_map(|(name, member)| {
        if letters(name) == wanted && fits(member.value) {
            Some(member.value)
        } else {
            (depth < DEEPEST).then(|| cursor_in(member, input, depth + 1))?
        }
    })
}
