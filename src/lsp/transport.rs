//! Messages on the standard streams. lsp-server's own reader stops at the first one that is
//! malformed, and allocates whatever length a header claims, so the reading is done here.

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{ErrorCode, Message, Notification};
use serde::Serialize;
use serde_json::{Value, json};

use crate::source::Limit;

const LONGEST_HEADER: u64 = 8 << 10;
/// A file at the limit may double when it is escaped.
const LONGEST_BODY: u64 = 2 * Limit::FileBytes.most() as u64;

pub type ClientMessage = Result<Message, Malformed>;

pub struct Malformed {
    id: Value,
    code: ErrorCode,
    reason: &'static str,
}

impl Malformed {
    fn unreadable(reason: &'static str) -> Self {
        Self { id: Value::Null, code: ErrorCode::ParseError, reason }
    }
}

/// A thread reads, so that a client that writes without reading is never stuck.
pub fn listen() -> io::Result<Receiver<ClientMessage>> {
    let (sender, inbox) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(incoming) = read(&mut input)
            && sender.send(incoming).is_ok()
        {}
    })?;
    Ok(inbox)
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut BufWriter::new(io::stdout().lock()))
}

pub fn notify(method: &str, parameters: impl Serialize) -> io::Result<()> {
    send(Notification::new(method.to_owned(), parameters))
}

/// lsp-server has no response whose id is `null`.
pub fn refuse(Malformed { id, code, reason }: &Malformed) -> io::Result<()> {
    let error = json!({"code": *code as i32, "message": reason});
    let body = json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

/// There is none at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<ClientMessage> {
    let length = read_head(input)?;
    if length > LONGEST_BODY {
        // The length may be a mistake, so the next head is looked for from here.
        return Some(Err(Malformed::unreadable("the message is longer than 256 MiB")));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    (body.len() as u64 == length).then(|| parse(&String::from_utf8_lossy(&body)))
}

/// Passes over anything up to a head that states a length, which may start in the middle of a line.
fn read_head(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return length;
        }
    }
}

fn parse(body: &str) -> ClientMessage {
    let value: Value = serde_json::from_str(body)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(body)))
        .map_err(|_| Malformed::unreadable("the message is not JSON"))?;
    let id = value.get("id").filter(|id| id.is_number() || id.is_string()).cloned();
    let is_object = value.is_object();
    match serde_json::from_value(value) {
        // A request whose id does not fit is read as a notification, and would never be answered.
        Ok(Message::Notification(_)) if id.is_some() => {}
        Ok(message) if is_object => return Ok(message),
        _ => {}
    }
    let reason = "the message is not a request, response or notification";
    Err(Malformed { id: id.unwrap_or_default(), code: ErrorCode::InvalidRequest, reason })
}

/// An editor's buffer may hold half an emoji. To drop that edit would put the texts out of step.
fn without_lone_surrogates(body: &str) -> String {
    const ESCAPE: usize = r"\u0000".len();
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut fixed = String::new();
    let mut rest = body;
    while let Some(backslash) = rest.find('\\') {
        fixed += &rest[..backslash];
        rest = &rest[backslash..];
        let (length, text) = match (unit(rest), rest.get(ESCAPE..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (2 * ESCAPE, &rest[..2 * ESCAPE]),
            (Some(0xD800..=0xDFFF), _) => (ESCAPE, "\u{fffd}"),
            _ if rest.starts_with(r"\\") => (2, r"\\"),
            _ => (1, r"\"),
        };
        fixed += text;
        rest = &rest[length..];
    }
    fixed + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_half_a_pair_is_replaced() {
        let fixed = without_lone_surrogates(r#""\ud83d \ud83d\udc1d \\ud83d \udc1d\n""#);
        assert_eq!(
            serde_json::from_str::<String>(&fixed).unwrap(),
            "\u{fffd} 🐝 \\ud83d \u{fffd}\n"
        );
    }
}
