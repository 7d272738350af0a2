//! A bad and a good example of a rule, cut from its fixtures for the page of rules.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use diffy::{DiffOptions, HunkRange};

use crate::sandbox::in_repository;

pub fn of(rule: &str) -> String {
    let folders =
        ["bad", "good"].map(|kind| in_repository(&format!("fixtures/rules/{rule}/{kind}")));
    let names: BTreeSet<_> = folders.iter().flat_map(|folder| names_in(folder)).collect();
    let mut sides = [String::from("\n**Bad**\n"), String::from("\n**Good**\n")];
    for name in names {
        let [bad, good] =
            folders.each_ref().map(|it| fs::read_to_string(it.join(&name)).unwrap_or_default());
        let patch = DiffOptions::new().set_context_len(2).create_patch(&bad, &good);
        let hunks = patch.hunks();
        if hunks.is_empty() {
            continue;
        }
        let lines =
            |range: HunkRange| range.start().saturating_sub(1)..range.end().saturating_sub(1);
        let in_bad = hunks.iter().map(|hunk| lines(hunk.old_range()));
        let in_good = hunks.iter().map(|hunk| lines(hunk.new_range()));
        sides[0] += &excerpt(&name, &bad, in_bad.collect());
        sides[1] += &excerpt(&name, &good, in_good.collect());
    }
    sides.concat()
}

fn names_in(folder: &Path) -> Vec<String> {
    let files = ignore::Walk::new(folder).map(|entry| entry.unwrap().into_path());
    let name =
        |file: &Path| file.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    files.filter(|path| path.is_file()).map(|file| name(&file)).collect()
}

fn excerpt(name: &str, text: &str, ranges: Vec<Range<usize>>) -> String {
    const MOST_LINES: usize = 18;
    const WIDEST: usize = 160;
    if text.is_empty() {
        return format!("\nThere is no `{name}`.\n");
    }
    let all: Vec<_> = text.lines().collect();
    let parts: Vec<_> = ranges.into_iter().map(|range| all[range].to_vec()).collect();
    let indents = parts.iter().flatten().map(|line| line.len() - line.trim_start().len());
    let indent = indents.min().unwrap_or(0);
    let shorten = |line: &&str| match line[indent..].char_indices().nth(WIDEST) {
        Some((end, _)) => format!("{}…", &line[indent..indent + end]),
        None => line[indent..].to_owned(),
    };
    let parts: Vec<Vec<_>> = parts.iter().map(|part| part.iter().map(shorten).collect()).collect();
    let mut lines = parts.join(&"…".to_owned());
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES - 1.., ["…".to_owned()]);
    }
    format!("\n`{name}`\n\n```text\n{}\n```\n", lines.join("\n"))
}
