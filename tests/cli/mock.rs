//! An HTTP server on 127.0.0.1 that hands each request to a closure, and keeps a log of them.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};

/// It stops listening when it is dropped.
pub struct Mock {
    address: SocketAddr,
    log: Arc<Mutex<Vec<Request>>>,
    is_stopped: Arc<AtomicBool>,
    listener: Option<JoinHandle<()>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path and the query.
    pub target: String,
    pub body: String,
    headers: Vec<(String, String)>,
}

pub struct Response {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    ending: Ending,
}

/// What follows the body.
pub enum Ending {
    Close,
    /// Nothing, until the client hangs up.
    Hang,
    /// This text again and again, until the client hangs up.
    Repeat(String),
}

impl Mock {
    /// Each connection gets a thread of its own, and carries one request.
    pub fn start(respond: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = socket.local_addr().unwrap();
        let log = Arc::new(Mutex::new(Vec::new()));
        let is_stopped = Arc::new(AtomicBool::new(false));
        let serve = Arc::new({
            let log = Arc::clone(&log);
            move |stream: TcpStream| {
                let request = Request::read(&stream)?;
                log.lock().unwrap().push(request.clone());
                respond(&request).write(&stream)
            }
        });
        let listener = thread::spawn({
            let is_stopped = Arc::clone(&is_stopped);
            move || {
                for stream in socket.incoming().flatten() {
                    if is_stopped.load(Ordering::SeqCst) {
                        return;
                    }
                    let serve = Arc::clone(&serve);
                    thread::spawn(move || serve(stream));
                }
            }
        });
        Self { address, log, is_stopped, listener: Some(listener) }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // Only a connection wakes the listener.
        if let (Ok(_), Some(listener)) = (TcpStream::connect(self.address), self.listener.take()) {
            listener.join().ok();
        }
    }
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The body, or null if that is not a JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    /// The JSON-RPC method, or else the HTTP method.
    pub fn action(&self) -> String {
        self.json()["method"].as_str().unwrap_or(&self.method).to_owned()
    }

    /// The JSON-RPC message that answers this request with a result.
    pub fn reply(&self, result: Value) -> String {
        json!({"jsonrpc": "2.0", "id": self.json()["id"], "result": result}).to_string()
    }

    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)?;
        let mut words = first.split(' ').map(str::to_owned);
        let mut request = Self {
            method: words.next().unwrap_or_default(),
            target: words.next().unwrap_or_default(),
            body: String::new(),
            headers: Vec::new(),
        };
        for line in lines {
            let Some((name, value)) = line.split_once(':') else { break };
            request.headers.push((name.to_owned(), value.trim().to_owned()));
        }
        let length = request.header("content-length").map_or(0, |length| length.parse().unwrap());
        reader.take(length).read_to_string(&mut request.body)?;
        Ok(request)
    }
}

impl Response {
    pub fn new(status: u16, body: impl Into<String>) -> Self {
        Self { status, headers: Vec::new(), body: body.into().into_bytes(), ending: Ending::Close }
    }

    pub fn bytes(body: Vec<u8>) -> Self {
        Self { body, ..Self::json("") }
    }

    pub fn json(body: impl Into<String>) -> Self {
        Self::new(200, body).header("Content-Type", "application/json")
    }

    pub fn events(stream: impl Into<String>) -> Self {
        Self::new(200, stream).header("Content-Type", "text/event-stream")
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn then(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    fn write(self, mut stream: &TcpStream) -> io::Result<()> {
        let mut head = format!("HTTP/1.1 {} Mock\r\nConnection: close\r\n", self.status);
        if matches!(self.ending, Ending::Close) {
            head += &format!("Content-Length: {}\r\n", self.body.len());
        }
        for (name, value) in &self.headers {
            head += &format!("{name}: {value}\r\n");
        }
        stream.write_all(&[head.as_bytes(), b"\r\n", &self.body].concat())?;
        match self.ending {
            Ending::Close => Ok(()),
            Ending::Hang => io::copy(&mut stream, &mut io::sink()).map(drop),
            Ending::Repeat(text) => loop {
                stream.write_all(text.as_bytes())?;
            },
        }
    }
}
