//! What the editor can do, and what it is told in return.

use serde_json::{Value, json};

use super::position::Encoding;

/// It is read member by member, so that one capability of an unknown form costs no other.
pub struct Editor {
    pub encoding: Encoding,
    pub shows_markdown: bool,
    pub takes_versioned_edits: bool,
    pub watches_files: bool,
}

impl Editor {
    pub fn new(capabilities: &Value) -> Self {
        let strings = |list: &Value| -> Vec<String> {
            serde_json::from_value(list.clone()).unwrap_or_default()
        };
        let encodings = strings(&capabilities["general"]["positionEncodings"]);
        let hover_formats = strings(&capabilities["textDocument"]["hover"]["contentFormat"]);
        let workspace = &capabilities["workspace"];
        Self {
            encoding: encodings.iter().find_map(|name| Encoding::named(name)).unwrap_or_default(),
            shows_markdown: hover_formats.iter().any(|format| format == "markdown"),
            takes_versioned_edits: workspace["workspaceEdit"]["documentChanges"] == true,
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
        }
    }

    /// The answer to `initialize`.
    pub fn introduction(&self) -> Value {
        const INCREMENTAL: u8 = 2;
        json!({
            "serverInfo": {"name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.encoding.name(),
                "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
                "codeActionProvider": {"codeActionKinds": ["quickfix"]},
                "completionProvider": {"triggerCharacters": ["$", ".", "[", "{"]},
                "hoverProvider": true,
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }
}
