//! `--watch`: the same check, again after each change.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::arguments::Format;
use super::run::{Run, is_standard_input};
use super::streams::Streams;
use super::{lint, pipe, plan, publish};
use crate::capture::ReplyBudget;
use crate::diagnostic::Failure;
use crate::project::config::Config;
use crate::project::read::absolute_allowing_missing;
use crate::survey::History;
use crate::watch::{WatchedPlace, Watcher};

/// An editor saves in several steps, and a build writes several files.
const SETTLING_TIME: Duration = Duration::from_millis(50);
/// A file that never rests must not hold up the check for ever.
const MOST_SETTLING_LOOKS: usize = 10;
const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

/// It ends only when nothing reads the output any more.
pub fn run(run: &Run, streams: Streams) -> Result<()> {
    for path in run.input.paths().chain(&run.input.tools) {
        ensure!(
            !is_standard_input(path),
            "--watch needs files, because standard input is read once"
        );
        let metadata =
            path.metadata().map_err(|error| Failure::unreadable(path.display(), error))?;
        let is_lasting = metadata.is_file() || metadata.is_dir();
        ensure!(is_lasting, "--watch needs files, and {} is a stream", path.display());
    }
    publish::ensure_nothing_is_overwritten(&run.output)?;
    let outputs = run.output.html.iter().chain(&run.output.sarif).chain(&run.record);
    let mut watcher =
        Watcher::blind_to(outputs.map(|file| absolute_allowing_missing(file)).collect());
    let (mut consulted, mut history) = (BTreeSet::new(), History::default());
    loop {
        // The problem matcher of the VS Code extension knows this line and the one after the check.
        streams.aside("citecheck: checking");
        let config = plan::config_of(run);
        let named = named_places(run, config.as_ref().ok());
        watcher.watch(places(run, &named, &consulted));
        history.budget = ReplyBudget::default();
        let plan = config.and_then(|config| plan::of(run, config, &mut history.budget));
        let checked = plan.and_then(|mut plan| {
            consulted = WatchedPlace::of_consulted(plan.workspace.project().consulted()).collect();
            watcher.watch(places(run, &named, &consulted));
            publish::ensure_nothing_is_overwritten(&run.output)?;
            lint::call_and_check(run, &mut plan, &mut history, streams)
        });
        if let Err(error) = checked {
            publish::failure(&error, &run.output, streams);
        }
        streams.aside("citecheck: waiting for a change");
        if !wait_for_a_change(&mut watcher) {
            return Ok(());
        }
        if run.output.format == Format::Text && io::stdout().is_terminal() {
            Streams::plain(|output| output.write_all(CLEAR_SCREEN))?;
        }
    }
}

fn places(
    run: &Run,
    named: &BTreeSet<WatchedPlace>,
    consulted: &BTreeSet<WatchedPlace>,
) -> BTreeSet<WatchedPlace> {
    let mut places = named | consulted;
    // A server may keep a JSON file of its own in the project, and each call would set off the next.
    if run.calling.is_some() {
        places.retain(|place| matches!(place, WatchedPlace::File(_) | WatchedPlace::Recordings(_)));
    }
    places
}

/// The places that the arguments and the config name.
fn named_places(Run { input, .. }: &Run, config: Option<&Config>) -> BTreeSet<WatchedPlace> {
    let mut places = BTreeSet::new();
    for path in input.paths() {
        places.extend(WatchedPlace::around(&absolute_allowing_missing(path)));
    }
    let files = input.tools.iter().chain(&input.config);
    places.extend(files.map(|file| WatchedPlace::File(absolute_allowing_missing(file))));
    let responses =
        input.responses.as_ref().or(config.and_then(|config| config.responses.as_ref()));
    places.extend(
        responses.map(|folder| WatchedPlace::Recordings(absolute_allowing_missing(folder))),
    );
    places
}

/// False if the reader of the output leaves first.
fn wait_for_a_change(watcher: &mut Watcher) -> bool {
    while !watcher.has_changed() {
        if pipe::has_the_reader_left() {
            return false;
        }
        thread::sleep(watcher.pause());
    }
    for _ in 0..MOST_SETTLING_LOOKS {
        thread::sleep(SETTLING_TIME);
        if !watcher.has_changed() {
            break;
        }
    }
    true
}
