//! The styles in which OpenAPI writes a parameter's value.

use percent_encoding::utf8_percent_encode;
use serde_json::Value;

use crate::source::path::RESERVED;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub location: Location,
    /// Without one, a query is in the form style and the rest are simple.
    pub style: Option<Style>,
    /// Without one, only the form style explodes.
    pub explode: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Path,
    Query,
    Header,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Simple,
    Label,
    Matrix,
    Form,
    SpaceDelimited,
    PipeDelimited,
    DeepObject,
    /// The parameter has a JSON `content` in place of a style.
    Json,
}

impl Parameter {
    /// The text for a placeholder of the path, a part of the query, or the value of a header.
    pub(super) fn encode(&self, value: &Value) -> String {
        let usual = if self.location == Location::Query { Style::Form } else { Style::Simple };
        let style = self.style.unwrap_or(usual);
        if style == Style::Json {
            return self.named(usual, self.escape(&value.to_string()));
        }
        let explodes = style == Style::DeepObject || self.explode.unwrap_or(style == Style::Form);
        let parts: Vec<String> = match value {
            Value::Object(members) if explodes => {
                members.iter().map(|(key, member)| self.pair(style, key, member)).collect()
            }
            Value::Object(members) => {
                let flattened: Vec<_> = members
                    .iter()
                    .flat_map(|(key, member)| [self.escape(key), self.text(member)])
                    .collect();
                vec![self.named(style, flattened.join(style.delimiter()))]
            }
            Value::Array(items) if explodes => {
                items.iter().map(|item| self.named(style, self.text(item))).collect()
            }
            Value::Array(items) => {
                let texts: Vec<_> = items.iter().map(|item| self.text(item)).collect();
                vec![self.named(style, texts.join(style.delimiter()))]
            }
            _ => vec![self.named(style, self.text(value))],
        };
        match style {
            Style::Simple => parts.join(","),
            Style::Label => format!(".{}", parts.join(".")),
            Style::Matrix => format!(";{}", parts.join(";")),
            _ => parts.join("&"),
        }
    }

    fn pair(&self, style: Style, key: &str, member: &Value) -> String {
        let key = match style {
            Style::DeepObject => format!("{}[{key}]", self.name),
            _ => key.to_owned(),
        };
        format!("{}={}", self.escape(&key), self.text(member))
    }

    fn named(&self, style: Style, text: String) -> String {
        match style {
            Style::Simple | Style::Label => text,
            Style::Matrix if text.is_empty() => self.escape(&self.name),
            _ => format!("{}={text}", self.escape(&self.name)),
        }
    }

    /// OpenAPI does not say how to write a nested value, so that is sent as JSON.
    fn text(&self, value: &Value) -> String {
        match value {
            Value::String(text) => self.escape(text),
            Value::Null => String::new(),
            _ => self.escape(&value.to_string()),
        }
    }

    fn escape(&self, text: &str) -> String {
        match self.location {
            Location::Header => text.to_owned(),
            _ => utf8_percent_encode(text, RESERVED).to_string(),
        }
    }
}

impl Style {
    /// What stands between the items of a value that is not exploded.
    fn delimiter(self) -> &'static str {
        match self {
            Self::SpaceDelimited => "%20",
            Self::PipeDelimited => "%7C",
            _ => ",",
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Location, Parameter, Style};

    #[test]
    fn writes_a_string_an_array_and_an_object_in_each_style() {
        let values = [json!("a b"), json!([1, "x,y"]), json!({"w": 3, "on": true})];
        for (style, explode, expected) in [
            (Style::Simple, false, ["a%20b", "1,x%2Cy", "w,3,on,true"]),
            (Style::Simple, true, ["a%20b", "1,x%2Cy", "w=3,on=true"]),
            (Style::Label, false, [".a%20b", ".1,x%2Cy", ".w,3,on,true"]),
            (Style::Label, true, [".a%20b", ".1.x%2Cy", ".w=3.on=true"]),
            (Style::Matrix, false, [";p=a%20b", ";p=1,x%2Cy", ";p=w,3,on,true"]),
            (Style::Matrix, true, [";p=a%20b", ";p=1;p=x%2Cy", ";w=3;on=true"]),
            (Style::Form, false, ["p=a%20b", "p=1,x%2Cy", "p=w,3,on,true"]),
            (Style::Form, true, ["p=a%20b", "p=1&p=x%2Cy", "w=3&on=true"]),
            (Style::SpaceDelimited, false, ["p=a%20b", "p=1%20x%2Cy", "p=w%203%20on%20true"]),
            (Style::PipeDelimited, false, ["p=a%20b", "p=1%7Cx%2Cy", "p=w%7C3%7Con%7Ctrue"]),
            (Style::DeepObject, true, ["p=a%20b", "p=1&p=x%2Cy", "p%5Bw%5D=3&p%5Bon%5D=true"]),
        ] {
            let parameter = Parameter {
                name: "p".into(),
                location: Location::Query,
                style: Some(style),
                explode: Some(explode),
            };
            let written = values.each_ref().map(|value| parameter.encode(value));
            assert_eq!(written, expected, "{style:?}, explode: {explode}");
        }
    }
}
