//! The value of an expression, and the fields that it missed on the way.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde_json::{Map, Value, json};

use super::application::{Application, Failure};
use super::expression::{Access, Call, Expression, Step};
use super::lookup::Lookup;
use super::value::{self, Datum, is_true};
use super::{FaultKind, functions};
use crate::diagnostic::spelling::nearest;
use crate::json::kind_of;
use crate::source::Limit;

#[derive(Clone, Copy)]
pub struct Scope<'d> {
    pub root: &'d Value,
    pub data: &'d Value,
    pub index: Option<usize>,
    /// The citation's fields, for names that the item lacks.
    pub fallback: &'d Value,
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
    /// The nearest name is searched once for each path, however many items miss it.
    similar_names: HashMap<String, Option<String>>,
}

impl Usage {
    pub fn charge(&mut self, bytes: usize) -> Result<(), Failure> {
        self.bytes += bytes;
        if self.bytes > Limit::CardWork.most() { Err(Failure::TooMuchWork) } else { Ok(()) }
    }
}

pub struct Evaluator<'d, 'u> {
    scope: Scope<'d>,
    usage: &'u mut Usage,
    /// The element names of `select` and `where`, innermost last.
    locals: Vec<(String, Cow<'d, Value>)>,
    pub unbound: Vec<(Range<usize>, FaultKind)>,
    /// Whether a tested field was missing or null, which excuses what follows from it.
    pub has_met_absence: bool,
}

impl<'d, 'u> Evaluator<'d, 'u> {
    pub fn new(scope: Scope<'d>, usage: &'u mut Usage) -> Self {
        Self { scope, usage, locals: Vec::new(), unbound: Vec::new(), has_met_absence: false }
    }

    pub fn evaluate(
        &mut self,
        expression: &Expression,
        absence: Absence,
    ) -> Result<Datum<'d>, Failure> {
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

    /// None where the condition throws, which the engine passes over.
    fn tested(&mut self, condition: &Expression) -> Result<Option<Datum<'d>>, Failure> {
        match self.evaluate(condition, Absence::Tested) {
            Err(Failure::Throws(_) | Failure::UnknownFunction) => Ok(None),
            other => other.map(Some),
        }
    }

    fn holds(&mut self, condition: &Expression) -> Result<bool, Failure> {
        Ok(self.tested(condition)?.is_some_and(|datum| is_true(datum.as_deref())))
    }

    /// Whether all conditions hold, for `and`, or else any.
    fn combine<'e>(
        &mut self,
        name: &str,
        conditions: impl Iterator<Item = &'e Expression>,
    ) -> Result<Datum<'d>, Failure> {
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
        Call { name, arguments, .. }: &Call,
        absence: Absence,
    ) -> Result<Datum<'d>, Failure> {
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
            _ if functions::all_names().any(|known| known == name) => Err(Failure::NotChecked),
            _ => Err(Failure::UnknownFunction),
        }
    }

    fn chain(
        &mut self,
        first: &Expression,
        rest: &[(&str, Expression)],
        absence: Absence,
    ) -> Result<Datum<'d>, Failure> {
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
    ) -> Result<Option<Datum<'d>>, Failure> {
        if functions::is_test(function) {
            self.tested(operand)
        } else {
            self.evaluate(operand, absence).map(Some)
        }
    }

    fn apply(&mut self, name: &str, operands: Vec<Option<Datum>>) -> Result<Datum<'d>, Failure> {
        let arguments: Option<Vec<_>> =
            operands.iter().map(|operand| operand.as_ref().map(Option::as_deref)).collect();
        let Some(arguments) = arguments else { return Ok(boolean(false)) };
        if !matches!(name, "exists" | "empty" | "count" | "isArray") {
            self.usage
                .charge(arguments.iter().flatten().map(|argument| value::weight(argument)).sum())?;
        }
        Ok(Application { name, arguments }.apply()?.map(Cow::Owned))
    }

    fn iterate(
        &mut self,
        name: &str,
        list: &Expression,
        element: &Expression,
        body: &Expression,
        absence: Absence,
    ) -> Result<Datum<'d>, Failure> {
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
                return Err(Failure::Throws(format!(
                    "`{name}` needs a list, and gets {}",
                    other.as_deref().map_or("nothing", kind_of)
                )));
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

    fn access(&mut self, access: &Access, absence: Absence) -> Result<Datum<'d>, Failure> {
        let mut path = String::new();
        let mut steps = &access.steps[..];
        let mut datum = match (&access.base, steps) {
            (Some(base), _) => self.evaluate(base, absence)?,
            (None, [Step::Member(name), rest @ ..]) if self.is_variable(name) => {
                (path, steps) = (name.clone(), rest);
                self.variable(name)?
            }
            _ => Some(Cow::Borrowed(self.scope.data)),
        };
        let mut similar = None;
        for (position, step) in steps.iter().enumerate() {
            let key = self.key(step, &mut path)?;
            let Some(holder) = datum.take() else { continue };
            datum = self.child(&holder, &key)?;
            match (&datum, key.as_str()) {
                (Some(_), _) => {}
                (None, Some(name)) if absence == Absence::Shown => {
                    similar = self.similar_name(&holder, name, &path)
                }
                (None, None) if position + 1 == steps.len() && !holder.is_null() => {
                    return Err(Failure::Throws(format!(
                        "{} has no element {key}",
                        kind_of(&holder)
                    )));
                }
                (None, _) => {}
            }
        }
        if datum.is_none() && absence == Absence::Shown {
            self.unbound.push((access.range.clone(), FaultKind::Unbound(similar)));
            return Ok(Some(Cow::Owned(format!("${{{}}}", path.trim_start_matches('.')).into())));
        }
        if value::is_nullish(datum.as_deref()) {
            self.has_met_absence = true;
        } else {
            self.usage.bound.insert(path);
        }
        Ok(datum)
    }

    /// What a step selects by. It is added to `path`, as the engine spells it.
    fn key(&mut self, step: &Step, path: &mut String) -> Result<Value, Failure> {
        let (key, spelt) = match step {
            Step::Member(name) => (name.as_str().into(), format!(".{name}")),
            Step::Index(index) => match self.evaluate(index, Absence::Tested)?.as_deref() {
                Some(Value::String(name)) => (name.as_str().into(), format!("['{name}']")),
                Some(Value::Number(index)) => (index.clone().into(), format!("[{index}]")),
                _ => {
                    return Err(Failure::Throws(
                        "an index must be a number or a string".to_owned(),
                    ));
                }
            },
        };
        self.usage.charge(spelt.len())?;
        *path += &spelt;
        Ok(key)
    }

    fn is_variable(&self, name: &str) -> bool {
        name.starts_with('$') || self.locals.iter().any(|(local, _)| local == name)
    }

    fn variable(&self, name: &str) -> Result<Datum<'d>, Failure> {
        Ok(match name.to_lowercase().as_str() {
            "$root" => Some(Cow::Borrowed(self.scope.root)),
            "$data" => Some(Cow::Borrowed(self.scope.data)),
            "$index" => self.scope.index.map(|index| Cow::Owned(index.into())),
            "$host" | "$_actemplateversion" => return Err(Failure::NotChecked),
            _ => {
                self.locals.iter().rfind(|(local, _)| local == name).map(|(_, value)| value.clone())
            }
        })
    }

    fn child(&mut self, holder: &Cow<'d, Value>, key: &Value) -> Result<Datum<'d>, Failure> {
        Ok(match holder {
            Cow::Owned(holder) => self.select(holder, key)?.cloned().map(Cow::Owned),
            Cow::Borrowed(holder) => {
                let mut child = self.select(holder, key)?;
                if child.is_none() && std::ptr::eq(*holder, self.scope.root) {
                    child = self.select(self.scope.fallback, key)?;
                    self.usage.has_used_fallback |= child.is_some();
                }
                child.map(Cow::Borrowed)
            }
        })
    }

    fn select<'h>(&mut self, holder: &'h Value, key: &Value) -> Result<Option<&'h Value>, Failure> {
        let Some(name) = key.as_str() else {
            return Ok(key.as_u64().and_then(|index| holder.get(usize::try_from(index).ok()?)));
        };
        let (member, keys_read) = self.scope.lookup.member(self.scope.root, holder, name);
        self.usage.charge(keys_read)?;
        Ok(member)
    }

    fn similar_name(&mut self, holder: &Value, name: &str, path: &str) -> Option<String> {
        const MOST_COMPARED: usize = 100;
        let keys = holder.as_object()?.keys().take(MOST_COMPARED).map(String::as_str);
        let similar = self.usage.similar_names.entry(path.to_owned());
        similar.or_insert_with(|| nearest(name, keys).map(str::to_owned)).clone()
    }
}

fn boolean<'d>(value: bool) -> Datum<'d> {
    Some(Cow::Owned(value.into()))
}
