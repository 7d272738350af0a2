//! A string of a template, with its bindings filled in.

use std::borrow::Cow;
use std::ops::Range;

use super::builtins::EvaluationError;
use super::evaluate::{Absence, Evaluator, Scope};
use super::expand::Expander;
use super::expression::{Expression, Part};
use super::value::{self, Datum};
use super::{CardFault, FaultKind, Throw, Trigger};
use crate::json::Node;
use crate::source::Limit;

/// What came of one expression.
enum Evaluated<'d> {
    Value(Datum<'d>),
    Thrown,
    NotChecked,
}

impl<'a> Expander<'a, '_> {
    pub fn text<'d>(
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
                        let message = "a null inside text throws".to_owned();
                        let throw = Throw { message, trigger: Trigger::Absence };
                        self.note(string, range, FaultKind::Throws(throw));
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
        let Evaluator { faults, swallowed, .. } = evaluator;
        let is_explained = faults.iter().any(|(_, kind)| matches!(kind, FaultKind::Unbound { .. }));
        if let Some(throw) = swallowed {
            self.note(string, range, FaultKind::Swallowed(throw));
        }
        self.expansion.faults.extend(faults.into_iter().map(|(name, kind)| CardFault {
            string,
            range: name,
            binding: range.clone(),
            kind,
        }));
        let (evaluated, kind) = match result {
            Ok(datum) => return Ok(Evaluated::Value(datum)),
            Err(EvaluationError::TooMuchWork) => return Err(Limit::CardWork),
            Err(EvaluationError::Throws(throw)) => (Evaluated::Thrown, FaultKind::Throws(throw)),
            Err(EvaluationError::UnknownFunction) => {
                (Evaluated::Thrown, FaultKind::UnknownFunction(None))
            }
            Err(EvaluationError::NotChecked) => (Evaluated::NotChecked, FaultKind::NotEvaluated),
        };
        if !is_explained {
            self.note(string, range, kind);
        }
        Ok(evaluated)
    }
}
