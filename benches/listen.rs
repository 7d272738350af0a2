//! `cargo bench`: what `--listen` adds to a call, beside the same call made directly.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempfile::TempDir;
use wait4::Wait4;

fn main() -> Result<()> {
    let socket = TcpListener::bind("127.0.0.1:0")?;
    let server = socket.local_addr()?.to_string();
    thread::spawn(move || {
        socket.incoming().flatten().for_each(|stream| drop(thread::spawn(move || serve(stream))))
    });

    println!(
        "| Calls | Direct | Through the listener | Added | Peak memory |\n|--:|--:|--:|--:|--:|"
    );
    for calls in [10_000, 100_000] {
        let ([direct, through], memory) = measure(&server, calls)?;
        let [direct, through] = [direct, through].map(|time| time.as_secs_f64() * 1000.0);
        println!(
            "| {calls} | {direct:.2} ms | {through:.2} ms | {:.2} ms | {:.1} MiB |",
            through - direct,
            memory as f64 / f64::from(1 << 20)
        );
    }
    Ok(())
}

/// Gives the median time of a call each way, and the listener's peak memory in bytes.
fn measure(server: &str, calls: usize) -> Result<([Duration; 2], u64)> {
    let folder = TempDir::new()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_citecheck"));
    command
        .args(["--server", &format!("http://{server}/mcp"), "--listen", "0"])
        .current_dir(folder.path());
    let mut listener = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let mut errors = BufReader::new(listener.stderr.take().context("no standard error")?).lines();
    let line = errors.next().context("the listener did not start")??;
    let address =
        line.trim_start_matches("listening on http://").split(',').next().context("no address")?;

    let mut connections = [connect(server)?, connect(address)?];
    let mut times = [Vec::new(), Vec::new()];
    for number in 0..calls {
        let body = json!({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": {"name": "search", "arguments": {"query": number}}});
        // The client has a new token after each hundred calls.
        let request = message(
            &format!("POST /mcp HTTP/1.1\r\nAuthorization: Bearer token-{:08}", number / 100),
            &body,
        );
        for (connection, times) in connections.iter_mut().zip(&mut times) {
            let start = Instant::now();
            connection.get_mut().write_all(request.as_bytes())?;
            read_body(connection)?;
            times.push(start.elapsed());
        }
    }
    listener.kill()?;
    Ok((
        times.map(|mut times| *times.select_nth_unstable(calls / 2).1),
        listener.wait4()?.rusage.maxrss,
    ))
}

fn connect(address: &str) -> io::Result<BufReader<TcpStream>> {
    let stream = TcpStream::connect(address)?;
    stream.set_nodelay(true).map(|()| BufReader::new(stream))
}

/// Answers each call with ten items, over one connection.
fn serve(stream: TcpStream) -> Result<()> {
    stream.set_nodelay(true)?;
    let mut connection = BufReader::new(stream);
    let item = |number| json!({"title": format!("Note {number}"), "url": format!("https://example.com/{number}")});
    let text = json!({"results": (0..10).map(item).collect::<Value>()}).to_string();
    loop {
        let call: Value = serde_json::from_slice(&read_body(&mut connection)?)?;
        let reply = json!({"jsonrpc": "2.0", "id": call["id"], "result": {"content": [{"type": "text", "text": text}]}});
        connection.get_mut().write_all(message("HTTP/1.1 200 OK", &reply).as_bytes())?;
    }
}

fn message(start: &str, body: &Value) -> String {
    let body = body.to_string();
    format!(
        "{start}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

fn read_body(connection: &mut BufReader<TcpStream>) -> Result<Vec<u8>> {
    let head: Vec<_> =
        connection.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("Content-Length: "))
        .context("the connection has ended")?;
    let mut body = vec![0; length.parse()?];
    connection.read_exact(&mut body)?;
    Ok(body)
}
