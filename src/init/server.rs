//! The server of a command line, as an entry of the config's `servers`.

use std::path::Path;

use serde_json::{Value, json};
use url::Url;

use crate::check::Server;
use crate::live::{Endpoint, HttpServer, ServerCommand};
use crate::project::config::{self, ServerEntry};
use crate::project::read;
use crate::source::{Span, path, secret};

pub struct NewServer {
    pub endpoint: Endpoint,
    pub client_id: Option<String>,
    pub scope: Option<String>,
    pub redirect_uri: Option<String>,
}

pub struct WrittenServer {
    pub entry: Value,
    /// Each stands for one of its secrets.
    pub variables: Vec<String>,
}

/// Whether an entry of the config is for this server. One for the same plugin and the same
/// transport is, also at another address.
pub fn is_the_entry(
    (entry, span): &(ServerEntry, Span),
    endpoint: &Endpoint,
    server: Option<&Server>,
) -> bool {
    let folder = span.source.file().and_then(Path::parent).unwrap_or(Path::new("."));
    let plugin = entry.plugin.as_ref().map(|written| config::path_in(folder, written));
    let runtime = server.and_then(|server| server.runtime.as_ref());
    if let Some((plugin, runtime)) = plugin.zip(runtime) {
        return plugin == runtime.plugin
            && entry.url.is_some() == matches!(endpoint, Endpoint::Http(_));
    }
    match endpoint {
        Endpoint::Http(HttpServer { url, .. }) => entry.url.as_ref().is_some_and(|written| {
            Url::parse(written).as_ref() == Ok(url)
                || with_masks(written) == secret::mask(url.as_str())
        }),
        Endpoint::Stdio(command) => {
            let cwd = config::path_in(folder, entry.cwd.as_deref().unwrap_or("."));
            let is_its_line = |written: &String| {
                *written == command.line || with_masks(written) == masked_command(command)
            };
            cwd == read::absolute_allowing_missing(Path::new("."))
                && entry.stdio.as_ref().is_some_and(is_its_line)
        }
    }
}

/// `taken` is the text of the config so far, whose variables are those of other servers.
pub fn entry(
    NewServer { endpoint, client_id, scope, redirect_uri }: &NewServer,
    server: &Server,
    folder: &Path,
    taken: &str,
) -> WrittenServer {
    let (mut entry, mut variables) = (json!({}), Variables { taken, own: Vec::new() });
    if let Some(runtime) = server.runtime.as_ref().filter(|runtime| runtime.plugin.is_absolute()) {
        entry["plugin"] = path::with_slashes(&path::relative(folder, &runtime.plugin)).into();
    }
    match endpoint {
        Endpoint::Stdio(command) => {
            entry["stdio"] = variables.put_into(&masked_command(command), "SERVER_SECRET").into();
            let working = read::absolute_allowing_missing(Path::new("."));
            if working != folder {
                entry["cwd"] = path::with_slashes(&path::relative(folder, &working)).into();
            }
        }
        Endpoint::Http(HttpServer { url, headers, .. }) => {
            entry["url"] = variables.put_into(&secret::mask(url.as_str()), "SERVER_SECRET").into();
            for header in headers {
                let variable = header.name().to_uppercase().replace('-', "_");
                // A credential that is too short to be masked is still not written.
                let is_public = !secret::is_a_credential(header.name());
                let value =
                    if is_public { secret::mask(header.value()) } else { secret::MASK.into() };
                entry["headers"][header.name()] = variables.put_into(&value, &variable).into();
            }
        }
    }
    for (key, value) in [("client_id", client_id), ("scope", scope), ("redirect_uri", redirect_uri)]
    {
        if let Some(value) = value {
            entry[key] = value.as_str().into();
        }
    }
    WrittenServer { entry, variables: variables.own }
}

/// Two servers that shared a variable would each get the other's secret.
struct Variables<'t> {
    taken: &'t str,
    own: Vec<String>,
}

impl Variables<'_> {
    /// Gives each mask of a text a new variable.
    fn put_into(&mut self, masked: &str, name: &str) -> String {
        let mut parts = masked.split(secret::MASK);
        let mut written = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let mut names =
                [name.to_owned()].into_iter().chain((2..).map(|it| format!("{name}_{it}")));
            let is_free =
                |it: &String| !self.own.contains(it) && !self.taken.contains(&format!("${{{it}}}"));
            let variable = names.find(is_free).expect("the numbers do not end");
            written += &format!("${{{variable}}}{part}");
            self.own.push(variable);
        }
        written
    }
}

/// The text of an entry with a mask in the place of each variable.
fn with_masks(written: &str) -> String {
    let mut parts = written.split("${");
    let start = parts.next().unwrap_or_default();
    let rests = parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
    [start].into_iter().chain(rests).collect::<Vec<_>>().join(secret::MASK)
}

fn masked_command(command: &ServerCommand) -> String {
    let words = command.words();
    let spell = |(word, masked): (&String, String)| {
        // A variable is filled in before the line is split, so it needs the quotes of its value.
        if word.contains(' ') && !masked.contains(' ') {
            format!("\"{masked}\"")
        } else {
            ServerCommand::quoted(&masked)
        }
    };
    words.iter().zip(secret::masked_command(&words)).map(spell).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_secrets_of_a_command_are_masked_and_its_quotes_stay() {
        for (line, masked) in [
            (
                "run --header X-Api-Key:k3y-0f-1t --read-only --token abc --password=xy --port 5",
                "run --header X-Api-Key:*** --read-only --token *** --password=*** --port 5",
            ),
            ("run --token  abc", "run --token ***"),
            (r#"run --password "ab cd" "my notes""#, r#"run --password "***" "my notes""#),
            (r#"run --password="ab cd" --port 5"#, r#"run "--password=***" --port 5"#),
            (r#"sh -c "run --token  abc""#, r#"sh -c "run --token  ***""#),
            (r#"sh -c "run --token abc --port 5""#, r#"sh -c "run --token *** --port 5""#),
            (r#"run --no-auth stdio "{\"a\": 1}""#, r#"run --no-auth stdio "{\"a\": 1}""#),
        ] {
            let command = ServerCommand { line: line.to_owned(), folder: None };
            assert_eq!(masked_command(&command), masked);
        }
    }
}
