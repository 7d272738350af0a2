//! A template applied to one item.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::{Map, Value};

use super::builtins::EvaluationError;
use super::evaluate::{Absence, Evaluator, Scope, Usage};
use super::expression::{Expression, Part};
use super::lookup::Lookup;
use super::outline::Outline;
use super::template::{Object, Template, TemplatePart};
use super::value;
use super::{CardAddress, CardFault, FaultKind, Trigger};
use crate::json::{Node, kind_of};
use crate::manifest::Field;
use crate::source::{Limit, Refusal};

#[derive(Default)]
pub struct Expansion<'a> {
    /// It is absent when the engine would throw.
    pub card: Option<Value>,
    pub faults: Vec<CardFault<'a>>,
    pub addresses: Vec<CardAddress<'a>>,
}

impl<'a> Template<'a> {
    pub(super) fn expand(
        &self,
        item: &Value,
        fallback: &Value,
        ambiguous: &[Field],
        usage: &mut Usage,
    ) -> Result<Expansion<'a>, Refusal> {
        let mut expander = Expander {
            expansion: Expansion::default(),
            outline: &self.outline,
            usage,
            objects: 0,
            has_thrown: false,
        };
        let lookup = &Lookup::default();
        let scope = Scope { root: item, data: item, index: None, fallback, ambiguous, lookup };
        let card = expander.piece(&self.root, scope);
        let card = card.map_err(|limit| limit.passed_at(self.node.span()))?;
        if !expander.has_thrown {
            expander.expansion.card = card;
        }
        Ok(expander.expansion)
    }
}

pub(super) struct Expander<'a, 'u> {
    pub expansion: Expansion<'a>,
    outline: &'u Outline<'a>,
    pub usage: &'u mut Usage,
    objects: usize,
    pub has_thrown: bool,
}

impl<'a> Expander<'a, '_> {
    pub fn charge(&mut self, bytes: usize) -> Result<(), Limit> {
        self.usage.charge(bytes).map_err(|_| Limit::CardWork)
    }

    pub fn note(&mut self, string: Node<'a>, range: &Range<usize>, kind: FaultKind) {
        self.expansion.faults.push(CardFault::new(string, range.clone(), kind));
    }

    fn piece(&mut self, piece: &TemplatePart<'a>, scope: Scope) -> Result<Option<Value>, Limit> {
        let datum = match piece {
            TemplatePart::Literal(node) => Some(Cow::Borrowed(node.value)),
            TemplatePart::Text(string, parts) => {
                let faults_before = self.expansion.faults.len();
                let datum = self.text(*string, parts, scope)?;
                // A binding with a fault of its own explains whatever it gives.
                if self.expansion.faults.len() == faults_before {
                    self.check(*string, parts, datum.as_deref().unwrap_or(&Value::Null));
                }
                datum
            }
            TemplatePart::Object(object) => return self.repeat(object, scope).map(Some),
            TemplatePart::List(pieces) => {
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

    fn check(&mut self, string: Node<'a>, parts: &[Part], value: &Value) {
        let is_plain = matches!(parts, [Part::Binding(Expression::Access(_), _)]);
        let (element_faults, addresses) = self.outline.check(string, value, is_plain);
        let whole = 0..string.as_str().map_or(0, str::len);
        element_faults
            .into_iter()
            .for_each(|element_fault| self.note(string, &whole, FaultKind::Element(element_fault)));
        self.expansion.addresses.extend(addresses);
    }

    /// An object once for each element of its `$data`: `null` for none, an array for several.
    fn repeat(&mut self, object: &Object<'a>, scope: Scope) -> Result<Value, Limit> {
        let faults_before = self.expansion.faults.len();
        let data = match &object.data {
            None => None,
            Some(TemplatePart::Text(string, parts)) => self.text(*string, parts, scope)?,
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
            let has_no_elements =
                data.as_deref().and_then(Value::as_array).is_some_and(Vec::is_empty);
            let is_guarded = copies.is_empty() && !has_no_elements && !self.has_thrown;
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
        let faults_before = self.expansion.faults.len();
        let mut members = Map::with_capacity(object.members.len());
        for (key, piece) in &object.members {
            self.charge(key.len())?;
            members.extend(self.piece(piece, scope)?.map(|value| ((*key).to_owned(), value)));
        }
        // Hiding or disabling an element guards it as well as `$when` does.
        let is_off = |key| members.get(key).is_some_and(|state| *state == false);
        if self.expansion.faults.len() > faults_before
            && (is_off("isVisible") || is_off("isEnabled"))
        {
            let mut inner = self.expansion.faults.split_off(faults_before);
            inner.retain(|fault| !matches!(fault.kind, FaultKind::Element(_)));
            self.expansion.faults.extend(inner);
        }
        Ok(Some(members.into()))
    }

    fn holds(&mut self, condition: &TemplatePart<'a>, scope: Scope) -> Result<bool, Limit> {
        let Some((string, expression, range)) = condition.sole_binding() else {
            // The engine drops what has a constant condition, unless JavaScript finds that false.
            let is_falsy = |value| !value::is_true(Some(value)) || *value == "" || *value == 0;
            return Ok(matches!(condition, TemplatePart::Literal(node) if is_falsy(node.value)));
        };
        let mut evaluator = Evaluator::new(scope, self.usage);
        let result = evaluator.evaluate(expression, Absence::Tested);
        if let Some(throw) = evaluator.swallowed {
            self.note(string, range, FaultKind::Swallowed(throw));
        }
        let kind = match result {
            Ok(datum) => match datum.as_deref() {
                Some(Value::Bool(holds)) => return Ok(*holds),
                None | Some(Value::Null) => return Ok(false),
                Some(other) => FaultKind::NotBoolean(kind_of(other)),
            },
            Err(EvaluationError::Throws(throw)) if throw.trigger == Trigger::Absence => {
                return Ok(false);
            }
            Err(EvaluationError::Throws(throw)) => FaultKind::Swallowed(throw),
            Err(EvaluationError::UnknownFunction) => FaultKind::UnknownFunction(None),
            Err(EvaluationError::TooMuchWork) => return Err(Limit::CardWork),
            Err(EvaluationError::NotChecked) => {
                self.note(string, range, FaultKind::NotEvaluated);
                return Ok(true);
            }
        };
        self.note(string, range, kind);
        Ok(false)
    }
}
