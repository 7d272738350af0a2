//! One entry of a suite's `expected.json`, and what it asks of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::sandbox::{Report, Run, Sandbox, elements, text};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub name: String,
    /// It runs in a copy of this folder of its suite.
    r#in: String,
    /// The arguments of runs that come first.
    before: Vec<Vec<String>>,
    /// After those runs, each of these files gets the content of another.
    then: BTreeMap<String, String>,
    env: BTreeMap<String, String>,
    args: Vec<String>,
    stdin: Option<String>,
    exit: i32,
    /// These must be reported. No other may be an error, unless the case is `loose`.
    rules: BTreeSet<String>,
    loose: bool,
    /// No other rule may be a warning either.
    quiet: bool,
    absent: Vec<String>,
    citations: Option<Vec<Map<String, Value>>>,
    /// Each key is a function, and `*` is the entry without a name.
    verdicts: Map<String, Value>,
    gates: Map<String, Value>,
    next: Vec<String>,
    not_next: Vec<String>,
    mentions: Vec<String>,
    avoids: Vec<String>,
    suggests: Option<String>,
    unsuggested: Vec<String>,
    fix: Option<Fix>,
    hides: Vec<String>,
    keeps: Vec<String>,
    called: BTreeMap<String, Map<String, Value>>,
    uncalled: Vec<String>,
    written: BTreeMap<String, Vec<String>>,
    unwritten: BTreeMap<String, Vec<String>>,
    shows: Vec<String>,
    lacks: Vec<String>,
    most_lines: Option<usize>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Fix {
    IsProposed(bool),
    /// After `--fix`, the manifest holds each text, and the case passes.
    Writes(Vec<String>),
}

#[track_caller]
fn assert_holds(whole: &str, wanted: &[String], unwanted: &[String]) {
    wanted.iter().for_each(|part| assert!(whole.contains(part), "no `{part}` in: {whole}"));
    unwanted.iter().for_each(|part| assert!(!whole.contains(part), "`{part}` is in: {whole}"));
}

impl Case {
    pub fn needs_unix(&self) -> bool {
        self.args.iter().any(|word| word.starts_with("env "))
    }

    pub fn verify(&self, suite: &str, path: &OsStr) {
        let sandbox =
            Sandbox::new().with_copy(&format!("fixtures/cases/{suite}/{}", self.r#in), "");
        let input = self.stdin.as_ref().map(|file| sandbox.bytes(file)).unwrap_or_default();
        let run_with = |flags: &str, arguments: &[String]| {
            Run::piped(
                sandbox.command(flags).args(arguments).envs(&self.env).env("PATH", path),
                &input,
            )
        };
        let run = |flags: &str| run_with(flags, &self.args);
        for arguments in &self.before {
            run_with("", arguments);
        }
        for (file, source) in &self.then {
            fs::copy(sandbox.path(source), sandbox.path(file)).unwrap();
        }
        let kept: Vec<_> = self.keeps.iter().map(|file| (file, sandbox.bytes(file))).collect();

        let first = run("--format json");
        assert_eq!(first.status, self.exit, "{first:?}");
        if self.exit == 2 {
            assert_holds(&first.stderr, &self.mentions, &self.avoids);
        } else {
            self.verify_findings(&first.report());
            self.verify_members(&first.report());
        }
        kept.into_iter().for_each(|(file, bytes)| assert_eq!(sandbox.bytes(file), bytes, "{file}"));
        self.verify_effects(&sandbox);
        if !self.shows.is_empty() || !self.lacks.is_empty() || self.most_lines.is_some() {
            let shown = run("").stdout;
            assert_holds(&shown, &self.shows, &self.lacks);
            assert!(self.most_lines.is_none_or(|most| shown.lines().count() <= most), "{shown}");
        }
        for format in
            ["text", "short", "json", "github", "sarif"].iter().filter(|_| !self.hides.is_empty())
        {
            let Run { stdout, stderr, .. } = run(&format!("-v --format {format} --html page.html"));
            assert_holds(&(stdout + &stderr + &sandbox.all_text("page.html")), &[], &self.hides);
        }
        match &self.fix {
            Some(Fix::IsProposed(is_so)) => assert_eq!(run("--diff").stdout.contains("@@"), *is_so),
            Some(Fix::Writes(texts)) => {
                assert_eq!(run("--fix").status, 0);
                assert_holds(&sandbox.text("ai-plugin.json"), texts, &[]);
            }
            None => {}
        }
    }

    fn verify_findings(&self, report: &Report) {
        assert_holds(&report.words(), &self.mentions, &self.avoids);
        let counts = |finding: &&Value| {
            let rule = text(&finding["rule"]).to_owned();
            let is_loud = match text(&finding["level"]) {
                "error" => !self.loose,
                level => self.quiet && level == "warning",
            };
            is_loud || self.rules.contains(&rule) || self.absent.contains(&rule)
        };
        let found =
            report.diagnostics().iter().filter(counts).map(|it| text(&it["rule"]).to_owned());
        assert_eq!(found.collect::<BTreeSet<_>>(), self.rules, "{}", report.words());
        let edits_of = |fix: &Value| -> String {
            elements(&fix["edits"]).iter().map(|edit| text(&edit["text"])).collect()
        };
        let suggestions = report.diagnostics().iter().flat_map(|it| elements(&it["suggestions"]));
        let suggested: String = suggestions.map(edits_of).collect();
        let fixed: String = report.diagnostics().iter().map(|it| edits_of(&it["fix"])).collect();
        assert_holds(&suggested, self.suggests.as_slice(), &self.unsuggested);
        assert_holds(&fixed, &[], &self.unsuggested);
    }

    fn verify_members(&self, report: &Report) {
        if let Some(wanted) = &self.citations {
            assert_eq!(report.citations().len(), wanted.len());
            for (found, wanted) in report.citations().into_iter().zip(wanted) {
                wanted.iter().for_each(|(member, value)| assert_eq!(&found[member], value));
            }
        }
        for (member, wanted) in [("verdict", &self.verdicts), ("gate", &self.gates)] {
            for (function, value) in wanted {
                let mut entries = elements(&report.json["functions"]).iter();
                let entry = entries.find(|entry| entry["name"].as_str().unwrap_or("*") == function);
                assert_eq!(&entry.unwrap()[member], value, "{function}");
            }
        }
        assert_holds(&report.json["next"].to_string(), &self.next, &self.not_next);
    }

    fn verify_effects(&self, sandbox: &Sandbox) {
        let log = sandbox.all_text("called.log");
        let calls: Vec<(String, Value)> =
            log.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        for (tool, wanted) in &self.called {
            let has_them = |sent: &Value| wanted.iter().all(|(name, value)| sent[name] == *value);
            assert!(calls.iter().any(|(name, sent)| name == tool && has_them(sent)), "{log}");
        }
        assert!(!calls.iter().any(|(name, _)| self.uncalled.contains(name)), "{log}");
        self.written
            .iter()
            .for_each(|(path, texts)| assert_holds(&sandbox.all_text(path), texts, &[]));
        self.unwritten
            .iter()
            .for_each(|(path, texts)| assert_holds(&sandbox.all_text(path), &[], texts));
    }
}
