//! The language server with one open file.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;
use wait4::Wait4;

pub struct Session {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    version: i32,
}

impl Session {
    pub fn start(folder: &Path, file: &Path) -> Result<Self> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_citecheck"));
        let mut server =
            command.arg("--lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = server.stdin.take().context("no pipe to the server")?;
        let output = BufReader::new(server.stdout.take().context("no pipe from the server")?);
        let mut session = Self { server, input, output, uri: uri(file)?, version: 0 };
        session.request("initialize", json!({"rootUri": uri(folder)?, "capabilities": {}}))?;
        session.notify("initialized", json!({}))?;
        let text = std::fs::read_to_string(file)?;
        let document =
            json!({"uri": session.uri, "languageId": "json", "version": 0, "text": text});
        session.notify("textDocument/didOpen", json!({"textDocument": document}))?;
        ensure!(session.findings()? == 0, "the manifest should be sound at first");
        Ok(session)
    }

    /// Gives the number of findings in the new text.
    pub fn edit(&mut self, text: &str) -> Result<usize> {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", change)?;
        self.findings()
    }

    /// Gives the server's peak memory, in bytes.
    pub fn end(mut self) -> Result<u64> {
        self.request("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        let usage = self.server.wait4()?;
        ensure!(usage.status.success(), "the server failed");
        Ok(usage.rusage.maxrss)
    }

    fn findings(&mut self) -> Result<usize> {
        loop {
            let message = Message::read(&mut self.output)?.context("the server has ended")?;
            if let Message::Notification(Notification { params, .. }) = message
                && params["version"] == self.version
            {
                return Ok(params["diagnostics"].as_array().map_or(0, Vec::len));
            }
        }
    }

    fn request(&mut self, method: &str, parameters: Value) -> Result<()> {
        let request = Request::new(method.to_owned().into(), method.to_owned(), parameters);
        Ok(Message::from(request).write(&mut self.input)?)
    }

    fn notify(&mut self, method: &str, parameters: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), parameters))
            .write(&mut self.input)?)
    }
}

fn uri(path: &Path) -> Result<String> {
    Ok(Url::from_file_path(path).ok().context("the path is not absolute")?.into())
}
