//! The citations of each response, as text.

use std::io::{self, Write};

use owo_colors::{OwoColorize, Style};
use serde_json::Value;

use super::Layout;
use crate::check::{Preview, Report, Shown};
use crate::diagnostic::wording::{count, shorten};
use crate::manifest::{Field, Mode};
use crate::output::escape::{flowing, printable};
use crate::output::{card, wrap};
use crate::resolve::Status;

const MOST_IN_FULL: usize = 5;
const MOST_CITATIONS: usize = 25;

pub fn write(output: &mut dyn Write, report: &Report, layout: Layout) -> io::Result<()> {
    let names_manifest = report.manifests > 1;
    if report.previews.len() <= layout.at_most(MOST_IN_FULL) {
        return report
            .previews
            .iter()
            .try_for_each(|preview| write_in_full(output, preview, names_manifest, layout));
    }
    let cited: Vec<_> = report.previews.iter().filter(|preview| preview.clickable() > 0).collect();
    for preview in &cited {
        write_first_citation(output, preview, names_manifest, layout)?;
    }
    if cited.is_empty() {
        return Ok(());
    }
    writeln!(output, "{}\n", "-v lists every citation of every response".dimmed())
}

fn heading(preview: &Preview, names_manifest: bool, rest: &str, layout: Layout) -> String {
    let function = printable(preview.function.as_deref().unwrap_or("any tool"));
    let manifest = match &preview.manifest {
        Some(manifest) if names_manifest => format!(" in {}", printable(manifest)),
        _ => String::new(),
    };
    let doubt = if preview.is_guessed { " (guessed)" } else { "" };
    let arguments =
        preview.arguments_in_short().map(|it| format!(" {}", printable(&it))).unwrap_or_default();
    let heading = wrap::lines(
        &format!("{function}{arguments}{manifest}{doubt} · {}", printable(rest)),
        layout.width - 2,
    );
    heading.join("\n  ").replacen(&function, &function.bold().to_string(), 1)
}

fn write_first_citation(
    output: &mut dyn Write,
    preview: &Preview,
    names_manifest: bool,
    layout: Layout,
) -> io::Result<()> {
    let Some(first) = preview.shown().find(|shown| shown.citation.status == Status::Clickable)
    else {
        return Ok(());
    };
    let text = |field| first.texts[field].as_deref().unwrap_or_default();
    let sample = if preview.is_sample { "a sample · " } else { "" };
    let share = format!("{sample}{} of {} clickable", preview.clickable(), preview.citations.len());
    writeln!(output, "{}", heading(preview, names_manifest, &share, layout))?;
    writeln!(output, "  {}", wrap::cut(&flowing(text(Field::Title)), layout.width - 2))?;
    writeln!(output, "  {}", wrap::cut(&printable(text(Field::Url)), layout.width - 2).blue())
}

fn write_in_full(
    output: &mut dyn Write,
    preview: &Preview,
    names_manifest: bool,
    layout: Layout,
) -> io::Result<()> {
    writeln!(output, "{}\n", heading(preview, names_manifest, &preview.route(), layout))?;
    if layout.is_verbose() {
        let mode = if preview.mode == Mode::Explicit {
            "as `properties` maps them"
        } else {
            "inferred from aliases"
        };
        writeln!(
            output,
            "  function: {}\n  payloads: {}\n  fields: {mode}",
            preview.choice, preview.payloads
        )?;
        for assumption in preview.assumptions.iter() {
            writeln!(output, "  assumed: {}", assumption.statement())?;
        }
        writeln!(output)?;
    }

    let shown = layout.at_most(MOST_CITATIONS).min(preview.citations.len());
    for (index, shown) in preview.shown().take(shown).enumerate() {
        let number = format!("[{}]", index + 1);
        let indent = number.len() + 3;
        let inside = Layout { width: layout.width - indent, ..layout };
        let mut lines = citation_lines(preview, &shown, inside);
        lines.extend(shown.card.iter().flat_map(|card| card_lines(card, inside)));
        writeln!(output, "  {} {}", number.cyan(), lines.join(&format!("\n{:indent$}", "")))?;
    }
    if let more @ 1.. = preview.citations.len() - shown {
        writeln!(output, "  {}", format!("… and {more} more; -v lists them").dimmed())?;
    }
    if shown > 0 { writeln!(output) } else { Ok(()) }
}

fn citation_lines(preview: &Preview, shown: &Shown, layout: Layout) -> Vec<String> {
    let Shown { citation, texts, .. } = shown;
    let address = |text: &str| printable(&shorten(text, layout.at_most(500)));
    let field = |field| texts[field].as_deref();
    let plain = Style::new();
    let mut lines = Vec::new();
    let mut add = |text: String, style: Style| {
        lines.extend(
            wrap::lines(&text, layout.width).iter().map(|line| line.style(style).to_string()),
        );
    };

    match (field(Field::Title), citation.status) {
        (Some(title), Status::Skipped) => add(prose(title, layout), plain.dimmed()),
        (Some(title), _) => add(prose(title, layout), plain.bold()),
        (None, _) => add("(no title)".to_owned(), plain.dimmed()),
    }
    if let Some(subtitle) = field(Field::Subtitle) {
        add(prose(subtitle, layout), plain);
    }
    if let Some(url) = field(Field::Url) {
        add(
            address(url),
            if citation.status == Status::Clickable { plain.blue().underline() } else { plain },
        );
    }
    if let Some(obstacle) = preview.obstacle(citation) {
        add(
            printable(&obstacle),
            if preview.is_exempt(citation) { plain.dimmed() } else { plain.red() },
        );
    }
    if let Some(url) = field(Field::ThumbnailUrl) {
        add(format!("thumbnail: {}", address(url)), plain.dimmed());
    }
    if let Some(label) = field(Field::Label) {
        add(format!("label: {}", prose(label, layout)), plain);
    }

    let source =
        |field: Field| format!("{} from {}", field.key(), preview.account(citation, field));
    let mut sources: Vec<_> =
        Field::ALL.into_iter().filter(|name| field(*name).is_some()).map(source).collect();
    if layout.is_verbose() {
        let missing = Field::INFERABLE.into_iter().filter(|name| field(*name).is_none());
        sources.extend(missing.map(|name| preview.account(citation, name)));
    }
    if !sources.is_empty() && (layout.is_verbose() || preview.mode == Mode::Inferred) {
        add(printable(&sources.join(", ")), plain.dimmed());
    }
    lines
}

fn card_lines(card: &Value, layout: Layout) -> Vec<String> {
    let lines = card::lines(card);
    let (shown, rest) = lines.split_at(layout.at_most(8).min(lines.len()));
    let more = (!rest.is_empty()).then(|| format!("… and {}", count(rest.len(), "more line")));
    let wrapped = shown
        .iter()
        .chain(&more)
        .flat_map(|line| wrap::lines(&prose(line, layout), layout.width - 2));
    wrapped.map(|line| format!("{} {line}", "│".dimmed())).collect()
}

fn prose(text: &str, layout: Layout) -> String {
    flowing(&shorten(text, layout.at_most(160)))
}
