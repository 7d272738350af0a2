//! `citecheck/preview`: the page of `--html`, for the texts as they are in the editor.

use gen_lsp_types::Uri;
use serde::Serialize;

use super::server::Server;
use crate::check::Scope;
use crate::output::{RunReport, html};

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
        let manifest =
            files.manifest_at(&file).or_else(|| files.manifest_at(unit.plugin_of(&file)?));

        let (mut page, failures) = (Vec::new(), unit.reasons.clone());
        let scope = match manifest {
            Some(manifest) if files.plugins.len() + files.unparsed_plugins.len() > 1 => {
                Scope::Plugin(manifest.name.clone())
            }
            _ => Scope::Everything,
        };
        let written = unit.workspace.check_with_samples(scope, |report| {
            let report = report.unwrap_or_default();
            html::write(&mut page, &RunReport { failures, ..RunReport::of(&report) })
        });
        written.ok()?;
        Some(PreviewPage {
            html: String::from_utf8(page).ok()?,
            is_of_a_plugin: manifest.is_some(),
        })
    }
}
