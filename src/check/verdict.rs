//! What is known of each tool. "No findings" must never be mistaken for "it works".

use crate::diagnostic::Level;
use crate::diagnostic::wording::count;
use crate::manifest::{Function, Path};
use crate::rules::{self, Rule, Tool, ToolSchema};

/// The order is that of reports, from the worst news to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Dead,
    Suspect,
    Unknown,
    Likely,
    Uncited,
    Proved,
}

impl Verdict {
    pub const ALL: [Self; 6] =
        [Self::Dead, Self::Suspect, Self::Unknown, Self::Likely, Self::Uncited, Self::Proved];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "dead",
            Self::Suspect => "suspect",
            Self::Unknown => "unknown",
            Self::Likely => "likely",
            Self::Uncited => "uncited",
            Self::Proved => "proved",
        }
    }

    pub fn passes_the_gate(self) -> bool {
        matches!(self, Self::Proved | Self::Uncited)
    }
}

pub const NOT_COMPILED: &str =
    "this TypeSpec project is not compiled yet; compile it, as with `atk package`";

pub struct Judgement {
    pub manifest: Option<String>,
    /// There is none for the tools of a plugin that are not known at all.
    pub name: Option<String>,
    pub verdict: Verdict,
    pub reason: String,
    pub clickable: usize,
    pub items: usize,
}

/// What a tool's responses gave.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub clickable: usize,
    pub items: usize,
}

impl Judgement {
    /// `broken` has the rules that fired on the tool, before any level or ignore is applied.
    pub fn of(tool: &Tool, schema: &ToolSchema, broken: &[&Rule], tally: Tally) -> Self {
        let (verdict, reason) = verdict(tool, schema, broken, tally);
        Self {
            manifest: tool.plugin.map(|plugin| plugin.name().to_owned()),
            name: tool.name.map(str::to_owned),
            verdict,
            reason,
            clickable: tally.clickable,
            items: tally.items,
        }
    }

    pub fn note_that_it_was_not_called(&mut self, reason: &str, has_a_recording: bool) {
        self.reason = match self.verdict {
            Verdict::Unknown if !has_a_recording => reason.to_owned(),
            _ if has_a_recording => format!("{}, by its recording; {reason}", self.reason),
            _ => format!("{}; {reason}", self.reason),
        };
    }

    pub fn of_an_unparsed_manifest(manifest: &str) -> Self {
        Self {
            manifest: Some(manifest.to_owned()),
            name: None,
            verdict: Verdict::Dead,
            reason: "the manifest does not parse".to_owned(),
            clickable: 0,
            items: 0,
        }
    }

    pub fn of_an_uncompiled_app(manifest: &str) -> Self {
        let reason = NOT_COMPILED.to_owned();
        Self { verdict: Verdict::Unknown, reason, ..Self::of_an_unparsed_manifest(manifest) }
    }
}

fn verdict(tool: &Tool, schema: &ToolSchema, broken: &[&Rule], tally: Tally) -> (Verdict, String) {
    let cite = |rule: &Rule| format!("see {}", rule.name);
    let error = broken.iter().find(|rule| rule.level == Level::Error);
    if let Some(no_source) = tool.no_source {
        return (Verdict::Uncited, no_source.reason().to_owned());
    }
    if let Some(rule) = error.or(broken.iter().find(|rule| rules::DEADLY.contains(rule))) {
        return (Verdict::Dead, cite(rule));
    }
    if let Some(reason) = fault_elsewhere(tool) {
        return (Verdict::Dead, reason.to_owned());
    }
    if let Some(rule) = broken.iter().find(|rule| rules::DOUBTING.contains(rule)) {
        return (Verdict::Suspect, cite(rule));
    }
    if tool.has_a_proof {
        return (Verdict::Proved, count(tally.clickable, "clickable citation"));
    }
    if tool.has_a_response() {
        let reason = if tally.items == 0 && !has_a_placeholder(tool) {
            "no response has an item with a link"
        } else {
            "a placeholder decides its paths, and --env fills it in"
        };
        return (Verdict::Unknown, reason.to_owned());
    }
    let (verdict, reason) = if schema.contradicts_the_link(tool.mapping) {
        (Verdict::Suspect, "see path-not-in-schema")
    } else if schema.promises_a_link(tool.mapping) {
        (Verdict::Likely, "no response, but its schema has the link")
    } else if tool.name.is_none() {
        (Verdict::Unknown, "its tools are not known")
    } else if schema.response.is_present() {
        (Verdict::Unknown, "no response, and its schema does not say")
    } else {
        (Verdict::Unknown, "no response and no schema")
    };
    (verdict, reason.to_owned())
}

/// An error that is reported of the plugin or of a file, and breaks this tool.
fn fault_elsewhere(tool: &Tool) -> Option<&'static str> {
    let plugin = tool.plugin?;
    let runtimes = match tool.name {
        Some(name) => plugin.runtimes.of(name),
        None => plugin.runtimes.all.iter().collect(),
    };
    let has = |is_so: fn(&Function) -> bool| tool.function.is_some_and(is_so);
    if has(|function| function.has_misplaced_semantics)
        || plugin.functions.is_empty() && !plugin.misplaced.is_empty()
    {
        Some("see misplaced-response-semantics")
    } else if plugin.file.stray_reference.is_some() {
        Some("see function-not-run")
    } else if has(|function| function.has_broken_card) {
        Some("its card is missing or does not parse")
    } else if runtimes.iter().any(|runtime| runtime.has_broken_file) {
        Some("the file of its runtime is missing or does not parse")
    } else {
        None
    }
}

fn has_a_placeholder(tool: &Tool) -> bool {
    tool.mapping.data_path == Path::Unknown
}
