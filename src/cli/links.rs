//! `--check-links`: the step between a first check and the one that is reported.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::Result;

use crate::check::Report;
use crate::live::LinkOpener;
use crate::workspace::Workspace;

const LINKS_PER_FUNCTION: usize = 5;

pub fn open(workspace: &mut Workspace, timeout: Duration) -> Result<()> {
    let links = first_links(&workspace.check()?);
    let answers = LinkOpener::new(&workspace.policy().links, timeout).open_all(links);
    workspace.set_link_answers(answers);
    Ok(())
}

fn first_links(report: &Report) -> Vec<String> {
    let mut by_function: HashMap<_, BTreeSet<_>> = HashMap::new();
    for preview in report.responses() {
        let links = by_function.entry((&preview.manifest, &preview.function)).or_default();
        for link in preview.citations.iter().filter_map(|citation| citation.clickable_url()) {
            if links.len() < LINKS_PER_FUNCTION {
                links.insert(link);
            }
        }
    }
    let distinct: BTreeSet<_> = by_function.into_values().flatten().collect();
    distinct.into_iter().map(str::to_owned).collect()
}
