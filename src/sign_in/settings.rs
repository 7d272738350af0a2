//! How the user has asked to sign in.

use crate::live::ServerCommand;

#[derive(Clone, Default)]
pub struct ClientSettings {
    pub id: Option<String>,
    pub secret: Option<String>,
    pub scope: Option<String>,
    pub redirect_uri: Option<String>,
    pub token_command: Option<ServerCommand>,
    pub may_ask_a_person: bool,
    pub is_verbose: bool,
}

impl ClientSettings {
    pub(super) fn has_client_credentials(&self) -> bool {
        self.id.is_some() && self.secret.is_some() && !self.may_ask_a_person
    }
}
