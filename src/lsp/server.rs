//! The state of a running server, and how it catches up with changes.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gen_lsp_types::Uri;
use serde_json::{Value, json};

use super::client::Client;
use super::documents::Documents;
use super::findings::Published;
use super::transport;
use super::units::Units;
use super::uri::{self, Folder};

pub struct Server {
    pub client: Client,
    pub documents: Documents,
    pub units: Units,
    /// These were opened or changed since findings were last sent.
    pub edited: BTreeSet<PathBuf>,
    /// Nothing is sent unasked before the client says that it is ready.
    pub is_client_ready: bool,
    /// The client has asked for a preview, so it is told when that may be out of date.
    pub is_previewed: bool,
    published: Published,
    next_look: Instant,
}

impl Server {
    /// Takes the parameters of `initialize`.
    pub fn new(parameters: &Value) -> Self {
        let client = Client::new(&parameters["capabilities"]);
        let folders = folders(parameters).into_iter().filter_map(Folder::new).collect();
        Self {
            documents: Documents { encoding: client.encoding, folders, buffers: BTreeMap::new() },
            client,
            units: Units::default(),
            edited: BTreeSet::new(),
            is_client_ready: false,
            is_previewed: false,
            published: Published::default(),
            next_look: Instant::now(),
        }
    }

    /// Checks what has changed, and sends the findings.
    pub fn settle(&mut self) -> io::Result<()> {
        if !self.is_client_ready {
            return Ok(());
        }
        let edited = std::mem::take(&mut self.edited);
        let settled = self.guarded(|server| {
            if server.units.check(&server.documents) {
                server.published.update(&server.units.all, &edited, &server.documents)?;
                if server.is_previewed {
                    transport::notify("citecheck/checked", json!({}))?;
                }
            }
            Ok(())
        });
        settled.unwrap_or(Ok(()))
    }

    pub fn time_to_next_look(&self) -> Duration {
        self.next_look.saturating_duration_since(Instant::now())
    }

    /// Not every client reports changes on disk, and none reports those above its folders.
    pub fn look_if_due(&mut self) -> io::Result<()> {
        const PAUSE_WITH_EVENTS: Duration = Duration::from_secs(2);
        if !self.time_to_next_look().is_zero() {
            return Ok(());
        }
        self.units.look_at_the_disk();
        let least = if self.client.watches_files { PAUSE_WITH_EVENTS } else { Duration::ZERO };
        self.next_look = Instant::now() + self.units.watcher.pause().max(least);
        self.settle()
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
