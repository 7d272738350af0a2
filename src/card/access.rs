//! The value that a path leads to, and what is amiss with the path.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::Value;

use super::builtins::EvaluationError;
use super::evaluate::{Absence, Evaluator};
use super::expression::{Access, AccessStep};
use super::similar_fields::MissingField;
use super::value::{self, Datum};
use super::{FaultKind, Trigger};
use crate::json::kind_of;

impl<'d> Evaluator<'d, '_> {
    pub(super) fn access(
        &mut self,
        access: &Access,
        absence: Absence,
    ) -> Result<Datum<'d>, EvaluationError> {
        let mut path = String::new();
        let mut steps_taken = 0;
        let mut datum = match (&access.base, access.steps.first()) {
            (Some(base), _) => self.evaluate(base, absence)?,
            (None, Some(AccessStep::Member(name))) if self.is_variable(name) => {
                (path, steps_taken) = (name.clone(), 1);
                self.variable(name)?
            }
            _ => Some(Cow::Borrowed(self.scope.data)),
        };
        let mut dead_end = None;
        for (position, step) in access.steps.iter().enumerate().skip(steps_taken) {
            let key = self.key(step, &mut path)?;
            let Some(holder) = datum.take() else { continue };
            datum = self.child(&holder, &key)?;
            if datum.is_some() {
                continue;
            }
            if !key.is_string() && position + 1 == access.steps.len() && !holder.is_null() {
                let message = format!("{} has no element {key}", kind_of(&holder));
                let trigger =
                    if holder.is_array() { Trigger::Absence } else { Trigger::of(Some(&holder)) };
                return Err(EvaluationError::throws(message, trigger));
            }
            dead_end = Some((holder, position));
        }
        if absence == Absence::Shown {
            if datum.is_none() {
                let meant =
                    dead_end.map(|(holder, position)| self.meant(access, &path, &holder, position));
                let kind = FaultKind::Unbound {
                    meant: meant.unwrap_or_default(),
                    is_on_item: self.is_on_item(),
                };
                self.faults.push((access.range.clone(), kind));
                return Ok(Some(Cow::Owned(
                    format!("${{{}}}", path.trim_start_matches('.')).into(),
                )));
            }
            self.note_ambiguity(access);
        }
        if !value::is_nullish(datum.as_deref()) {
            self.usage.bound.insert(path);
        }
        Ok(datum)
    }

    fn is_on_item(&self) -> bool {
        std::ptr::eq(self.scope.data, self.scope.root)
    }

    fn note_ambiguity(&mut self, access: &Access) {
        if let (None, [AccessStep::Member(name)]) = (&access.base, &access.steps[..])
            && let Some(field) =
                self.scope.ambiguous.iter().find(|field| field.key().eq_ignore_ascii_case(name))
            && self.is_on_item()
            && !self.is_variable(name)
        {
            self.faults.push((access.range.clone(), FaultKind::Ambiguous(*field)));
        }
    }

    /// The paths that may have been meant, where `holder` lacks the step at `position`.
    fn meant(
        &mut self,
        access: &Access,
        path: &str,
        holder: &Value,
        position: usize,
    ) -> Rc<[String]> {
        /// No report shows more unbound fields than this.
        const MOST_SEARCHES: usize = 100;
        if let Some(meant) = self.usage.meant_by_path.get(path) {
            return meant.clone();
        }
        if access.base.is_some() || self.usage.meant_by_path.len() >= MOST_SEARCHES {
            return Rc::default();
        }
        let data = (!self.is_on_item()).then_some(self.scope.data);
        let miss =
            MissingField { item: self.scope.root, data, holder, steps: &access.steps, position };
        let meant: Rc<[String]> = miss.meant().into();
        self.usage.meant_by_path.insert(path.to_owned(), meant.clone());
        meant
    }

    /// What a step selects by. It is added to `path`, as the engine spells it.
    fn key(&mut self, step: &AccessStep, path: &mut String) -> Result<Value, EvaluationError> {
        let (key, spelt) = match step {
            AccessStep::Member(name) => (name.as_str().into(), format!(".{name}")),
            AccessStep::Index(index) => match self.evaluate(index, Absence::Tested)?.as_deref() {
                Some(Value::String(name)) => (name.as_str().into(), format!("['{name}']")),
                Some(Value::Number(index)) => (index.clone().into(), format!("[{index}]")),
                other => {
                    let message = "an index must be a number or a string";
                    return Err(EvaluationError::throws(message, Trigger::of(other)));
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

    fn variable(&self, name: &str) -> Result<Datum<'d>, EvaluationError> {
        Ok(match name.to_lowercase().as_str() {
            "$root" => Some(Cow::Borrowed(self.scope.root)),
            "$data" => Some(Cow::Borrowed(self.scope.data)),
            "$index" => self.scope.index.map(|index| Cow::Owned(index.into())),
            "$host" | "$_actemplateversion" => return Err(EvaluationError::NotChecked),
            _ => {
                self.locals.iter().rfind(|(local, _)| local == name).map(|(_, value)| value.clone())
            }
        })
    }

    fn child(
        &mut self,
        holder: &Cow<'d, Value>,
        key: &Value,
    ) -> Result<Datum<'d>, EvaluationError> {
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

    fn select<'h>(
        &mut self,
        holder: &'h Value,
        key: &Value,
    ) -> Result<Option<&'h Value>, EvaluationError> {
        let Some(name) = key.as_str() else {
            return Ok(key.as_u64().and_then(|index| holder.get(usize::try_from(index).ok()?)));
        };
        let (member, keys_read) = self.scope.lookup.member(self.scope.root, holder, name);
        self.usage.charge(keys_read)?;
        Ok(member)
    }
}
