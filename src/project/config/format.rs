//! What `citecheck.json` may hold. The comments here are the descriptions in its JSON schema.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::diagnostic::Level;

/// The config of citecheck. Paths are relative to this file, and flags win over it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "citecheck.json"))]
pub struct ConfigFile {
    /// The level of each rule that should not have its default.
    #[cfg_attr(test, schemars(extend("propertyNames" = {"enum": tests::rule_names()})))]
    pub rules: BTreeMap<String, Level>,
    /// Findings to silence. An entry that silences nothing is reported.
    pub ignore: Vec<IgnoreEntry>,
    /// The folder of recorded responses, each named after its function.
    #[cfg_attr(test, schemars(extend("default" = "responses")))]
    pub responses: Option<String>,
    /// Files and folders that are not checked, written as in `.gitignore`.
    pub exclude: Vec<String>,
    /// The Agents Toolkit environment whose values fill in the placeholders.
    pub env: Option<String>,
    /// The functions that need no citation, where `*` stands for any text. All others are sources.
    #[cfg_attr(test, schemars(with = "Option<Vec<tests::NameOrEntry>>"))]
    pub uncited: Option<Vec<IgnoredAny>>,
    /// What the links of citations look like, such as `https://example.com/tickets/*`.
    pub links: Vec<String>,
    /// The members whose values are replaced in recordings and in the approved citations.
    pub redact: Vec<String>,
    /// The servers that `--live` calls. `${NAME}` in an entry is a variable of the environment.
    pub servers: Vec<ServerEntry>,
    /// The calls to make when a server is called.
    pub calls: Vec<CallEntry>,
    /// The address of this schema, for editors.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object such as `{"rule": "missing-url"}`"#)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct IgnoreEntry {
    #[cfg_attr(test, schemars(extend("enum" = tests::rule_names())))]
    pub rule: String,
    /// The one function that the entry is for. Without it, the entry is for all.
    pub function: Option<String>,
    /// The manifest of the one plugin that the entry is for.
    pub plugin: Option<String>,
    /// Why the finding is not a fault here. The gate shows it.
    pub reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a function's name, or an object with `function`")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct UncitedObject {
    /// The function, where `*` stands for any text.
    pub function: String,
    /// The manifest of the one plugin that the entry is for.
    pub plugin: Option<String>,
    /// A JSONPath filter such as `@.status == 'draft'`. Only the records that it selects need no link.
    pub items: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CallEntry {
    /// The function or tool to call.
    pub function: String,
    /// The manifest of the one plugin that the entry is for.
    pub plugin: Option<String>,
    /// Tells several calls of one function apart, and is part of the recording's file name.
    pub name: Option<String>,
    #[serde(default)]
    pub arguments: Map<String, Value>,
    pub expect: Option<Expect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object such as `{"stdio": "node server.js"}`"#)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ServerEntry {
    /// The manifest of its plugin. It may be left out where there is one plugin or none.
    pub plugin: Option<String>,
    /// The address of an MCP server, or the base address of an API.
    pub url: Option<String>,
    /// The command that serves `url`. citecheck runs it, waits for the address, and ends it.
    pub start: Option<String>,
    /// The headers to send to `url`.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    /// A command that prints the bearer token for `url`.
    pub token_command: Option<String>,
    /// The OAuth client to sign in as. Its secret, if it has one, comes from `CITECHECK_CLIENT_SECRET`.
    pub client_id: Option<String>,
    /// The OAuth scopes to ask for, with spaces between them.
    pub scope: Option<String>,
    /// The redirect address of a sign-in, on this machine, for a provider that compares it exactly.
    pub redirect_uri: Option<String>,
    /// The command of an MCP server that speaks over standard input and output.
    pub stdio: Option<String>,
    /// The folder in which its commands start, if that is not the folder of this file.
    pub cwd: Option<String>,
}

/// The fewest clickable citations, or else "empty" or "error".
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = r#"`expect` is the fewest clickable citations, "empty" or "error""#)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Expect {
    Citations(usize),
    Nothing(NoCitations),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum NoCitations {
    Empty,
    Error,
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;
    use schemars::transform::RecursiveTransform;

    use super::*;

    /// A function's name, or an object that says more.
    #[derive(schemars::JsonSchema)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "only its schema is used")]
    pub enum NameOrEntry {
        Name(String),
        Entry(UncitedObject),
    }

    pub fn rule_names() -> Vec<&'static str> {
        crate::rules::ALL.iter().map(|rule| rule.name).collect()
    }

    /// A key may be left out, but it may not be `null`.
    fn without_null(schema: &mut schemars::Schema) {
        schema.remove("default");
        if let Some(Value::Array(types)) = schema.get("type").cloned() {
            schema.insert("type".into(), types[0].clone());
        }
        if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
            choices.retain(|choice| choice["type"] != "null");
        }
    }

    #[test]
    fn the_schema_file_is_current() {
        let mut settings =
            SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
        settings.inline_subschemas = true;
        let schema = settings.into_generator().into_root_schema_for::<ConfigFile>();
        let (file, text) =
            ("packaging/vscode/citecheck.schema.json", format!("{:#}\n", schema.as_value()));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(file, &text).unwrap();
        }
        assert!(std::fs::read_to_string(file).unwrap().lines().eq(text.lines()), "set UPDATE_DOCS");
    }
}
