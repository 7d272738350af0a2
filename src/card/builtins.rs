//! The functions that need only the values of their arguments.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::functions::is_comparison;
use super::value::{self, are_equal, is_nullish, stringify, to_text};
use super::{Throw, Trigger, date, number};
use crate::diagnostic::wording::{count, quote};
use crate::json::kind_of;
use crate::source::Limit;

pub enum EvaluationError {
    Throws(Throw),
    UnknownFunction,
    /// The engine could evaluate it, and citecheck cannot.
    NotChecked,
    TooMuchWork,
}

impl EvaluationError {
    pub fn throws(message: impl Into<String>, trigger: Trigger) -> Self {
        Self::Throws(Throw { message: message.into(), trigger })
    }
}

pub struct BuiltinCall<'v> {
    pub name: &'v str,
    pub arguments: Vec<Option<&'v Value>>,
}

impl<'v> BuiltinCall<'v> {
    pub fn apply(&self) -> Result<Option<Value>, EvaluationError> {
        let first = self.get(0);
        Ok(Some(match self.name {
            name if is_comparison(name) => self.compare()?.into(),
            "add" | "sub" | "mul" | "div" | "mod" | "exp" => self.calculate()?,
            "coalesce" => {
                return Ok(self
                    .arguments
                    .iter()
                    .find(|argument| !is_nullish(**argument))
                    .copied()
                    .flatten()
                    .cloned());
            }
            "first" | "last" => return Ok(self.end_element()),
            "createArray" => {
                self.arguments.iter().map(|element| element.cloned().unwrap_or_default()).collect()
            }
            "concat" => self.concat(),
            "join" => self.join()?.into(),
            "count" => self.count()?.into(),
            "contains" => self.contains().into(),
            "isString" => first.is_some_and(Value::is_string).into(),
            "isArray" => first.is_some_and(Value::is_array).into(),
            "int" | "float" => return self.read_number(),
            "json" => {
                serde_json::from_str(self.text(0)?).map_err(|_| self.rejects(0, "JSON text"))?
            }
            "jsonStringify" => return Ok(first.map(|value| value.to_string().into())),
            _ => self.on_text()?,
        }))
    }

    fn on_text(&self) -> Result<Value, EvaluationError> {
        const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
            .remove(b'-')
            .remove(b'_')
            .remove(b'.')
            .remove(b'!')
            .remove(b'~')
            .remove(b'*')
            .remove(b'\'')
            .remove(b'(')
            .remove(b')');
        Ok(match self.name {
            "length" => self.text(0)?.encode_utf16().count().into(),
            "startsWith" => self.text(0)?.starts_with(self.text(1)?).into(),
            "endsWith" => self.text(0)?.ends_with(self.text(1)?).into(),
            "trim" => self.text(0)?.trim().into(),
            "toUpper" => self.text(0)?.to_uppercase().into(),
            "toLower" => self.text(0)?.to_lowercase().into(),
            "uriComponent" => utf8_percent_encode(self.text(0)?, RESERVED).to_string().into(),
            "substring" => self.substring()?.into(),
            "replace" => self.replace()?.into(),
            "split" => self.split()?,
            "string" => self.string()?.into(),
            "formatNumber" => number::format(self.number(0)?, self.index(1)?, self.locale(2)?)
                .ok_or(EvaluationError::NotChecked)?
                .into(),
            "formatDateTime" => self.format_date()?.into(),
            _ => return Err(EvaluationError::NotChecked),
        })
    }

    fn get(&self, position: usize) -> Option<&'v Value> {
        *self.arguments.get(position)?
    }

    fn rejects(&self, position: usize, wanted: &str) -> EvaluationError {
        let given = match self.get(position) {
            None => "a missing value".to_owned(),
            Some(Value::String(text)) => format!("the string {}", quote(text)),
            Some(Value::Number(number)) => format!("the number {number}"),
            Some(value) => kind_of(value).to_owned(),
        };
        self.throws(format!("`{}` needs {wanted}, and gets {given}", self.name))
    }

    fn throws(&self, message: impl Into<String>) -> EvaluationError {
        let is_container = matches!(self.get(0), Some(Value::Array(_) | Value::Object(_)));
        let trigger = if self.name == "length" && is_container {
            Trigger::LengthOfList
        } else if self.arguments.iter().any(|argument| value::is_empty(*argument)) {
            Trigger::Absence
        } else {
            Trigger::Other
        };
        EvaluationError::throws(message, trigger)
    }

    fn text(&self, position: usize) -> Result<&'v str, EvaluationError> {
        self.get(position)
            .map_or(Some(""), Value::as_str)
            .ok_or_else(|| self.rejects(position, "a string"))
    }

    fn number(&self, position: usize) -> Result<f64, EvaluationError> {
        self.get(position).and_then(Value::as_f64).ok_or_else(|| self.rejects(position, "a number"))
    }

    fn index(&self, position: usize) -> Result<usize, EvaluationError> {
        let whole = self
            .get(position)
            .and_then(Value::as_f64)
            .filter(|number| number.fract() == 0.0 && *number >= 0.0);
        whole.map(|number| number as usize).ok_or_else(|| self.rejects(position, "a whole number"))
    }

    fn locale(&self, position: usize) -> Result<&'v str, EvaluationError> {
        self.get(position).map_or(Ok("en-US"), |_| self.text(position))
    }

    fn compare(&self) -> Result<bool, EvaluationError> {
        let (left, right) = (self.get(0), self.get(1));
        let order = match (self.name, left, right) {
            ("exists", ..) => return Ok(!is_nullish(left)),
            ("empty", Some(Value::Number(_) | Value::Bool(_)), _) => return Ok(false),
            ("empty", ..) => return Ok(is_nullish(left) || self.count()? == 0),
            ("equals", ..) => return Ok(are_equal(left, right)),
            ("notEquals", ..) => return Ok(!are_equal(left, right)),
            _ if is_nullish(left) || is_nullish(right) => return Ok(false),
            (_, Some(Value::String(left)), Some(Value::String(right))) => {
                left.encode_utf16().cmp(right.encode_utf16())
            }
            _ => self.number(0)?.total_cmp(&self.number(1)?),
        };
        Ok(match self.name {
            "less" => order.is_lt(),
            "lessOrEquals" => order.is_le(),
            "greater" => order.is_gt(),
            _ => order.is_ge(),
        })
    }

    fn calculate(&self) -> Result<Value, EvaluationError> {
        let mut total = self.get(0).cloned();
        for operand in &self.arguments[1..] {
            total = Some(
                BuiltinCall { name: self.name, arguments: vec![total.as_ref(), *operand] }
                    .calculate_pair()?,
            );
        }
        Ok(total.unwrap_or_default())
    }

    fn calculate_pair(&self) -> Result<Value, EvaluationError> {
        if self.name == "add" && self.arguments.iter().flatten().any(|operand| operand.is_string())
        {
            let text = |position| match self.get(position) {
                Some(number @ Value::Number(_)) => Ok(to_text(number)),
                _ => self.text(position).map(Into::into),
            };
            return Ok((text(0)? + text(1)?).into());
        }
        let (left, right) = (self.number(0)?, self.number(1)?);
        Ok(value::number(match self.name {
            "add" => left + right,
            "sub" => left - right,
            "mul" => left * right,
            // `powf` would link the system's maths library, whose loading slows every start.
            "exp" => libm::pow(left, right),
            _ if right == 0.0 => return Err(self.throws("it divides by zero")),
            "mod" => left % right,
            _ if left.fract() == 0.0 && right.fract() == 0.0 => (left / right).floor(),
            _ => left / right,
        }))
    }

    fn end_element(&self) -> Option<Value> {
        let is_first = self.name == "first";
        match self.get(0)? {
            Value::Array(elements) => {
                if is_first { elements.first() } else { elements.last() }.cloned()
            }
            Value::String(text) => if is_first { text.chars().next() } else { text.chars().last() }
                .map(|end| end.to_string().into()),
            _ => None,
        }
    }

    fn concat(&self) -> Value {
        let present = || self.arguments.iter().flatten().filter(|argument| !argument.is_null());
        if present().next().is_some() && present().all(|argument| argument.is_array()) {
            return present().filter_map(|list| list.as_array()).flatten().cloned().collect();
        }
        self.arguments.iter().map(|argument| stringify(*argument)).collect::<String>().into()
    }

    fn join(&self) -> Result<String, EvaluationError> {
        let elements =
            self.get(0).and_then(Value::as_array).ok_or_else(|| self.rejects(0, "a list"))?;
        let separator = self.text(1)?;
        check_size(elements.len(), separator.len())?;
        let texts: Vec<_> = elements.iter().map(to_text).collect();
        Ok(match texts.split_last() {
            Some((last, rest)) if !rest.is_empty() && self.arguments.len() == 3 => {
                rest.join(separator) + self.text(2)? + last
            }
            _ => texts.join(separator),
        })
    }

    fn count(&self) -> Result<usize, EvaluationError> {
        match self.get(0) {
            Some(Value::String(text)) => Ok(text.encode_utf16().count()),
            Some(Value::Array(elements)) => Ok(elements.len()),
            Some(Value::Object(members)) => Ok(members.len()),
            _ => Err(self.rejects(0, "a list or a string")),
        }
    }

    fn contains(&self) -> bool {
        match (self.get(0), self.get(1)) {
            (Some(Value::String(text)), Some(Value::String(part))) => text.contains(part),
            (Some(Value::Array(elements)), wanted) => {
                elements.iter().any(|element| are_equal(Some(element), wanted))
            }
            (Some(holder), Some(Value::String(name))) => value::member(holder, name).is_some(),
            _ => false,
        }
    }

    fn read_number(&self) -> Result<Option<Value>, EvaluationError> {
        let is_whole = self.name == "int";
        let read = match self.get(0) {
            Some(Value::String(text)) => Some(
                number::leading(text, if is_whole { "+-" } else { "+-.eE" })
                    .ok_or_else(|| self.rejects(0, "a number"))?,
            ),
            other => other.and_then(Value::as_f64),
        };
        Ok(read.map(|number| value::number(if is_whole { number.trunc() } else { number })))
    }

    fn substring(&self) -> Result<String, EvaluationError> {
        let units: Vec<_> = self.text(0)?.encode_utf16().collect();
        let start = self.index(1)?;
        let end = if self.arguments.len() == 3 {
            start.saturating_add(self.index(2)?)
        } else {
            units.len()
        };
        let too_short = || {
            self.throws(format!(
                "`substring` reaches past the end of a string of {}",
                count(units.len(), "character")
            ))
        };
        self.get(0).map_or(Ok(String::new()), |_| {
            units.get(start..end).map(String::from_utf16_lossy).ok_or_else(too_short)
        })
    }

    fn replace(&self) -> Result<String, EvaluationError> {
        let (text, old, new) = (self.text(0)?, self.text(1)?, self.text(2)?);
        if old.is_empty() {
            return Err(self.rejects(1, "a text to look for"));
        }
        check_size(text.matches(old).count(), new.len())?;
        Ok(text.replace(old, new))
    }

    fn split(&self) -> Result<Value, EvaluationError> {
        let (text, separator) = (self.text(0)?, self.text(1)?);
        check_size(text.matches(separator).count(), size_of::<Value>())?;
        Ok(if separator.is_empty() {
            text.chars().map(String::from).collect()
        } else {
            text.split(separator).collect()
        })
    }

    fn string(&self) -> Result<String, EvaluationError> {
        let text = stringify(self.get(0));
        let Some(number) = self.get(0).and_then(Value::as_f64) else {
            return Ok(text.into_owned());
        };
        let decimals = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        number::format(number, decimals, self.locale(1)?).ok_or(EvaluationError::NotChecked)
    }

    fn format_date(&self) -> Result<String, EvaluationError> {
        let date = self.text(0)?;
        // JavaScript finds a date in nearly anything that has a digit.
        if !date.contains(|character: char| character.is_ascii_digit()) {
            return Err(self.rejects(0, "a date"));
        }
        let pattern = self.get(1).map_or(Ok(date::DEFAULT_PATTERN), |_| self.text(1))?;
        if self.locale(2)? != "en-US" {
            return Err(EvaluationError::NotChecked);
        }
        date::format(date, pattern).ok_or(EvaluationError::NotChecked)
    }
}

/// Refuses before building what one call can make huge.
fn check_size(pieces: usize, bytes_each: usize) -> Result<(), EvaluationError> {
    if pieces.saturating_mul(bytes_each) > Limit::CardWork.most() {
        Err(EvaluationError::TooMuchWork)
    } else {
        Ok(())
    }
}
