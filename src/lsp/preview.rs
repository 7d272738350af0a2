//! `citecheck/preview`: the page of `--html`, for the texts as they are in the editor.

use gen_lsp_types::Uri;
use serde::Serialize;

use super::server::Server;
use crate::check::Report;
use crate::output::html;

#[derive(Serialize)]
pub struct PreviewPage {
    html: String,
}

impl Server {
    /// A plugin manifest gets its own page, and any other file that of all the plugins around it.
    pub fn preview(&mut self, uri: &Uri) -> Option<PreviewPage> {
        self.is_previewed = true;
        let file = self.documents.path_of(uri)?;
        let unit = self.units.of(&file).filter(|unit| unit.has_a_plugin)?;
        let files = unit.workspace.files();
        let manifest = files.manifest_at(&file);
        let mut report = unit.workspace.check().ok()?;
        if let Some(manifest) = manifest {
            narrow(&mut report, &manifest.name);
        }
        let mut page = Vec::new();
        html::write(&mut page, &report).ok()?;
        Some(PreviewPage { html: String::from_utf8(page).ok()? })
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
