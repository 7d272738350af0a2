//! A client of the language server, which speaks to it over its pipes as an editor does.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use crate::sandbox::{Sandbox, elements, text};

/// It only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// It marks the cursor in a text.
pub const CURSOR: char = '‸';

pub struct Editor {
    pub sandbox: Sandbox,
    /// The latest diagnostics of each URI.
    pub published: BTreeMap<String, Value>,
    server: Child,
    inbox: Receiver<Value>,
    texts: BTreeMap<String, String>,
    counter: u32,
}

impl Editor {
    /// The server is not initialised yet.
    pub fn spawn(sandbox: Sandbox) -> Self {
        let mut command = sandbox.command("--lsp");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        thread::spawn(move || while read(&mut output).is_some_and(|it| sender.send(it).is_ok()) {});
        Self { sandbox, server, inbox, published: [].into(), texts: [].into(), counter: 0 }
    }

    pub fn start(sandbox: Sandbox) -> Self {
        let mut editor = Self::spawn(sandbox);
        editor.initialise(json!({"rootUri": editor.uri(""), "capabilities": {}}));
        editor
    }

    pub fn initialise(&mut self, parameters: Value) -> Value {
        let answer = self.request("initialize", parameters);
        self.notify("initialized", json!({}));
        answer["result"]["capabilities"].clone()
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.sandbox.path(name)).unwrap().into()
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": parameters}));
    }

    /// Gives the whole response.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.counter += 1;
        let id = self.counter;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": parameters}));
        self.receive(|message| message["id"] == id)
    }

    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.inbox.recv_timeout(PATIENCE).unwrap();
            if message["method"] == "textDocument/publishDiagnostics" {
                let parameters = &message["params"];
                let uri = text(&parameters["uri"]).to_owned();
                self.published.insert(uri, parameters["diagnostics"].clone());
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    /// Opens the file with this text, or changes it.
    pub fn set(&mut self, name: &str, text: impl ToString) {
        self.counter += 1;
        let (uri, version, text) = (self.uri(name), self.counter, text.to_string());
        if self.texts.insert(name.to_owned(), text.clone()).is_some() {
            let document = json!({"uri": uri, "version": version});
            let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
            self.notify("textDocument/didChange", change);
        } else {
            let document =
                json!({"uri": uri, "languageId": "json", "version": version, "text": text});
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(name);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// What is shown once the server has caught up, as it does before any answer.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.request("test/catchUp", Value::Null);
        self.published.get(&self.uri(name)).map(elements).unwrap_or_default().to_vec()
    }

    pub fn rules(&mut self, name: &str) -> Vec<String> {
        self.diagnostics(name).iter().map(|found| text(&found["code"]).to_owned()).collect()
    }

    /// Sets the text, and gives the result of a request at its cursor.
    pub fn at_cursor(&mut self, method: &str, name: &str, marked: impl ToString) -> Value {
        let marked = marked.to_string();
        let (before, after) = marked.split_once(CURSOR).unwrap();
        self.set(name, format!("{before}{after}"));
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": character});
        let parameters = json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"diagnostics": []},
        });
        let answer = self.request(&format!("textDocument/{method}"), parameters);
        answer.get("result").unwrap_or_else(|| panic!("{answer}")).clone()
    }

    /// Gives the new text.
    pub fn apply(&mut self, name: &str, edits: &[Value]) -> String {
        let mut edited = self.texts[name].clone();
        let mut edits = edits.to_vec();
        edits.sort_by_key(|edit| offset(&edited, &edit["range"]["start"]));
        for edit in edits.iter().rev() {
            let [start, end] = ["start", "end"].map(|side| offset(&edited, &edit["range"][side]));
            edited.replace_range(start..end, text(&edit["newText"]));
        }
        self.set(name, &edited);
        edited
    }

    pub fn underlined(&self, name: &str, range: &Value) -> &str {
        let whole = &self.texts[name];
        &whole[offset(whole, &range["start"])..offset(whole, &range["end"])]
    }

    /// Closes the pipe, and gives the exit status.
    pub fn leave(&mut self) -> i32 {
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut head = output.lines();
    let length = head.next()?.ok()?.strip_prefix("Content-Length: ")?.parse().ok()?;
    head.next()?.ok()?;
    serde_json::from_reader(output.take(length)).ok()
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, character] =
        ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(character).collect();
    start + String::from_utf16(&units).unwrap().len()
}
