//! Whether a function is worse off once all its fixes have settled. If it is, none of them is safe.

use std::collections::{HashMap, HashSet};

use crate::check::{Diagnostic, FixDoubts, Judgement, Preview, Report};
use crate::diagnostic::wording::quote_all;
use crate::manifest::{Field, Path};

/// The name of a manifest, and that of a function in it.
type FunctionKey = (String, String);

/// What each reply gave when it was first checked, by its position.
#[derive(Default)]
pub struct Baseline(HashMap<(usize, usize), FirstReading>);

struct FirstReading {
    clickable: usize,
    bound: HashSet<String>,
    url: Path,
}

/// Only a response can show harm, so without one the fixes need not be tried out.
pub fn fixes_may_harm(report: &Report) -> bool {
    let answered: HashSet<_> = report.responses().filter_map(key_of_preview).collect();
    report
        .diagnostics
        .iter()
        .filter_map(Diagnostic::function_to_fix)
        .any(|key| answered.contains(&key))
}

fn key_of_preview(preview: &Preview) -> Option<FunctionKey> {
    preview.manifest.clone().zip(preview.function.clone())
}

impl Baseline {
    /// A manifest that does not parse has its first previews in a later round.
    pub fn extend(&mut self, report: &Report) {
        for preview in report.responses() {
            self.0.entry(preview.position).or_insert_with(|| FirstReading {
                clickable: preview.clickable(),
                bound: preview.bound.clone(),
                url: preview.mapping.fields[Field::Url].clone(),
            });
        }
    }

    pub fn harms_in(&self, settled: &Report) -> FixDoubts {
        let mut doubted_links = HashMap::new();
        for Judgement { facts, .. } in &settled.judgements {
            let fault = facts.observed.faults.iter().find(|fault| fault.rule.doubts_the_link);
            doubted_links
                .extend(fault.map(|it| ((facts.manifest_name(), facts.name.as_deref()), it.rule)));
        }
        let harm = |preview: &Preview| {
            let before = self.0.get(&preview.position)?;
            let has_a_new_link = before.url != preview.mapping.fields[Field::Url];
            let doubt =
                doubted_links.get(&(preview.manifest.as_deref(), preview.function.as_deref()));
            let doubt = doubt
                .filter(|_| has_a_new_link)
                .map(|rule| format!("its links would have `{}`", rule.name));
            Some((key_of_preview(preview)?, before.loss_in(preview).or(doubt)?))
        };
        FixDoubts(settled.responses().filter_map(harm).collect())
    }
}

impl FirstReading {
    fn loss_in(&self, preview: &Preview) -> Option<String> {
        const SETTLED: &str = "after all fixes of the function";
        if preview.clickable() < self.clickable {
            return Some(format!("{SETTLED}, {} has fewer clickable citations", preview.response));
        }
        let lost = self.bound.difference(&preview.bound);
        let mut lost: Vec<_> = lost.map(|path| path.trim_start_matches('.')).collect();
        lost.sort_unstable();
        (!lost.is_empty())
            .then(|| format!("{SETTLED}, its card no longer binds {}", quote_all(lost, "or")))
    }
}
