//! `--lsp`: a language server on standard input and output. It reads files and nothing else: it
//! calls no server and starts no process.

mod actions;
mod assist;
mod documents;
mod editor;
mod findings;
mod focus;
mod notifications;
mod position;
mod preview;
mod recordings;
mod server;
mod transport;
mod unit;
mod units;
mod uri;

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use lsp_server::{ErrorCode, Message, Response};

use server::Server;
use transport::ClientMessage;
#[cfg(any(test, fuzzing))]
pub use transport::read as read_message;

/// A stream of edits that never pauses still gets findings after this many.
const MOST_MESSAGES_PER_CHECK: usize = 100;

pub enum Ending {
    AfterShutdown,
    /// The client left without asking for a shutdown.
    Abrupt,
}

enum Phase {
    Uninitialised,
    Running(Box<Server>),
    ShutDown,
}

pub fn serve() -> io::Result<Ending> {
    let mut phase = Phase::Uninitialised;
    if let Err(error) = converse(&mut phase, &transport::listen()?)
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        return Err(error);
    }
    Ok(if matches!(phase, Phase::ShutDown) { Ending::AfterShutdown } else { Ending::Abrupt })
}

fn converse(phase: &mut Phase, inbox: &Receiver<ClientMessage>) -> io::Result<()> {
    loop {
        let received = match phase {
            Phase::Running(server) => inbox.recv_timeout(server.time_to_next_chore()),
            _ => inbox.recv().map_err(RecvTimeoutError::from),
        };
        if matches!(received, Err(RecvTimeoutError::Disconnected)) {
            return Ok(());
        }
        // Keystrokes that came during a check are taken together, so that findings never lag.
        for incoming in received.into_iter().chain(inbox.try_iter()).take(MOST_MESSAGES_PER_CHECK) {
            match incoming {
                Ok(Message::Notification(exit)) if exit.method == "exit" => return Ok(()),
                Ok(message) => phase.receive(message)?,
                Err(malformed) => transport::refuse(&malformed)?,
            }
        }
        if let Phase::Running(server) = phase {
            server.check_and_publish()?;
            server.do_chores()?;
        }
    }
}

impl Phase {
    fn receive(&mut self, message: Message) -> io::Result<()> {
        let request = match (message, &mut *self) {
            (Message::Request(request), _) => request,
            (Message::Notification(notification), Self::Running(server)) => {
                return server.notice(notification);
            }
            _ => return Ok(()),
        };
        let id = request.id.clone();
        let refusal = |code: ErrorCode, reason: &str| {
            Response::new_err(id.clone(), code as i32, reason.to_owned())
        };
        let response = match (request.method.as_str(), &mut *self) {
            ("initialize", Self::Uninitialised) => {
                let server = Server::new(&request.params);
                let introduction = server.client.introduction();
                *self = Self::Running(Box::new(server));
                Response::new_ok(id, introduction)
            }
            (_, Self::Uninitialised) => {
                refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first")
            }
            (_, Self::ShutDown) => refusal(ErrorCode::InvalidRequest, "the server has shut down"),
            ("initialize", _) => refusal(ErrorCode::InvalidRequest, "`initialize` came before"),
            ("shutdown", Self::Running(server)) => {
                server.check_and_publish()?;
                *self = Self::ShutDown;
                Response::new_ok(id, ())
            }
            (_, Self::Running(server)) => {
                server.check_and_publish()?;
                server.answer(request)
            }
        };
        transport::send(response)
    }
}
