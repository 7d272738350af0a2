//! A response that is made from a schema.

use serde_json::{Map, Value};

use super::names;
use crate::json::{Document, Text};
use crate::resolve::link;
use crate::schema::Shape;
use crate::source::{Origin, Source};

const DEEPEST: usize = 5;
const WIDEST: usize = 200;
const MOST_VALUES: usize = 2000;

/// It has every member that the schema lists, as deep as its size allows.
pub fn sample(shape: &Shape) -> Option<Document<'static>> {
    if !shape.is_present() {
        return None;
    }
    let value = (1..=DEEPEST).rev().find_map(|deepest| {
        Sampler { deepest, ancestors: Vec::new(), values: 0 }.value(shape, "", None)
    })?;
    let source = Source::new("the schema".to_owned(), Origin::Made, value.to_string());
    Document::json(Text::Slice(source.whole())).ok()
}

struct Sampler<'a> {
    deepest: usize,
    ancestors: Vec<Shape<'a>>,
    values: usize,
}

impl<'a> Sampler<'a> {
    /// None where the sample grows too large. `number` counts the elements of the outermost list.
    fn value(&mut self, shape: &Shape<'a>, name: &str, number: Option<usize>) -> Option<Value> {
        self.values += 1;
        if self.values > MOST_VALUES {
            return None;
        }
        if !shape.is_list() && shape.names().is_empty() {
            return Some(scalar(shape, name, number.unwrap_or(1)));
        }
        if self.ancestors.contains(shape) || self.is_too_deep(shape) {
            return Some(Value::Null);
        }
        self.ancestors.push(shape.clone());
        let value = if shape.is_list() {
            self.list(&shape.elements(), name, number)
        } else {
            self.object(shape, number)
        };
        self.ancestors.pop();
        value
    }

    /// Lists add no depth, unless they nest without end.
    fn is_too_deep(&self, shape: &Shape<'a>) -> bool {
        let objects = self.ancestors.iter().filter(|ancestor| !ancestor.is_list()).count();
        objects == self.deepest && !shape.is_list() || self.ancestors.len() > 3 * DEEPEST
    }

    fn list(&mut self, element: &Shape<'a>, name: &str, number: Option<usize>) -> Option<Value> {
        let numbers = number.map_or(1..=2, |number| number..=number);
        let mut elements = Vec::new();
        for number in numbers {
            elements.push(self.value(element, name, Some(number))?);
        }
        elements.retain(|element| !element.is_null());
        Some(elements.into())
    }

    fn object(&mut self, shape: &Shape<'a>, number: Option<usize>) -> Option<Value> {
        let mut members = Map::new();
        for name in shape.names().iter().take(WIDEST) {
            members.insert((*name).to_owned(), self.value(&shape.member(name), name, number)?);
        }
        Some(members.into())
    }
}

fn scalar(shape: &Shape, name: &str, number: usize) -> Value {
    if shape.may_be_text() {
        return text(shape, name, number).into();
    }
    match shape.example() {
        Some(example) => example.clone(),
        None if shape.has_type("boolean") => true.into(),
        None if shape.has_type("integer") || shape.has_type("number") => number.into(),
        None if shape.has_type("object") => Map::new().into(),
        None => Value::Null,
    }
}

fn text(shape: &Shape, name: &str, number: usize) -> String {
    let is_picture = names::is_picture(name);
    let is_link = names::is_link(name) || shape.has_uri_format() || is_picture;
    match shape.example().and_then(Value::as_str) {
        // Each item gets a link of its own, as it would from the server.
        Some(example) if link::parse(example).is_some() && number > 1 => {
            format!("{example}#{number}")
        }
        Some(example) if link::parse(example).is_some() || !is_link => example.to_owned(),
        _ if is_picture => format!("https://example.com/sample/{number}.png"),
        _ if is_link => format!("https://example.com/sample/{number}"),
        _ => format!("Sample {name} {number}"),
    }
}
