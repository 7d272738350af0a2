//! `cargo bench`: `--check-links` on a slow site beside curl, and on a site that never answers.

#[expect(dead_code, reason = "the tests use the rest of the mock")]
#[path = "../tests/cli/mock.rs"]
mod mock;

use std::fs;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use mock::{Mock, Response};
use serde_json::{Value, json};
use tempfile::TempDir;

const REPLIES: usize = 8;
const LINKS_IN_A_REPLY: usize = 25;

fn main() -> Result<()> {
    let slow = site(Duration::from_millis(50));
    let mut curl = Command::new("curl");
    curl.args([
        "--silent",
        "--noproxy",
        "*",
        "--parallel",
        "--parallel-immediate",
        "--parallel-max",
        "4",
    ]);
    curl.arg(slow.url(&format!("/kb/[1-{}]", REPLIES * LINKS_IN_A_REPLY))).stderr(Stdio::null());
    let times = [check(&slow)?, time(&mut curl)?, check(&site(Duration::from_secs(3600)))?];
    println!(
        "| 200 links of 50 ms | curl, four at a time | 200 links that never answer |\n|--:|--:|--:|"
    );
    println!("| {} |", times.map(|it| format!("{:.1} s", it.as_secs_f64())).join(" | "));
    Ok(())
}

fn site(delay: Duration) -> Mock {
    Mock::start(move |request| {
        thread::sleep(delay);
        Response::new(if request.target.ends_with(char::is_numeric) { 200 } else { 404 }, "")
    })
}

fn check(site: &Mock) -> Result<Duration> {
    let folder = TempDir::new()?;
    fs::write(
        folder.path().join("citecheck.json"),
        json!({"links": [site.url("/*")]}).to_string(),
    )?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_citecheck"));
    for reply in 0..REPLIES {
        let item =
            |number| json!({"title": "Bees", "url": site.url(&format!("/kb/{reply}0{number}"))});
        let (name, items) =
            (format!("{reply}.json"), (0..LINKS_IN_A_REPLY).map(item).collect::<Value>());
        fs::write(folder.path().join(&name), json!({"results": items}).to_string())?;
        command.arg(name);
    }
    time(command.arg("--check-links").current_dir(folder.path()))
}

fn time(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    ensure!(
        command.stdin(Stdio::null()).stdout(Stdio::null()).status()?.success(),
        "{command:?} failed"
    );
    Ok(start.elapsed())
}
