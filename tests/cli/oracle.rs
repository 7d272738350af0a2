//! The structure tables, held against Microsoft's schemas of the plugin and agent manifests.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, elements, in_repository, text};

const VERSIONS: [&str; 4] = ["v2.1", "v2.2", "v2.3", "v2.4"];

struct Oracle(boon::Schemas, boon::SchemaIndex);

impl Oracle {
    /// The schemas declare draft 4 and rely on later keywords, so they are read as draft 7.
    fn new(mut schema: Value) -> Self {
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        remove_formats(&mut schema);
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("urn:plugin", schema).unwrap();
        let index = compiler.compile("urn:plugin", &mut schemas).unwrap();
        Self(schemas, index)
    }

    fn accepts(&self, manifest: &Value) -> bool {
        self.0.validate(manifest, self.1).is_ok()
    }
}

fn remove_formats(schema: &mut Value) {
    match schema {
        Value::Object(members) => {
            members.retain(|key, value| key != "format" || !value.is_string());
            // The validator has no look-around. These patterns are about `[[key]]`, which no mutant has.
            members.retain(|key, value| key != "pattern" || !text(value).contains("(?"));
            members.values_mut().for_each(remove_formats);
        }
        Value::Array(elements) => elements.iter_mut().for_each(remove_formats),
        _ => {}
    }
}

/// The pointer to each value below `value`, with parents first.
fn pointers(value: &Value, pointer: &str) -> Vec<String> {
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let children = members
        .chain(elements(value).iter().enumerate().map(|(index, it)| (index.to_string(), it)));
    let below = |(key, child): (String, &Value)| {
        let pointer = format!("{pointer}/{key}");
        [vec![pointer.clone()], pointers(child, &pointer)].concat()
    };
    children.flat_map(below).collect()
}

fn without(manifest: &Value, pointer: &str) -> Value {
    let mut manifest = manifest.clone();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match manifest.pointer_mut(parent) {
        Some(Value::Object(members)) => drop(members.shift_remove(key)),
        Some(Value::Array(elements)) => drop(elements.remove(key.parse().unwrap())),
        _ => {}
    }
    manifest
}

/// The fixture has what any version allows. These are the parts that only some do.
const VERSIONED: [(&str, &[&str]); 8] = [
    ("/runtimes/4", &["v2.4"]),
    ("/runtimes/3", &["v2.4"]),
    ("/runtimes/2/spec/allowed_host", &["v2.3", "v2.4"]),
    ("/runtimes/2", &["v2.2", "v2.3", "v2.4"]),
    ("/runtimes/0/output_template", &["v2.2", "v2.3", "v2.4"]),
    ("/functions/0/capabilities/security_info", &["v2.2", "v2.3", "v2.4"]),
    ("/functions/0/capabilities/confirmation/isNonConsequential", &["v2.4"]),
    ("/capabilities/localization", &["v2.1"]),
];

/// The manifest of a version, with all but the part `kept` of other versions taken out.
fn manifest(version: &str, kept: &str) -> Value {
    let whole = std::fs::read(in_repository("fixtures/every-key.json")).unwrap();
    let mut whole: Value = serde_json::from_slice(&whole).unwrap();
    whole["schema_version"] = version.into();
    let foreign =
        VERSIONED.iter().filter(|(part, versions)| *part != kept && !versions.contains(&version));
    foreign.fold(whole, |manifest, (part, _)| without(&manifest, part))
}

fn mutants(version: &str) -> Vec<(String, Value)> {
    let sound = manifest(version, "");
    let mut mutants: Vec<_> =
        VERSIONED.map(|(part, _)| (format!("{part} kept"), manifest(version, part))).into();
    // What makes a file a manifest, and what other rules judge, stays as it is.
    let is_open_to_change =
        |pointer: &String| pointer != "/schema_version" && !pointer.contains("/static_template/");
    for pointer in [String::new()].into_iter().chain(pointers(&sound, "")).filter(is_open_to_change)
    {
        let mut change = |label: String, value: Value| {
            let mut mutant = sound.clone();
            *mutant.pointer_mut(&pointer).unwrap() = value;
            mutants.push((format!("{pointer} {label}"), mutant));
        };
        if let Some(mut members) = sound.pointer(&pointer).unwrap().as_object().cloned() {
            members.insert("surplus".to_owned(), 1.into());
            change("with a surplus key".to_owned(), members.into());
        }
        if !pointer.is_empty() {
            for value in json!([null, 1, true, "odd text", "with_line", "with-dash", [], [1], {}])
                .as_array()
                .unwrap()
            {
                change(format!("as {value}"), value.clone());
            }
            mutants.push((format!("{pointer} removed"), without(&sound, &pointer)));
        }
    }
    mutants
}

fn keys_of(schema: &Value) -> BTreeSet<String> {
    let all = pointers(schema, "").into_iter();
    let is_a_key = |pointer: &String| {
        let (parent, _) = pointer.rsplit_once('/').unwrap();
        parent.ends_with("/properties") && !parent.ends_with("/properties/properties")
    };
    all.filter(is_a_key).map(|pointer| pointer.rsplit('/').next().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs Microsoft's schemas, in the folder that PLUGIN_SCHEMAS names"]
fn citecheck_objects_to_what_the_schemas_reject() {
    let folder = PathBuf::from(std::env::var_os("PLUGIN_SCHEMAS").unwrap());
    let mut differences = String::new();
    for version in VERSIONS {
        let schema = std::fs::read(folder.join(format!("plugin-{version}.schema.json"))).unwrap();
        let schema: Value = serde_json::from_slice(&schema).unwrap();
        let sound = manifest(version, "");
        for key in keys_of(&schema)
            .iter()
            .filter(|key| !sound.to_string().contains(&format!("\"{key}\":")))
        {
            differences += &format!("{version}: the fixture lacks {key}\n");
        }
        let oracle = Oracle::new(schema);
        assert!(oracle.accepts(&sound), "{version}");
        let mutants = mutants(version);
        let numbered = mutants.iter().enumerate();
        let sandbox = numbered.clone().fold(Sandbox::new(), |sandbox, (number, (_, mutant))| {
            sandbox.with(format!("{number}.json"), mutant.to_string())
        });
        let report = sandbox.report(".");
        let rules = ["manifest-schema", "invalid-response-semantics", "invalid-jsonpath"];
        let objections =
            report.diagnostics().iter().filter(|it| rules.contains(&text(&it["rule"])));
        let faulty: HashSet<_> = objections.map(|finding| text(&finding["file"])).collect();
        for (number, (label, mutant)) in numbered {
            let is_faulty = faulty.contains(format!("{number}.json").as_str());
            // A text that is not a valid JSONPath has a rule of its own.
            let is_a_path = sound
                .pointer(label.split(' ').next().unwrap())
                .is_some_and(|it| text(it).starts_with("$."));
            if oracle.accepts(mutant) == is_faulty && !(is_a_path && is_faulty) {
                let who = if is_faulty { "citecheck" } else { "the schema" };
                differences += &format!("{version}: only {who} objects to {label}\n");
            }
        }
    }
    assert_eq!(differences, "");
}

/// Each differs from the agent in one place. Of a list, only the first entry is changed.
fn agent_mutants(agent: &Value, is_open_to_change: impl Fn(&str) -> bool) -> Vec<Value> {
    let is_in_a_later_entry = |pointer: &str| {
        pointer.split('/').any(|key| key.parse().is_ok_and(|index: usize| index > 0))
    };
    let mut mutants = vec![agent.clone()];
    for pointer in pointers(agent, "")
        .iter()
        .filter(|it| is_open_to_change(it) && !is_in_a_later_entry(it) && *it != "/version")
    {
        let old = agent.pointer(pointer).unwrap();
        let mut values = vec![json!(null), json!(11), json!(""), json!([]), json!({})];
        match old {
            Value::Object(members) => values.push(
                members.clone().into_iter().chain([("surplus".to_owned(), json!(1))]).collect(),
            ),
            Value::Array(entries) => values.extend(
                [2, 5, 7, 9, 11, 13, 26]
                    .map(|times| entries.iter().cycle().take(times).cloned().collect()),
            ),
            Value::String(_) => {
                values.extend([101, 501, 1001, 8001].map(|length| json!("a".repeat(length))))
            }
            _ => {}
        }
        mutants.push(without(agent, pointer));
        for value in values {
            let mut mutant = agent.clone();
            *mutant.pointer_mut(pointer).unwrap() = value;
            mutants.push(mutant);
        }
    }
    mutants
}

/// The agents under a folder, with plain text in the place of what a build fills in.
fn real_agents(folder: &Path) -> Vec<Value> {
    let files = ignore::Walk::new(folder)
        .flatten()
        .filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
    let agents = files.filter(|text| text.contains("/declarative-agent/")).map(|text| {
        text.replace("${{", "").replace("$[file", "").replace("[[", "").replace("]]\"", "\"")
    });
    agents.filter_map(|text| serde_json::from_str(&text).ok()).collect()
}

#[test]
#[ignore = "needs Microsoft's schemas in PLUGIN_SCHEMAS, and real agents in REAL_PROJECTS"]
fn agent_schema_objects_to_what_the_schemas_reject() {
    let [schemas, projects] = ["PLUGIN_SCHEMAS", "REAL_PROJECTS"]
        .map(|name| PathBuf::from(std::env::var_os(name).unwrap()));
    let parts: Vec<Value> =
        serde_json::from_slice(&std::fs::read(in_repository("fixtures/agent-parts.json")).unwrap())
            .unwrap();
    let (real, mut differences, mut compared) = (real_agents(&projects), Vec::new(), 0);
    for version in ["v1.0", "v1.2", "v1.3", "v1.4", "v1.5", "v1.6", "v1.7", "v1.8", "v1.9"] {
        let Ok(schema) = std::fs::read(schemas.join(format!("agent-{version}.schema.json"))) else {
            eprintln!("skipped {version}, whose schema is not in PLUGIN_SCHEMAS");
            continue;
        };
        let oracle = Oracle::new(serde_json::from_slice(&schema).unwrap());
        let bare =
            json!({"version": version, "name": "a", "description": "a", "instructions": "a"});
        let mut mutants = agent_mutants(&bare, |_| true);
        for part in &parts {
            let agent: Value =
                [&bare, part].into_iter().flat_map(|it| it.as_object().unwrap().clone()).collect();
            mutants.extend(agent_mutants(&agent, |pointer| {
                oracle.accepts(&agent) && part.pointer(pointer).is_some()
            }));
        }
        mutants.extend(
            real.iter()
                .filter(|agent| agent["version"] == version)
                .flat_map(|agent| agent_mutants(agent, |_| true)),
        );

        let app = json!({"manifestVersion": "1.24", "copilotAgents": {"declarativeAgents": [{"id": "a", "file": "agent.json"}]}}).to_string();
        let sandbox =
            mutants.iter().enumerate().fold(Sandbox::new(), |sandbox, (number, mutant)| {
                sandbox
                    .with(format!("{number}/manifest.json"), &app)
                    .with(format!("{number}/agent.json"), mutant.to_string())
            });
        let report = sandbox.report(".");
        let objections = report.diagnostics().iter().filter(|it| it["rule"] == "agent-schema");
        let faulty: HashSet<_> = objections.map(|finding| text(&finding["file"])).collect();
        for (number, mutant) in mutants.iter().enumerate() {
            if oracle.accepts(mutant) == faulty.contains(format!("{number}/agent.json").as_str()) {
                differences.push(format!(
                    "accepted by the schema: {}: {:.300}",
                    oracle.accepts(mutant),
                    mutant.to_string()
                ));
            }
        }
        compared += mutants.len();
    }
    println!("{compared} manifests, from {} real agents and the parts", real.len());
    assert!(!real.is_empty() && differences.is_empty(), "{}", differences.join("\n"));
}
