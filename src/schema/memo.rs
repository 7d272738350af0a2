//! What has been worked out about schemas, so that functions which share one share that work.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use super::Schema;
use super::step::Step;

/// The schemas of which a value fits one. If it is open, the value may also be anything else.
pub struct Union<'a> {
    pub schemas: Vec<Schema<'a>>,
    pub is_open: bool,
    is_of_a_response: bool,
    parts: OnceCell<Parts<'a>>,
}

/// A union's schemas with all that they refer to and combine.
pub struct Parts<'a> {
    pub schemas: Vec<Schema<'a>>,
    /// The members that they list.
    pub names: Vec<&'a str>,
    /// The values of their `type`, in lowercase.
    pub types: HashSet<String>,
    pub has_uri_format: bool,
}

/// It holds the identities of a union's schemas, and whether it is open.
type UnionKey = (Vec<usize>, bool);
type StepKey<'a> = (*const Union<'a>, Step);

#[derive(Default)]
pub struct Memo<'a> {
    /// A response has no `writeOnly` member.
    pub is_of_responses: bool,
    unions: RefCell<HashMap<UnionKey, Rc<Union<'a>>>>,
    steps: RefCell<HashMap<StepKey<'a>, Rc<Union<'a>>>>,
}

impl<'a> Memo<'a> {
    pub fn of_responses() -> Self {
        Self { is_of_responses: true, ..Self::default() }
    }
    /// The same union for all ways to write it with plain references.
    pub fn union(&self, schemas: Vec<Schema<'a>>, is_open: bool) -> Rc<Union<'a>> {
        let mut seen = HashSet::new();
        let mut schemas: Vec<_> = schemas.into_iter().map(Schema::behind_plain_reference).collect();
        schemas.retain(|schema| seen.insert(schema.node.identity()));
        let identities = schemas.iter().map(|schema| schema.node.identity()).collect();
        let mut unions = self.unions.borrow_mut();
        let union = unions.entry((identities, is_open));
        union
            .or_insert_with(|| {
                Rc::new(Union {
                    schemas,
                    is_open,
                    is_of_a_response: self.is_of_responses,
                    parts: OnceCell::new(),
                })
            })
            .clone()
    }

    /// `from` must be a union of this memo, which keeps it at its address.
    pub fn step(
        &self,
        from: &Rc<Union<'a>>,
        step: Step,
        take: impl FnOnce(&Step) -> (Vec<Schema<'a>>, bool),
    ) -> Rc<Union<'a>> {
        let key = (Rc::as_ptr(from), step);
        if let Some(known) = self.steps.borrow().get(&key) {
            return known.clone();
        }
        let (schemas, is_open) = take(&key.1);
        let union = self.union(schemas, is_open);
        self.steps.borrow_mut().insert(key, union.clone());
        union
    }
}

impl<'a> Union<'a> {
    pub fn parts(&self) -> &Parts<'a> {
        self.parts.get_or_init(|| Parts::of(&self.schemas, self.is_of_a_response))
    }
}

impl<'a> Parts<'a> {
    fn of(union: &[Schema<'a>], is_of_a_response: bool) -> Self {
        let mut waiting: VecDeque<_> = union.iter().copied().collect();
        let mut seen = HashSet::new();
        let mut schemas = Vec::new();
        while let Some(schema) = waiting.pop_front() {
            if seen.insert(schema.node.identity()) {
                schemas.push(schema);
                waiting.extend(schema.target());
                for key in ["allOf", "oneOf", "anyOf"] {
                    waiting.extend(schema.alternatives(key));
                }
            }
        }
        let nodes = || schemas.iter().map(|schema| schema.node);
        let mut seen = HashSet::new();
        let lists = schemas.iter().filter_map(|schema| schema.get("properties"));
        let members =
            lists.flat_map(|list| list.node.members().map(move |(name, it)| (name, list.at(it))));
        let listed = members
            .filter(|(_, it)| !(is_of_a_response && it.is_write_only()))
            .map(|(name, _)| name);
        Self {
            names: listed.filter(|name| seen.insert(*name)).collect(),
            types: schemas
                .iter()
                .flat_map(|schema| schema.types())
                .map(str::to_lowercase)
                .collect(),
            has_uri_format: nodes()
                .any(|node| matches!(node.text_of("format"), Some("uri" | "url"))),
            schemas,
        }
    }
}
