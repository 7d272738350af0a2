//! A bare connection to a server's origin, for traffic that must pass unchanged.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use rustls_platform_verifier::BuilderVerifierExt;
use url::Url;

use super::transport::{CONNECT_TIMEOUT, tls_provider};

pub enum Socket {
    Plain(TcpStream),
    Secure(Box<StreamOwned<ClientConnection, TcpStream>>),
}

impl Socket {
    pub fn connect(url: &Url) -> io::Result<Self> {
        let mut outcome = Err(io::ErrorKind::AddrNotAvailable.into());
        for address in url.socket_addrs(|| None)? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
        }
        let mut stream = outcome?;
        stream.set_nodelay(true)?;
        if url.scheme() != "https" {
            return Ok(Self::Plain(stream));
        }

        let builder = ClientConfig::builder_with_provider(tls_provider())
            .with_safe_default_protocol_versions();
        let config = builder
            .and_then(|it| it.with_platform_verifier())
            .map_err(io::Error::other)?
            .with_no_client_auth();
        let name = ServerName::try_from(
            url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned(),
        )
        .map_err(io::Error::other)?;
        let mut connection =
            ClientConnection::new(Arc::new(config), name).map_err(io::Error::other)?;
        stream.set_read_timeout(Some(CONNECT_TIMEOUT))?;
        connection.complete_io(&mut stream)?;
        Ok(Self::Secure(Box::new(StreamOwned::new(connection, stream))))
    }

    pub fn stream(&self) -> &TcpStream {
        match self {
            Self::Plain(stream) => stream,
            Self::Secure(secure) => &secure.sock,
        }
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(stream) => stream.read(buffer),
            Self::Secure(secure) => secure.read(buffer),
        }
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(stream) => stream.write(bytes),
            Self::Secure(secure) => secure.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(stream) => stream.flush(),
            Self::Secure(secure) => secure.flush(),
        }
    }
}
