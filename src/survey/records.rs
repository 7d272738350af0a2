//! The values that replies have held, kept by the kind of record, for use as arguments.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::callable::Callable;
use crate::capture::Reply;
use crate::diagnostic::spelling::letters;
use crate::json::Node;
use crate::rules::Purpose;
use crate::source::{secret, words};
use crate::suggest::{identifier, names, singular};

/// A tool is tried with no more records than this.
pub const MOST_TRIES: usize = 3;
const DEEPEST: usize = 5;
const MOST_MEMBERS: usize = 100;

/// Whose field a value is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    /// It is a record of this kind, by the name of its tool or of its list, or by its `type`.
    Noun(String),
    /// It is a main record of a tool whose name starts with this product.
    Product(String),
    SearchHit,
    MainRecord,
    Any,
}

/// The name of a field is without letter case and separators.
pub type FieldKey = (Owner, String);

#[derive(Default)]
pub struct RecordPool {
    /// The first few values are kept, so that the same server gets the same calls.
    values: HashMap<FieldKey, Vec<Value>>,
    new_keys: Vec<FieldKey>,
    /// The first few whole records of each kind, for a call that needs several of their fields.
    records: HashMap<String, Vec<Record>>,
}

/// The keys are the names of its fields, without letter case and separators.
pub type Record = HashMap<String, Value>;

impl RecordPool {
    pub fn get(&self, key: &FieldKey) -> &[Value] {
        self.values.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn records_of(&self, noun: &str) -> &[Record] {
        self.records.get(noun).map_or(&[], Vec::as_slice)
    }

    /// Returns the keys that had no value before.
    pub fn learn(&mut self, tool: &Callable, reply: &Reply) -> Vec<FieldKey> {
        let noun = tool.words.noun.clone();
        let mut owners = Vec::from_iter(noun.clone().map(Owner::Noun));
        // The id of a person is never what a tool for something else is asking for.
        if !noun.is_some_and(|noun| identifier::is_a_person(&noun)) {
            owners.push(Owner::MainRecord);
            owners.extend(tool.words.prefix.clone().map(Owner::Product));
            owners.extend((tool.role.guessed == Purpose::Search).then_some(Owner::SearchHit));
        }
        for payload in reply.payloads().into_iter().take(MOST_TRIES) {
            self.visit(payload, &owners, 0);
        }
        let texts = reply.tool_result().into_iter().flat_map(|result| result.texts_without_json());
        for text in texts.take(MOST_TRIES).filter_map(Node::as_str) {
            self.read_prose(&secret::mask(text), &owners);
        }
        std::mem::take(&mut self.new_keys)
    }

    fn visit(&mut self, node: Node, owners: &[Owner], depth: usize) {
        if depth > DEEPEST {
            return;
        }
        for element in node.elements().take(MOST_TRIES) {
            // A list of plain words, such as the names of tables, has them as the records' names.
            self.keep(
                owners.iter().filter(|it| matches!(it, Owner::Noun(_))),
                "name",
                element.value,
            );
            self.visit(element, owners, depth + 1);
        }
        let stated = ["type", "object", "kind"].into_iter().filter_map(|key| node.text_of(key));
        let own: Vec<_> = owners.iter().cloned().chain(stated.filter_map(noun)).collect();
        let is_a_record = node.keys().any(|key| names::is_an_id(key) || names::is_title(key));
        let mut record = Record::new();
        for (name, member) in node.members().take(MOST_MEMBERS) {
            // A secret of one reply is not sent on to another tool.
            if secret::is_a_secret_member(name) || names::is_aside(name) {
                continue;
            }
            self.keep(own.iter().chain([&Owner::Any]), name, member.value);
            if can_be_sent(member.value) {
                record.insert(letters(name), member.value.clone());
            }
            // What a record holds, such as its author, is of another kind than the record.
            let inherited = if is_a_record { &[] } else { owners };
            if member.children().next().is_some() {
                let owners: Vec<_> = inherited.iter().cloned().chain(noun(name)).collect();
                self.visit(member, &owners, depth + 1);
            }
        }
        for owner in own.into_iter().filter(|_| is_a_record) {
            let Owner::Noun(noun) = owner else { continue };
            let records = self.records.entry(noun).or_default();
            if records.len() < MOST_TRIES && !records.contains(&record) {
                records.push(record.clone());
            }
        }
    }

    /// Prose names its records on lines such as `ID: 12`.
    fn read_prose(&mut self, text: &str, owners: &[Owner]) {
        static LABEL: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(?i-u)\b((?:[a-z]+_)?(?:id|uid|key))\**: *[*`]*([\w.-]*\w)";
            Regex::new(pattern).expect("the pattern is valid")
        });
        for found in LABEL.captures_iter(text).take(MOST_MEMBERS) {
            let (_, [name, value]) = found.extract();
            self.keep(owners.iter().chain([&Owner::Any]), name, &value.into());
        }
    }

    fn keep<'o>(&mut self, owners: impl Iterator<Item = &'o Owner>, name: &str, value: &Value) {
        if !can_be_sent(value) {
            return;
        }
        for owner in owners {
            let key = (owner.clone(), letters(name));
            let values = self.values.entry(key.clone()).or_default();
            if values.is_empty() {
                self.new_keys.push(key);
            }
            if values.len() < MOST_TRIES && !values.contains(value) {
                values.push(value.clone());
            }
        }
    }
}

fn can_be_sent(value: &Value) -> bool {
    const LONGEST: usize = 500;
    let is_harmless =
        |text: &str| !text.is_empty() && text.len() <= LONGEST && secret::mask(text) == text;
    value.is_number() || value.as_str().is_some_and(is_harmless)
}

fn noun(name: &str) -> Option<Owner> {
    Some(Owner::Noun(singular(words(name).last()?)))
}
