//! The value of an expression, and the fields that it missed on the way.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::builtins::{BuiltinCall, EvaluationError};
use super::expression::{CallExpression, Expression};
use super::lookup::Lookup;
use super::value::{self, Datum, is_true};
use super::{FaultKind, Throw, Trigger, functions};
use crate::json::kind_of;
use crate::manifest::Field;
use crate::source::Limit;

#[derive(Clone, Copy)]
pub struct Scope<'d> {
    pub root: &'d Value,
    pub data: &'d Value,
    pub index: Option<usize>,
    /// The citation's fields, for names that the item lacks.
    pub fallback: &'d Value,
    /// The mapped fields whose names the item has too, with other values.
    pub ambiguous: &'d [Field],
    pub lookup: &'d Lookup,
}

/// What becomes of a field that is not there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    /// The text `${field}`.
    Shown,
    /// `undefined`, as in a condition.
    Tested,
}

/// What the cards of one response have used.
#[derive(Default)]
pub struct Usage {
    /// The work on the present card, in bytes built or keys read.
    pub bytes: usize,
    pub has_used_fallback: bool,
    /// Each path that led to a value on some item, as in `owner.name`.
    pub bound: HashSet<String>,
    /// What was meant is searched once for each path, however many items miss it.
    pub(super) meant_by_path: HashMap<String, Rc<[String]>>,
}

impl Usage {
    pub fn charge(&mut self, bytes: usize) -> Result<(), EvaluationError> {
        self.bytes += bytes;
        if self.bytes > Limit::CardWork.most() { Err(EvaluationError::TooMuchWork) } else { Ok(()) }
    }
}

pub struct Evaluator<'d, 'u> {
    pub(super) scope: Scope<'d>,
    pub(super) usage: &'u mut Usage,
    /// The element names of `select` and `where`, innermost last.
    pub(super) locals: Vec<(String, Cow<'d, Value>)>,
    /// The names that are unbound or ambiguous.
    pub faults: Vec<(Range<usize>, FaultKind)>,
    /// The first throw that a test took for `false`, although the item had the data.
    pub swallowed: Option<Throw>,
}

impl<'d, 'u> Evaluator<'d, 'u> {
    pub fn new(scope: Scope<'d>, usage: &'u mut Usage) -> Self {
        Self { scope, usage, locals: Vec::new(), faults: Vec::new(), swallowed: None }
    }

    pub fn evaluate(
        &mut self,
        expression: &Expression,
        absence: Absence,
    ) -> Result<Datum<'d>, EvaluationError> {
        let datum = match expression {
            Expression::Literal(value) => value.clone().map(Cow::Owned),
            Expression::Access(access) => self.access(access, absence)?,
            Expression::Call(call) => self.call(call, absence)?,
            Expression::Chain(first, rest) => self.chain(first, rest, absence)?,
            Expression::Object(members) => {
                let mut object = Map::new();
                for (key, member) in members {
                    object.extend(
                        self.evaluate(member, absence)?
                            .map(|value| (key.clone(), value.into_owned())),
                    );
                }
                Some(Cow::Owned(object.into()))
            }
        };
        self.usage.charge(match &datum {
            Some(Cow::Owned(value)) => value::weight(value),
            _ => size_of::<Value>(),
        })?;
        Ok(datum)
    }

    /// None where the condition throws, which the engine skips.
    fn tested(&mut self, condition: &Expression) -> Result<Option<Datum<'d>>, EvaluationError> {
        match self.evaluate(condition, Absence::Tested) {
            Err(EvaluationError::Throws(throw)) => {
                if throw.trigger != Trigger::Absence {
                    self.swallowed.get_or_insert(throw);
                }
                Ok(None)
            }
            Err(EvaluationError::UnknownFunction) => Ok(None),
            other => other.map(Some),
        }
    }

    fn holds(&mut self, condition: &Expression) -> Result<bool, EvaluationError> {
        Ok(self.tested(condition)?.is_some_and(|datum| is_true(datum.as_deref())))
    }

    /// Whether all conditions hold, for `and`, or else any.
    fn combine<'e>(
        &mut self,
        name: &str,
        conditions: impl Iterator<Item = &'e Expression>,
    ) -> Result<Datum<'d>, EvaluationError> {
        let decisive = name == "or";
        let mut last = None;
        for condition in conditions {
            last = self.tested(condition)?.unwrap_or(boolean(false));
            if is_true(last.as_deref()) == decisive {
                return Ok(boolean(decisive));
            }
        }
        // An `or` that fails gives its last operand, which may be null.
        Ok(if decisive { last } else { boolean(true) })
    }

    fn call(
        &mut self,
        CallExpression { name, arguments, .. }: &CallExpression,
        absence: Absence,
    ) -> Result<Datum<'d>, EvaluationError> {
        match (name.as_str(), &arguments[..]) {
            ("if", [condition, if_true, if_false]) => {
                let branch = if self.holds(condition)? { if_true } else { if_false };
                self.evaluate(branch, absence)
            }
            ("not", [condition]) => Ok(boolean(!self.holds(condition)?)),
            ("and" | "or", _) => self.combine(name, arguments.iter()),
            ("select" | "foreach" | "where", [list, element, body]) => {
                self.iterate(name, list, element, body, absence)
            }
            _ if functions::is_evaluated(name) => {
                let operands = arguments
                    .iter()
                    .map(|argument| self.operand(name, argument, absence))
                    .collect::<Result<_, _>>()?;
                self.apply(name, operands)
            }
            _ if functions::all_names().any(|known| known == name) => {
                Err(EvaluationError::NotChecked)
            }
            _ => Err(EvaluationError::UnknownFunction),
        }
    }

    fn chain(
        &mut self,
        first: &Expression,
        rest: &[(&str, Expression)],
        absence: Absence,
    ) -> Result<Datum<'d>, EvaluationError> {
        let name = rest[0].0;
        if matches!(name, "and" | "or") {
            return self
                .combine(name, [first].into_iter().chain(rest.iter().map(|(_, operand)| operand)));
        }
        let mut left = self.operand(name, first, absence)?;
        for (name, operand) in rest {
            let right = self.operand(name, operand, absence)?;
            left = Some(self.apply(name, vec![left, right])?);
        }
        Ok(left.flatten())
    }

    /// None where the operand of a comparison throws, which makes the comparison false.
    fn operand(
        &mut self,
        function: &str,
        operand: &Expression,
        absence: Absence,
    ) -> Result<Option<Datum<'d>>, EvaluationError> {
        if functions::is_test(function) {
            self.tested(operand)
        } else {
            self.evaluate(operand, absence).map(Some)
        }
    }

    fn apply(
        &mut self,
        name: &str,
        operands: Vec<Option<Datum>>,
    ) -> Result<Datum<'d>, EvaluationError> {
        let arguments: Option<Vec<_>> =
            operands.iter().map(|operand| operand.as_ref().map(Option::as_deref)).collect();
        let Some(arguments) = arguments else { return Ok(boolean(false)) };
        if !matches!(name, "exists" | "empty" | "count" | "isArray") {
            self.usage
                .charge(arguments.iter().flatten().map(|argument| value::weight(argument)).sum())?;
        }
        Ok(BuiltinCall { name, arguments }.apply()?.map(Cow::Owned))
    }

    fn iterate(
        &mut self,
        name: &str,
        list: &Expression,
        element: &Expression,
        body: &Expression,
        absence: Absence,
    ) -> Result<Datum<'d>, EvaluationError> {
        let list = self.evaluate(list, absence)?;
        let is_object = list.as_deref().is_some_and(Value::is_object);
        let elements: Vec<_> = match list {
            Some(Cow::Borrowed(Value::Array(elements))) => {
                elements.iter().map(Cow::Borrowed).collect()
            }
            Some(Cow::Owned(Value::Array(elements))) => {
                elements.into_iter().map(Cow::Owned).collect()
            }
            Some(object) if is_object => {
                self.usage.charge(value::weight(&object))?;
                object
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(key, value)| Cow::Owned(json!({"key": key, "value": value})))
                    .collect()
            }
            other => {
                let given = other.as_deref().map_or("nothing", kind_of);
                let message = format!("`{name}` needs a list, and gets {given}");
                return Err(EvaluationError::throws(message, Trigger::of(other.as_deref())));
            }
        };
        let mut results = Vec::new();
        for value in elements {
            self.locals.push((element.as_name().unwrap_or_default().to_owned(), value.clone()));
            let result = if name == "where" {
                self.holds(body).map(|holds| holds.then_some(value))
            } else {
                self.evaluate(body, absence).map(|datum| Some(datum.unwrap_or_default()))
            };
            self.locals.pop();
            if let Some(result) = result? {
                self.usage.charge(value::weight(&result))?;
                results.push(result.into_owned());
            }
        }
        let entry =
            |entry: &Value| (value::to_text(&entry["key"]).into_owned(), entry["value"].clone());
        Ok(Some(Cow::Owned(if is_object && name == "where" {
            results.iter().map(entry).collect()
        } else {
            results.into()
        })))
    }
}

fn boolean<'d>(value: bool) -> Datum<'d> {
    Some(Cow::Owned(value.into()))
}
