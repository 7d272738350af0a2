//! Arguments for a call that nobody has spelt out.

use serde_json::{Map, Value};

use super::Settings;
use super::callable::Callable;
use super::records::{FieldKey, Owner, RecordPool};
use crate::diagnostic::spelling::letters;
use crate::rules::Purpose;
use crate::schema::{Input, Shape};
use crate::suggest::{names, singular};

const IDENTIFIERS: &str = "id uid uuid guid key number slug path name url uri";

/// How far citecheck goes to find a value. It goes further only when no other tool can be called.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leniency {
    /// It takes only a record of the kind that the input names.
    RightKind,
    AnyRecord,
    /// It also takes the schema's example of an identifier, and leaves out what is optional.
    Examples,
}

#[derive(Default)]
pub struct FilledArguments {
    pub values: Map<String, Value>,
    pub missing: Vec<String>,
    pub lacks_only_a_query: bool,
    pub has_a_guess: bool,
    pub uses_a_record: bool,
}

impl FilledArguments {
    /// `attempt` counts from 0, and each one takes other records.
    pub fn fill(
        tool: &Callable,
        settings: &Settings,
        pool: &RecordPool,
        leniency: Leniency,
        attempt: usize,
    ) -> Self {
        let search_text = search_text(tool);
        let mut arguments = Self::default();
        for input in &tool.inputs {
            let given = settings.arguments.iter().rfind(|(name, _)| name == input.name);
            let is_the_search_text = search_text == Some(input.name);
            let query = settings.query.filter(|_| is_the_search_text);
            let value = if let Some((_, text)) = given {
                Some(as_its_type(text, &input.shape))
            } else if let Some(query) = query {
                // A `topic` or a `text` of a tool that is not a search may take only certain words.
                let is_plain = tool.role.guessed == Purpose::Search
                    || !names::ends_in(input.name, "text prompt topic");
                arguments.has_a_guess |= !(names::is_a_search_text(input.name) && is_plain);
                Some(query.into())
            } else if input.is_required || names_the_record(tool, input) {
                arguments.has_a_guess = true;
                let value = guess(tool, input, pool, leniency, attempt);
                arguments.uses_a_record |= value.is_some() && value.as_ref() != input.example();
                value
            } else {
                continue;
            };
            match value {
                Some(value) => drop(arguments.values.insert(input.name.to_owned(), value)),
                None if !input.is_required && leniency == Leniency::Examples => {}
                None => {
                    arguments.lacks_only_a_query =
                        is_the_search_text && arguments.missing.is_empty();
                    arguments.missing.push(input.name.to_owned());
                }
            }
        }
        arguments.has_a_guess |= arguments.values.is_empty() && !tool.inputs.is_empty();
        arguments
    }

    /// The arguments with a stand-in for each required one that is missing, for a `--call` to edit.
    pub fn with_stand_ins(mut self, tool: &Callable) -> Value {
        for input in tool.inputs.iter().filter(|input| input.is_required) {
            self.values.entry(input.name).or_insert_with(|| stand_in(&input.shape));
        }
        self.values.into()
    }
}

fn guess(
    tool: &Callable,
    input: &Input,
    pool: &RecordPool,
    leniency: Leniency,
    attempt: usize,
) -> Option<Value> {
    let is_an_identifier = identifier(input.name).is_some();
    if !is_an_identifier && let Some(example) = input.example() {
        return Some(example.clone());
    }
    let (mut candidates, mut has_the_right_kind) = (Vec::new(), false);
    for (key, needed) in sources(tool, input).iter().filter(|(_, needed)| *needed <= leniency) {
        // Where the right kind of record is known, no other is tried.
        if *needed > Leniency::RightKind && has_the_right_kind {
            break;
        }
        for value in pool.get(key).iter().filter_map(|value| fitted(value, &input.shape)) {
            if !candidates.contains(&value) {
                candidates.push(value);
            }
        }
        has_the_right_kind |= *needed == Leniency::RightKind && !candidates.is_empty();
    }
    let may_use_an_example = leniency == Leniency::Examples || !candidates.is_empty();
    candidates.extend(input.example().filter(|_| may_use_an_example).cloned());
    candidates.get(attempt).or(candidates.last()).cloned()
}

/// The fields that may hold the value of an input, the likeliest first.
pub fn sources(tool: &Callable, input: &Input) -> Vec<(FieldKey, Leniency)> {
    let whole = singular(&letters(input.name));
    let mut sources = Vec::new();
    let mut add = |owner: Option<Owner>, field: &str, leniency| {
        sources.extend(owner.map(|it| ((it, field.to_owned()), leniency)))
    };
    let Some((noun, field)) = identifier(input.name) else {
        // `project` is the key or the name of a project.
        for field in [&whole, "key", "slug", "name", "id"] {
            add(Some(Owner::Noun(whole.clone())), field, Leniency::RightKind);
        }
        add(Some(Owner::Any), &whole, Leniency::AnyRecord);
        return sources;
    };
    let is_bare = noun.is_none();
    let noun = noun.or(tool.words.noun.clone()).map(Owner::Noun);
    add(noun.clone(), &whole, Leniency::RightKind);
    add(noun.clone(), &field, Leniency::RightKind);
    // `data_source_uid` is also the `uid` of a `datasource`.
    add(
        whole.strip_suffix(&field).map(|kind| Owner::Noun(kind.to_owned())),
        &field,
        Leniency::RightKind,
    );
    if let Some(Owner::Noun(kind)) = &noun {
        add(Some(Owner::Any), &format!("{kind}{field}"), Leniency::AnyRecord);
    }
    add(Some(Owner::Any).filter(|_| !is_bare), &whole, Leniency::AnyRecord);
    add(
        noun.filter(|_| matches!(&*field, "uid" | "uuid" | "guid" | "key")),
        "id",
        Leniency::AnyRecord,
    );
    // A record of an unknown kind stands only for the thing that the tool itself is about.
    if is_bare || is_about(tool, input) {
        for owner in [
            tool.words.prefix.clone().map(Owner::Product),
            Some(Owner::SearchHit),
            Some(Owner::MainRecord),
        ] {
            add(owner, &field, Leniency::AnyRecord);
        }
    }
    sources
}

/// `page_id` is the `id` of a `page`, and a bare `id` has no noun.
fn identifier(name: &str) -> Option<(Option<String>, String)> {
    let words: Vec<_> = names::words(name).iter().map(|word| singular(word)).collect();
    let index = words.iter().position(|word| names::is_among(word, IDENTIFIERS))?;
    Some((index.checked_sub(1).map(|before| words[before].clone()), words[index].clone()))
}

/// Whether the tool has the noun of the input in its name, as `get_page_history` has that of `page_id`.
fn is_about(tool: &Callable, input: &Input) -> bool {
    let Some((Some(noun), _)) = identifier(input.name) else { return false };
    names::is_among(&noun, "parent content item record object entity resource")
        || tool.words.noun.is_none()
        || names::words(tool.name).iter().any(|word| singular(word) == noun)
}

/// A tool that takes an id or a title marks neither as required, and still needs one.
fn names_the_record(tool: &Callable, input: &Input) -> bool {
    let is_its_id = matches!(identifier(input.name), Some((noun, field)) if field == "id" && (noun.is_none() || noun == tool.words.noun));
    let is_about_one =
        tool.words.noun.as_ref().is_some_and(|noun| names::words(tool.name).last() == Some(noun));
    is_its_id
        && is_about_one
        && tool.role.guessed == Purpose::Read
        && tool.inputs.iter().all(|input| !input.is_required)
}

/// The input that is named like a search text, or else the one required text of a search.
fn search_text<'a>(tool: &Callable<'_, 'a>) -> Option<&'a str> {
    let is_free_text = |input: &&Input| {
        input.shape.may_be_text() && !input.shape.has_fixed_values() && !input.is_a_header()
    };
    let texts = || tool.inputs.iter().filter(is_free_text);
    let named = texts().filter(|input| names::is_a_search_text(input.name));
    if let Some(input) = named.min_by_key(|input| !input.is_required) {
        return Some(input.name);
    }
    let is_free = |input: &&Input| {
        input.is_required && input.example().is_none() && identifier(input.name).is_none()
    };
    let mut free = texts().filter(is_free);
    free.next()
        .filter(|_| tool.role.guessed == Purpose::Search && free.next().is_none())
        .map(|only| only.name)
}

/// A value of a record, as the type that an input takes.
fn fitted(value: &Value, shape: &Shape) -> Option<Value> {
    if shape.is_list() && !shape.has_type("string") {
        return Some(Value::Array(vec![fitted(value, &shape.elements())?]));
    }
    let takes_a_number = shape.is_a_number();
    match value {
        Value::String(_) if shape.may_be_text() => Some(value.clone()),
        Value::String(text) if takes_a_number => text.parse::<i64>().ok().map(Value::from),
        Value::Number(_) if takes_a_number => Some(value.clone()),
        Value::Number(number) if shape.may_be_text() => Some(number.to_string().into()),
        _ => None,
    }
}

fn as_its_type(text: &str, shape: &Shape) -> Value {
    match serde_json::from_str(text) {
        _ if shape.may_be_text() => text.into(),
        Ok(list @ Value::Array(_)) => list,
        _ if shape.is_list() => Value::Array(vec![as_its_type(text, &shape.elements())]),
        parsed => parsed.unwrap_or_else(|_| text.into()),
    }
}

fn stand_in(shape: &Shape) -> Value {
    if shape.is_list() {
        Value::Array(Vec::new())
    } else if shape.may_be_text() {
        "…".into()
    } else if shape.has_type("boolean") {
        false.into()
    } else if shape.is_a_number() {
        1.into()
    } else {
        Map::new().into()
    }
}
