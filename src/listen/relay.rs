//! Passes each connection's requests to the server, and its replies back. Nothing here waits for the check.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use url::{Position, Url};

use super::queue::{Event, Queue, SeenRequest};
use super::tap::{BodyCopy, ReplyTap};
use super::tunnel;
use super::wire::{self, Framing, ReplyHead, RequestHead};
use crate::live::{LONGEST_IDLE, Socket};
use crate::source::Locality;

/// While the server is silent, the relay looks this often whether the client has left.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// A client that has closed its side may still be reading, or be gone. Only a write would tell.
const HALF_CLOSED_PATIENCE: Duration = Duration::from_secs(60);
const CLIENT_PATIENCE: Duration = Duration::from_secs(300);

pub fn serve(listener: &TcpListener, server: &Url, queue: &Queue) {
    for client in listener.incoming() {
        let Ok(client) = client else {
            // The system may have run out of descriptors, which open connections will give back.
            thread::sleep(Duration::from_millis(10));
            continue;
        };
        let (server, queue) = (server.clone(), queue.clone());
        // A connection that fails, or gets no thread, is closed, and its client sees that.
        thread::Builder::new().spawn(move || Relay::run(&client, &server, &queue)).ok();
    }
}

struct Relay<'r> {
    client: &'r TcpStream,
    from_client: BufReader<&'r TcpStream>,
    server: &'r Url,
    queue: &'r Queue,
    /// It is the connection of the last request, with the time at which that ended.
    idle: Option<(BufReader<Upstream<'r>>, Instant)>,
}

/// The server's side, whose reads end when the client leaves.
struct Upstream<'r> {
    socket: Socket,
    client: &'r TcpStream,
    /// A client that closes its side only after it has waited, or has got a part of the reply, has given up.
    has_waited: bool,
}

/// A server may answer before it has read a whole body, so a failed write ends nothing.
struct UntilItFails<'s>(Option<&'s mut Socket>);

impl<'r> Relay<'r> {
    fn run(client: &'r TcpStream, server: &'r Url, queue: &'r Queue) -> io::Result<()> {
        client.set_nodelay(true)?;
        client.set_read_timeout(Some(CLIENT_PATIENCE))?;
        client.set_write_timeout(Some(CLIENT_PATIENCE))?;
        let mut relay =
            Self { client, from_client: BufReader::new(client), server, queue, idle: None };
        while relay.exchange()? {}
        Ok(())
    }

    /// Says whether the connection stays open.
    fn exchange(&mut self) -> io::Result<bool> {
        let bytes = wire::read_head(&mut self.from_client)?;
        if bytes.is_empty() {
            return Ok(false);
        }
        let Some(head) = RequestHead::parse(&bytes) else {
            return self.refuse(
                "400 Bad Request",
                "a request is not valid HTTP/1.1, and was not passed on",
            );
        };
        if head.headers.lists("expect", "100-continue") {
            self.client.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }

        let started = Instant::now();
        let mut upstream = self.connection();
        let mut to_server = UntilItFails(upstream.as_mut().ok().map(|it| &mut it.get_mut().socket));
        to_server.write_all(&head.to_bytes(self.host_for(&head)))?;
        let is_json = head.headers.get("content-type").is_some_and(|it| it.contains("json"));
        let mut body = BodyCopy::decoding(&head.headers, is_json);
        match wire::pass_body(&mut self.from_client, &mut to_server, head.framing, &mut |piece| {
            body.add(piece)
        }) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return self.refuse("400 Bad Request", "a request has a body that is not valid");
            }
            outcome => outcome?,
        }
        to_server.flush()?;
        let upstream = match upstream {
            Ok(upstream) => upstream,
            Err(error) => return self.refuse_for_the_server("cannot be reached", &error),
        };

        let request =
            Arc::new(SeenRequest { head, body: body.finish().unwrap_or_default(), started });
        self.queue.offer(Event::Request(request.clone()));
        self.pass_reply(upstream, &request)
    }

    fn pass_reply(
        &mut self,
        mut upstream: BufReader<Upstream<'r>>,
        request: &Arc<SeenRequest>,
    ) -> io::Result<bool> {
        let head = loop {
            let bytes = match wire::read_head(&mut upstream) {
                Ok(bytes) if !bytes.is_empty() => bytes,
                Err(error) if has_left(self.client) => return Err(error),
                outcome => {
                    return self.refuse_for_the_server(
                        "gave no reply",
                        &outcome.err().unwrap_or(io::Error::other("it closed the connection")),
                    );
                }
            };
            self.client.write_all(&wire::with_a_relative_location(&bytes, self.server))?;
            match ReplyHead::parse(&bytes, &request.head.method) {
                Some(ReplyHead { status: 101, .. }) => {
                    self.client.write_all(upstream.buffer())?;
                    return tunnel::run(&mut self.from_client, upstream.into_inner().socket)
                        .map(|()| false);
                }
                Some(ReplyHead { status: 100..200, .. }) => {}
                Some(head) => break head,
                None => {
                    self.tell(
                        "a reply is not valid HTTP/1.1, so it was passed on and not checked"
                            .to_owned(),
                    );
                    return wire::pass_body(
                        &mut upstream,
                        &mut self.client,
                        Framing::UntilClosed,
                        &mut |_| {},
                    )
                    .map(|()| false);
                }
            }
        };

        let mut tap = ReplyTap::new(request, &head, self.queue);
        if let Err(error) =
            wire::pass_body(&mut upstream, &mut self.client, head.framing, &mut |piece| {
                tap.add(piece)
            })
        {
            if error.kind() == ErrorKind::InvalidData {
                wire::pass_body(
                    &mut upstream,
                    &mut self.client,
                    Framing::UntilClosed,
                    &mut |_| {},
                )?;
            } else if !has_left(self.client) {
                self.tell(format!(
                    "a reply of the server broke off ({error}), and was not checked"
                ));
            }
            return Err(error);
        }
        tap.finish();
        self.idle = Some((upstream, Instant::now()));
        Ok(head.keeps_the_connection && !request.head.headers.lists("connection", "close"))
    }

    /// A request is never sent twice, so only a connection that is surely open is used again.
    fn connection(&mut self) -> io::Result<BufReader<Upstream<'r>>> {
        let is_fresh = |(upstream, since): &(BufReader<Upstream>, Instant)| {
            since.elapsed() < LONGEST_IDLE
                && upstream.buffer().is_empty()
                && is_waiting(peek(upstream.get_ref().socket.stream()))
        };
        if let Some((mut upstream, _)) = self.idle.take().filter(is_fresh) {
            upstream.get_mut().has_waited = false;
            return Ok(upstream);
        }
        let socket = Socket::connect(self.server)?;
        socket.stream().set_read_timeout(Some(LOOK_INTERVAL))?;
        Ok(BufReader::with_capacity(
            64 << 10,
            Upstream { socket, client: self.client, has_waited: false },
        ))
    }

    /// A local server gets a foreign `Host` as it came, since it may check that against DNS rebinding.
    /// Elsewhere, another `Host` could lead to another site on the same machine.
    fn host_for<'h>(&'h self, head: &'h RequestHead) -> &'h str {
        let is_local = |url: &Url| Locality::of(url) == Locality::ThisMachine;
        let is_foreign =
            |host: &&str| !Url::parse(&format!("http://{host}")).is_ok_and(|url| is_local(&url));
        let kept = head.headers.get("host").filter(is_foreign).filter(|_| is_local(self.server));
        kept.unwrap_or(&self.server[Position::BeforeHost..Position::AfterPort])
    }

    fn refuse_for_the_server(&mut self, event: &str, cause: &io::Error) -> io::Result<bool> {
        let origin = self.server.origin().ascii_serialization();
        self.refuse("502 Bad Gateway", &format!("the server at {origin} {event} ({cause})"))
    }

    fn refuse(&mut self, status: &str, cause: &str) -> io::Result<bool> {
        self.tell(format!("{cause}; the client got {status}"));
        // The client may be a stranger behind a tunnel, so it is not told the server's address.
        write!(self.client, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")?;
        // To close with unread bytes would reset the connection, and the client could lose the status.
        self.client.shutdown(Shutdown::Write)?;
        self.client.set_read_timeout(Some(LOOK_INTERVAL))?;
        io::copy(&mut self.from_client.by_ref().take(1 << 20), &mut io::sink()).map(|_| false)
    }

    fn tell(&self, line: String) {
        self.queue.offer(Event::Problem(line));
    }
}

impl Read for Upstream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = Instant::now();
        loop {
            let pause = match self.socket.read(buffer) {
                Err(error) if is_a_pause(&error) => error,
                outcome => {
                    self.has_waited = self.has_waited || !has_left(self.client);
                    return outcome;
                }
            };
            match peek(self.client) {
                Ok(0) if !self.has_waited && start.elapsed() < HALF_CLOSED_PATIENCE => {}
                _ if has_left(self.client) => return Err(pause),
                _ => self.has_waited = true,
            }
        }
    }
}

impl Write for UntilItFails<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.take_if(|socket| socket.write_all(bytes).is_err());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.take_if(|socket| socket.flush().is_err());
        Ok(())
    }
}

fn peek(stream: &TcpStream) -> io::Result<usize> {
    stream.set_nonblocking(true)?;
    let peeked = stream.peek(&mut [0]);
    stream.set_nonblocking(false).and(peeked)
}

fn is_waiting(peeked: io::Result<usize>) -> bool {
    peeked.is_err_and(|error| is_a_pause(&error))
}

fn has_left(client: &TcpStream) -> bool {
    let peeked = peek(client);
    !matches!(peeked, Ok(1..)) && !is_waiting(peeked)
}

pub fn is_a_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}
