//! A template applied to one item.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::{Map, Value};

use super::application::Failure;
use super::evaluate::{Absence, Evaluator, Scope, Usage};
use super::expression::{Expression, Part};
use super::lookup::Lookup;
use super::template::{Object, Piece, Template};
use super::value::{self, Datum};
use super::{Fault, FaultKind};
use crate::json::{Node, kind_of};
use crate::source::{Limit, Refusal};

/// The URL of an image or of an `Action.OpenUrl`.
pub struct Address<'a> {
    /// The element in the template.
    pub element: Node<'a>,
    pub url: String,
}

#[derive(Default)]
pub struct Expansion<'a> {
    /// It is absent when the engine would throw.
    pub card: Option<Value>,
    pub faults: Vec<Fault<'a>>,
    pub addresses: Vec<Address<'a>>,
}

impl<'a> Template<'a> {
    pub(super) fn expand(
        &self,
        item: &Value,
        fallback: &Value,
        usage: &mut Usage,
    ) -> Result<Expansion<'a>, Refusal> {
        let mut expander =
            Expander { expansion: Expansion::default(), usage, objects: 0, has_thrown: false };
        let lookup = &Lookup::default();
        let scope = Scope { root: item, data: item, index: None, fallback, lookup };
        let card = expander.piece(&self.root, scope);
        let card = card.map_err(|limit| limit.passed_at(self.node.span()))?;
        if !expander.has_thrown {
            expander.expansion.card = card;
        }
        Ok(expander.expansion)
    }
}

struct Expander<'a, 'u> {
    expansion: Expansion<'a>,
    usage: &'u mut Usage,
    objects: usize,
    has_thrown: bool,
}

/// What came of one expression.
enum Evaluated<'d> {
    Value(Datum<'d>),
    Thrown,
    NotChecked,
}

impl<'a> Expander<'a, '_> {
    fn charge(&mut self, bytes: usize) -> Result<(), Limit> {
        self.usage.charge(bytes).map_err(|_| Limit::CardWork)
    }

    fn note(&mut self, string: Node<'a>, range: &Range<usize>, kind: FaultKind) {
        self.expansion.faults.push(Fault::new(string, range.clone(), kind));
    }

    fn piece(&mut self, piece: &Piece<'a>, scope: Scope) -> Result<Option<Value>, Limit> {
        let datum = match piece {
            Piece::Literal(node) => Some(Cow::Borrowed(node.value)),
            Piece::Text(string, parts) => self.text(*string, parts, scope)?,
            Piece::Object(object) => return self.repeat(object, scope).map(Some),
            Piece::List(pieces) => {
                let mut elements = Vec::new();
                for piece in pieces {
                    match self.piece(piece, scope)? {
                        Some(Value::Array(repeated)) => elements.extend(repeated),
                        other => elements.extend(other.filter(|element| !element.is_null())),
                    }
                }
                return Ok(Some(elements.into()));
            }
        };
        self.charge(datum.as_deref().map_or(0, value::weight))?;
        Ok(datum.map(Cow::into_owned))
    }

    /// An object once for each element of its `$data`: `null` for none, an array for several.
    fn repeat(&mut self, object: &Object<'a>, scope: Scope) -> Result<Value, Limit> {
        let faults_before = self.expansion.faults.len();
        let data = match &object.data {
            None => None,
            Some(Piece::Text(string, parts)) => self.text(*string, parts, scope)?,
            Some(piece) => self.piece(piece, scope)?.map(Cow::Owned),
        };
        let faults_with_data = self.expansion.faults.len();
        let mut copies = Vec::new();
        match data.as_deref() {
            Some(Value::Array(elements)) => {
                for (index, data) in elements.iter().enumerate() {
                    copies
                        .extend(self.object(object, Scope { data, index: Some(index), ..scope })?);
                }
            }
            data => copies
                .extend(self.object(object, Scope { data: data.unwrap_or(scope.data), ..scope })?),
        }
        if faults_with_data > faults_before {
            // What lacks its data fails throughout, unless `$when` guards it.
            let is_guarded = copies.is_empty() && !self.has_thrown;
            self.expansion.faults.truncate(if is_guarded {
                faults_before
            } else {
                faults_with_data
            });
        }
        Ok(if copies.len() > 1 { copies.into() } else { copies.pop().unwrap_or_default() })
    }

    fn object(&mut self, object: &Object<'a>, scope: Scope) -> Result<Option<Value>, Limit> {
        self.charge(size_of::<Value>())?;
        if !object.condition.as_ref().map_or(Ok(true), |condition| self.holds(condition, scope))? {
            return Ok(None);
        }
        // The card itself is the first object, and no element.
        if self.objects > Limit::CardElements.most() {
            return Err(Limit::CardElements);
        }
        self.objects += 1;
        let mut members = Map::with_capacity(object.members.len());
        for (key, piece) in &object.members {
            self.charge(key.len())?;
            members.extend(self.piece(piece, scope)?.map(|value| ((*key).to_owned(), value)));
        }
        if super::elements::has_address(object.node)
            && let Some(url) = members.get("url").and_then(Value::as_str)
        {
            self.expansion.addresses.push(Address { element: object.node, url: url.to_owned() });
        }
        Ok(Some(members.into()))
    }

    fn holds(&mut self, condition: &Piece<'a>, scope: Scope) -> Result<bool, Limit> {
        let Some((string, expression, range)) = condition.sole_binding() else {
            // The engine drops what has a constant condition, unless JavaScript finds that false.
            let is_falsy = |value| !value::is_true(Some(value)) || *value == "" || *value == 0;
            return Ok(matches!(condition, Piece::Literal(node) if is_falsy(node.value)));
        };
        let mut evaluator = Evaluator::new(scope, self.usage);
        let kind = match evaluator.evaluate(expression, Absence::Tested) {
            Ok(datum) => match datum.as_deref() {
                Some(Value::Bool(holds)) => return Ok(*holds),
                None | Some(Value::Null) => return Ok(false),
                Some(other) => FaultKind::NotBoolean(kind_of(other)),
            },
            Err(Failure::Throws(_)) if evaluator.has_met_absence => return Ok(false),
            Err(Failure::Throws(message)) => FaultKind::Throws(message),
            Err(Failure::UnknownFunction) => FaultKind::UnknownFunction(None),
            Err(Failure::TooMuchWork) => return Err(Limit::CardWork),
            Err(Failure::NotChecked) => {
                self.note(string, range, FaultKind::NotEvaluated);
                return Ok(true);
            }
        };
        self.note(string, range, kind);
        Ok(false)
    }

    fn text<'d>(
        &mut self,
        string: Node<'a>,
        parts: &[Part],
        scope: Scope<'d>,
    ) -> Result<Datum<'d>, Limit> {
        let written = |range: &Range<usize>| &string.as_str().unwrap_or_default()[range.clone()];
        let mut text = String::new();
        for part in parts {
            let (expression, range) = match part {
                Part::Binding(expression, range) => (expression, range),
                Part::Literal(literal) => {
                    text += literal;
                    continue;
                }
            };
            // The engine treats the operands of an outermost `concat` as parts of a text.
            let is_concat = match expression {
                Expression::Call(call) => call.name == "concat",
                Expression::Chain(_, rest) => rest[0].0 == "concat",
                _ => false,
            };
            let is_alone = parts.len() == 1 && !is_concat;
            for operand in
                if parts.len() == 1 && is_concat { expression.children() } else { vec![expression] }
            {
                match self.evaluate(string, operand, range, scope)? {
                    Evaluated::Value(datum) if is_alone => return Ok(datum),
                    Evaluated::Value(Some(value)) if !value.is_null() => {
                        self.charge(value::weight(&value))?;
                        text += &value::to_text(&value);
                    }
                    Evaluated::Value(_) => {
                        self.note(
                            string,
                            range,
                            FaultKind::Throws("a null inside text throws".to_owned()),
                        );
                        self.has_thrown = true;
                    }
                    failed => {
                        self.has_thrown |= is_alone && matches!(failed, Evaluated::Thrown);
                        self.charge(range.len())?;
                        text += written(range);
                    }
                }
            }
        }
        Ok(Some(Cow::Owned(text.into())))
    }

    fn evaluate<'d>(
        &mut self,
        string: Node<'a>,
        expression: &Expression,
        range: &Range<usize>,
        scope: Scope<'d>,
    ) -> Result<Evaluated<'d>, Limit> {
        let mut evaluator = Evaluator::new(scope, self.usage);
        let result = evaluator.evaluate(expression, Absence::Shown);
        let unbound = evaluator.unbound;
        let is_explained = !unbound.is_empty();
        self.expansion.faults.extend(unbound.into_iter().map(|(name, kind)| Fault {
            string,
            range: name,
            binding: range.clone(),
            kind,
        }));
        let (evaluated, kind) = match result {
            Ok(datum) => return Ok(Evaluated::Value(datum)),
            Err(Failure::TooMuchWork) => return Err(Limit::CardWork),
            Err(Failure::Throws(message)) => (Evaluated::Thrown, FaultKind::Throws(message)),
            Err(Failure::UnknownFunction) => (Evaluated::Thrown, FaultKind::UnknownFunction(None)),
            Err(Failure::NotChecked) => (Evaluated::NotChecked, FaultKind::NotEvaluated),
        };
        if !is_explained {
            self.note(string, range, kind);
        }
        Ok(evaluated)
    }
}
