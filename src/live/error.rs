//! Why a call has no answer.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use url::Url;

use crate::diagnostic::Failure;
use crate::diagnostic::wording::shorten;
use crate::source::{Limit, Locality};

/// No failure holds a header's value. Of an address it holds only the origin, because a path or
/// a query may carry a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallError {
    NoConnection {
        origin: String,
        cause: String,
    },
    /// Nothing listens at the origin.
    ConnectionRefused {
        origin: String,
    },
    UntrustedCertificate {
        origin: String,
        cause: String,
    },
    CannotStart {
        program: String,
        cause: String,
    },
    Exited {
        status: Option<ExitStatus>,
        last_errors: String,
    },
    StrayOutput {
        line: String,
    },
    EndlessLine,
    RefusedHandshake {
        reply: String,
    },
    NoCommonRevision {
        offered: String,
    },
    NoToolList {
        reply: String,
    },
    EndlessToolList,
    SessionEnded,
    /// It holds what the server wants, and what to do.
    Unauthorized(String),
    /// No token could be got, so no call can succeed.
    SignInFailed(String),
    /// The server asks for a pause, with `Retry-After`.
    Busy {
        status: u16,
        pause: Duration,
    },
    StillBusy,
    NotListening {
        timeout: Duration,
        last_output: String,
    },
    ForeignRedirect {
        origin: String,
    },
    EndlessRedirects,
    Interrupted {
        cause: String,
    },
    TimedOut(Duration),
    TooLarge,
    OnAnotherHost,
    MissingArgument {
        name: String,
    },
    UnknownArgument {
        name: String,
        known: Vec<String>,
    },
    /// It holds what is wrong with an `x-mcp-header` of the tool, which MCP then forbids to call.
    InvalidHeaderMark(&'static str),
    CannotSend {
        cause: String,
    },
}

impl CallError {
    /// Whether nothing was sent, because the arguments do not fit the operation.
    pub fn is_about_the_request(&self) -> bool {
        matches!(
            self,
            Self::OnAnotherHost
                | Self::MissingArgument { .. }
                | Self::UnknownArgument { .. }
                | Self::CannotSend { .. }
        )
    }

    pub fn has_sent_nothing(&self) -> bool {
        self.is_about_the_request()
            || matches!(
                self,
                Self::NoConnection { .. }
                    | Self::ConnectionRefused { .. }
                    | Self::StillBusy
                    | Self::SignInFailed(_)
            )
    }

    /// Whether the server is gone or unusable. Otherwise only this call failed, and others may
    /// go on.
    pub fn is_fatal(&self) -> bool {
        match self {
            Self::NoConnection { .. }
            | Self::ConnectionRefused { .. }
            | Self::UntrustedCertificate { .. }
            | Self::CannotStart { .. }
            | Self::Exited { .. }
            | Self::StrayOutput { .. }
            | Self::EndlessLine
            | Self::RefusedHandshake { .. }
            | Self::NoCommonRevision { .. }
            | Self::NoToolList { .. }
            | Self::NotListening { .. }
            | Self::SignInFailed(_)
            | Self::EndlessToolList => true,
            Self::SessionEnded
            | Self::Unauthorized(_)
            | Self::StillBusy
            | Self::Busy { .. }
            | Self::ForeignRedirect { .. }
            | Self::EndlessRedirects
            | Self::Interrupted { .. }
            | Self::TimedOut(_)
            | Self::OnAnotherHost
            | Self::TooLarge
            | Self::InvalidHeaderMark(_)
            | Self::MissingArgument { .. }
            | Self::UnknownArgument { .. }
            | Self::CannotSend { .. } => false,
        }
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let message = match self {
            Self::NoConnection { origin, cause } => format!("cannot connect to {origin}: {cause}"),
            Self::ConnectionRefused { origin } => {
                let is_here =
                    Url::parse(origin).is_ok_and(|url| Locality::of(&url) == Locality::ThisMachine);
                let advice = if is_here {
                    "; start the server, or for --live give its `start` command in citecheck.json"
                } else {
                    ""
                };
                format!("cannot connect to {origin}: the connection was refused{advice}")
            }
            Self::UntrustedCertificate { origin, cause } => format!(
                "the certificate of {origin} is not trusted ({cause}); add its issuer to the \
                 system's store or, on Linux, name it in SSL_CERT_FILE"
            ),
            Self::CannotStart { program, cause } => format!("cannot start `{program}`: {cause}"),
            Self::Exited { status, last_errors } => {
                let status = status.map(|status| format!(" ({status})")).unwrap_or_default();
                format!("the server exited{status}{}", ending(last_errors))
            }
            Self::NotListening { timeout, last_output } => {
                format!(
                    "the server did not answer at its address within {} s{}",
                    timeout.as_secs_f64(),
                    ending(last_output)
                )
            }
            Self::Busy { status, pause } => format!(
                "the server is busy (HTTP {status}), and asks for a pause of {} s",
                pause.as_secs()
            ),
            Self::StrayOutput { line } => format!(
                "the server printed `{line}` on standard output, which is only for MCP messages, one on each line; send logs to standard error"
            ),
            Self::EndlessLine => format!("the server printed a line {}", Limit::FileBytes.excess()),
            Self::RefusedHandshake { reply } if reply.contains("HTTP 403") => format!(
                "the server refused the MCP handshake: {reply}; check that this account and this machine may call it, or sign in with --login"
            ),
            Self::RefusedHandshake { reply } if reply.starts_with("HTTP 404") => format!(
                "the server refused the MCP handshake; check the path of its address, which often ends in `/mcp`: {reply}"
            ),
            Self::RefusedHandshake { reply } => {
                format!("the server refused the MCP handshake: {reply}")
            }
            Self::NoCommonRevision { offered } => {
                format!("the server speaks no MCP revision that citecheck knows, only {offered}")
            }
            Self::NoToolList { reply } => format!("the server did not list its tools: {reply}"),
            Self::EndlessToolList => {
                "the server's tool list does not end; leave `nextCursor` out of its last page"
                    .into()
            }
            Self::SessionEnded => "the server has lost its session".into(),
            Self::Unauthorized(message) | Self::SignInFailed(message) => message.clone(),
            Self::ForeignRedirect { origin } => format!(
                "the server redirects to another origin, {origin}, which is not followed; if you \
                 trust it, give that address instead"
            ),
            Self::StillBusy => "the server is still busy with an earlier call".into(),
            Self::EndlessRedirects => "the server's redirects do not end".into(),
            Self::Interrupted { cause } => format!("the reply broke off: {cause}"),
            Self::TimedOut(timeout) => {
                format!("the server did not answer within {} s", timeout.as_secs_f64())
            }
            Self::TooLarge => format!("the reply is {}", Limit::FileBytes.excess()),
            Self::OnAnotherHost => {
                "its own `servers` names another host than the rest of the API".into()
            }
            Self::MissingArgument { name } => format!("the path needs the argument `{name}`"),
            Self::UnknownArgument { name, known } if known.is_empty() => {
                format!("there is no argument `{name}`; the operation takes none")
            }
            Self::UnknownArgument { name, known } => {
                format!(
                    "there is no argument `{name}`; the operation takes `{}`",
                    known.join("`, `")
                )
            }
            Self::InvalidHeaderMark(fault) => format!(
                "the request cannot be sent: an `x-mcp-header` in the tool's `inputSchema` {fault}"
            ),
            Self::CannotSend { cause } => format!("the request cannot be sent: {cause}"),
        };
        formatter.write_str(&message)
    }
}

impl std::error::Error for CallError {}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        Self::new(error.to_string())
    }
}

/// The start of what a server sent, on one line and fit for a message.
pub fn excerpt(bytes: &[u8]) -> String {
    shorten(String::from_utf8_lossy(bytes).trim(), 300).replace(char::is_control, " ")
}

fn ending(output: &str) -> String {
    if output.is_empty() { String::new() } else { format!("; its output ends with:\n{output}") }
}
