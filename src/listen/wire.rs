//! HTTP/1.1 messages on their way through. Their bytes are measured, and are passed on as they came.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use url::{Position, Url};

use crate::source::Locality;

const LONGEST_HEAD: u64 = 256 << 10;
const MOST_HEADERS: usize = 256;

/// The names are as they were sent.
#[derive(Clone, Default)]
pub struct Headers(pub Vec<(String, Vec<u8>)>);

pub struct RequestHead {
    pub method: String,
    /// It is the path and the query. A host that the request named is dropped.
    pub target: String,
    pub is_of_http_1_1: bool,
    pub headers: Headers,
    pub framing: Framing,
}

pub struct ReplyHead {
    pub status: u16,
    pub headers: Headers,
    pub framing: Framing,
    pub keeps_the_connection: bool,
}

/// Where a body ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    Length(u64),
    Chunked,
    UntilClosed,
}

impl Headers {
    fn of(parsed: &[httparse::Header]) -> Self {
        Self(parsed.iter().map(|header| (header.name.to_owned(), header.value.to_vec())).collect())
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.0.iter().filter(move |(other, _)| other.eq_ignore_ascii_case(name));
        named.map(|(_, value)| str::from_utf8(value).unwrap_or_default())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    /// Whether a header's list, such as `keep-alive, Upgrade`, has this word.
    pub fn lists(&self, name: &str, word: &str) -> bool {
        self.all(name)
            .flat_map(|value| value.split(','))
            .any(|it| it.trim().eq_ignore_ascii_case(word))
    }

    /// There is none if two readers could disagree about the end, by which a request could hide another.
    fn framing(&self, otherwise: Framing) -> Option<Framing> {
        let lengths: Vec<_> = self.all("content-length").collect();
        let last_coding =
            self.all("transfer-encoding").last().and_then(|codings| codings.rsplit(',').next());
        match (last_coding, &lengths[..]) {
            (None, []) => Some(otherwise),
            (None, [length]) if length.bytes().all(|byte| byte.is_ascii_digit()) => {
                length.parse().ok().map(Framing::Length)
            }
            (Some(coding), []) if coding.trim().eq_ignore_ascii_case("chunked") => {
                Some(Framing::Chunked)
            }
            _ => None,
        }
    }
}

impl RequestHead {
    pub fn parse(head: &[u8]) -> Option<Self> {
        let mut room = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut room);
        request.parse(head).ok().filter(httparse::Status::is_complete)?;
        let target = match request.path? {
            path if path.starts_with('/') || path == "*" => path.to_owned(),
            address => Url::parse(address).ok().filter(Url::is_special)?
                [Position::BeforePath..Position::AfterQuery]
                .to_owned(),
        };
        let method = request.method.filter(|method| *method != "CONNECT")?.to_owned();
        let headers = Headers::of(request.headers);
        Some(Self {
            method,
            target,
            is_of_http_1_1: request.version == Some(1),
            framing: headers.framing(Framing::Length(0))?,
            headers,
        })
    }

    /// The head for the server. `Expect` is left out, since the listener answers it.
    pub fn to_bytes(&self, host: &str) -> Vec<u8> {
        let mut bytes = format!(
            "{} {} HTTP/1.{}\r\nHost: {host}\r\n",
            self.method,
            self.target,
            u8::from(self.is_of_http_1_1)
        )
        .into_bytes();
        let is_ours =
            |name: &str| ["host", "expect"].iter().any(|it| name.eq_ignore_ascii_case(it));
        for (name, value) in self.headers.0.iter().filter(|(name, _)| !is_ours(name)) {
            bytes.extend([name.as_bytes(), b": ", value, b"\r\n"].concat());
        }
        bytes.extend(b"\r\n");
        bytes
    }
}

impl ReplyHead {
    pub fn parse(head: &[u8], method: &str) -> Option<Self> {
        let mut room = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut reply = httparse::Response::new(&mut room);
        reply.parse(head).ok().filter(httparse::Status::is_complete)?;
        let (status, headers) = (reply.code?, Headers::of(reply.headers));
        let has_no_body = method == "HEAD" || matches!(status, 100..200 | 204 | 304);
        let framing =
            if has_no_body { Framing::Length(0) } else { headers.framing(Framing::UntilClosed)? };
        let asks_to_keep = if reply.version == Some(1) {
            !headers.lists("connection", "close")
        } else {
            headers.lists("connection", "keep-alive")
        };
        Some(Self {
            status,
            headers,
            framing,
            keeps_the_connection: asks_to_keep && framing != Framing::UntilClosed,
        })
    }
}

/// A redirect to the server's own origin must lead back through the listener. Only a relative
/// address does so both for a local client and for one behind a tunnel.
pub fn with_a_relative_location(head: &[u8], server: &Url) -> Vec<u8> {
    let relative = |line: &[u8]| {
        let (name, value) = str::from_utf8(line).ok()?.split_once(':')?;
        let target =
            Url::parse(value.trim()).ok().filter(|_| name.eq_ignore_ascii_case("location"))?;
        let is_local = |url: &Url| Locality::of(url) == Locality::ThisMachine;
        let is_the_same_socket =
            is_local(&target) && is_local(server) && target.port() == server.port();
        // Two slashes at the start would be read as another host.
        let guard = if target.path().starts_with("//") { "/." } else { "" };
        (target.origin() == server.origin() || is_the_same_socket)
            .then(|| format!("{name}: {guard}{}\r\n", &target[Position::BeforePath..]).into_bytes())
    };
    let is_a_redirect =
        head.split(|byte| *byte == b' ').nth(1).is_some_and(|status| status.starts_with(b"3"));
    if !is_a_redirect {
        return head.to_vec();
    }
    head.split_inclusive(|byte| *byte == b'\n')
        .flat_map(|line| relative(line).unwrap_or_else(|| line.to_vec()))
        .collect()
}

/// The bytes up to and with the blank line. They are fewer if the input ends, or is not HTTP.
pub fn read_head(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    let mut input = input.take(LONGEST_HEAD);
    let mut lines = 0;
    loop {
        let start = head.len();
        if input.read_until(b'\n', &mut head)? == 0 {
            return Ok(head);
        }
        let line = &head[start..];
        let is_blank = line.trim_ascii().is_empty();
        let is_not_http = lines == 0 && !is_blank && memchr::memmem::find(line, b"HTTP/").is_none();
        if is_not_http || is_blank && lines > 0 {
            return Ok(head);
        }
        lines += usize::from(!is_blank);
    }
}

/// Passes a body on as it arrives. `look` sees its content, without the framing of chunks.
pub fn pass_body(
    input: &mut impl BufRead,
    output: &mut impl Write,
    framing: Framing,
    look: &mut impl FnMut(&[u8]),
) -> io::Result<()> {
    match framing {
        Framing::Length(length) => pass_exactly(length, input, output, look),
        Framing::UntilClosed => pass_at_most(u64::MAX, input, output, look).map(drop),
        Framing::Chunked => pass_chunks(input, output, look),
    }
}

fn pass_chunks(
    input: &mut impl BufRead,
    output: &mut impl Write,
    look: &mut impl FnMut(&[u8]),
) -> io::Result<()> {
    loop {
        match httparse::parse_chunk_size(&pass_line(input, output)?) {
            Ok(httparse::Status::Complete((_, 0))) => break,
            Ok(httparse::Status::Complete((_, length))) => {
                pass_exactly(length, input, output, look)?
            }
            _ => return Err(io::Error::new(ErrorKind::InvalidData, "a chunk has no size")),
        }
        pass_line(input, output)?;
    }
    while !pass_line(input, output)?.trim_ascii().is_empty() {}
    Ok(())
}

fn pass_line(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    input.take(LONGEST_HEAD).read_until(b'\n', &mut line)?;
    output.write_all(&line)?;
    if line.ends_with(b"\n") { Ok(line) } else { Err(ErrorKind::UnexpectedEof.into()) }
}

fn pass_exactly(
    length: u64,
    input: &mut impl BufRead,
    output: &mut impl Write,
    look: &mut impl FnMut(&[u8]),
) -> io::Result<()> {
    if pass_at_most(length, input, output, look)? == length {
        Ok(())
    } else {
        Err(ErrorKind::UnexpectedEof.into())
    }
}

fn pass_at_most(
    most: u64,
    input: &mut impl BufRead,
    output: &mut impl Write,
    look: &mut impl FnMut(&[u8]),
) -> io::Result<u64> {
    let mut input = input.take(most);
    loop {
        let piece = input.fill_buf()?;
        let length = piece.len();
        if length == 0 {
            return Ok(most - input.limit());
        }
        output.write_all(piece)?;
        look(piece);
        input.consume(length);
    }
}
