//! The inputs. They are written piece by piece, as a child's peak memory includes its parent's.

use std::fs::{self, File};
use std::io::{BufWriter, Result, Write};
use std::path::Path;

use serde_json::{Value, json};

pub const PROJECT: &str = "app";
pub const RESPONSE: &str = "response.json";
/// An input that has this file is checked under `--live`, with the variables that the file lists.
pub const VARIABLES: &str = "variables.txt";

/// A name, the smaller size, and what writes the input of a size into a folder.
pub type Growing = (&'static str, usize, fn(&Path, usize) -> Result<()>);

pub const GROWING: [Growing; 16] = [
    ("Items", 10_000, sound_items),
    ("Items, none with a link", 10_000, |folder, size| items(folder, size, &wrong_url())),
    ("Items, wrong `data_path`", 10_000, |folder, size| items(folder, size, &wrong_data_path())),
    ("Items, each with a faulty card", 10_000, |folder, size| items(folder, size, &faulty_card())),
    ("Text blocks", 10_000, |folder, size| blocks(folder, size, &mapping("$", "$.url"))),
    ("Text blocks, wrong `data_path`", 10_000, |folder, size| {
        blocks(folder, size, &wrong_data_path())
    }),
    ("Transcript lines", 2_000, |folder, size| transcript(folder, size, &sound())),
    ("Transcript lines, none with a link", 2_000, |folder, size| {
        transcript(folder, size, &wrong_url())
    }),
    ("Functions, against their schemas", 500, |folder, size| {
        described(&folder.join(PROJECT), size)
    }),
    ("Functions, one response to fit", 500, functions_with_a_response),
    ("Plugins, against their schemas", 100, plugins),
    ("Items, and as many `links` patterns", 1_000, link_patterns),
    ("Approved citations, each link changed", 10_000, |folder, size| approved(folder, size, false)),
    ("Approved citations, all with one title", 10_000, |folder, size| approved(folder, size, true)),
    ("Secret variables, and as many items", 100, secret_variables),
    ("Bytes of a file beside the manifest", 4_900_000, unrelated_file),
];

fn mapping(data_path: &str, url: &str) -> Value {
    let properties = json!({"title": "$.title", "subtitle": "$.snippet", "url": url});
    json!({"data_path": data_path, "properties": properties})
}

fn sound() -> Value {
    mapping("$.results", "$.url")
}

fn wrong_url() -> Value {
    mapping("$.results", "$.link")
}

fn wrong_data_path() -> Value {
    mapping("$.hits", "$.url")
}

fn faulty_card() -> Value {
    let mut semantics = sound();
    let text = json!({"type": "TextBlock", "text": "${toUpper(author)} wrote ${titel}"});
    semantics["static_template"] = json!({"type": "AdaptiveCard", "body": [text]});
    semantics
}

/// About 500 bytes.
fn item(number: usize) -> Value {
    json!({
        "id": number,
        "title": format!("Travel policy, revision {number}"),
        "url": format!("https://example.com/handbook/policies/travel/{number}"),
        "snippet": "Book economy, and take the train under four hours. ".repeat(5),
        "author": "Finance",
        "updated": "2026-03-12T09:00:00Z",
        "tags": ["travel", "expenses"],
    })
}

fn write_plugin(folder: &Path, semantics: impl Iterator<Item = Value>, spec: &str) -> Result<()> {
    let function = |(index, semantics)| json!({"name": format!("search{index}"), "capabilities": {"response_semantics": semantics}});
    let manifest = json!({
        "schema_version": "v2.4",
        "name_for_human": "Handbook",
        "namespace": "handbook",
        "description_for_human": "Finds policies",
        "functions": semantics.enumerate().map(function).collect::<Value>(),
        "runtimes": [{"type": "OpenApi", "auth": {"type": "None"}, "spec": {"url": spec}}],
    });
    fs::create_dir_all(folder)?;
    fs::write(folder.join("ai-plugin.json"), format!("{manifest:#}"))
}

fn write_pair(
    folder: &Path,
    semantics: &Value,
    [start, separator, end]: [&str; 3],
    pieces: impl Iterator<Item = String>,
) -> Result<()> {
    write_plugin(&folder.join(PROJECT), [semantics.clone()].into_iter(), "https://example.com")?;
    let mut file = BufWriter::new(File::create(folder.join(RESPONSE))?);
    for (index, piece) in pieces.enumerate() {
        write!(file, "{}{piece}", if index == 0 { start } else { separator })?;
    }
    write!(file, "{end}")?;
    file.flush()
}

pub fn sound_items(folder: &Path, size: usize) -> Result<()> {
    items(folder, size, &sound())
}

fn items(folder: &Path, size: usize, semantics: &Value) -> Result<()> {
    let frame = [r#"{"content":[{"type":"text","text":"{\"results\":["#, ",", r#"]}"}]}"#];
    let escaped = |number| item(number).to_string().replace('"', "\\\"");
    write_pair(folder, semantics, frame, (0..size).map(escaped))
}

fn block(payload: &Value) -> Value {
    json!({"type": "text", "text": payload.to_string()})
}

fn blocks(folder: &Path, size: usize, semantics: &Value) -> Result<()> {
    let blocks = (0..size).map(|number| block(&item(number)).to_string());
    write_pair(folder, semantics, [r#"{"content":["#, ",", "]}"], blocks)
}

fn transcript(folder: &Path, size: usize, semantics: &Value) -> Result<()> {
    let line = |id| {
        let result = json!({"content": [block(&json!({"results": [item(id)]}))]});
        json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string()
    };
    write_pair(folder, semantics, ["", "\n", "\n"], (0..size).map(line))
}

/// Every function's `data_path` contradicts its schema.
fn described(folder: &Path, size: usize) -> Result<()> {
    let text = json!({"type": "string"});
    let record = json!({"properties": {"title": text, "snippet": text, "url": text}});
    let schema = json!({"properties": {"results": {"type": "array", "items": record}}});
    let responses = json!({"200": {"content": {"application/json": {"schema": schema}}}});
    let path = |index| {
        let operation = json!({"operationId": format!("search{index}"), "responses": responses});
        (format!("/search{index}"), json!({"get": operation}))
    };
    let openapi = json!({"openapi": "3.1.0", "paths": (0..size).map(path).collect::<Value>()});
    write_plugin(folder, (0..size).map(|_| wrong_data_path()), "openapi.json")?;
    fs::write(folder.join("openapi.json"), format!("{openapi:#}"))
}

fn functions_with_a_response(folder: &Path, size: usize) -> Result<()> {
    sound_items(folder, 10)?;
    let semantics = (0..size).map(|index| mapping("$.results", &format!("$.link{index}")));
    write_plugin(&folder.join(PROJECT), semantics, "https://example.com")
}

fn plugins(folder: &Path, size: usize) -> Result<()> {
    (0..size).try_for_each(|index| described(&folder.join(PROJECT).join(index.to_string()), 3))
}

fn link_patterns(folder: &Path, size: usize) -> Result<()> {
    sound_items(folder, size)?;
    let pattern = |number| format!("https://example.com/*/policies/travel/{number}");
    let config = json!({"links": (0..size).map(pattern).collect::<Value>()});
    fs::write(folder.join("citecheck.json"), config.to_string())
}

/// The secrets of the environment are noted when a command is started, here one that fails.
fn secret_variables(folder: &Path, size: usize) -> Result<()> {
    sound_items(folder, size)?;
    let entry = json!({"url": "http://127.0.0.1:0", "token_command": "false"});
    fs::write(folder.join("citecheck.json"), json!({"servers": [entry]}).to_string())?;
    let line = |number| format!("TOKEN_{number}=s3cret/of+the-hive-{number:08}\n");
    fs::write(folder.join(VARIABLES), (0..size).map(line).collect::<String>())
}

fn unrelated_file(folder: &Path, bytes: usize) -> Result<()> {
    sound_items(folder, bytes / 490)?;
    fs::rename(folder.join(RESPONSE), folder.join(PROJECT).join("data.json"))?;
    sound_items(folder, 10)
}

/// The response becomes a recording, and every second approved link or else each one is another.
fn approved(folder: &Path, size: usize, has_one_title: bool) -> Result<()> {
    let title =
        |number| if has_one_title { "Travel".to_owned() } else { format!("Travel {number}") };
    let link = |route, number| format!("https://example.com/{route}/{number}");
    let today = |number| {
        json!({"title": title(number), "snippet": "Book economy.", "url": link("kb", number)})
            .to_string()
    };
    write_pair(folder, &sound(), [r#"{"results":["#, ",", "]}"], (0..size).map(today))?;
    fs::create_dir(folder.join("responses"))?;
    fs::rename(folder.join(RESPONSE), folder.join("responses/search0.json"))?;
    fs::write(folder.join("citecheck.json"), r#"{"responses": "responses"}"#)?;

    let mut file = BufWriter::new(File::create(folder.join("citecheck.approved.json"))?);
    let call = r#""plugin": "app/ai-plugin.json", "function": "search0", "recording": "responses/search0.json""#;
    write!(
        file,
        r#"{{"citecheck": "approved citations", "version": 1, "calls": [{{{call}, "citations": ["#
    )?;
    for number in 0..size {
        let route = if has_one_title && number % 2 == 0 { "kb" } else { "articles" };
        let citation = json!({"title": title(number), "subtitle": "Book economy.", "link": link(route, number)});
        writeln!(file, "{}{citation}", if number == 0 { "" } else { "," })?;
    }
    write!(file, "]}}]}}")?;
    file.flush()
}
