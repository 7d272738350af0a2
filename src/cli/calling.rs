//! `--server` and `--stdio`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use serde_json::Value;
use url::Url;

use crate::capture::Capture;
use crate::check::{Policy, Provenance};
use crate::diagnostic::wording::{count, quote, quote_all, shorten};
use crate::live::{Endpoint, Header, TOKEN_VARIABLE};
use crate::manifest::Files;
use crate::output::printable;
use crate::survey::{self, Recorded, Replied, Settings, Survey};
use crate::workspace::Workspace;

#[derive(Args)]
#[command(next_help_heading = "Live", group = ArgGroup::new("live").args(["server", "stdio"]))]
pub struct LiveArguments {
    /// Call this MCP server, or the API with this base address
    #[arg(long, value_name = "URL")]
    server: Option<String>,

    /// Start this MCP server, without a shell, and call it
    #[arg(long, value_name = "COMMAND")]
    stdio: Option<String>,

    /// Send this header, as 'Name: value'; CITECHECK_TOKEN gives a bearer token
    #[arg(short = 'H', long = "header", value_name = "LINE", requires = "server")]
    headers: Vec<String>,

    /// Call only this tool; without this, the config's calls and every tool that only reads
    #[arg(long = "call", value_name = "NAME[=JSON]", requires = "live")]
    calls: Vec<String>,

    /// The text to search for
    #[arg(long, value_name = "TEXT", requires = "live")]
    query: Option<String>,

    /// Save the replies and the tool list, for --responses
    #[arg(long, value_name = "DIR", requires = "live")]
    pub record: Option<PathBuf>,

    /// The seconds to wait for each call
    #[arg(long, value_name = "S", default_value = "45", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const A_DAY: f64 = 86_400.0;
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= A_DAY);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds, above 0 and at most 86400")
}

impl LiveArguments {
    pub fn is_given(&self) -> bool {
        self.server.is_some() || self.stdio.is_some()
    }

    /// Calls the server, and records what it says if that is asked for.
    pub fn survey(&self, files: &Files, policy: &Policy, function: Option<&str>) -> Result<Survey> {
        let headers = self.headers()?;
        let asked = self.calls.iter().map(|call| parse_call(call)).collect::<Result<Vec<_>>>()?;
        let settings = Settings {
            endpoint: self.endpoint(&headers)?,
            timeout: self.timeout,
            asked: &asked,
            configured: &policy.calls,
            is_config_partial: policy.is_partial && !files.has_no_manifest(),
            function,
            query: self.query.as_deref(),
            progress: &|tool| show_progress(&format!("calling {}", printable(&shorten(tool, 50)))),
        };
        show_progress("connecting");
        let survey = survey::survey(files, &settings);
        show_progress("");
        let survey = survey?;
        if let Some(folder) = &self.record {
            let Recorded { files, left_over } = survey::record(&survey, folder)?;
            let mut remark = format!(
                "recorded {} in {}; they hold the server's data, so read them before you commit them",
                count(files, "file"),
                folder.display()
            );
            if !left_over.is_empty() {
                let names =
                    left_over.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy()));
                remark += &format!("; left as before: {}", quote_all(names, "and"));
            }
            writeln!(io::stderr(), "{}", printable(&remark)).ok();
        }
        Ok(survey)
    }

    fn endpoint(&self, headers: &[Header]) -> Result<Endpoint> {
        let Some(address) = &self.server else {
            return Ok(Endpoint::Stdio { command_line: self.stdio.clone().unwrap_or_default() });
        };
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        // A wrong address is not quoted, since it may hold a key.
        let url = url.context("--server takes an address such as http://localhost:8000/mcp")?;
        Ok(Endpoint::Http { url, headers: headers.to_vec() })
    }

    /// They are parsed here, since clap would quote a wrong one, and with it the secret.
    fn headers(&self) -> Result<Vec<Header>> {
        let mut headers =
            self.headers.iter().map(|line| line.parse()).collect::<Result<Vec<Header>, _>>()?;
        let token = std::env::var(TOKEN_VARIABLE).unwrap_or_default();
        if !token.trim().is_empty() && headers.iter().all(|header| header.name() != "authorization")
        {
            headers.push(Header::bearer(&token).context(TOKEN_VARIABLE)?);
        }
        Ok(headers)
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

/// Each line takes the place of the one before it, so only a terminal gets them.
fn show_progress(line: &str) {
    if io::stderr().is_terminal() {
        write!(io::stderr(), "\r{line:60}\r").ok();
    }
}

pub fn hand_over(survey: Survey, workspace: &mut Workspace) -> Result<()> {
    if let Some(tools) = survey.tools {
        workspace.set_tools(Capture::read(tools)?);
    }
    for Replied { call, is_configured, source } in survey.replies {
        workspace.add_response(source, Provenance::Live { call, is_configured })?;
    }
    workspace.set_visit(survey.visit);
    Ok(())
}
