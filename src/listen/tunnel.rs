//! After an upgrade, as to WebSocket, both sides speak at any time, and nothing is checked.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::thread;
use std::time::Duration;

use super::relay::is_a_pause;
use crate::live::Socket;

pub fn run(client: &mut BufReader<&TcpStream>, server: Socket) -> io::Result<()> {
    match server {
        Socket::Plain(server) => both_at_once(client, &server),
        secure => in_turns(client, secure),
    }
}

fn both_at_once(from_client: &mut BufReader<&TcpStream>, server: &TcpStream) -> io::Result<()> {
    let client = *from_client.get_ref();
    client.set_read_timeout(None)?;
    server.set_read_timeout(None)?;
    thread::scope(|scope| {
        scope.spawn(|| {
            let has_ended_well = io::copy(from_client, &mut &*server).is_ok();
            server.shutdown(if has_ended_well { Shutdown::Write } else { Shutdown::Both })
        });
        io::copy(&mut &*server, &mut &*client).ok();
        client.shutdown(Shutdown::Both)
    })
}

/// TLS has one state for both directions, so one thread serves them.
fn in_turns(from_client: &mut BufReader<&TcpStream>, server: Socket) -> io::Result<()> {
    const PAUSE: Option<Duration> = Some(Duration::from_millis(2));
    let mut client = *from_client.get_ref();
    client.set_read_timeout(PAUSE)?;
    server.stream().set_read_timeout(PAUSE)?;
    let mut server = BufReader::new(server);
    while pass_what_has_come(from_client, server.get_mut())?
        && pass_what_has_come(&mut server, &mut client)?
    {}
    Ok(())
}

/// False once the input has ended.
fn pass_what_has_come(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<bool> {
    const PIECES_IN_A_TURN: usize = 32;
    for _ in 0..PIECES_IN_A_TURN {
        let length = match input.fill_buf() {
            Ok([]) => return Ok(false),
            Ok(bytes) => output.write_all(bytes).map(|()| bytes.len())?,
            Err(error) if is_a_pause(&error) => break,
            Err(error) => return Err(error),
        };
        input.consume(length);
        output.flush()?;
    }
    Ok(true)
}
