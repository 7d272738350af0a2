//! The data that a function's paths and card are applied to, for help while they are written.

use super::inventory::{Inventory, ToolPlace};
use super::{Inputs, pairing};
use crate::json::Node;
use crate::manifest::{Files, Function, Mapping, Plugin};
use crate::source::Origin;

/// How a file leads to a function.
#[derive(Clone, Copy)]
pub enum FunctionPlace {
    /// The file is a manifest, and the function has this index in it.
    Manifest(usize),
    /// The file is the function's card.
    Card,
}

pub struct FunctionData<'a> {
    pub mapping: &'a Mapping,
    pub payloads: &'a [Node<'a>],
    /// The payloads were made from the schema, and their values are stand-ins.
    pub is_sample: bool,
}

/// Shows `look` the responses and then the schemas, until it finds something.
pub fn with_function_data<T>(
    files: &Files,
    inputs: &Inputs,
    file: &Origin,
    holder: FunctionPlace,
    look: impl Fn(&FunctionData) -> Option<T>,
) -> Option<T> {
    let plugins = files.read_plugins();
    let functions = held(&plugins, file, holder);
    if functions.is_empty() {
        return None;
    }
    let inventory = Inventory::new(&plugins, &inputs.servers, &files.references);
    let pairings = pairing::pair(&inventory, files, inputs).unwrap_or_default().pairings;
    let recorded = functions.iter().find_map(|(_, function)| {
        // A half-written path may have lost the response to a namesake, so the name alone counts.
        let own = pairings.iter().filter(|pairing| pairing.name.as_deref() == Some(function.name));
        let payloads: Vec<_> = own.flat_map(|pairing| pairing.payloads.clone()).collect();
        if payloads.is_empty() {
            return None;
        }
        look(&FunctionData { mapping: &function.mapping, payloads: &payloads, is_sample: false })
    });
    if recorded.is_some() {
        return recorded;
    }
    functions.iter().find_map(|(place, function)| {
        let schema = inventory.describe(*place, Some(function.name));
        let payloads = schema.sample();
        if payloads.is_empty() {
            return None;
        }
        look(&FunctionData { mapping: &function.mapping, payloads: &payloads, is_sample: true })
    })
}

/// Several functions may share one card.
fn held<'p>(
    plugins: &'p [Plugin<'p>],
    file: &Origin,
    holder: FunctionPlace,
) -> Vec<(ToolPlace, &'p Function<'p>)> {
    let is_in_the_file = |node: Node| node.document.source().origin == *file;
    let mut held = Vec::new();
    for (position, plugin) in plugins.iter().enumerate() {
        for (index, function) in plugin.functions.iter().enumerate() {
            let is_held = match holder {
                FunctionPlace::Manifest(wanted) => index == wanted && is_in_the_file(plugin.root),
                FunctionPlace::Card => function.card.is_some_and(is_in_the_file),
            };
            if is_held {
                held.push((ToolPlace::Declared(position, index), function));
            }
        }
    }
    held
}
