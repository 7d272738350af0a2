//! Arguments for a call that nobody has spelt out.

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::diagnostic::spelling::letters;
use crate::json::Node;
use crate::schema::{Entry, Input, Shape};
use crate::source::secret;
use crate::suggest::names;

/// What can be filled in: the text to search for, and the fields of the items seen so far.
pub struct ArgumentPool<'s> {
    query: Option<&'s str>,
    /// The keys are names without letter case and separators.
    fields: HashMap<String, Value>,
}

pub struct Filled {
    pub arguments: Map<String, Value>,
    /// Nothing could be found for these required arguments.
    pub missing: Vec<String>,
    /// One of those is a text to search for.
    pub needs_a_query: bool,
    pub basis: Basis,
}

/// Where the arguments of an unasked call come from.
#[derive(Clone, Copy, Default)]
pub struct Basis {
    /// One is the text of `--query`.
    pub has_the_query: bool,
    /// One is from a schema or from another result.
    pub has_a_guess: bool,
}

impl<'s> ArgumentPool<'s> {
    pub fn new(query: Option<&'s str>) -> Self {
        Self { query, fields: HashMap::new() }
    }

    /// The first value of each name is kept, so that the same server gets the same calls.
    pub fn learn(&mut self, item: Node) {
        const LONGEST: usize = 500;
        for (name, member) in item.members() {
            let is_usable = member.value.is_number()
                || member.as_str().is_some_and(|text| !text.is_empty() && text.len() <= LONGEST);
            // A secret of one result is not sent on to another tool.
            if is_usable && !secret::is_a_secret_member(name) {
                self.fields.entry(letters(name)).or_insert_with(|| member.value.clone());
            }
        }
    }

    pub fn fill(&self, function: &str, entry: &Entry) -> Filled {
        let inputs = entry.inputs();
        let search_text = search_text(function, &inputs);
        let mut filled = Filled {
            arguments: Map::new(),
            missing: Vec::new(),
            needs_a_query: false,
            basis: Basis::default(),
        };
        for input in &inputs {
            let is_the_search_text = search_text == Some(input.name);
            let value = match self.query {
                Some(query) if is_the_search_text => Some(query.into()),
                _ if input.is_required => {
                    input.example().cloned().or_else(|| self.field_for(input))
                }
                _ => continue,
            };
            let is_the_query = is_the_search_text && self.query.is_some();
            filled.basis.has_the_query |= is_the_query;
            filled.basis.has_a_guess |= !is_the_query;
            match value {
                Some(value) => drop(filled.arguments.insert(input.name.to_owned(), value)),
                None => {
                    filled.missing.push(input.name.to_owned());
                    filled.needs_a_query |= is_the_search_text;
                }
            }
        }
        filled
    }

    fn field_for(&self, input: &Input) -> Option<Value> {
        let value = self.fields.get(&letters(input.name))?;
        let takes_a_number = input.shape.has_type("integer") || input.shape.has_type("number");
        match value {
            Value::String(_) if input.shape.may_be_text() => Some(value.clone()),
            Value::String(text) if takes_a_number => text.parse::<i64>().ok().map(Value::from),
            Value::Number(_) if takes_a_number => Some(value.clone()),
            Value::Number(number) if input.shape.may_be_text() => Some(number.to_string().into()),
            _ => None,
        }
    }
}

/// The input that is named like a search text, or else the one required text of a search.
fn search_text<'a>(function: &str, inputs: &[Input<'a>]) -> Option<&'a str> {
    let texts = || inputs.iter().filter(|input| input.shape.may_be_text());
    let named = texts().filter(|input| names::is_a_search_text(input.name));
    if let Some(input) = named.min_by_key(|input| !input.is_required) {
        return Some(input.name);
    }
    let required: Vec<_> = texts().filter(|input| input.is_required).collect();
    let is_a_search = names::words(function).iter().any(|word| word == "search");
    match required[..] {
        [only] if is_a_search && only.example().is_none() && !names::is_an_id(only.name) => {
            Some(only.name)
        }
        _ => None,
    }
}

/// The `--call` for a tool, with a stand-in for each required argument that is not known.
pub fn flag(function: &str, entry: &Entry, known: &Map<String, Value>) -> String {
    let required = entry.inputs().into_iter().filter(|input| input.is_required);
    let arguments: Map<_, _> = required
        .map(|input| {
            let value = known.get(input.name).cloned().unwrap_or_else(|| stand_in(&input.shape));
            (input.name.to_owned(), value)
        })
        .collect();
    let is_one_word =
        function.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if arguments.is_empty() && is_one_word {
        return format!("--call {function}");
    }
    let call = format!("{function}={}", Value::from(arguments));
    format!("--call '{}'", call.replace('\'', "\\u0027"))
}

fn stand_in(shape: &Shape) -> Value {
    if shape.is_list() {
        Value::Array(Vec::new())
    } else if shape.may_be_text() {
        "…".into()
    } else if shape.has_type("boolean") {
        false.into()
    } else if shape.has_type("integer") || shape.has_type("number") {
        1.into()
    } else {
        Map::new().into()
    }
}
