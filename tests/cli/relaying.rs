//! `--listen` passes traffic on unchanged, whatever the client or the server does.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use serde_json::json;

use crate::editor::PATIENCE;
use crate::listening::{Listener, read_until};
use crate::mock::{Mock, Response};
use crate::sandbox::Sandbox;
use crate::server::{answer, mcp};

/// A server with one connection, which `serve` gets.
fn bare_server<T: Send + 'static>(
    serve: impl FnOnce(TcpStream) -> T + Send + 'static,
) -> (String, thread::JoinHandle<T>) {
    let socket = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/mcp", socket.local_addr().unwrap());
    (address, thread::spawn(move || serve(socket.accept().unwrap().0)))
}

#[test]
fn bytes_pass_unchanged_over_one_connection_and_only_to_the_server() {
    const REPLY: &str = "HTTP/1.1 299 Odd\r\nx-CASE: a\r\nTransfer-Encoding: chunked\r\n\r\n2;note\r\n{,\r\n0\r\nTrailer: b\r\n\r\n";
    let other = Mock::start(|_| Response::new(200, ""));
    let (server, served) = bare_server(|mut stream| {
        ["\r\n0\r\n\r\n", "\r\n\r\n"].map(|ending| {
            let request = read_until(&mut stream, ending);
            stream.write_all(REPLY.as_bytes()).unwrap();
            request
        })
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server, "");
    let rest = "Origin: https://other.example.com\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n";
    let mut client = listener
        .open(&format!("POST {} HTTP/1.1\r\nHost: localhost:1\r\n{rest}", other.url("/a?b")));
    assert_eq!(read_until(&mut client, "b\r\n\r\n"), REPLY);
    client
        .write_all(b"GET //other.example.com/ HTTP/1.1\r\nHost: other.example.com\r\n\r\n")
        .unwrap();
    assert_eq!(read_until(&mut client, "b\r\n\r\n"), REPLY);
    assert!(
        listener
            .send(&format!("CONNECT {} HTTP/1.1\r\n\r\n", &other.url("")[7..]))
            .starts_with("HTTP/1.1 400")
    );

    let [first, second] = served.join().unwrap();
    assert_eq!(
        first,
        format!("POST /a?b HTTP/1.1\r\nHost: {}\r\n{rest}", server.split('/').nth(2).unwrap())
    );
    assert!(second.contains("Host: other.example.com") && other.requests().is_empty());
    listener.stop();
}

#[test]
fn a_client_that_leaves_ends_the_servers_stream() {
    let (server, served) = bare_server(|mut stream| {
        read_until(&mut stream, "\r\n\r\n");
        stream
            .write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n: first\n\n")
            .unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.read(&mut [0]).unwrap()
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server, "");
    read_until(&mut listener.open("GET /mcp HTTP/1.1\r\n\r\n"), ": first\n\n");
    assert_eq!(served.join().unwrap(), 0);
    assert_eq!(listener.stop().stderr, "no call of a tool or an operation has passed\n");
}

#[test]
fn a_server_that_dies_gives_502_and_listening_goes_on() {
    let (server, served) = bare_server(|mut stream| {
        read_until(&mut stream, "}}}");
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{\"cut").unwrap();
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server, "");
    assert!(listener.call("search", "bees").ends_with("{\"cut"));
    served.join().unwrap();
    assert!((0..2).all(|_| listener.call("search", "bees").starts_with("HTTP/1.1 502")));
    let run = listener.stop();
    assert!(
        run.stderr.contains("broke off") && run.stderr.contains("cannot be reached"),
        "{run:?}"
    );
}

#[test]
fn a_malformed_request_reaches_no_server_and_an_unreadable_reply_still_passes() {
    let server = Mock::start(|_| Response::json("not gzip").header("Content-Encoding", "gzip"));
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server.url("/mcp"), "");
    let two_lengths = "POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n";
    for request in [
        "hello\r\n",
        "GET / HTTP/1.1\r\nno colon\r\n\r\n",
        two_lengths,
        "POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
    ] {
        assert!(listener.send(request).starts_with("HTTP/1.1 400"), "{request}");
    }
    assert!(server.requests().is_empty());
    assert!(listener.call("search", "bees").ends_with("not gzip"));
    assert_eq!(listener.stop().status, 0);
}

#[test]
fn a_terminal_that_is_not_read_holds_up_no_call() {
    let server = mcp(json!([]), |request, _, _| {
        answer(request, json!({"results": crate::samples::notes(25)}))
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server.url("/mcp"), "");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                (0..25).for_each(|_| assert!(listener.call("search", "bees").contains("Note 25")))
            });
        }
    });
    assert_eq!(listener.stop().stdout.matches("verdict: proved").count(), 101);
}

#[test]
fn a_port_in_use_is_refused() {
    let (server, other) =
        (Mock::start(|_| Response::new(200, "")), Mock::start(|_| Response::new(200, "")));
    for taken in [&server, &other] {
        let port = taken.url("").rsplit(':').next().unwrap().to_owned();
        Sandbox::new()
            .run(&format!("--server {} --listen {port}", server.url("")))
            .assert_refused("in use");
    }
}

#[test]
fn only_a_redirect_to_the_servers_own_origin_is_made_relative() {
    let server = Mock::start(|request| {
        let own = format!("http://{}", request.header("host").unwrap());
        Response::new(307, "").header("location", &request.target[1..].replace("own", &own))
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server.url("/mcp"), "");
    for (sent, passed) in [
        ("own/mcp/?a=1", "/mcp/?a=1"),
        ("own//example.com", "/.//example.com"),
        ("https://example.com/a", "https://example.com/a"),
    ] {
        let reply = listener.send(&format!("GET /{sent} HTTP/1.1\r\nHost: localhost\r\n\r\n"));
        assert!(reply.contains(&format!("location: {passed}\r\n")), "{reply}");
    }
    listener.stop();
}

#[test]
fn a_redirect_is_not_taken_for_the_reply_of_a_call() {
    for status in [302, 307, 308] {
        let server =
            mcp(json!([]), move |request, _, arguments| match arguments["query"].as_str() {
                Some("first") => Response::new(status, "").header("location", "/mcp/"),
                _ => answer(request, crate::samples::results()),
            });
        let sandbox = Sandbox::new();
        let listener = Listener::start(&sandbox, &server.url("/mcp"), "-D unproved");
        listener.call("search", "first");
        listener.call("search", "again");
        let run = listener.stop();
        assert!(run.status == 0 && !run.stdout.contains("unknown"), "{run:?}");
    }
}

#[test]
fn a_client_that_half_closes_gets_its_slow_reply() {
    let server = Mock::start(|_| {
        thread::sleep(std::time::Duration::from_millis(1200));
        Response::json("late")
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server.url("/mcp"), "");
    let mut client = listener.open("GET /a HTTP/1.1\r\nHost: localhost\r\n\r\n");
    client.shutdown(std::net::Shutdown::Write).unwrap();
    read_until(&mut client, "late");
    listener.stop();
}

#[test]
fn a_burst_of_progress_does_not_drop_the_result() {
    let server = mcp(json!([]), |request, _, _| {
        let progress = json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": {"progress": 1}});
        let result = request.reply(crate::samples::tool_result(crate::samples::results()));
        Response::events(
            format!("data: {progress}\n\n").repeat(20_000) + &format!("data: {result}\n\n"),
        )
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server.url("/mcp"), "--format json");
    listener.call("search", "bees");
    let report = listener.stop().report();
    assert_eq!((report.status, report.verdicts()), (0, vec!["proved"]));
}

#[test]
fn an_upgraded_connection_carries_much_in_both_directions_at_once() {
    const BYTES: usize = 32 << 20;
    let (server, _served) = bare_server(|mut stream| {
        read_until(&mut stream, "\r\n\r\n");
        stream.write_all(b"HTTP/1.1 101 Switching Protocols\r\n\r\n").unwrap();
        std::io::copy(&mut &stream, &mut &stream)
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server, "");
    let mut client =
        listener.open("GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n\r\n");
    read_until(&mut client, "\r\n\r\n");
    let mut echo = vec![0; BYTES];
    thread::scope(|scope| {
        scope.spawn(|| (&client).write_all(&vec![7; BYTES]).unwrap());
        (&client).read_exact(&mut echo).unwrap();
    });
    assert_eq!(echo, vec![7; BYTES]);
    listener.stop();
}
