//! `--watch`: the same check, again after each change.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ArgMatches;

use super::arguments::{Arguments, Format};
use super::operand::is_standard_input;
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
pub fn run(arguments: &Arguments, matches: &ArgMatches, streams: Streams) -> Result<()> {
    for path in arguments.paths().chain(&arguments.tools) {
        ensure!(
            !is_standard_input(path),
            "--watch needs files, because standard input is read once"
        );
        let metadata =
            path.metadata().map_err(|error| Failure::unreadable(path.display(), error))?;
        let is_lasting = metadata.is_file() || metadata.is_dir();
        ensure!(is_lasting, "--watch needs files, and {} is a stream", path.display());
    }
    publish::ensure_nothing_is_overwritten(arguments)?;
    let outputs = arguments.html.iter().chain(&arguments.sarif).chain(&arguments.live.record);
    let mut watcher =
        Watcher::blind_to(outputs.map(|file| absolute_allowing_missing(file)).collect());
    let (mut consulted, mut history) = (BTreeSet::new(), History::default());
    loop {
        // The problem matcher of the VS Code extension knows this line and the one after the check.
        streams.aside("citecheck: checking");
        watcher.watch(places(arguments, &consulted));
        history.budget = ReplyBudget::default();
        let plan = plan::of(arguments, arguments.levels(matches), &mut history.budget);
        let checked = plan.and_then(|mut plan| {
            plan.workspace.files();
            consulted = WatchedPlace::of_consulted(plan.workspace.project().consulted()).collect();
            watcher.watch(places(arguments, &consulted));
            publish::ensure_nothing_is_overwritten(arguments)?;
            lint::run(arguments, plan, &mut history, streams)
        });
        if let Err(error) = checked {
            streams.error(format_args!("{error:#}"));
        }
        streams.aside("citecheck: waiting for a change");
        if !wait_for_a_change(&mut watcher) {
            return Ok(());
        }
        if arguments.format == Format::Text && io::stdout().is_terminal() {
            Streams::plain(|output| output.write_all(CLEAR_SCREEN))?;
        }
    }
}

fn places(arguments: &Arguments, consulted: &BTreeSet<WatchedPlace>) -> BTreeSet<WatchedPlace> {
    let mut places = &named_places(arguments) | consulted;
    // A server may keep a JSON file of its own in the project, and each call would set off the next.
    if arguments.live.is_given() {
        places.retain(|place| matches!(place, WatchedPlace::File(_) | WatchedPlace::Recordings(_)));
    }
    places
}

/// The places that the arguments and the config name.
fn named_places(arguments: &Arguments) -> BTreeSet<WatchedPlace> {
    let mut places = BTreeSet::new();
    for path in arguments.paths() {
        places.extend(WatchedPlace::around(&absolute_allowing_missing(path)));
    }
    let files = arguments.tools.iter().chain(&arguments.config);
    places.extend(files.map(|file| WatchedPlace::File(absolute_allowing_missing(file))));
    // The check reports a config that cannot be read.
    let config = Config::load(arguments.config.as_deref(), &arguments.path).unwrap_or_default();
    let responses = arguments.responses.as_ref().or(config.responses.as_ref());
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
