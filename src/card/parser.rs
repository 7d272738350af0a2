//! From a template's string to its literal text and expressions.

use std::ops::Range;

use serde_json::Value;

use super::expression::{Access, AccessStep, CallExpression, Expression, Part};
use super::{functions, value};
use crate::source::{Limit, character_at, placeholder};

pub enum ExpressionError {
    Syntax(Range<usize>, String),
    TooDeep(usize),
}

/// Operators with the functions that they stand for, the loosest first.
const PRECEDENCE: [&[(&str, &str)]; 9] = [
    &[("??", "coalesce")],
    &[("||", "or")],
    &[("&&", "and")],
    &[("<=", "lessOrEquals"), (">=", "greaterOrEquals"), ("<", "less"), (">", "greater")],
    &[("&", "concat")],
    &[("==", "equals"), ("!=", "notEquals")],
    &[("+", "add"), ("-", "sub")],
    &[("*", "mul"), ("/", "div"), ("%", "mod")],
    &[("^", "exp")],
];

pub struct ParsedString {
    pub parts: Vec<Part>,
    /// Each `${` that the engine takes for text, because it is empty or never closed.
    pub strays: Vec<Range<usize>>,
}

pub fn parse(text: &str) -> Result<ParsedString, ExpressionError> {
    let mut parser = Parser { text, offset: 0, depth: 0, strays: Vec::new() };
    let parts = parser.parts()?;
    if !parser.rest().is_empty() {
        return Err(
            parser.error("a backtick ends the text; write it as \\` in a string that has `${`")
        );
    }
    Ok(ParsedString { parts, strays: parser.strays })
}

struct Parser<'t> {
    /// Cut at the end of the binding that is being read.
    text: &'t str,
    offset: usize,
    depth: usize,
    strays: Vec<Range<usize>>,
}

impl<'t> Parser<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    fn error(&self, message: impl Into<String>) -> ExpressionError {
        ExpressionError::Syntax(character_at(self.text, self.offset), message.into())
    }

    fn skip_space(&mut self) {
        self.offset = self.text.len() - self.rest().trim_start().len();
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.skip_space();
        let is_half =
            ["&&", "??"].iter().any(|whole| *whole != symbol && self.rest().starts_with(whole));
        let is_there = self.rest().starts_with(symbol) && !is_half;
        self.offset += if is_there { symbol.len() } else { 0 };
        is_there
    }

    fn expect(&mut self, symbol: &str) -> Result<(), ExpressionError> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> ExpressionError {
        self.error(match self.rest().chars().next() {
            None => format!("{wanted} is missing"),
            Some('=') => "`=` is not an operator; compare with `==`".to_owned(),
            Some(character) => format!("expected {wanted}, and found `{character}`"),
        })
    }

    /// Reads text up to a backtick or the end.
    fn parts(&mut self) -> Result<Vec<Part>, ExpressionError> {
        let mut parts = Vec::new();
        let mut literal = String::new();
        while let Some(character) = self.rest().chars().next().filter(|character| *character != '`')
        {
            // Each `${` that is not a binding may cost a search to the end of the text.
            const MOST_STRAYS: usize = 100;
            if self.strays.len() < MOST_STRAYS
                && let Some(length) = binding_length(self.rest())
            {
                if !literal.is_empty() {
                    parts.push(Part::Literal(std::mem::take(&mut literal)));
                }
                parts.push(self.binding(length)?);
                continue;
            }
            if self.rest().starts_with("${") && placeholder::variable_length(self.rest()).is_none()
            {
                self.strays.push(self.offset..self.offset + 2);
            }
            let escaped = ["\\$", "\\`"].into_iter().find(|escape| self.rest().starts_with(escape));
            match escaped {
                Some(escape) => literal += &escape[1..],
                None => literal.push(character),
            }
            self.offset += escaped.map_or(character.len_utf8(), str::len);
        }
        if !literal.is_empty() {
            parts.push(Part::Literal(literal));
        }
        Ok(parts)
    }

    fn binding(&mut self, length: usize) -> Result<Part, ExpressionError> {
        let (whole, range) = (self.text, self.offset..self.offset + length);
        (self.text, self.offset) = (&whole[..range.end - 1], range.start + 2);
        let expression = self.conditional()?;
        self.skip_space();
        if !self.rest().is_empty() {
            return Err(self.unexpected("an operator"));
        }
        (self.text, self.offset) = (whole, range.end);
        Ok(Part::Binding(expression, range))
    }

    fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, ExpressionError>,
    ) -> Result<T, ExpressionError> {
        if self.depth == Limit::ExpressionNesting.most() {
            return Err(ExpressionError::TooDeep(self.offset));
        }
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn conditional(&mut self) -> Result<Expression, ExpressionError> {
        let condition = self.chain(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let if_true = self.nested(Self::conditional)?;
        self.expect(":")?;
        let if_false = self.nested(Self::conditional)?;
        Ok(self.operation("if", vec![condition, if_true, if_false]))
    }

    fn operation(&self, name: &str, arguments: Vec<Expression>) -> Expression {
        Expression::Call(CallExpression {
            name: name.to_owned(),
            arguments,
            range: self.offset..self.offset,
        })
    }

    fn chain(&mut self, level: usize) -> Result<Expression, ExpressionError> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.unary() };
        let first = self.chain(level + 1)?;
        let mut rest = Vec::new();
        while let Some((symbol, function)) = operators.iter().find(|(symbol, _)| self.take(symbol))
        {
            let operand = if *symbol == "^" {
                self.nested(|parser| parser.chain(level))
            } else {
                self.chain(level + 1)
            };
            rest.push((*function, operand?));
        }
        Ok(if rest.is_empty() { first } else { Expression::Chain(Box::new(first), rest) })
    }

    fn unary(&mut self) -> Result<Expression, ExpressionError> {
        let Some((_, function)) = [("!", "not"), ("-", "sub"), ("+", "add")]
            .into_iter()
            .find(|(symbol, _)| self.take(symbol))
        else {
            return self.access();
        };
        let zero = (function != "not").then(|| Expression::Literal(Some(0.into())));
        let operand = self.nested(Self::unary)?;
        Ok(self.operation(function, zero.into_iter().chain([operand]).collect()))
    }

    fn access(&mut self) -> Result<Expression, ExpressionError> {
        self.skip_space();
        let start = self.offset;
        let (base, mut steps) = match self.name() {
            Some(name) => self.named(name, start)?,
            None => (Some(self.atom()?), Vec::new()),
        };
        let mut end = self.text[..self.offset].trim_end().len();
        loop {
            if self.take(".") {
                steps.push(AccessStep::Member(
                    self.name().ok_or_else(|| self.unexpected("a name"))?.to_owned(),
                ));
            } else if self.take("[") {
                steps.push(AccessStep::Index(self.nested(Self::conditional)?));
                self.expect("]")?;
            } else {
                break;
            }
            end = self.offset;
        }
        Ok(match base {
            Some(base) if steps.is_empty() => base,
            _ => Expression::Access(Access { base: base.map(Box::new), steps, range: start..end }),
        })
    }

    /// Reads what a name starts: a keyword, a call, or the first step of a path.
    fn named(
        &mut self,
        name: &str,
        start: usize,
    ) -> Result<(Option<Expression>, Vec<AccessStep>), ExpressionError> {
        let base = match name {
            "true" | "false" => Expression::Literal(Some(Value::Bool(name == "true"))),
            "null" => Expression::Literal(Some(Value::Null)),
            "undefined" => Expression::Literal(None),
            _ if self.take("(") => {
                let call = CallExpression {
                    name: name.to_owned(),
                    arguments: self.arguments(")")?,
                    range: start..start + name.len(),
                };
                functions::check_arguments(&call)
                    .map_err(|message| ExpressionError::Syntax(call.range.clone(), message))?;
                Expression::Call(call)
            }
            _ if self.rest().starts_with('.') && is_method_call(self.rest()) => {
                return Err(self
                    .error("there are no methods; write `toUpper(title)`, not `title.toUpper()`"));
            }
            _ => return Ok((None, vec![AccessStep::Member(name.to_owned())])),
        };
        Ok((Some(base), Vec::new()))
    }

    fn name(&mut self) -> Option<&'t str> {
        self.skip_space();
        let rest = self.rest();
        let tail = rest.strip_prefix("@@").or_else(|| {
            rest.strip_prefix(|first: char| first.is_ascii_alphabetic() || "_#@$%".contains(first))
        })?;
        let name = &rest[..rest.len() - tail.trim_start_matches(is_name_character).len()];
        self.offset += name.len();
        Some(name)
    }

    fn atom(&mut self) -> Result<Expression, ExpressionError> {
        if self.take("(") {
            let inner = self.nested(Self::conditional)?;
            self.expect(")").map(|()| inner)
        } else if self.take("[") {
            let elements = self.arguments("]")?;
            Ok(self.operation("createArray", elements))
        } else if self.take("{") {
            Ok(Expression::Object(self.sequence("}", Self::member)?))
        } else {
            let literal = self.string().map(Value::String).or_else(|| self.number());
            Ok(Expression::Literal(Some(literal.ok_or_else(|| self.unexpected("a value"))?)))
        }
    }

    fn sequence<T>(
        &mut self,
        close: &str,
        read: fn(&mut Self) -> Result<T, ExpressionError>,
    ) -> Result<Vec<T>, ExpressionError> {
        let mut elements = Vec::new();
        while !self.take(close) {
            if !elements.is_empty() && !self.take(",") {
                return Err(self.unexpected(&format!("`{close}`")));
            }
            elements.push(self.nested(read)?);
        }
        Ok(elements)
    }

    /// `x => body` is the two arguments `x, body`.
    fn arguments(&mut self, close: &str) -> Result<Vec<Expression>, ExpressionError> {
        let argument = |parser: &mut Self| {
            let first = parser.conditional()?;
            let body = (first.as_name().is_some() && parser.take("=>"))
                .then(|| parser.conditional())
                .transpose()?;
            Ok([Some(first), body])
        };
        Ok(self.sequence(close, argument)?.into_iter().flatten().flatten().collect())
    }

    fn member(&mut self) -> Result<(String, Expression), ExpressionError> {
        let key = self
            .name()
            .map(str::to_owned)
            .or_else(|| self.string())
            .ok_or_else(|| self.unexpected("a key"))?;
        self.expect(":")?;
        Ok((key, self.conditional()?))
    }

    fn string(&mut self) -> Option<String> {
        let length = string_length(self.rest())?;
        let (quote, mut rest) = self.rest()[..length - 1].split_at(1);
        let mut text = String::new();
        while let Some(character) = rest.chars().next() {
            let (meant, length) = escape(rest, quote).unwrap_or((character, character.len_utf8()));
            text.push(meant);
            rest = &rest[length..];
        }
        self.offset += length;
        Some(text)
    }

    fn number(&mut self) -> Option<Value> {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let whole = digits(self.rest());
        let fraction = self.rest()[whole..]
            .strip_prefix('.')
            .map(digits)
            .filter(|length| whole > 0 && *length > 0);
        let length = whole + fraction.map_or(0, |length| length + 1);
        let number = self.rest()[..length].parse().ok()?;
        self.offset += length;
        Some(value::number(number))
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_method_call(after_name: &str) -> bool {
    after_name
        .trim_start_matches(|character| character == '.' || is_name_character(character))
        .starts_with('(')
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str, quote: &str) -> Option<(char, usize)> {
    let meant = match text.strip_prefix('\\')?.chars().next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        character if character == '\\' || quote.contains(character) => character,
        _ => return None,
    };
    Some((meant, 2))
}

fn string_length(text: &str) -> Option<usize> {
    let quote = *text.as_bytes().first().filter(|quote| b"'\"".contains(quote))?;
    let mut is_escaped = false;
    let closes = |byte: u8| {
        let closes = byte == quote && !is_escaped;
        is_escaped = !is_escaped && byte == b'\\';
        closes
    };
    text.bytes().skip(1).position(closes).map(|index| index + 2)
}

/// The length of the `${…}` that `text` starts with, if the engine takes it for one.
fn binding_length(text: &str) -> Option<usize> {
    if !text.starts_with("${")
        || text.starts_with("${}")
        || placeholder::variable_length(text).is_some()
    {
        return None;
    }
    let (mut offset, mut depth) = (2, 1);
    while depth > 0 {
        match *text.as_bytes().get(offset)? {
            b'\'' | b'"' => offset += string_length(&text[offset..])? - 1,
            b'\r' | b'\n' | b'`' => return None,
            b'{' if text[..offset].ends_with('$') => return None,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
        offset += 1;
    }
    Some(offset)
}
