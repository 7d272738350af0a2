//! `--explain` and `--list-rules`, from the rules themselves.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use serde_json::json;

use super::escape::write_json;
use super::wrap;
use crate::rules::{self, Rule};

const WIDTH: usize = 80;

pub fn list(output: &mut dyn Write) -> io::Result<()> {
    let width = rules::ALL.iter().map(|rule| rule.name.len()).max().unwrap_or(0);
    rules::ALL.iter().try_for_each(|rule| {
        writeln!(output, "{:width$}  {:7}  {}", rule.name.bold(), rule.level.name(), rule.summary)
    })
}

pub fn list_as_json(output: impl Write) -> io::Result<()> {
    let entry = |rule: &&Rule| json!({"name": rule.name, "level": rule.level.name(), "summary": rule.summary, "explanation": rule.explanation});
    write_json(output, &rules::ALL.iter().map(entry).collect::<Vec<_>>())
}

pub fn explain(output: &mut dyn Write, rule: &Rule) -> io::Result<()> {
    writeln!(
        output,
        "{} ({})\n\n{}.\n\n{}",
        rule.name.bold(),
        rule.level.name(),
        rule.summary,
        wrap::lines(rule.explanation, WIDTH).join("\n")
    )
}
