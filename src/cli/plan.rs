//! From the arguments to a workspace.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::arguments::Arguments;

use super::operand::{self, is_standard_input};
use super::operands::{self, Operands};
use crate::capture::recording::is_the_tool_list;
use crate::capture::{Capture, ReplyBudget};
use crate::check::{NOT_COMPILED, Provenance, Server, ServerOrigin};
use crate::diagnostic::Level;
use crate::manifest::Files;
use crate::project::config::{Config, ServerEntry};
use crate::project::{read, recordings};
use crate::source::{Source, Span};
use crate::workspace::Workspace;

pub struct Plan {
    pub workspace: Workspace,
    pub servers: Vec<(ServerEntry, Span)>,
    pub redact: Vec<String>,
}

pub fn of(
    arguments: &Arguments,
    levels: Vec<(&'static str, Level)>,
    budget: &mut ReplyBudget,
) -> Result<Plan> {
    let pipes = arguments.paths().chain(&arguments.tools).filter(|path| is_standard_input(path));
    let pipes = pipes.count();
    ensure!(pipes <= 1, "standard input can be read only once");
    let start = if is_standard_input(&arguments.path) { Path::new(".") } else { &arguments.path };
    let Config { mut policy, responses: configured, exclude, env, redact, servers, .. } =
        Config::load(arguments.config.as_deref(), start)?;
    policy.levels.extend(levels);
    policy.learns_links = arguments.live.init;
    let Operands { mut project, mut responses, tools, has_a_project, takes_a_pipe } =
        operands::sort(arguments, &exclude)?;
    project.set_environment(arguments.env.clone().or(env))?;
    let is_live = arguments.live.is_given();
    let may_be_piped = pipes == 0 && !arguments.no_stdin && !is_live && !io::stdin().is_terminal();
    let is_response_named = !responses.is_empty() || arguments.responses.is_some();
    if may_be_piped && !is_response_named && takes_a_pipe {
        responses.extend(Some(read::standard_input()?).filter(|source| !operand::is_blank(source)));
    }
    let mut folder = arguments.responses.clone();
    if folder.is_none() && responses.is_empty() {
        folder = configured.clone();
    }
    // The first run with a server comes before any recording.
    let is_yet_to_be_recorded = |folder: &mut PathBuf| {
        is_live
            && !folder.exists()
            && (arguments.responses.is_none() || arguments.live.record.as_ref() == Some(folder))
    };
    let is_unrecorded = folder.take_if(is_yet_to_be_recorded).is_some();
    // The config's entries may be about the plugins or the responses that this run leaves out.
    policy.is_partial |=
        !has_a_project || configured.is_some() && folder.is_none() && !is_unrecorded;
    policy.is_partial |= is_live && !arguments.live.live && servers.len() > 1;
    let tools = arguments.tools.as_deref().map(operand::source).transpose()?.or(tools);
    let recordings = folder.as_deref().map(recordings::files_in).transpose()?.unwrap_or_default();
    let has_recorded_tools = recordings.iter().any(|file| is_the_tool_list(file));
    let files = project.files();
    if has_a_project {
        ensure_something_to_check(
            &files,
            arguments,
            is_live || tools.is_some() || has_recorded_tools,
        )?;
    }
    let mut workspace = Workspace::new(project, policy);
    workspace.set_function(arguments.function.clone());
    for source in responses {
        budget.spend(&source)?;
        workspace.add_response(source, Provenance::Given)?;
    }
    for file in recordings {
        let source = read::file(&file)?;
        if is_the_tool_list(&file) {
            let server = recordings::server(source)?;
            server.tools.as_ref().map_or(Ok(()), ensure_it_parses)?;
            workspace.add_server(server, Vec::new());
        } else {
            budget.spend(&source)?;
            workspace.add_response(source, Provenance::Recorded)?;
        }
    }
    if let Some(tools) = tools {
        workspace.add_server(Server::new(ServerOrigin::Given, Some(tool_list(tools)?)), Vec::new());
    }
    Ok(Plan { workspace, servers, redact })
}

fn tool_list(source: Rc<Source>) -> Result<Capture> {
    let capture = Capture::read(source)?;
    if capture.tool_list().pages.is_empty() {
        ensure_it_parses(&capture)?;
        bail!(
            "{} holds no tool list; `--tools` takes the reply to a `tools/list` request",
            capture.source.name
        );
    }
    Ok(capture)
}

fn ensure_it_parses(tool_list: &Capture) -> Result<()> {
    match tool_list.syntax_error() {
        Some(error) => {
            bail!("{}: the tool list is not valid JSON: {}", error.span, error.cause.problem())
        }
        None => Ok(()),
    }
}

/// A server or a list of tools can be checked by itself, where no plugin is found.
fn ensure_something_to_check(files: &Files, arguments: &Arguments, has_tools: bool) -> Result<()> {
    if files.has_something_to_check() {
        return Ok(());
    }
    if let Some(refusal) = files.refusals.first() {
        bail!("{refusal}");
    }
    if let Some(failure) = files.unreadable.first() {
        bail!("{failure}");
    }
    if let Some(app) = files.uncompiled.first() {
        bail!("{}: {NOT_COMPILED}", app.source.name);
    }
    let note = files.skipped.first().map(|note| format!(" (not checked: {note})"));
    let (path, note) = (arguments.path.display(), note.unwrap_or_default());
    ensure!(has_tools, "no plugin manifest found in {path}{note}");
    Ok(())
}
