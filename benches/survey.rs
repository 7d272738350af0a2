//! `cargo bench`: a survey of six tools beside six calls of the MCP Inspector, and surveys of many
//! tools that need each other's ids.

#[expect(dead_code, reason = "the tests use the rest of the mock")]
#[path = "../tests/cli/mock.rs"]
mod mock;
#[path = "../tests/cli/server.rs"]
mod server;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

const TOOLS: [&str; 6] = ["notes", "pages", "people", "policies", "tickets", "videos"];
const RUNS: usize = 5;

fn main() -> Result<()> {
    beside_the_inspector()?;
    let [(few, _), (many, most_calls)] = [chain(100)?, chain(1000)?];
    println!(
        "\n| 100 tools in a chain | 1,000 | Factor | Most calls of one tool |\n|--:|--:|--:|--:|"
    );
    println!(
        "| {} ms | {} ms | {:.1} | {most_calls} |",
        few.as_millis(),
        many.as_millis(),
        many.div_duration_f64(few)
    );
    Ok(())
}

/// Each tool needs an id that only the next one in the list returns, and takes only the last of
/// three. It gives the median time, and the most calls that one run made of one tool.
fn chain(length: usize) -> Result<(Duration, usize)> {
    // The `x` keeps a noun from being an English word such as `of`.
    let noun = |index: usize| -> String {
        let digits = index.to_string().into_bytes().into_iter();
        std::iter::once('x').chain(digits.map(|digit| char::from(digit - b'0' + b'f'))).collect()
    };
    let tool = |index| {
        let id = format!("{}_id", noun(index + 1));
        let required = if index + 1 < length { vec![id.as_str()] } else { Vec::new() };
        server::reader(&format!("list_{}", noun(index)), &required)
    };
    let server = server::mcp((0..length).map(tool).collect(), |request, _, arguments| {
        let item = |id| json!({"id": id, "title": "A", "url": format!("https://example.com/{id}")});
        let is_known = arguments.as_object().into_iter().flatten().all(|(_, id)| id == "c");
        let reply = if is_known {
            json!({"results": (["a", "b", "c"].map(item))})
        } else {
            json!({"error": "no such id"})
        };
        server::answer(request, reply)
    });
    let survey = ["--server", &server.url("/mcp"), "-D", "unproved"];
    let mut times = (0..RUNS)
        .map(|_| time(env!("CARGO_BIN_EXE_citecheck").as_ref(), &survey))
        .collect::<Result<Vec<_>>>()?;
    let mut calls: HashMap<_, usize> = HashMap::new();
    for request in server.requests().iter().filter(|request| request.action() == "tools/call") {
        *calls.entry(request.json()["params"]["name"].to_string()).or_default() += 1;
    }
    Ok((*times.select_nth_unstable(RUNS / 2).1, calls.into_values().max().unwrap_or(0) / RUNS))
}

fn beside_the_inspector() -> Result<()> {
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
