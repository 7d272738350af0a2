//! Holds a manifest against the tables of its version.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use serde_json::Value;

use crate::diagnostic::Finding;
use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::{hint, quote, quote_all, thousands};
use crate::json::{Node, kind_of};
use crate::manifest::is_semantics_key;
use crate::manifest::structure::{Member, Minor, Type};
use crate::rules::Sink;
use crate::source::placeholder;

/// The version that a manifest is held to.
pub struct StatedVersion {
    pub key: &'static str,
    /// It stands before the minor number, as `v2.` does.
    pub prefix: &'static str,
    pub minor: Minor,
    pub newest: Minor,
    /// The manifest may be of a later version, with keys that the tables lack.
    pub may_be_later: bool,
    /// It says so itself. Only what all versions share is checked, so no choice and no limit is.
    pub is_later: bool,
}

/// `explained` has the identities of the values that another rule reports.
pub fn validate(
    root: Node,
    tables: &Type,
    stated: StatedVersion,
    explained: HashSet<usize>,
    sink: &mut Sink,
) {
    let mut validator =
        Validator { stated, explained, findings: Vec::new(), indexes: HashMap::new() };
    validator.value("the manifest", root, tables);
    validator.findings.into_iter().filter_map(merged).for_each(|finding| sink.report(finding));
}

struct Validator {
    stated: StatedVersion,
    explained: HashSet<usize>,
    /// Findings that say the same are kept together.
    findings: Vec<Vec<Finding>>,
    indexes: HashMap<String, usize>,
}

/// A fault that is repeated in a file is one finding, whose fix fixes each place.
fn merged(repeats: Vec<Finding>) -> Option<Finding> {
    const SHOWN: usize = 2;
    let times = repeats.len();
    let mut repeats = repeats.into_iter();
    let mut finding = repeats.next()?;
    for repeat in repeats {
        if finding.secondary.len() < SHOWN {
            finding = finding.also(repeat.primary.span, "here too");
        }
        if let (Some(fix), Some(more)) = (&mut finding.fixes.fix, repeat.fixes.fix) {
            fix.edits.extend(more.edits);
        }
    }
    if times > 1 {
        finding.message += &format!(", in {times} places");
    }
    Some(finding)
}

impl Validator {
    fn name_of(&self, minor: Minor) -> String {
        format!("{}{minor}", self.stated.prefix)
    }

    fn use_version(&self, minor: Minor) -> String {
        format!("use {} or later as `{}`", self.name_of(minor), self.stated.key)
    }

    fn report(&mut self, finding: Finding) {
        let index = *self.indexes.entry(finding.message.clone()).or_insert(self.findings.len());
        match self.findings.get_mut(index) {
            Some(repeats) => repeats.push(finding),
            None => self.findings.push(vec![finding]),
        }
    }

    fn value(&mut self, name: &str, node: Node, of_type: &Type) {
        let wanted = match (of_type, node.value) {
            (Type::Any, _) => return,
            (_, Value::String(text)) if placeholder::is_whole(text) => return,
            (Type::Variant(choose), value) => {
                let allows_it = |minor: &Minor| matches!(choose(node, *minor), Type::Choice(all) if all.iter().any(|it| value == it));
                if let Some(first) = (self.stated.minor..=self.stated.newest)
                    .find(allows_it)
                    .filter(|it| *it > self.stated.minor)
                {
                    let message = format!(
                        "{} is not known in {}",
                        quote(node.as_str().unwrap_or_default()),
                        self.name_of(self.stated.minor)
                    );
                    return self.report(Finding::new(
                        message,
                        node.span(),
                        self.use_version(first),
                    ));
                }
                return self.value(name, node, choose(node, self.stated.minor));
            }
            (Type::Choice(_) | Type::Name(_), Value::String(text)) if placeholder::is_in(text) => {
                return;
            }
            (Type::Choice(_), Value::String(_)) if self.stated.is_later => return,
            (Type::Sized(inner, _), _) if self.stated.is_later => {
                return self.value(name, node, inner);
            }
            (Type::Name(_), _) if self.explained.contains(&node.identity()) => return,
            (Type::Choice(choices), Value::String(text)) => {
                return self.choice(name, node, text, choices);
            }
            (Type::Name(extra), Value::String(text)) => return self.name(name, node, text, extra),
            (Type::Sized(inner, sizes), _) => {
                self.size(name, node, sizes);
                return self.value(name, node, inner);
            }
            (Type::Unique(inner), _) => {
                self.unique(name, node);
                return self.value(name, node, inner);
            }
            (Type::OneOf(inner, keys), _) => {
                self.one_of(name, node, keys);
                return self.value(name, node, inner);
            }
            (Type::Line, Value::String(text))
                if text.contains(['\n', '\r']) && !node.has_a_placeholder() =>
            {
                return self.report(Finding::new(
                    format!("{name} cannot have a line break"),
                    node.span(),
                    "write it on one line",
                ));
            }
            (Type::Number(range), value)
                if value.as_f64().is_some_and(|it| range.contains(&it)) =>
            {
                return;
            }
            (Type::Number(range), _) => {
                &format!("a number from {} to {}", range.start(), range.end())
            }
            (Type::Text | Type::Line | Type::TextOrTexts, Value::String(_))
            | (Type::Boolean, Value::Bool(_)) => return,
            (Type::DefaultValue, value) if !value.is_null() && !value.is_object() => return,
            (Type::TextOrTexts, Value::Array(_)) => {
                return self.value(name, node, &Type::List(&Type::Text));
            }
            (Type::List(element_type), Value::Array(_)) => {
                let name = format!("an entry of {name}");
                return node
                    .elements()
                    .for_each(|element| self.value(&name, element, element_type));
            }
            (Type::Object(members), Value::Object(_)) => {
                return self.object(name, node, members, false);
            }
            (Type::OpenObject(members), Value::Object(_)) => {
                return self.object(name, node, members, true);
            }
            (Type::Map(applies, member_type), Value::Object(_)) => {
                let members = node.members().filter(|(key, _)| applies(key));
                return members
                    .for_each(|(key, member)| self.value(&quote(key), member, member_type));
            }
            (Type::Text | Type::Line | Type::Choice(_) | Type::Name(_), _) => "a string",
            (Type::Boolean, _) => "`true` or `false`",
            (Type::DefaultValue, _) => "a string, a number, a boolean or an array",
            (Type::TextOrTexts, _) => "a string or an array of strings",
            (Type::List(_), _) => "an array",
            (Type::Object(_) | Type::OpenObject(_) | Type::Map(..), _) => "an object",
        };
        let message = format!("{name} must be {wanted}, and is {}", kind_of(node.value));
        self.report(Finding::new(message, node.span(), format!("write {wanted}")));
    }

    fn size(&mut self, name: &str, node: Node, sizes: &RangeInclusive<usize>) {
        let (size, unit) = match node.value {
            Value::String(text) if !placeholder::is_in(text) => {
                (text.chars().count(), "characters")
            }
            Value::Array(entries) => (entries.len(), "entries"),
            _ => return,
        };
        let (message, help) = match size {
            _ if sizes.contains(&size) => return,
            0 => (
                format!("{name} cannot be empty"),
                "fill it in, or remove the key if it is optional".to_owned(),
            ),
            _ => (
                format!("{name} has {} {unit}", thousands(size)),
                format!("keep at most {}", thousands(*sizes.end())),
            ),
        };
        self.report(Finding::new(message, node.key_span().first_line(), help));
    }

    fn unique(&mut self, name: &str, list: Node) {
        let mut seen = HashSet::new();
        if let Some(repeat) = list.elements().find(|entry| !seen.insert(entry.value)) {
            self.report(Finding::new(
                format!("{name} has the same entry twice"),
                repeat.span().first_line(),
                "remove one of them",
            ));
        }
    }

    fn one_of(&mut self, name: &str, object: Node, keys: &[&str; 2]) {
        let is_misspelt = || keys.iter().any(|key| nearest(key, object.keys()).is_some());
        let present = keys.iter().filter(|key| object.has(key)).count();
        if object.value.is_object() && (present == 2 || present == 0 && !is_misspelt()) {
            let message = format!("{name} must have exactly one of {}", quote_all(keys, "and"));
            self.report(Finding::new(
                message,
                object.key_span().first_line(),
                if present == 0 { "add one" } else { "remove one" },
            ));
        }
    }

    fn choice(&mut self, name: &str, node: Node, text: &str, choices: &[&str]) {
        if text == "DataExport" && choices.contains(&"DataTransform") {
            let message = "Microsoft's pages allow `DataExport`, and its schemas do not";
            let help = "a tool that validates the package against the schema refuses it; if yours does, write `ResourceStateUpdate`";
            self.report(Finding::new(message, node.span(), help));
        } else if !choices.contains(&text) {
            let means_mcp = choices.contains(&"OpenApi") && text.to_lowercase().contains("mcp");
            let help = if !means_mcp {
                hint(text, choices.iter().copied())
            } else if choices.contains(&"RemoteMCPServer") {
                "write `RemoteMCPServer`".to_owned()
            } else {
                "set `schema_version` to v2.4, which the type `RemoteMCPServer` needs".to_owned()
            };
            self.report(Finding::new(
                format!("{name} cannot be {}", quote(text)),
                node.span(),
                help,
            ));
        }
    }

    fn name(&mut self, name: &str, node: Node, text: &str, extra: &str) {
        let odd = text.char_indices().find(|(_, character)| {
            !character.is_ascii_alphanumeric() && !extra.contains(*character)
        });
        let (problem, span) = match odd {
            Some((start, odd)) => {
                (format!("cannot hold `{odd}`"), node.span_within(start..start + odd.len_utf8()))
            }
            None if text.is_empty() => ("cannot be empty".to_owned(), node.span()),
            None => return,
        };
        let help = format!("use only ASCII letters, digits and {}", quote_all(extra.chars(), "or"));
        self.report(Finding::new(
            format!("{name} {problem} in {}", self.name_of(self.stated.minor)),
            span,
            help,
        ));
    }

    fn object(&mut self, name: &str, object: Node, members: &[Member], is_open: bool) {
        let version = self.stated.minor;
        let current = || members.iter().filter(move |member| member.versions.contains(&version));
        let mut misspelt = Vec::new();
        for (key, value) in object.members() {
            if let Some(member) = current().find(|member| member.key == key) {
                // A key of our own tables holds no secret, so it is spared the search for one.
                self.value(&format!("`{}`", member.key), value, &member.of_type);
                continue;
            }
            let meant = nearest(key, current().map(|member| member.key))
                .filter(|meant| !object.has(meant) && !misspelt.contains(meant));
            let has_own_finding =
                is_semantics_key(key) || self.explained.contains(&value.identity());
            let is_of_another_version = members.iter().any(|member| member.key == key);
            let is_allowed = (is_open && !is_of_another_version) || key.starts_with("x-");
            let stands_for_a_required_key =
                current().any(|it| it.is_required && Some(it.key) == meant);
            if is_allowed
                || has_own_finding
                || (self.stated.may_be_later && !stands_for_a_required_key)
            {
                continue;
            }
            misspelt.extend(meant);
            let help = match (meant, members.iter().find(|member| member.key == key)) {
                (_, Some(later)) if *later.versions.start() > version => {
                    self.use_version(*later.versions.start())
                }
                (Some(meant), _) => format!("did you mean `{meant}`?"),
                _ => format!(
                    "remove it; the keys here are {}",
                    quote_all(current().map(|member| member.key), "and")
                ),
            };
            let finding = Finding::new(
                format!("{} is not a key of {name} in {}", quote(key), self.name_of(version)),
                value.key_span(),
                help,
            );
            self.report(
                finding
                    .fixed_by(meant.and_then(|meant| super::renaming(object, (key, value), meant))),
            );
        }
        let required = current().filter(|member| member.is_required).map(|member| member.key);
        let missing: Vec<_> =
            required.filter(|key| !object.has(key) && !misspelt.contains(key)).collect();
        if !missing.is_empty() && !self.explained.contains(&object.identity()) {
            let missing = quote_all(missing, "and");
            self.report(Finding::new(
                format!("{name} lacks {missing}"),
                object.key_span().first_line(),
                format!("add {missing}"),
            ));
        }
    }
}
