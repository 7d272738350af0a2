//! `cargo bench --bench editor [-- PLUGINS EDITS]`: from a keystroke to its findings, and the
//! language server's memory over many edits.

mod inputs;
mod session;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use session::Session;

const MEBIBYTE: f64 = (1 << 20) as f64;

fn main() -> Result<()> {
    let mut sizes = std::env::args().filter_map(|argument| argument.parse().ok());
    let (plugins, edits) = (sizes.next().unwrap_or(50), sizes.next().unwrap_or(10_000));
    ensure!(plugins > 0 && edits >= 10, "it takes at least 1 plugin and 10 edits");
    let folder = TempDir::new()?;
    inputs::write(folder.path(), plugins)?;
    println!("| Plugins | Edits | Median | 99th percentile | Peak memory |\n|--:|--:|--:|--:|--:|");
    // Memory is flat if ten times the edits reach the same peak.
    for edits in [edits / 10, edits] {
        let (times, peak_bytes) = type_in(&folder, edits)?;
        let [median, tail] = [50, 99].map(|share| times[edits * share / 100].as_secs_f64() * 1e3);
        let memory = peak_bytes as f64 / MEBIBYTE;
        println!("| {plugins} | {edits} | {median:.1} ms | {tail:.1} ms | {memory:.1} MiB |");
    }
    Ok(())
}

/// Types a path and deletes it again, over and over. Gives the sorted times and the peak memory.
fn type_in(folder: &TempDir, edits: usize) -> Result<(Vec<Duration>, u64)> {
    let mut session = Session::start(folder.path(), &inputs::manifest_file(folder.path(), 0))?;
    let lengths = (0..inputs::URL_PATH.len()).chain((1..=inputs::URL_PATH.len()).rev());
    let mut times = Vec::new();
    for length in lengths.cycle().take(edits) {
        let text = inputs::manifest(0, &inputs::URL_PATH[..length]);
        let start = Instant::now();
        let findings = session.edit(&text)?;
        times.push(start.elapsed());
        ensure!((findings == 0) == (length == inputs::URL_PATH.len()), "wrong findings for {text}");
    }
    times.sort();
    Ok((times, session.end()?))
}
