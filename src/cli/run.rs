//! What the command line asks for: one mode, with its settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, ColorChoice, FromArgMatches};
use clap_complete::Shell;
use serde_json::Value;

use super::arguments::{Arguments, FailOn, Format, LiveArguments};
use crate::diagnostic::Level;
use crate::diagnostic::wording::quote;
use crate::live::Header;
use crate::output::text::Verbosity;
use crate::project::EnvironmentName;
use crate::rules::Rule;
use crate::source::secret;
use crate::workspace::FixMode;

/// It is the limit that Microsoft documents for Copilot.
const USUAL_TIMEOUT: Duration = Duration::from_secs(45);
/// A person needs longer than a server.
const TIME_TO_SIGN_IN: Duration = Duration::from_secs(300);

pub enum Mode {
    Explain(&'static Rule),
    ListRules,
    Completions(Shell),
    LanguageServer,
    LogOut(Run),
    Check(Run),
    Watch(Run),
    Listen(u16, Run),
}

pub struct Run {
    pub input: Input,
    pub calling: Option<Calling>,
    pub timeout: Duration,
    pub checks_links: bool,
    pub fixing: Option<Fixing>,
    pub fix_mode: FixMode,
    pub record: Option<PathBuf>,
    pub init: bool,
    pub approve: bool,
    pub output: Output,
}

pub struct Input {
    pub path: PathBuf,
    /// What follows PATH: responses, or more folders and manifests.
    pub more_paths: Vec<PathBuf>,
    pub function: Option<String>,
    pub responses: Option<PathBuf>,
    pub tools: Option<PathBuf>,
    pub env: Option<String>,
    pub config: Option<PathBuf>,
    /// They come in the order of their flags, so that the last wins.
    pub levels: Vec<(&'static str, Level)>,
    pub makes_samples: bool,
    pub may_read_a_pipe: bool,
}

pub struct Calling {
    pub target: Target,
    pub headers: Vec<Header>,
    /// If there are any, nothing else is called.
    pub asked: Vec<(String, Option<Value>)>,
    pub calls_reads: bool,
    pub query: Option<String>,
    pub arguments: Vec<(String, String)>,
    pub login: bool,
    pub client_id: Option<String>,
    pub scope: Option<String>,
    pub redirect_uri: Option<String>,
    pub time_to_sign_in: Duration,
    pub is_verbose: bool,
}

pub enum Target {
    Address(String),
    Command(String),
    /// The config's `servers`.
    Configured {
        starts_them: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fixing {
    Write,
    PrintTheDiff,
}

/// It can be read from any command line, so that a wrong one is reported in its own format.
#[derive(Clone)]
pub struct Output {
    pub format: Format,
    pub color: ColorChoice,
    pub verbosity: Verbosity,
    pub sarif: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub fail_on: FailOn,
    pub is_focused: bool,
    /// `--diff` prints a diff in the place of the report.
    pub has_a_report: bool,
}

pub fn parse(matches: &ArgMatches) -> (Output, Result<Mode>) {
    let arguments = Arguments::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    let output = Output {
        format: arguments.format,
        color: arguments.color,
        verbosity: match (arguments.quiet, arguments.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        },
        sarif: arguments.sarif.clone(),
        html: arguments.html.clone(),
        fail_on: arguments.fail_on,
        is_focused: arguments.focus,
        has_a_report: !arguments.diff,
    };
    (output.clone(), Mode::of(arguments, matches, output))
}

impl Mode {
    fn of(arguments: Arguments, matches: &ArgMatches, output: Output) -> Result<Self> {
        ensure_one_mode(matches)?;
        let (port, is_watching) = (arguments.live.listen, arguments.watch);
        Ok(if let Some(rule) = arguments.explain {
            Self::Explain(rule)
        } else if arguments.list_rules {
            Self::ListRules
        } else if let Some(shell) = arguments.completions {
            Self::Completions(shell)
        } else if arguments.lsp {
            Self::LanguageServer
        } else if arguments.sign_in.logout {
            Self::LogOut(Run::of(arguments, matches, output)?)
        } else if let Some(port) = port {
            Self::Listen(port, Run::of(arguments, matches, output)?)
        } else if is_watching {
            Self::Watch(Run::of(arguments, matches, output)?)
        } else {
            Self::Check(Run::of(arguments, matches, output)?)
        })
    }
}

/// A CI step that asks for a check must not pass because another flag made it check nothing.
fn ensure_one_mode(matches: &ArgMatches) -> Result<()> {
    const CHECK_NOTHING: [&str; 4] = ["explain", "list_rules", "completions", "logout"];
    const ASK_FOR_A_CHECK: [&str; 11] = [
        "deny",
        "fail_on",
        "check_links",
        "approve",
        "fix",
        "diff",
        "init",
        "record",
        "watch",
        "listen",
        "stdio",
    ];
    // `--logout` takes its addresses from these two.
    const NAME_SERVERS: [&str; 2] = ["live", "server"];
    let is_given = |id: &&str| matches.value_source(id) == Some(ValueSource::CommandLine);
    let Some(mode) = CHECK_NOTHING.into_iter().find(is_given) else { return Ok(()) };
    let servers = NAME_SERVERS.into_iter().filter(|_| mode != "logout");
    let mut others = CHECK_NOTHING.into_iter().chain(ASK_FOR_A_CHECK).chain(servers);
    let Some(other) = others.find(|id| *id != mode && is_given(id)) else { return Ok(()) };
    let [mode, other] = [mode, other].map(|id| id.replace('_', "-"));
    bail!("--{mode} checks nothing, so it cannot be used with --{other}; run the two apart")
}

impl Run {
    fn of(arguments: Arguments, matches: &ArgMatches, output: Output) -> Result<Self> {
        Ok(Self {
            calling: Calling::of(&arguments)?,
            timeout: arguments.live.timeout.unwrap_or(USUAL_TIMEOUT),
            checks_links: arguments.live.check_links,
            fixing: match (arguments.diff, arguments.fix) {
                (true, _) => Some(Fixing::PrintTheDiff),
                (_, true) => Some(Fixing::Write),
                _ => None,
            },
            fix_mode: if arguments.unsafe_fixes { FixMode::Suggestions } else { FixMode::Safe },
            init: arguments.live.init,
            approve: arguments.approve,
            input: Input {
                levels: levels(&arguments, matches),
                path: arguments.path,
                more_paths: arguments.response_files,
                function: arguments.function,
                responses: arguments.responses,
                tools: arguments.tools,
                env: arguments.env,
                config: arguments.config,
                makes_samples: arguments.sample,
                may_read_a_pipe: !arguments.no_stdin,
            },
            record: arguments.live.record,
            output,
        })
    }

    pub fn calls_the_configured_servers(&self) -> bool {
        self.calling.as_ref().is_some_and(|it| matches!(it.target, Target::Configured { .. }))
    }
}

impl Input {
    /// PATH, and what follows it.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(&self.more_paths)
    }

    /// How many of the files are standard input.
    pub fn pipes(&self) -> usize {
        self.paths().chain(&self.tools).filter(|path| is_standard_input(path)).count()
    }

    pub fn environment(&self) -> Result<Option<EnvironmentName>> {
        Ok(self.env.clone().map(EnvironmentName::new).transpose()?)
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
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

fn levels(arguments: &Arguments, matches: &ArgMatches) -> Vec<(&'static str, Level)> {
    let flags = [
        ("allow", &arguments.allow, Level::Off),
        ("warn", &arguments.warn, Level::Warning),
        ("deny", &arguments.deny, Level::Error),
    ];
    let mut levels = Vec::new();
    for (flag, rules, level) in flags {
        let positions = matches.indices_of(flag).into_iter().flatten();
        levels.extend(positions.zip(rules).map(|(position, rule)| (position, (rule.name, level))));
    }
    levels.sort_unstable();
    levels.into_iter().map(|(_, level)| level).collect()
}

impl Calling {
    /// clap does not parse these values, since it would quote a wrong one, and with it a secret.
    fn of(Arguments { live, sign_in, verbose, .. }: &Arguments) -> Result<Option<Self>> {
        let Some(target) = Target::of(live) else { return Ok(None) };
        Ok(Some(Self {
            target,
            headers: live.headers.iter().map(|line| line.parse()).collect::<Result<_, _>>()?,
            asked: live.calls.iter().map(|text| parse_call(text)).collect::<Result<_>>()?,
            calls_reads: live.call_reads,
            query: live.query.clone(),
            arguments: live.arguments.iter().map(|it| parse_argument(it)).collect::<Result<_>>()?,
            login: sign_in.login,
            client_id: sign_in.client_id.clone(),
            scope: sign_in.scope.clone(),
            redirect_uri: sign_in.redirect_uri.clone(),
            time_to_sign_in: live.timeout.unwrap_or(TIME_TO_SIGN_IN),
            is_verbose: *verbose,
        }))
    }
}

impl Target {
    fn of(live: &LiveArguments) -> Option<Self> {
        match (&live.server, &live.stdio) {
            (Some(address), _) => Some(Self::Address(address.clone())),
            (_, Some(line)) => Some(Self::Command(line.clone())),
            _ => live.live.then_some(Self::Configured { starts_them: !live.no_start }),
        }
    }
}

fn parse_argument(text: &str) -> Result<(String, String)> {
    let (name, value) =
        text.split_once('=').context("--arg takes NAME=VALUE, as in --arg table=notes")?;
    if secret::is_a_secret_member(name) {
        secret::note_variable(name, value);
    }
    Ok((name.to_owned(), value.to_owned()))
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
