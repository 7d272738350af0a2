//! `--listen`: passes a client's traffic on to the server, and turns it into records of calls.

mod credentials;
mod identify;
mod mcp;
mod operations;
mod queue;
mod relay;
mod session;
mod tap;
mod tunnel;
pub mod wire;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::thread;

use url::Url;

pub use identify::routes;
pub use queue::{Event, Inbox, Queue, SeenReply};
pub use session::{HeardCall, ListeningSession, Pick};

use crate::source::Locality;

/// Gives the address that it listens on, and both ends of the queue.
pub fn start(port: u16, server: &Url) -> io::Result<(SocketAddr, Queue, Inbox)> {
    if Locality::of(server) == Locality::ThisMachine && server.port_or_known_default() == Some(port)
    {
        return Err(io::Error::other(
            "it is the server's own port, which is in use; choose another",
        ));
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let (address, (queue, inbox)) = (listener.local_addr()?, queue::new());
    let (server, offers) = (server.clone(), queue.clone());
    thread::Builder::new().spawn(move || relay::serve(&listener, &server, &offers))?;
    Ok((address, queue, inbox))
}
