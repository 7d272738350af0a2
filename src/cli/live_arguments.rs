//! The flags that say which servers are called, and how.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use serde_json::Value;

use crate::diagnostic::wording::quote;
use crate::live::Header;
use crate::source::secret;

/// It is the limit that Microsoft documents for Copilot, in seconds.
const USUAL_TIMEOUT: &str = "45";

#[derive(Args)]
#[command(
    next_help_heading = "Live",
    group = ArgGroup::new("servers").args(["server", "stdio", "live"]),
    group = ArgGroup::new("addresses").args(["server", "live"]),
)]
pub struct LiveArguments {
    /// Call this MCP server, or the API with this base address
    #[arg(long, value_name = "URL")]
    pub server: Option<String>,
    /// Start this MCP server, without a shell, and call it
    #[arg(long, value_name = "COMMAND")]
    pub stdio: Option<String>,
    /// Call every server in the config
    #[arg(long)]
    pub live: bool,
    /// Send this header, as 'Name: value'; CITECHECK_TOKEN gives a bearer token
    #[arg(short = 'H', long = "header", value_name = "LINE", requires = "addresses")]
    headers: Vec<String>,
    /// Call only this tool; without this, the config's calls and every tool that is marked safe
    #[arg(long = "call", value_name = "NAME[=JSON]", requires = "servers")]
    calls: Vec<String>,
    /// Also call the unmarked tools that are named like a read, such as `search` or `get_page`
    #[arg(long, requires = "servers")]
    pub call_reads: bool,
    /// The text to search for
    #[arg(long, value_name = "TEXT", requires = "servers")]
    pub query: Option<String>,
    /// Give this value to every tool that has an input of this name
    #[arg(long = "arg", value_name = "NAME=VALUE", requires = "servers")]
    arguments: Vec<String>,
    /// Save the replies and the tool list, for --responses
    #[arg(long, value_name = "DIR", requires = "servers")]
    pub record: Option<PathBuf>,
    /// Write the server, its calls and its links into citecheck.json, for --live
    #[arg(long, requires = "servers", conflicts_with = "watch")]
    pub init: bool,
    /// Pass a client's requests on to --server from this port, and check the replies
    #[arg(long, value_name = "PORT", requires = "server")]
    #[arg(conflicts_with_all = ["stdio", "live", "headers", "calls", "call_reads", "query", "arguments", "login", "logout", "client_id", "scope", "watch", "function"])]
    pub listen: Option<u16>,

    /// Open the first five links of each function, without any credential
    #[arg(long)]
    pub check_links: bool,

    /// The seconds to wait for each call
    #[arg(long, value_name = "S", default_value = USUAL_TIMEOUT, value_parser = seconds)]
    pub timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const A_DAY: f64 = 86_400.0;
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= A_DAY);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds, above 0 and at most 86400")
}

/// These values are not parsed by clap, which would quote a wrong one, and with it a secret.
impl LiveArguments {
    pub fn is_given(&self) -> bool {
        self.server.is_some() || self.stdio.is_some() || self.live
    }

    /// A person needs longer than a server, unless `--timeout` says otherwise.
    pub fn time_to_sign_in(&self) -> Duration {
        if seconds(USUAL_TIMEOUT) == Ok(self.timeout) {
            Duration::from_secs(300)
        } else {
            self.timeout
        }
    }

    pub fn has_headers(&self) -> bool {
        !self.headers.is_empty()
    }

    pub fn headers(&self) -> Result<Vec<Header>> {
        Ok(self.headers.iter().map(|line| line.parse()).collect::<Result<_, _>>()?)
    }

    pub fn calls(&self) -> Result<Vec<(String, Option<Value>)>> {
        self.calls.iter().map(|call| parse_call(call)).collect()
    }

    pub fn arguments(&self) -> Result<Vec<(String, String)>> {
        let parse = |text: &String| {
            let (name, value) =
                text.split_once('=').context("--arg takes NAME=VALUE, as in --arg table=notes")?;
            if secret::is_a_secret_member(name) {
                secret::note_variable(name, value);
            }
            Ok((name.to_owned(), value.to_owned()))
        };
        self.arguments.iter().map(parse).collect()
    }
}

fn parse_call(text: &str) -> Result<(String, Option<Value>)> {
    let Some((name, json)) = text.split_once('=') else { return Ok((text.to_owned(), None)) };
    let arguments: Value = serde_json::from_str(json).unwrap_or_default();
    ensure!(
        arguments.is_object(),
        "--call takes a JSON object after `=`, as in --call '{name}={{\"query\": \"travel\"}}', and \
        got {}; if the shell drops the quotes, put the call into citecheck.json",
        quote(json)
    );
    Ok((name.to_owned(), Some(arguments)))
}
