//! The rest of the manifest, held against the tables of its version.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::diagnostic::Finding;
use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::{hint, quote, quote_all};
use crate::json::{Node, kind_of};
use crate::manifest::structure::{MANIFEST, Member, Type, Version};
use crate::manifest::{Plugin, is_semantics_key};
use crate::rules::{Check, Rule, Sink};
use crate::source::placeholder;

pub static MANIFEST_SCHEMA: Rule = Rule {
    name: "manifest-schema",
    summary: "The manifest breaks the schema of its version, or two functions share a name",
    explanation: "citecheck knows the required and allowed keys, the types, the choices and the \
        name patterns of v2.1 to v2.4. It departs from Microsoft's schemas in these ways: `x-` \
        keys are fine anywhere; a value with a placeholder is not judged; formats such as `uri` \
        are not checked; `static_template.file` is fine in every version, because the Agents \
        Toolkit inlines it, as is the `enable_dynamic_discovery` that it writes; and two functions may not share a name. A newer version is checked as \
        v2.4 without complaints about unknown keys, and an older one is not checked. `--fix` \
        renames a misspelt key.",
    checks: &[Check::Plugin(structure), Check::Plugin(shared_names)],
    ..Rule::WARNING
};

fn structure(plugin: &Plugin, sink: &mut Sink) {
    let stated = Version::of(plugin.root);
    if stated == Version::Older {
        return;
    }
    let mut walker = Validator {
        stated,
        version: stated.min(Version::V2_4),
        explained: HashSet::new(),
        findings: Vec::new(),
        indexes: HashMap::new(),
    };
    // A misspelt key around `response_semantics` has its own finding.
    for misplaced in &plugin.misplaced {
        let holder = misplaced
            .function
            .zip(misplaced.route.get(1))
            .and_then(|(index, key)| plugin.functions[index].node.get(key))
            .or_else(|| Some(misplaced.misspelt_functions(plugin.root)?.1));
        walker.explained.extend(holder.map(Node::identity));
    }
    // The toolkit takes the underscores out of a namespace.
    let is_accepted =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if plugin.file.is_in_toolkit
        && let Some(namespace) = plugin.root.get("namespace")
        && namespace.as_str().is_some_and(is_accepted)
    {
        walker.explained.insert(namespace.identity());
    }
    walker.value("the manifest", plugin.root, &MANIFEST);
    walker.findings.into_iter().filter_map(merged).for_each(|finding| sink.report(finding));
    if stated == Version::Unstated
        && let Some(node) = plugin.root.get("schema_version")
        && let Some(text) = node.as_str().filter(|text| !placeholder::is_in(text))
    {
        let help = hint(text, Version::KNOWN.map(|(_, name)| name));
        sink.report(Finding::new(
            format!("{} is not a schema version", quote(text)),
            node.span(),
            help,
        ));
    }
}

struct Validator {
    stated: Version,
    /// The version whose tables apply.
    version: Version,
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
            (Type::Variant(choose), _) => {
                return self.value(name, node, choose(node, self.version));
            }
            (Type::Choice(_) | Type::Name(_), Value::String(text)) if placeholder::is_in(text) => {
                return;
            }
            (Type::Name(_), _) if self.explained.contains(&node.identity()) => return,
            (Type::Choice(choices), Value::String(text)) => {
                return self.choice(name, node, text, choices);
            }
            (Type::Name(extra), Value::String(text)) => return self.name(name, node, text, extra),
            (Type::Text | Type::TextOrTexts, Value::String(_))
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
            (Type::Text | Type::Choice(_) | Type::Name(_), _) => "a string",
            (Type::Boolean, _) => "`true` or `false`",
            (Type::DefaultValue, _) => "a string, a number, a boolean or an array",
            (Type::TextOrTexts, _) => "a string or an array of strings",
            (Type::List(_), _) => "an array",
            (Type::Object(_) | Type::OpenObject(_) | Type::Map(..), _) => "an object",
        };
        let message = format!("{name} must be {wanted}, and is {}", kind_of(node.value));
        self.report(Finding::new(message, node.span(), format!("write {wanted}")));
    }

    fn choice(&mut self, name: &str, node: Node, text: &str, choices: &[&str]) {
        if !choices.contains(&text) {
            let means_mcp = choices.contains(&"OpenApi") && text.to_lowercase().contains("mcp");
            let help = if !means_mcp {
                hint(text, choices.iter().copied())
            } else if choices.contains(&"RemoteMCPServer") {
                "write `RemoteMCPServer`".to_owned()
            } else {
                "write `RemoteMCPServer`, which needs `schema_version` v2.4".to_owned()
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
            format!("{name} {problem} in {}", self.version.name()),
            span,
            help,
        ));
    }

    fn object(&mut self, name: &str, object: Node, members: &[Member], is_open: bool) {
        let version = self.version;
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
            if is_open
                || key.starts_with("x-")
                || has_own_finding
                || self.stated.allows_unknown_keys()
            {
                continue;
            }
            misspelt.extend(meant);
            let help = match (meant, members.iter().find(|member| member.key == key)) {
                (_, Some(later)) if *later.versions.start() > version => {
                    format!(
                        "set `schema_version` to {} or later, or remove the key",
                        later.versions.start().name()
                    )
                }
                (Some(meant), _) => format!("did you mean `{meant}`?"),
                _ => format!(
                    "remove it; the keys here are {}",
                    quote_all(current().map(|member| member.key), "and")
                ),
            };
            let finding = Finding::new(
                format!("{} is not a key of {name} in {}", quote(key), version.name()),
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
        if !missing.is_empty() {
            let missing = quote_all(missing, "and");
            self.report(Finding::new(
                format!("{name} lacks {missing}"),
                object.key_span().first_line(),
                format!("add {missing}"),
            ));
        }
    }
}

fn shared_names(plugin: &Plugin, sink: &mut Sink) {
    let mut first_by_name = HashMap::new();
    for function in plugin.functions.iter().filter(|function| !function.name.is_empty()) {
        let node = function.name_node();
        let first = *first_by_name.entry(function.name).or_insert(node);
        if first.identity() != node.identity() {
            let message = format!("two functions are named {}", quote(function.name));
            let finding = Finding::new(message, node.span(), "remove or rename one of them");
            sink.report(finding.also(first.span(), "the first"));
        }
    }
}
