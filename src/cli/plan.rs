//! From the settings of a run to its config and its workspace, each loaded once.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::operands::{self, Operands};
use super::run::{Input, Run, is_standard_input};
use super::{operand, servers};
use crate::capture::recording::is_the_tool_list;
use crate::capture::{Capture, ReplyBudget};
use crate::check::{NOT_COMPILED, Provenance, Scope, Server, ServerOrigin};
use crate::manifest::Files;
use crate::project::config::Config;
use crate::project::{read, recordings};
use crate::source::{Origin, Source};
use crate::workspace::Workspace;

pub struct Plan {
    pub workspace: Workspace,
    pub config: Config,
    pub has_read_a_pipe: bool,
}

/// The config, with the flags that win over it.
pub fn config_of(run: &Run) -> Result<Config> {
    let input = &run.input;
    let start = if is_standard_input(&input.path) { Path::new(".") } else { &input.path };
    let mut config = Config::load(input.config.as_deref(), start, &read::file)?;
    config.policy.levels.extend(input.levels.iter().copied());
    config.policy.learns_links = run.init;
    config.policy.is_approving = run.approve;
    config.env = input.environment()?.or(config.env);
    Ok(config)
}

pub fn of(run: &Run, config: Config, budget: &mut ReplyBudget) -> Result<Plan> {
    let (input, is_live) = (&run.input, run.calling.is_some());
    ensure!(input.pipes() <= 1, "standard input can be read only once");
    let Operands { project, mut responses, tools, has_a_project, takes_a_pipe } =
        operands::sort(input, &config.exclude)?;
    let may_be_piped =
        input.pipes() == 0 && input.may_read_a_pipe && !is_live && !io::stdin().is_terminal();
    let is_response_named = !responses.is_empty() || input.responses.is_some();
    if may_be_piped && !is_response_named && takes_a_pipe {
        responses.extend(Some(read::standard_input()?).filter(|source| !operand::is_blank(source)));
    }
    let configured = config.responses.clone().filter(|_| responses.is_empty());
    let leaves_out_the_recordings =
        config.responses.is_some() && configured.is_none() && input.responses.is_none();
    // The first run with a server comes before any recording.
    let is_yet_to_be_recorded = |folder: &PathBuf| {
        let is_recorded_into = input.responses.is_none() || run.record.as_ref() == Some(folder);
        is_live && is_recorded_into && !folder.exists()
    };
    let folder = input.responses.clone().or(configured).filter(|it| !is_yet_to_be_recorded(it));
    if run.approve {
        ensure!(
            responses.is_empty(),
            "--approve keeps the citations of calls and of recordings, and a response on the command line is neither; use --live or --responses"
        );
        ensure!(
            is_live || folder.is_some(),
            "--approve has nothing to keep; add --live, or --responses with a folder of recordings"
        );
    }
    let tools = input.tools.as_deref().map(operand::source).transpose()?.or(tools);
    let recordings = folder.as_deref().map(recordings::files_in).transpose()?.unwrap_or_default();

    let mut workspace = Workspace::new(project, &config);
    let files = workspace.files();
    if has_a_project {
        let has_recorded_tools = recordings.iter().any(|file| is_the_tool_list(file));
        ensure_something_to_check(&files, input, is_live || tools.is_some() || has_recorded_tools)?;
    }
    // The config's entries may be about the plugins, responses or servers that this run leaves out.
    let is_partial = config.policy.is_partial
        || !has_a_project
        || leaves_out_the_recordings
        || servers::leaves_one_out(run, &config.servers, &files)?;
    workspace.set_partial(is_partial);

    let has_read_a_pipe =
        input.pipes() > 0 || responses.iter().any(|it| it.origin == Origin::StandardInput);
    workspace.set_function(input.function.clone());
    if run.output.is_focused {
        workspace.set_scope(input.function.clone().map_or(Scope::Answered, Scope::Function));
    }
    for source in responses {
        budget.spend(&source)?;
        workspace.add_response(source, Provenance::Given)?;
    }
    for file in recordings {
        let source = read::file(&file)?;
        budget.spend(&source)?;
        workspace.add_recording(source)?;
    }
    if let Some(tools) = tools {
        workspace.add_server(Server::new(ServerOrigin::Given, Some(tool_list(tools)?)), Vec::new());
    }
    Ok(Plan { workspace, config, has_read_a_pipe })
}

fn tool_list(source: Rc<Source>) -> Result<Capture> {
    let capture = Capture::read(source)?;
    if capture.tool_list().pages.is_empty() {
        recordings::ensure_it_parses(&capture)?;
        bail!(
            "{} holds no tool list; `--tools` takes the reply to a `tools/list` request",
            capture.source.name
        );
    }
    Ok(capture)
}

/// A server or a list of tools can be checked by itself, where no plugin is found.
fn ensure_something_to_check(files: &Files, input: &Input, has_tools: bool) -> Result<()> {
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
    let (path, note) = (input.path.display(), note.unwrap_or_default());
    ensure!(has_tools, "no plugin manifest found in {path}{note}");
    Ok(())
}
