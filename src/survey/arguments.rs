//! Arguments for a call that nobody has spelt out.

use std::cmp::Reverse;

use serde_json::{Map, Value};

use super::Settings;
use super::callable::Callable;
use super::records::{FieldKey, Owner, Record, RecordPool};
use crate::diagnostic::spelling::letters;
use crate::rules::Purpose;
use crate::schema::{Input, Shape};
use crate::source::words;
use crate::suggest::identifier::{self, Identifier};
use crate::suggest::{names, singular};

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

/// The values that a tool has not taken so far, so that a retry changes those.
#[derive(Default)]
pub struct Refused {
    values: Vec<(String, Value)>,
    /// An error may mean another form of the value. No hits mean only another record.
    was_an_error: bool,
}

impl Refused {
    /// If the server's message names some of the arguments, only those were refused.
    pub fn add(&mut self, arguments: &Map<String, Value>, error: Option<&str>) {
        let message = error.unwrap_or_default();
        let is_named = |(name, value): &(&String, &Value)| {
            mentions(message, name) || mentions(message, value.to_string().trim_matches('"'))
        };
        let names_any = arguments.iter().any(|it| is_named(&it));
        let blamed = arguments.iter().filter(|it| !names_any || is_named(it));
        self.values.extend(blamed.map(|(name, value)| (name.clone(), value.clone())));
        self.was_an_error = error.is_some();
    }

    fn has(&self, input: &str, value: &Value) -> bool {
        self.values.iter().any(|(name, other)| name == input && other == value)
    }
}

/// Whether a server's message has a name or a value as a whole word.
pub fn mentions(message: &str, word: &str) -> bool {
    message.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it)).any(|it| it == word)
}

impl FilledArguments {
    pub fn fill(
        tool: &Callable,
        settings: &Settings,
        pool: &RecordPool,
        leniency: Leniency,
        refused: &Refused,
    ) -> Self {
        let search_text = search_text(tool);
        let of_one_record = from_one_record(tool, pool, refused);
        let mut arguments = Self::default();
        for input in &tool.inputs {
            let given = settings.arguments.iter().rfind(|(name, _)| name == input.name);
            let is_the_search_text = search_text == Some(input.name);
            let query = settings.query.filter(|_| is_the_search_text);
            let value = if let Some((_, text)) = given {
                Some(as_its_type(text, &input.shape))
            } else if let Some(query) = query {
                let is_of_a_search =
                    tool.role.guessed == Purpose::Search && names::is_a_search_text(input.name);
                arguments.has_a_guess |=
                    !(is_of_a_search || names::is_plainly_a_search_text(input.name));
                Some(query.into())
            } else if input.is_required || names_the_record(tool, input) {
                arguments.has_a_guess = true;
                let value = of_one_record
                    .get(input.name)
                    .cloned()
                    .or_else(|| guess(tool, input, pool, leniency, refused));
                arguments.uses_a_record |= value.is_some() && value.as_ref() != input.example();
                value
            } else {
                continue;
            };
            match value {
                Some(value) => {
                    arguments.values.insert(input.name.to_owned(), value);
                }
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

/// `project_id` and `issue_iid` fit together only if one issue has given both.
fn from_one_record(tool: &Callable, pool: &RecordPool, refused: &Refused) -> Map<String, Value> {
    let required = || tool.inputs.iter().filter(|input| input.is_required);
    let values_in = |noun: &str, record: &Record| -> Map<String, Value> {
        let value_for = |input: &Input| {
            let Identifier { noun: owner, field } = Identifier::of(input.name)?;
            let is_of_this_record = owner.as_deref().or(tool.words.noun.as_deref()) == Some(noun);
            let under_its_whole_name = record.get(&letters(input.name)).filter(|_| owner.is_some());
            let own_field = record.get(&field).filter(|_| is_of_this_record);
            let value = under_its_whole_name.or(own_field)?;
            Some((input.name.to_owned(), fitted(value, &input.shape)?))
        };
        required().filter_map(value_for).collect()
    };
    let nouns = required()
        .filter_map(|input| Identifier::of(input.name)?.noun)
        .chain(tool.words.noun.clone());
    let mut choices = Vec::new();
    for noun in nouns {
        choices.extend(pool.records_of(&noun).iter().map(|record| values_in(&noun, record)));
    }
    choices.retain(|values| {
        values.len() > 1 && !values.iter().all(|(name, value)| refused.has(name, value))
    });
    // A record that was tried has its refused value again, and comes last.
    let refusals =
        |values: &Map<_, _>| values.iter().filter(|(name, value)| refused.has(name, value)).count();
    choices
        .into_iter()
        .min_by_key(|values| (Reverse(values.len()), refusals(values)))
        .unwrap_or_default()
}

fn guess(
    tool: &Callable,
    input: &Input,
    pool: &RecordPool,
    leniency: Leniency,
    refused: &Refused,
) -> Option<Value> {
    let is_an_identifier = Identifier::of(input.name).is_some();
    if !is_an_identifier && let Some(example) = input.example() {
        return Some(example.clone());
    }
    // Each form is one field of several records, such as their keys or their names.
    let (mut forms, mut has_the_right_kind) = (Vec::<Vec<Value>>::new(), false);
    for (key, needed) in sources(tool, input).iter().filter(|(_, needed)| *needed <= leniency) {
        // Where the right kind of record is known, no other is tried.
        if *needed > Leniency::RightKind && has_the_right_kind {
            break;
        }
        let values: Vec<_> =
            pool.get(key).iter().filter_map(|value| fitted(value, &input.shape)).collect();
        if !values.is_empty() {
            has_the_right_kind |= *needed == Leniency::RightKind;
            forms.push(values);
        }
    }
    if refused.was_an_error && !is_an_identifier {
        forms.sort_by_key(|values| values.iter().any(|value| refused.has(input.name, value)));
    }
    let may_use_an_example = leniency == Leniency::Examples || !forms.is_empty();
    let mut candidates =
        forms.iter().flatten().chain(input.example().filter(|_| may_use_an_example));
    let untried = candidates.clone().find(|value| !refused.has(input.name, value));
    untried.or(candidates.next()).cloned()
}

/// The fields that may hold the value of an input, the likeliest first.
pub fn sources(tool: &Callable, input: &Input) -> Vec<(FieldKey, Leniency)> {
    let whole = singular(&letters(input.name));
    let mut sources = Vec::new();
    let mut add = |owner: Option<Owner>, field: &str, leniency| {
        sources.extend(owner.map(|it| ((it, field.to_owned()), leniency)))
    };
    let Some(identifier) = Identifier::of(input.name) else {
        // `project` is the key or the name of a project.
        for field in [&whole, "key", "slug", "login", "name", "id"] {
            add(Some(Owner::Noun(whole.clone())), field, Leniency::RightKind);
        }
        add(Some(Owner::Any), &whole, Leniency::AnyRecord);
        return sources;
    };
    let may_be_called_id = identifier.may_be_called_id();
    let Identifier { noun, field } = identifier;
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
    if !is_bare {
        add(Some(Owner::Any), &whole, Leniency::AnyRecord);
    }
    if may_be_called_id {
        add(noun, "id", Leniency::AnyRecord);
    }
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

/// Whether the tool has the noun of the input in its name, as `get_page_history` has that of `page_id`.
fn is_about(tool: &Callable, input: &Input) -> bool {
    let Some(noun) = Identifier::of(input.name).and_then(|it| it.noun) else { return false };
    identifier::is_any_record(&noun)
        || tool.words.noun.is_none()
        || words(tool.name).iter().any(|word| singular(word) == noun)
}

/// A tool that takes an id or a title marks neither as required, and still needs one.
fn names_the_record(tool: &Callable, input: &Input) -> bool {
    let is_its_id = Identifier::of(input.name)
        .is_some_and(|it| it.field == "id" && (it.noun.is_none() || it.noun == tool.words.noun));
    let is_about_one =
        tool.words.noun.as_ref().is_some_and(|noun| words(tool.name).last() == Some(noun));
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
        input.is_required && input.example().is_none() && Identifier::of(input.name).is_none()
    };
    let free: Vec<_> = texts().filter(is_free).collect();
    match free[..] {
        [only] if tool.role.guessed == Purpose::Search => Some(only.name),
        _ => None,
    }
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
