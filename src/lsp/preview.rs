//! `citecheck/preview`: the page of `--html`, for the texts as they are in the editor.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use serde::Serialize;

use super::server::Server;
use crate::check::Scope;
use crate::output::{NextCommand, RunReport, html};

/// What the preview falls back on while a file does not parse, as at most keystrokes.
#[derive(Default)]
pub struct PreviewMemory {
    /// The manifest that each previewed file last belonged to.
    owners: HashMap<PathBuf, PathBuf>,
    /// The last page of each manifest whose files all parsed.
    pages: HashMap<PathBuf, String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PreviewPage {
    html: String,
    /// The file is a plugin's manifest, card, description or recording, so an open preview follows it.
    is_of_a_plugin: bool,
}

impl Server {
    /// A file of one plugin gets that plugin's page, and any other file that of all the plugins around it.
    pub fn preview(&mut self, uri: &Uri) -> Option<PreviewPage> {
        self.is_previewed = true;
        let file = self.documents.path_of(uri)?;
        let unit =
            self.units.of(&file).filter(|unit| unit.has_a_plugin || !unit.reasons.is_empty())?;
        let files = unit.workspace.files();
        let memory = &mut self.preview_memory;
        let owner = files
            .manifest_at(&file)
            .map(|_| file.as_path())
            .or(unit.plugin_of(&file))
            .map(ToOwned::to_owned);
        let has_a_syntax_error = !files.unparsed.is_empty();
        let owner =
            owner.or_else(|| memory.owners.get(&file).filter(|_| has_a_syntax_error).cloned());
        memory.owners.extend(owner.clone().map(|owner| (file.clone(), owner)));
        let is_its_own = |it: &Path| {
            it == file
                || owner
                    .as_deref()
                    .is_some_and(|owner| it == owner || unit.plugin_of(it) == Some(owner))
        };
        let syntax_error =
            files.unparsed.iter().find(|error| error.span.source.file().is_some_and(is_its_own));
        if let Some((error, page)) =
            syntax_error.zip(owner.as_ref().and_then(|it| memory.pages.get(it)))
        {
            return Some(PreviewPage {
                html: html::with_a_syntax_error(page, error),
                is_of_a_plugin: true,
            });
        }

        let scope = match owner.as_ref().and_then(|owner| files.manifest_at(owner)) {
            Some(manifest) if files.plugins.len() + files.unparsed_plugins.len() > 1 => {
                Scope::Plugin(manifest.name.clone())
            }
            _ => Scope::Everything,
        };
        let (mut page, failures, recordings) =
            (Vec::new(), unit.reasons.clone(), unit.place_of_recordings());
        let written = unit.workspace.check_with_samples(scope, |report| {
            let report = report.unwrap_or_default();
            let waiting = report.judgements.iter().find(|it| it.lacks_a_real_response());
            let next = waiting
                .map(|it| NextCommand::in_words(recordings.next_step(it.facts.name.as_deref())));
            html::write(
                &mut page,
                &RunReport { failures, next, is_for_an_editor: true, ..RunReport::of(&report) },
            )
        });
        written.ok()?;
        let html = String::from_utf8(page).ok()?;
        memory.pages.extend(
            owner.clone().filter(|_| syntax_error.is_none()).map(|owner| (owner, html.clone())),
        );
        Some(PreviewPage { html, is_of_a_plugin: owner.is_some() })
    }
}
