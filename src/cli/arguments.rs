//! The command line.

use std::path::PathBuf;

use clap::{ArgMatches, Parser, ValueEnum};
use clap_complete::Shell;

use super::live_arguments::LiveArguments;
use super::sign_in_arguments::SignInArguments;
use crate::diagnostic::Level;
use crate::rules::{self, Rule};
use crate::workspace::FixMode;

const EXAMPLES: &str = "\
Exit status:
  0  nothing at or above --fail-on
  1  findings
  2  could not check

Examples:
  citecheck --server http://localhost:8000/mcp  call the tools, and judge each
  citecheck --stdio COMMAND --query TEXT --init write citecheck.json from such a run
  citecheck --live -D unproved                  the release gate: call every server
  citecheck --server URL --listen 3001          check a client's own calls as they pass
  citecheck ai-plugin.json response.json        preview the citations, and lint
  curl -si ... | citecheck ai-plugin.json       the same, from a pipe
  citecheck ai-plugin.json response.json --fix  fix the manifest
  citecheck appPackage/manifest.json            follow an app manifest to its plugins
  citecheck --responses tests/responses         check every plugin under this folder
  citecheck --explain missing-url               say what a rule means";

/// Previews the citations of a Microsoft 365 Copilot plugin, and says why a citation will not work.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// A plugin, agent or app manifest, a built .zip, a folder, or a response by itself
    #[arg(default_value = ".")]
    pub path: PathBuf,

    /// What the tool returned (- is standard input), or more folders and manifests
    #[arg(value_name = "RESPONSE")]
    pub response_files: Vec<PathBuf>,

    /// The function that the responses belong to
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub function: Option<String>,

    /// A folder of recorded responses, each named after its function
    #[arg(long, value_name = "DIR", help_heading = "Input")]
    pub responses: Option<PathBuf>,

    /// A captured reply to tools/list, for its output schemas
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub tools: Option<PathBuf>,

    /// Fill in ${{NAME}} from env/.env.NAME, as the Agents Toolkit does
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub env: Option<String>,

    /// Preview each function that has no response on its example, or on data made from its schema
    #[arg(long, help_heading = "Input")]
    pub sample: bool,

    /// Do not look for a response on standard input
    #[arg(long, default_value_if("watch", "true", "true"), help_heading = "Input")]
    pub no_stdin: bool,

    #[command(flatten)]
    pub live: LiveArguments,

    #[command(flatten)]
    pub sign_in: SignInArguments,

    /// Turn a rule off
    #[arg(short = 'A', long, value_name = "RULE", help_heading = "Rules")]
    #[arg(value_parser = rules::named, value_delimiter = ',')]
    allow: Vec<&'static Rule>,

    /// Make a rule a warning
    #[arg(short = 'W', long, value_name = "RULE", help_heading = "Rules")]
    #[arg(value_parser = rules::named, value_delimiter = ',')]
    warn: Vec<&'static Rule>,

    /// Make a rule an error
    #[arg(short = 'D', long, value_name = "RULE", help_heading = "Rules")]
    #[arg(value_parser = rules::named, value_delimiter = ',')]
    deny: Vec<&'static Rule>,

    /// The lowest level that makes the exit status 1
    #[arg(long, value_name = "LEVEL", default_value = "error", help_heading = "Rules")]
    pub fail_on: FailOn,

    /// The config to use in place of the nearest citecheck.json
    #[arg(long, value_name = "FILE", help_heading = "Rules")]
    pub config: Option<PathBuf>,

    /// Fix the manifests, and report what remains
    #[arg(long, help_heading = "Fixes")]
    pub fix: bool,

    /// Print what --fix would change, and write nothing
    #[arg(long, help_heading = "Fixes")]
    pub diff: bool,

    /// Let --fix and --diff also apply the suggestions, which are in doubt
    #[arg(long, help_heading = "Fixes")]
    pub unsafe_fixes: bool,

    /// The form of the report
    #[arg(long, default_value = "text", help_heading = "Output")]
    pub format: Format,

    /// Also write the findings as SARIF
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub sarif: Option<PathBuf>,

    /// Also write a page that shows the citations as a reader would see them
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,

    /// When to use colour; auto honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    pub color: clap::ColorChoice,

    /// Show the findings only
    #[arg(short, long, overrides_with = "verbose", help_heading = "Output")]
    pub quiet: bool,

    /// Leave out the functions that have no response
    #[arg(long, conflicts_with_all = ["fix", "diff", "init"], help_heading = "Output")]
    pub focus: bool,

    /// Show every citation, step and assumption, and what was not checked
    #[arg(short, long, help_heading = "Output")]
    pub verbose: bool,

    /// Check again whenever a file changes
    #[arg(long, conflicts_with_all = ["fix", "diff"], help_heading = "Other")]
    pub watch: bool,

    /// Run as a language server, on standard input and output
    #[arg(long, exclusive = true, help_heading = "Other")]
    pub lsp: bool,

    /// Say what a rule means
    #[arg(long, value_name = "RULE", value_parser = rules::named, help_heading = "Other")]
    pub explain: Option<&'static Rule>,

    /// List the rules
    #[arg(long, help_heading = "Other")]
    pub list_rules: bool,

    /// Print a completion script
    #[arg(long, value_name = "SHELL", help_heading = "Other")]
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

impl FailOn {
    pub fn is_reached_by(self, level: Level) -> bool {
        match self {
            Self::Error => level >= Level::Error,
            Self::Warning => level >= Level::Warning,
            Self::Never => false,
        }
    }
}

impl Arguments {
    /// PATH, and what follows it.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(&self.response_files)
    }

    pub fn fix_mode(&self) -> FixMode {
        if self.unsafe_fixes { FixMode::Suggestions } else { FixMode::Safe }
    }

    /// `-A`, `-W` and `-D` in the order in which they were given, so that the last wins.
    pub fn levels(&self, matches: &ArgMatches) -> Vec<(&'static str, Level)> {
        let flags = [
            ("allow", &self.allow, Level::Off),
            ("warn", &self.warn, Level::Warning),
            ("deny", &self.deny, Level::Error),
        ];
        let mut levels = Vec::new();
        for (flag, rules, level) in flags {
            let positions = matches.indices_of(flag).into_iter().flatten();
            levels.extend(
                positions.zip(rules).map(|(position, rule)| (position, (rule.name, level))),
            );
        }
        levels.sort_unstable();
        levels.into_iter().map(|(_, level)| level).collect()
    }
}
