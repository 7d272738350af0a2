//! `cargo bench`: the release binary beside jq, and against itself on ten times the input.

mod inputs;

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wait4::Wait4;

const THIS_BUILD: &str = env!("CARGO_BIN_EXE_citecheck");
const JQ_FILTER: &str = ".content[0].text|fromjson|.results[]|{title,url}";
const MEBIBYTE: f64 = (1 << 20) as f64;

struct Cost {
    time: Duration,
    peak_bytes: u64,
}

impl Cost {
    fn milliseconds(&self) -> String {
        let milliseconds = self.time.as_secs_f64() * 1e3;
        format!("{milliseconds:.0$} ms", usize::from(milliseconds < 10.0))
    }
}

fn main() -> Result<()> {
    let jq = std::env::var_os("JQ").unwrap_or("jq".into());
    let version = Command::new(&jq).arg("--version").output();
    let version = version.context("the benchmark needs jq 1.8, on PATH or named by JQ")?.stdout;
    println!(
        "| Items | Input | citecheck | {} | Time ÷ jq's time | Memory ÷ input size |",
        String::from_utf8_lossy(&version).trim()
    );
    println!("|--:|--:|--:|--:|--:|--:|");
    let baseline = std::env::var_os("BASELINE");
    beside_jq(&jq, baseline.as_deref(), 10, 201)?;
    beside_jq(&jq, baseline.as_deref(), 100_000, 21)?;
    println!("\n| Input | Size | Time | At 10 times the size | Factor |\n|---|--:|--:|--:|--:|");
    inputs::GROWING.iter().try_for_each(scale)
}

/// `baseline` is another build of citecheck, which gets a row of its own.
fn beside_jq(jq: &OsStr, baseline: Option<&OsStr>, items: usize, runs: usize) -> Result<()> {
    let folder = TempDir::new()?;
    inputs::sound_items(folder.path(), items)?;
    let input = folder.path().join(inputs::RESPONSE).metadata()?.len() as f64;
    let mut jq = Command::new(jq);
    jq.args([JQ_FILTER, inputs::RESPONSE]).current_dir(folder.path());
    let mut commands = vec![jq];
    for (index, build) in [THIS_BUILD.as_ref()].into_iter().chain(baseline).enumerate() {
        // A file that was just linked starts a tenth slower than a copy, so each build is copied.
        let copy = folder.path().join(format!("citecheck-{index}{}", std::env::consts::EXE_SUFFIX));
        std::fs::copy(build, &copy).with_context(|| format!("cannot copy {}", build.display()))?;
        commands.push(citecheck(copy.as_ref(), folder.path()));
    }
    let costs = medians(commands, runs)?;
    let theirs = &costs[0];
    let cell = |cost: &Cost| {
        format!("{}, {:.0} MiB", cost.milliseconds(), cost.peak_bytes as f64 / MEBIBYTE)
    };
    for (ours, label) in costs[1..].iter().zip(["", ", baseline"]) {
        let memory = ours.peak_bytes as f64 / input;
        println!(
            "| {items}{label} | {:.3} MB | {} | {} | {:.2} | {} |",
            input / 1e6,
            cell(ours),
            cell(theirs),
            ours.time.div_duration_f64(theirs.time),
            if input > MEBIBYTE { format!("{memory:.1}") } else { String::new() },
        );
    }
    Ok(())
}

fn scale(&(name, size, make): &inputs::Growing) -> Result<()> {
    let (small, large) = (TempDir::new()?, TempDir::new()?);
    make(small.path(), size)?;
    make(large.path(), 10 * size)?;
    let commands = [&small, &large].map(|folder| citecheck(THIS_BUILD.as_ref(), folder.path()));
    let costs = medians(commands.into(), 7)?;
    let (small, large) = (&costs[0], &costs[1]);
    let factor = large.time.div_duration_f64(small.time);
    println!(
        "| {name} | {size} | {} | {} | {factor:.1} |",
        small.milliseconds(),
        large.milliseconds()
    );
    Ok(())
}

fn citecheck(binary: &OsStr, folder: &Path) -> Command {
    let mut command = Command::new(binary);
    command.current_dir(folder).args(["--format", "json", "--fail-on", "never", inputs::PROJECT]);
    command.args(folder.join(inputs::RESPONSE).exists().then_some(inputs::RESPONSE));
    if let Ok(variables) = std::fs::read_to_string(folder.join(inputs::VARIABLES)) {
        command.arg("--live").envs(variables.lines().filter_map(|line| line.split_once('=')));
        command.stderr(Stdio::null());
    }
    command
}

/// The commands take turns, so that whatever else the machine does falls on all.
fn medians(commands: Vec<Command>, runs: usize) -> Result<Vec<Cost>> {
    let mut entries: Vec<_> = commands.into_iter().map(|command| (command, Vec::new())).collect();
    let mut order: Vec<_> = (0..entries.len()).collect();
    for _ in 0..runs {
        for &index in &order {
            let (command, costs) = &mut entries[index];
            costs.push(measure(command)?);
        }
        // The command after the first one starts with colder caches, so the others change places.
        order[1..].reverse();
    }
    let median = |(_, mut costs): (Command, Vec<Cost>)| {
        costs.sort_by_key(|cost| cost.time);
        costs.swap_remove(runs / 2)
    };
    Ok(entries.into_iter().map(median).collect())
}

fn measure(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let usage = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn()?.wait4()?;
    // The one input with a server has no server that runs, and its response is still checked.
    let status = if command.get_args().any(|it| it == "--live") { 2 } else { 0 };
    ensure!(usage.status.code() == Some(status), "{command:?} failed");
    Ok(Cost { time: start.elapsed(), peak_bytes: usage.rusage.maxrss })
}
