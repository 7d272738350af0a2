//! Responses that are made from schemas, so that citations can be seen before any server runs.

use std::rc::Rc;

use super::catalogs::{Catalogs, InlineDescriptions};
use super::{Inputs, Provenance, roster};
use crate::manifest::Files;
use crate::schema::Entry;
use crate::source::{Origin, Source};

/// There is one for each tool that has an example or a schema.
pub fn samples(files: &Files, inputs: &Inputs) -> Vec<(Rc<Source>, Provenance)> {
    let plugins = files.read_plugins();
    let inline = InlineDescriptions::parse(&plugins);

    let catalogs = Catalogs::new(&plugins, &inline, inputs, &files.references);
    let mut samples = Vec::new();
    for member in roster::of(&plugins, &catalogs, &[]) {
        let schema = catalogs.describe(member.plugin, member.name);
        let example =
            schema.entry.and_then(Entry::example).filter(|it| it.children().next().is_some());
        let (origin, body) = match (example, schema.sample().pop()) {
            (Some(example), _) => ("<sample from the example>", example),
            (None, Some(sample)) => ("<sample from the schema>", sample),
            (None, None) => continue,
        };
        let source = Source::new(origin.to_owned(), Origin::Made, body.value.to_string());
        let manifest = member.plugin.map(|plugin| plugin.name().to_owned());
        let function = member.name.unwrap_or_default().to_owned();
        samples.push((source, Provenance::Sample { manifest, function }));
    }
    samples
}
