//! The tokens of each server, in a file of its own outside any project.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;

use super::client::{OAuthClient, Tokens};
use super::discovery::canonical;
use crate::diagnostic::Failure;
use crate::project::write;

const VERSION: u64 = 1;

#[derive(Clone, Deserialize, Serialize)]
pub struct Session {
    pub client: OAuthClient,
    pub scopes: Vec<String>,
    pub tokens: Tokens,
}

#[derive(Deserialize, Serialize)]
struct StoredSession {
    version: u64,
    server: String,
    #[serde(flatten)]
    session: Session,
}

pub struct TokenStore {
    server: String,
    file: PathBuf,
}

impl TokenStore {
    pub fn of(server: &Url) -> Result<Self, Failure> {
        let folders = etcetera::choose_base_strategy()
            .map_err(|_| Failure::new("there is no home folder to keep the tokens in"))?;
        let server = canonical(server);
        // An address may be too long for a name, or hold a key.
        let name = format!("{:.32x}.json", Sha256::digest(&server));
        Ok(Self { server, file: folders.data_dir().join("citecheck").join("tokens").join(name) })
    }

    pub fn load(&self) -> Result<Option<Session>, Failure> {
        let bytes = match fs::read(&self.file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            outcome => outcome.map_err(|error| Failure::unreadable(self.file.display(), error))?,
        };
        let stored = serde_json::from_slice::<StoredSession>(&bytes).ok();
        let Some(StoredSession { session, .. }) =
            stored.filter(|it| it.version == VERSION && it.server == self.server)
        else {
            return Err(Failure::new(format!(
                "the stored sign-in in {} is damaged, or is from a later citecheck",
                self.file.display()
            )));
        };
        session.client.note_its_secret();
        session.tokens.note_them();
        Ok(Some(session))
    }

    pub fn save(&self, session: &Session) -> Result<(), Failure> {
        let stored = StoredSession {
            version: VERSION,
            server: self.server.clone(),
            session: session.clone(),
        };
        let written = self
            .make_the_folder()
            .and_then(|()| write::private(&self.file, &serde_json::to_vec_pretty(&stored)?));
        written.map_err(|error| self.unwritable(error))
    }

    /// Says whether there was anything to remove.
    pub fn remove(&self) -> Result<bool, Failure> {
        if !self.file.exists() {
            return Ok(false);
        }
        let _lock = self.lock()?;
        fs::remove_file(&self.file).map(|()| true).map_err(|error| self.unwritable(error))
    }

    /// A refresh token may work only once, so runs take turns. The lock ends when the file is dropped.
    pub fn lock(&self) -> Result<File, Failure> {
        let locked = || {
            self.make_the_folder()?;
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            let file = options
                .create(true)
                .truncate(false)
                .write(true)
                .open(self.file.with_extension("lock"))?;
            file.lock().map(|()| file)
        };
        locked().map_err(|error| self.unwritable(error))
    }

    fn make_the_folder(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(self.file.parent().unwrap_or(&self.file))
    }

    fn unwritable(&self, error: io::Error) -> Failure {
        Failure::unwritable(&self.file, error)
    }
}
