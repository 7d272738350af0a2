//! Whether a function is worse off once all its fixes have settled. If it is, none of them is safe.

use std::collections::{HashMap, HashSet};

use crate::check::{Diagnostic, FixDoubts, Preview, Report};
use crate::diagnostic::wording::quote_all;

/// The name of a manifest, and that of a function in it.
type FunctionKey = (String, String);

/// What each reply gave when it was first checked, by its position.
#[derive(Default)]
pub struct Baseline(HashMap<(usize, usize), CitedAndBound>);

struct CitedAndBound {
    clickable: usize,
    bound: HashSet<String>,
}

/// Only a response can show harm, so without one the fixes need not be tried out.
pub fn fixes_may_harm(report: &Report) -> bool {
    let at_stake = report.responses().filter(|it| it.clickable() > 0 || !it.bound.is_empty());
    let answered: HashSet<_> = at_stake.filter_map(key_of_preview).collect();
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
            self.0.entry(preview.position).or_insert_with(|| CitedAndBound {
                clickable: preview.clickable(),
                bound: preview.bound.clone(),
            });
        }
    }

    pub fn harms_in(&self, settled: &Report) -> FixDoubts {
        let harm = |preview: &Preview| {
            Some((key_of_preview(preview)?, self.0.get(&preview.position)?.loss_in(preview)?))
        };
        FixDoubts(settled.responses().filter_map(harm).collect())
    }
}

impl CitedAndBound {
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
