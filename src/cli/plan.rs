//! From the arguments to a workspace.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::arguments::Arguments;
use super::calling;
use super::operand::{self, is_standard_input};
use super::operands::{self, Operands};
use crate::capture::Capture;
use crate::capture::recording::is_the_tool_list;
use crate::check::{NOT_COMPILED, Provenance};
use crate::diagnostic::Level;
use crate::manifest::Files;
use crate::project::config::Config;
use crate::project::read;
use crate::source::Source;
use crate::workspace::Workspace;

pub fn workspace(arguments: &Arguments, levels: Vec<(&'static str, Level)>) -> Result<Workspace> {
    let pipes = arguments.paths().chain(&arguments.tools).filter(|path| is_standard_input(path));
    let pipes = pipes.count();
    ensure!(pipes <= 1, "standard input can be read only once");
    let start = if is_standard_input(&arguments.path) { Path::new(".") } else { &arguments.path };
    let Config { mut policy, responses: configured, exclude, env } =
        Config::load(arguments.config.as_deref(), start)?;
    policy.levels.extend(levels);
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
        // A first survey comes before any recording.
        folder = configured.clone().filter(|folder| {
            folder.exists() || !arguments.live.is_given() || arguments.live.record.is_some()
        });
    }
    // The config's entries may be about the plugins or the responses that this run leaves out.
    policy.is_partial |= !has_a_project || configured.is_some() && folder.is_none();
    let mut tools = arguments.tools.as_deref().map(operand::source).transpose()?.or(tools);
    let has_recorded_tools = folder.as_deref().is_some_and(has_a_tool_list);
    let files = project.files();
    if has_a_project {
        ensure_something_to_check(
            &files,
            arguments,
            is_live || tools.is_some() || has_recorded_tools,
        )?;
    }
    // The survey comes first, since it may record into the folder of responses.
    let mut survey = None;
    if is_live && files.unparsed_plugins.is_empty() {
        survey = Some(arguments.live.survey(&files, &policy, arguments.function.as_deref())?);
    }

    let mut workspace = Workspace::new(project, policy);
    workspace.set_function(arguments.function.clone());
    for source in responses {
        workspace.add_response(source, Provenance::Given)?;
    }
    for file in folder.as_deref().map(read::recorded_responses).transpose()?.unwrap_or_default() {
        if is_the_tool_list(&file) {
            tools.get_or_insert(read::file(&file)?);
        } else {
            workspace.add_response(read::file(&file)?, Provenance::Recorded)?;
        }
    }
    if let Some(tools) = tools {
        workspace.set_tools(tool_list(tools)?);
    }
    if let Some(survey) = survey {
        calling::hand_over(survey, &mut workspace)?;
    }
    if arguments.sample {
        workspace.add_samples()?;
    }
    Ok(workspace)
}

fn has_a_tool_list(folder: &Path) -> bool {
    read::recorded_responses(folder)
        .is_ok_and(|files| files.iter().any(|file| is_the_tool_list(file)))
}

fn tool_list(source: Rc<Source>) -> Result<Capture> {
    let capture = Capture::read(source)?;
    match capture.syntax_error() {
        _ if !capture.tool_list().pages.is_empty() => Ok(capture),
        Some(error) => {
            bail!("{}: the tool list is not valid JSON: {}", error.span, error.cause.problem())
        }
        None => bail!(
            "{} holds no tool list; `--tools` takes the reply to a `tools/list` request",
            capture.source.name
        ),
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
