//! The server of a command line, as an entry of the config's `servers`.

use std::path::Path;

use serde_json::{Value, json};

use crate::check::Server;
use crate::live::{Endpoint, HttpServer, ServerCommand};
use crate::project::read;
use crate::source::{path, secret};

pub struct NewServer {
    pub endpoint: Endpoint,
    pub client_id: Option<String>,
    pub scope: Option<String>,
}

/// Each secret gives way to a variable, whose name joins `variables`.
pub fn entry(
    NewServer { endpoint, client_id, scope }: &NewServer,
    server: &Server,
    folder: &Path,
    variables: &mut Vec<String>,
) -> Value {
    let mut entry = json!({});
    if let Some(runtime) = server.runtime.as_ref().filter(|runtime| runtime.plugin.is_absolute()) {
        entry["plugin"] = path::with_slashes(&path::relative(folder, &runtime.plugin)).into();
    }
    for (key, value) in [("client_id", client_id), ("scope", scope)] {
        if let Some(value) = value {
            entry[key] = value.as_str().into();
        }
    }
    match endpoint {
        Endpoint::Stdio(command) => {
            entry["stdio"] =
                with_variables(&masked_command(command, folder), "SERVER_SECRET", variables).into();
        }
        Endpoint::Http(HttpServer { url, headers, .. }) => {
            entry["url"] =
                with_variables(&secret::mask(url.as_str()), "SERVER_SECRET", variables).into();
            for header in headers {
                let variable = header.name().to_uppercase().replace('-', "_");
                // A credential that is too short to be masked is still not written.
                let is_public = !secret::is_a_credential(header.name());
                let value =
                    if is_public { secret::mask(header.value()) } else { secret::MASK.into() };
                entry["headers"][header.name()] =
                    with_variables(&value, &variable, variables).into();
            }
        }
    }
    entry
}

fn masked_command(command: &ServerCommand, folder: &Path) -> String {
    let words: Vec<_> = command.words().iter().map(|word| from_folder(word, folder)).collect();
    let spell = |(word, masked): (&String, String)| {
        // A variable is filled in before the line is split, so it needs the quotes of its value.
        if word.contains(' ') && !masked.contains(' ') {
            format!("\"{masked}\"")
        } else {
            ServerCommand::quoted(&masked)
        }
    };
    words.iter().zip(masked_words(&words)).map(spell).collect::<Vec<_>>().join(" ")
}

/// Each word is masked by itself, so that a secret takes nothing of the command with it.
fn masked_words(words: &[String]) -> Vec<String> {
    let mut follows_a_credential = false;
    let mut masked = Vec::new();
    for word in words.iter().map(|word| secret::mask_known(word)) {
        let option = word
            .split('=')
            .next()
            .filter(|name| name.starts_with('-') && secret::is_a_credential(name));
        masked.push(match option {
            Some(name) if word.contains('=') => format!("{name}={}", secret::MASK),
            // Two spaces in a row leave an empty word before the secret.
            _ if word.is_empty() => String::new(),
            _ if follows_a_credential && !word.starts_with('-') && !word.contains(secret::MASK) => {
                secret::MASK.to_owned()
            }
            // In `sh -c "server --token abc"` a whole command is one word.
            _ if word.contains(' ') => {
                masked_words(&word.split(' ').map(str::to_owned).collect::<Vec<_>>()).join(" ")
            }
            _ => secret::mask(&word).into_owned(),
        });
        if word.is_empty() {
            continue;
        }
        follows_a_credential = option.is_some() && !word.contains('=');
    }
    masked
}

fn with_variables(masked: &str, name: &str, variables: &mut Vec<String>) -> String {
    let mut parts = masked.split(secret::MASK);
    let mut written = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let earlier = variables.iter().filter(|other| other.starts_with(name)).count();
        let variable =
            if earlier == 0 { name.to_owned() } else { format!("{name}_{}", earlier + 1) };
        written += &format!("${{{variable}}}{part}");
        variables.push(variable);
    }
    written
}

/// The config's commands start in its folder, so a path from the working directory is rewritten.
fn from_folder(word: &str, folder: &Path) -> String {
    let is_a_path = Path::new(word).is_relative()
        && word.contains(['.', '/', '\\'])
        && Path::new(word).exists();
    match read::absolute(Path::new(word)) {
        Ok(file) if is_a_path && file != path::normalise(&folder.join(word)) => {
            path::with_slashes(&Path::new(".").join(path::relative(folder, &file)))
        }
        _ => word.to_owned(),
    }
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
            assert_eq!(masked_command(&command, Path::new("/")), masked);
        }
    }
}
