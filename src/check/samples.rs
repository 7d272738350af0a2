//! Responses that are made from schemas, so that citations can be seen before any server runs.

use std::rc::Rc;

use serde_json::Value;

use super::{Inputs, Inventory, Provenance};
use crate::capture::ReplyBudget;
use crate::manifest::Files;
use crate::resolve::MOST_RESULTS;
use crate::schema::Entry;
use crate::source::{Origin, Refusal, Source};

/// There is one for each tool that has an example or a schema.
pub fn samples(
    files: &Files,
    inputs: &Inputs,
    budget: &mut ReplyBudget,
) -> Result<Vec<(Rc<Source>, Provenance)>, Refusal> {
    let plugins = files.read_plugins();
    let inventory = Inventory::new(&plugins, &inputs.servers, &files.references);
    let mut samples = Vec::new();
    for &(place, name) in &inventory.tools {
        let schema = inventory.describe(place, Some(name));
        let example =
            schema.entry.and_then(Entry::example).filter(|it| it.children().next().is_some());
        let (origin, body) = match (example, schema.sample().pop()) {
            (Some(example), _) => ("<sample from the example>", example),
            (None, Some(sample)) => ("<sample from the schema>", sample),
            (None, None) => continue,
        };
        let source =
            Source::new(origin.to_owned(), Origin::Made, first_items(body.value).to_string());
        budget.spend(&source)?;
        samples.push((source, Provenance::Sample { place, function: name.to_owned() }));
    }
    Ok(samples)
}

/// A report shows no more items than this, and many functions may share one long example.
fn first_items(value: &Value) -> Value {
    match value {
        Value::Array(elements) => elements.iter().take(MOST_RESULTS).map(first_items).collect(),
        Value::Object(members) => {
            members.iter().map(|(name, it)| (name, first_items(it))).collect()
        }
        scalar => scalar.clone(),
    }
}
