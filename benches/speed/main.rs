//! `cargo bench`: the release binary beside jq, and against itself on ten times the input.

mod inputs;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wait4::Wait4;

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
    beside_jq(&jq, 10, 201)?;
    beside_jq(&jq, 100_000, 21)?;
    println!("\n| Input | Size | Time | At 10 times the size | Factor |\n|---|--:|--:|--:|--:|");
    inputs::GROWING.iter().try_for_each(scale)
}

fn beside_jq(jq: &OsString, items: usize, runs: usize) -> Result<()> {
    let folder = TempDir::new()?;
    inputs::sound_items(folder.path(), items)?;
    let input = folder.path().join(inputs::RESPONSE).metadata()?.len() as f64;
    let mut jq = Command::new(jq);
    jq.args([JQ_FILTER, inputs::RESPONSE]).current_dir(folder.path());
    let [ours, theirs] = medians([citecheck(folder.path()), jq], runs)?;
    let cell = |cost: &Cost| {
        format!("{}, {:.0} MiB", cost.milliseconds(), cost.peak_bytes as f64 / MEBIBYTE)
    };
    let memory = ours.peak_bytes as f64 / input;
    println!(
        "| {items} | {:.3} MB | {} | {} | {:.2} | {} |",
        input / 1e6,
        cell(&ours),
        cell(&theirs),
        ours.time.div_duration_f64(theirs.time),
        if input > MEBIBYTE { format!("{memory:.1}") } else { String::new() },
    );
    Ok(())
}

fn scale(&(name, size, make): &inputs::Growing) -> Result<()> {
    let (small, large) = (TempDir::new()?, TempDir::new()?);
    make(small.path(), size)?;
    make(large.path(), 10 * size)?;
    let [small, large] = medians([citecheck(small.path()), citecheck(large.path())], 7)?;
    let factor = large.time.div_duration_f64(small.time);
    println!(
        "| {name} | {size} | {} | {} | {factor:.1} |",
        small.milliseconds(),
        large.milliseconds()
    );
    Ok(())
}

fn citecheck(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_citecheck"));
    command.current_dir(folder).args(["--format", "json", "--fail-on", "never", inputs::PROJECT]);
    command.args(folder.join(inputs::RESPONSE).exists().then_some(inputs::RESPONSE));
    command
}

/// The commands take turns, so that whatever else the machine does falls on both.
fn medians(mut commands: [Command; 2], runs: usize) -> Result<[Cost; 2]> {
    let mut costs = [Vec::new(), Vec::new()];
    for _ in 0..runs {
        for (command, costs) in commands.iter_mut().zip(&mut costs) {
            costs.push(measure(command)?);
        }
    }
    Ok(costs.map(|mut costs| {
        costs.sort_by_key(|cost| cost.time);
        costs.swap_remove(runs / 2)
    }))
}

fn measure(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let usage = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(usage.status.success(), "{command:?} failed");
    Ok(Cost { time: start.elapsed(), peak_bytes: usage.rusage.maxrss })
}
