//! The server of a command line, as an entry of the config's `servers`.

use std::path::Path;

use serde_json::{Value, json};

use crate::check::Server;
use crate::live::{Endpoint, HttpServer};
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
                with_variables(&masked_command(&command.line, folder), "SERVER_SECRET", variables)
                    .into();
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

/// Each word is masked by itself, so that a secret takes nothing of the command with it.
fn masked_command(line: &str, folder: &Path) -> String {
    let mut follows_a_credential = false;
    let mut words = Vec::new();
    for word in secret::mask_known(line).split(' ') {
        let is_a_secret =
            follows_a_credential && !word.starts_with('-') && !word.contains(secret::MASK);
        follows_a_credential =
            word.starts_with('-') && !word.contains('=') && secret::is_a_credential(word);
        words.push(if is_a_secret {
            secret::MASK.to_owned()
        } else {
            secret::mask(&from_folder(word, folder)).into_owned()
        });
    }
    words.join(" ")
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
    #[test]
    fn only_the_secrets_of_a_command_are_masked() {
        let line =
            "run --header X-Api-Key:k3y-0f-1t --read-only --token abc --password=xy --port 5";
        let masked = "run --header X-Api-Key:*** --read-only --token *** --password=*** --port 5";
        assert_eq!(super::masked_command(line, std::path::Path::new("/")), masked);
    }
}
