//! The flags of the command line. Only `run.rs` reads them.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, Parser, ValueEnum};
use clap_complete::Shell;

use crate::rules::{self, Rule};

const FIRST_EXAMPLES: &str = "\
Examples:
  citecheck ai-plugin.json response.json        preview the citations, and lint
  citecheck --server URL --query TEXT --init    call a server, and write citecheck.json
  citecheck --live --approve                    keep today's citations
  citecheck --live --check-links -D unproved    the release gate

--help lists every flag.";

const EXAMPLES: &str = "\
Exit status:
  0  nothing at or above --fail-on
  1  findings
  2  could not check

Examples:
  citecheck --server http://localhost:8000/mcp  call the tools, and judge each
  citecheck --server URL --query TEXT --init    write citecheck.json from such a run
  citecheck --live --approve                    keep today's citations
  citecheck --live --check-links -D unproved    the release gate
  citecheck --server URL --listen 3001          check a client's own calls as they pass
  citecheck ai-plugin.json response.json        preview the citations, and lint
  curl -si ... | citecheck ai-plugin.json       the same, from a pipe
  citecheck ai-plugin.json response.json --fix  fix the manifest
  citecheck appPackage/manifest.json            follow an app manifest to its plugins
  citecheck --responses tests/responses         check every plugin under this folder
  citecheck --explain missing-url               say what a rule means";

/// Previews the citations of a Microsoft 365 Copilot plugin, and says why a citation will not work.
#[derive(Parser)]
#[command(version, after_help = FIRST_EXAMPLES, after_long_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// A plugin, agent or app manifest, a built .zip, a folder, or a response by itself
    #[arg(default_value = ".")]
    pub path: PathBuf,

    /// What the tool returned (- is standard input), or more folders and manifests
    #[arg(value_name = "RESPONSE")]
    pub response_files: Vec<PathBuf>,

    /// The function that the responses belong to
    #[arg(long, value_name = "NAME", help_heading = "Input", hide_short_help = true)]
    pub function: Option<String>,

    /// A folder of recorded responses, each named after its function
    #[arg(long, value_name = "DIR", help_heading = "Input", hide_short_help = true)]
    pub responses: Option<PathBuf>,

    /// A captured reply to tools/list, for its output schemas
    #[arg(long, value_name = "FILE", help_heading = "Input", hide_short_help = true)]
    pub tools: Option<PathBuf>,

    /// Fill in ${{NAME}} from env/.env.NAME, as the Agents Toolkit does
    #[arg(long, value_name = "NAME", help_heading = "Input", hide_short_help = true)]
    pub env: Option<String>,

    /// Preview each function that has no response on its example, or on data made from its schema
    #[arg(long, help_heading = "Input", hide_short_help = true)]
    pub sample: bool,

    /// Do not look for a response on standard input
    #[arg(long, default_value_if("watch", "true", "true"), help_heading = "Input")]
    #[arg(hide_short_help = true)]
    pub no_stdin: bool,

    #[command(flatten)]
    pub live: LiveArguments,

    #[command(flatten)]
    pub sign_in: SignInArguments,

    /// Turn a rule off
    #[arg(short = 'A', long, value_name = "RULE", help_heading = "Rules")]
    #[arg(value_parser = rules::named, value_delimiter = ',')]
    pub allow: Vec<&'static Rule>,

    /// Make a rule a warning
    #[arg(short = 'W', long, value_name = "RULE", help_heading = "Rules")]
    #[arg(value_parser = rules::named, value_delimiter = ',', hide_short_help = true)]
    pub warn: Vec<&'static Rule>,

    /// Make a rule an error
    #[arg(short = 'D', long, value_name = "RULE", help_heading = "Rules")]
    #[arg(value_parser = rules::named, value_delimiter = ',')]
    pub deny: Vec<&'static Rule>,

    /// The lowest level that makes the exit status 1
    #[arg(long, value_name = "LEVEL", default_value = "error", help_heading = "Rules")]
    #[arg(hide_short_help = true)]
    pub fail_on: FailOn,

    /// The config to use in place of the nearest citecheck.json
    #[arg(long, value_name = "FILE", help_heading = "Rules", hide_short_help = true)]
    pub config: Option<PathBuf>,

    /// Fix the manifests, and report what remains
    #[arg(long, help_heading = "Fixes")]
    pub fix: bool,

    /// Print what --fix would change, and write nothing
    #[arg(long, help_heading = "Fixes", hide_short_help = true)]
    pub diff: bool,

    /// Let --fix and --diff also apply the suggestions, which are in doubt
    #[arg(long, help_heading = "Fixes", hide_short_help = true)]
    pub unsafe_fixes: bool,

    /// The form of the report
    #[arg(long, default_value = "text", help_heading = "Output")]
    pub format: Format,

    /// Also write the findings as SARIF
    #[arg(long, value_name = "FILE", help_heading = "Output", hide_short_help = true)]
    pub sarif: Option<PathBuf>,

    /// Also write a page that shows the citations as a reader would see them
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    #[arg(hide_short_help = true)]
    pub color: clap::ColorChoice,

    /// Show the findings only
    #[arg(
        short,
        long,
        overrides_with = "verbose",
        help_heading = "Output",
        hide_short_help = true
    )]
    pub quiet: bool,

    /// Leave out the functions that have no response
    #[arg(long, conflicts_with_all = ["fix", "diff", "init"], help_heading = "Output")]
    #[arg(hide_short_help = true)]
    pub focus: bool,

    /// Show every citation, step and assumption, and what was not checked
    #[arg(short, long, help_heading = "Output")]
    pub verbose: bool,

    /// Keep today's citations in citecheck.approved.json, to compare later runs with
    #[arg(long, conflicts_with_all = ["watch", "listen", "calls", "diff"], help_heading = "Other")]
    pub approve: bool,

    /// Check again whenever a file changes
    #[arg(long, conflicts_with_all = ["fix", "diff"], help_heading = "Other")]
    #[arg(hide_short_help = true)]
    pub watch: bool,

    /// Run as a language server, on standard input and output
    #[arg(long, exclusive = true, help_heading = "Other", hide_short_help = true)]
    pub lsp: bool,

    /// Say what a rule means
    #[arg(long, value_name = "RULE", value_parser = rules::named, help_heading = "Other")]
    pub explain: Option<&'static Rule>,

    /// List the rules
    #[arg(long, help_heading = "Other", hide_short_help = true)]
    pub list_rules: bool,

    /// Print a completion script
    #[arg(long, value_name = "SHELL", help_heading = "Other", hide_short_help = true)]
    pub completions: Option<Shell>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Short,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Error,
    Warning,
    Never,
}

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
    /// Use the servers that are running, and run no `start` command
    #[arg(long, requires = "live", hide_short_help = true)]
    pub no_start: bool,
    /// Send this header, as 'Name: value'; CITECHECK_TOKEN gives a bearer token
    #[arg(short = 'H', long = "header", value_name = "LINE", requires = "addresses")]
    pub headers: Vec<String>,
    /// Call only this tool; without this, the config's calls and every tool that is marked safe
    #[arg(long = "call", value_name = "NAME[=JSON]", requires = "servers", hide_short_help = true)]
    pub calls: Vec<String>,
    /// Also call the unmarked tools that are named like a read, such as `search` or `get_page`
    #[arg(long, requires = "servers")]
    pub call_reads: bool,
    /// The text to search for
    #[arg(long, value_name = "TEXT", requires = "servers")]
    pub query: Option<String>,
    /// Give this value to every tool that has an input of this name
    #[arg(long = "arg", value_name = "NAME=VALUE", requires = "servers", hide_short_help = true)]
    pub arguments: Vec<String>,
    /// Save the replies and the tool list, for --responses
    #[arg(long, value_name = "DIR", requires = "servers", hide_short_help = true)]
    pub record: Option<PathBuf>,
    /// Write the server, its calls and its links into citecheck.json, for --live
    #[arg(long, requires = "servers", conflicts_with = "watch")]
    pub init: bool,
    /// Pass a client's requests on to --server from this port, and check the replies
    #[arg(long, value_name = "PORT", requires = "server")]
    #[arg(conflicts_with_all = ["stdio", "live", "headers", "calls", "query", "arguments", "login", "logout", "client_id", "scope", "redirect_uri", "watch", "function"])]
    #[arg(hide_short_help = true)]
    pub listen: Option<u16>,

    /// Open the links of the citations, without any credential
    #[arg(long)]
    pub check_links: bool,

    /// The seconds to wait for each call [default: 45], and for a sign-in [default: 300]
    #[arg(long, value_name = "S", value_parser = seconds, hide_short_help = true)]
    pub timeout: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const A_DAY: f64 = 86_400.0;
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= A_DAY);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds, above 0 and at most 86400")
}

#[derive(Args)]
#[command(next_help_heading = "Sign-in")]
pub struct SignInArguments {
    /// Sign in to the server in a browser; later runs use the stored tokens
    #[arg(long, requires = "addresses", conflicts_with = "watch")]
    pub login: bool,

    /// Remove the server's stored tokens, and check nothing
    #[arg(long, requires = "addresses", conflicts_with_all = ["login", "watch"])]
    #[arg(hide_short_help = true)]
    pub logout: bool,

    /// The OAuth client to sign in as; with CITECHECK_CLIENT_SECRET, no person is needed
    #[arg(long, value_name = "ID", requires = "addresses", hide_short_help = true)]
    pub client_id: Option<String>,

    /// The sign-in's redirect address on this machine, for a provider that compares it exactly
    #[arg(long, value_name = "URL", requires = "addresses", hide_short_help = true)]
    pub redirect_uri: Option<String>,

    /// The OAuth scopes to ask for, in place of those that the server names
    #[arg(long, value_name = "TEXT", requires = "addresses", hide_short_help = true)]
    pub scope: Option<String>,
}
