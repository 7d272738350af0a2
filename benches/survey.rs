//! `cargo bench`: a survey of six tools beside six calls of the MCP Inspector, on one local server.

#[expect(dead_code, reason = "the tests use the rest of the mock")]
#[path = "../tests/cli/mock.rs"]
mod mock;
#[path = "../tests/cli/server.rs"]
mod server;

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

const TOOLS: [&str; 6] = ["notes", "pages", "people", "policies", "tickets", "videos"];
const RUNS: usize = 5;

fn main() -> Result<()> {
    let inspector = std::env::var_os("INSPECTOR").unwrap_or("mcp-inspector".into());
    let tools = json!(TOOLS.map(|name| server::reader(name, &["query"])));
    let server = server::mcp(tools, |request, tool, _| {
        let item = |number| json!({"title": tool, "url": format!("https://example.com/{number}")});
        server::answer(request, json!({"results": (0..10).map(item).collect::<Value>()}))
    });
    let address = server.url("/mcp");
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let survey = ["--server", &address, "--query", "travel", "-D", "unproved"];
        ours.push(time(env!("CARGO_BIN_EXE_citecheck").as_ref(), &survey)?);
        let call = |tool| {
            let method = ["--cli", &address, "--method", "tools/call"];
            time(
                &inspector,
                &[method, ["--tool-name", tool, "--tool-arg", "query=travel"]].concat(),
            )
        };
        let calls: Result<Duration> = TOOLS.into_iter().map(call).sum();
        theirs.push(
            calls
                .context("the benchmark needs the MCP Inspector, on PATH or named by INSPECTOR")?,
        );
    }
    let [ours, theirs] = [ours, theirs].map(|mut times| *times.select_nth_unstable(RUNS / 2).1);
    println!("| Survey of six tools | Six Inspector calls | Share |\n|--:|--:|--:|");
    let share = theirs.div_duration_f64(ours);
    println!("| {} ms | {} ms | 1/{share:.0} |", ours.as_millis(), theirs.as_millis());
    Ok(())
}

fn time(program: &OsStr, arguments: &[&str]) -> Result<Duration> {
    let folder = TempDir::new()?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder.path()).stdin(Stdio::null()).stdout(Stdio::null());
    let start = Instant::now();
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(start.elapsed())
}
