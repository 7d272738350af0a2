//! `citecheck/preview`: the page of `--html`, for the texts as they are in the editor.

use gen_lsp_types::Uri;
use serde::Serialize;

use super::server::Server;
use crate::check::Report;
use crate::output::html;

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

        let (mut page, reasons) = (Vec::new(), unit.reasons.clone());
        let written = unit.workspace.check_with_samples(|report| {
            let mut report = Report { failures: reasons, ..report.unwrap_or_default() };
            if let Some(manifest) = manifest {
                narrow(&mut report, &manifest.name);
            }
            html::write(&mut page, &report)
        });
        written.ok()?;
        Some(PreviewPage {
            html: String::from_utf8(page).ok()?,
            is_of_a_plugin: manifest.is_some(),
        })
    }
}

fn narrow(report: &mut Report, manifest: &str) {
    if report.manifests == 1 {
        return;
    }
    report.manifests = 1;
    report.previews.retain(|preview| preview.manifest.as_deref() == Some(manifest));
    report.judgements.retain(|judgement| judgement.manifest.as_deref() == Some(manifest));
    report.diagnostics.retain(|found| {
        found.manifest.as_ref().unwrap_or(&found.finding.primary.span.source).name == manifest
    });
}
