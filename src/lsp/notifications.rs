//! What the client tells the server.

use std::io;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, TextDocumentItem,
};
use lsp_server::{Notification, Request};
use serde_json::{Value, from_value, json};

use super::documents::Buffer;
use super::server::Server;
use super::transport;
use super::uri::{self, OpenFolder};

impl Server {
    pub fn notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let was_ready = std::mem::replace(&mut self.is_client_ready, true);
        if !was_ready && self.client.watches_files {
            ask_for_file_events()?;
        }
        if self.dispatch(&method, params).is_ok() {
            return Ok(());
        }
        const WARNING: u8 = 2;
        let message = format!("`{method}` was skipped, as its parameters are malformed");
        transport::notify("window/logMessage", json!({"type": WARNING, "message": message}))
    }

    fn dispatch(&mut self, method: &str, parameters: Value) -> serde_json::Result<()> {
        match method {
            "textDocument/didOpen" => self.open(from_value(parameters)?),
            "textDocument/didChange" => self.change(from_value(parameters)?),
            "textDocument/didClose" => self.close(&from_value(parameters)?),
            "textDocument/didSave" => self.units.look_at_the_disk(),
            "workspace/didChangeWatchedFiles" => self.change_files(&from_value(parameters)?),
            "workspace/didChangeWorkspaceFolders" => self.change_folders(from_value(parameters)?),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, DidOpenTextDocumentParams { text_document }: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = text_document;
        let Some(file) = uri::real_path(&uri) else { return };
        self.documents
            .buffers
            .insert(file.clone(), Buffer { uri, version, text, was_on_disk: file.exists() });
        // The file may have been made a moment ago.
        self.units.look_at_the_disk();
        self.units.update(&file, &self.documents);
        self.edited.insert(file);
    }

    fn change(&mut self, changed: DidChangeTextDocumentParams) {
        let uri = &changed.text_document.text_document_identifier.uri;
        if self.documents.take_back(uri) {
            self.units.invalidate();
        }
        let Some(file) = self.documents.path_of(uri) else { return };
        let Some(buffer) = self.documents.buffers.get_mut(&file) else { return };
        buffer.version = changed.text_document.version;
        for change in changed.content_changes {
            buffer.apply(change, self.client.encoding);
        }
        self.guarded(|server| server.units.update(&file, &server.documents));
        self.edited.insert(file);
    }

    fn close(&mut self, closed: &DidCloseTextDocumentParams) {
        self.documents.take_back(&closed.text_document.uri);
        if let Some(file) = self.documents.path_of(&closed.text_document.uri)
            && self.documents.buffers.remove(&file).is_some()
        {
            self.units.invalidate();
        }
    }

    fn change_files(&mut self, changed: &DidChangeWatchedFilesParams) {
        let mut paths = changed.changes.iter().filter_map(|change| uri::real_path(&change.uri));
        if paths.any(|path| self.units.watcher.covers(&path)) {
            self.units.invalidate();
        }
    }

    fn change_folders(
        &mut self,
        DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams,
    ) {
        let removed: Vec<_> =
            event.removed.iter().filter_map(|it| uri::real_path(&it.uri)).collect();
        let folders = &mut self.documents.folders;
        folders.retain(|folder| !removed.contains(&folder.path));
        folders.extend(event.added.into_iter().filter_map(|added| OpenFolder::new(added.uri)));
        self.units.invalidate();
    }
}

/// A recording may have any name, so no narrower pattern will do.
fn ask_for_file_events() -> io::Result<()> {
    let registration = json!({
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": {"watchers": [{"globPattern": "**/*"}]},
    });
    let (id, method) = ("files".to_owned().into(), "client/registerCapability".to_owned());
    transport::send(Request::new(id, method, json!({"registrations": [registration]})))
}
