//! The state of a running server, and how it catches up with changes.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gen_lsp_types::{TextDocumentIdentifier, TextDocumentPositionParams, Uri};
use lsp_server::{ErrorCode, Request, Response};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use super::documents::Documents;
use super::editor::Editor;
use super::findings::Published;
use super::preview::PreviewMemory;
use super::transport;
use super::units::Units;
use super::uri::{self, OpenFolder};

/// After this long without an edit, the plugins that were not edited are checked again too.
const PAUSE_IN_TYPING: Duration = Duration::from_millis(300);

pub struct Server {
    pub client: Editor,
    pub documents: Documents,
    pub units: Units,
    /// These were opened or changed since findings were last sent.
    pub edited: BTreeSet<PathBuf>,
    /// Nothing is pushed before the client says that it is ready.
    pub is_client_ready: bool,
    /// The client has asked for a preview, so it is told when that may be out of date.
    pub is_previewed: bool,
    pub preview_memory: PreviewMemory,
    published: Published,
    next_look: Instant,
    next_confirmation: Option<Instant>,
}

impl Server {
    /// Takes the parameters of `initialize`.
    pub fn new(parameters: &Value) -> Self {
        let client = Editor::new(&parameters["capabilities"]);
        let folders = folders(parameters).into_iter().filter_map(OpenFolder::new).collect();
        Self {
            documents: Documents {
                encoding: client.encoding,
                folders,
                buffers: BTreeMap::new(),
                deleted: BTreeMap::new(),
            },
            client,
            units: Units::default(),
            edited: BTreeSet::new(),
            is_client_ready: false,
            is_previewed: false,
            preview_memory: PreviewMemory::default(),
            published: Published::default(),
            next_look: Instant::now(),
            next_confirmation: None,
        }
    }

    /// Checks what has changed, and sends the findings.
    pub fn check_and_publish(&mut self) -> io::Result<()> {
        if !self.is_client_ready {
            return Ok(());
        }
        let edited = std::mem::take(&mut self.edited);
        let settled = self.guarded(|server| {
            if !server.units.is_loaded {
                server.documents.set_aside_the_deleted();
            }
            if server.units.check(&server.documents) {
                server.published.update(&server.units.all, &edited, &server.documents)?;
                if server.is_previewed {
                    transport::notify("citecheck/checked", json!({}))?;
                }
            }
            Ok(())
        });
        if !edited.is_empty() {
            self.next_confirmation = Some(Instant::now() + PAUSE_IN_TYPING);
        }
        settled.unwrap_or(Ok(()))
    }

    pub fn time_to_next_chore(&self) -> Duration {
        let next = self.next_confirmation.map_or(self.next_look, |it| it.min(self.next_look));
        next.saturating_duration_since(Instant::now())
    }

    /// Does the work that no message asks for, if its time has come.
    pub fn do_chores(&mut self) -> io::Result<()> {
        const PAUSE_WITH_EVENTS: Duration = Duration::from_secs(2);
        let now = Instant::now();
        if self.next_confirmation.take_if(|due| *due <= now).is_some() {
            self.units.confirm();
        }
        // Not every client reports changes on disk, and none reports those above its folders.
        if self.next_look <= now {
            self.units.look_at_the_disk();
            let least = if self.client.watches_files { PAUSE_WITH_EVENTS } else { Duration::ZERO };
            self.next_look = Instant::now() + self.units.watcher.pause().max(least);
        }
        self.check_and_publish()
    }

    /// A bug that one text sets off must not end the server, since the next keystroke may well
    /// remove it. The panic is in the client's log.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        panic::catch_unwind(AssertUnwindSafe(|| work(self))).ok()
    }
}

/// Older clients name one root, by its URI or by its path.
fn folders(parameters: &Value) -> Vec<Uri> {
    let listed = parameters["workspaceFolders"].as_array().into_iter().flatten();
    let listed: Vec<_> =
        listed.filter_map(|folder| folder["uri"].as_str()).map(Uri::from).collect();
    if !listed.is_empty() {
        return listed;
    }
    let by_path = || uri::of_path(Path::new(parameters["rootPath"].as_str()?));
    parameters["rootUri"].as_str().map(Uri::from).or_else(by_path).into_iter().collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PreviewParameters {
    text_document: TextDocumentIdentifier,
}

impl Server {
    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let (code, reason) = match self.guarded(|server| server.result(&method, params)) {
            Some(Ok(Some(result))) => return Response::new_ok(id, result),
            Some(Ok(None)) => (ErrorCode::MethodNotFound, format!("there is no method `{method}`")),
            Some(Err(error)) => (ErrorCode::InvalidParams, error.to_string()),
            None => (ErrorCode::InternalError, "this is a bug in citecheck".to_owned()),
        };
        Response::new_err(id, code as i32, reason)
    }

    /// There is none for a method that is not known.
    fn result(&mut self, method: &str, parameters: Value) -> serde_json::Result<Option<Value>> {
        let place = from_value::<TextDocumentPositionParams>;
        Ok(Some(match method {
            "textDocument/codeAction" => json!(self.quick_fixes(&from_value(parameters)?)),
            "textDocument/completion" => json!(self.complete(&place(parameters)?)),
            "textDocument/hover" => json!(self.hover(&place(parameters)?)),
            "citecheck/preview" => {
                let PreviewParameters { text_document } = from_value(parameters)?;
                json!(self.preview(&text_document.uri))
            }
            _ => return Ok(None),
        }))
    }
}
