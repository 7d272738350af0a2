//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use owo_colors::OwoColorize;

use crate::diagnostic::wording::shorten;
use crate::output::printable;
use crate::source::secret;

#[derive(Clone, Copy)]
pub struct Streams(ColorChoice);

impl Streams {
    pub fn new(choice: clap::ColorChoice) -> Self {
        Self(match choice {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        })
    }

    /// Whether standard output is a terminal, or was asked to have colour.
    pub fn is_for_a_reader(self) -> bool {
        io::stdout().is_terminal() || self.0 == ColorChoice::Always
    }

    pub fn terminal_width() -> Option<usize> {
        terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())
    }

    /// For output with styles, which are stripped unless colour is wanted.
    pub fn styled(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut text = Vec::new();
        write(&mut text)?;
        let mut output = AutoStream::new(io::stdout().lock(), self.0);
        finish(output.write_all(&text).and_then(|()| output.flush()))
    }

    pub fn plain(
        write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>,
    ) -> Result<()> {
        let mut output = BufWriter::new(io::stdout().lock());
        finish(write(&mut output).and_then(|()| output.flush()))
    }

    pub fn error(self, message: impl Display) {
        self.aside(format_args!("{} {}", "error:".red().bold(), with_bars(message)));
    }

    /// Like `aside`, for a message whose further lines another program has written.
    pub fn quote(self, message: impl Display) {
        self.aside(with_bars(message));
    }

    pub fn aside(self, line: impl Display) {
        // If standard error is gone too, the exit status is all that is left to say it.
        writeln!(AutoStream::new(io::stderr().lock(), self.0), "{line}").ok();
    }
}

/// A bar stands before each further line, so that none can pass for a message of its own.
fn with_bars(message: impl Display) -> String {
    let message = secret::mask(&message.to_string()).into_owned();
    message.split('\n').map(printable).collect::<Vec<_>>().join("\n  | ")
}

/// A reader that has left, as `head` does, is not a failure.
fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Each line takes the place of the one before it, so only a terminal gets them.
pub fn show_progress(line: &str) {
    if io::stderr().is_terminal() {
        write!(io::stderr(), "\r{:79}\r", printable(&shorten(line, 78))).ok();
    }
}
