//! Where a server is.

use super::{HttpServer, ServerCommand};

#[derive(Clone)]
pub enum Endpoint {
    Http(HttpServer),
    Stdio(ServerCommand),
}
