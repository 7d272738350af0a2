//! The server of a command line, as an entry of the config's `servers`.

use std::path::Path;

use serde_json::{Value, json};

use crate::check::Server;
use crate::live::Endpoint;
use crate::project::read;
use crate::source::{path, secret};

/// Each secret gives way to a variable, whose name joins `variables`.
pub fn entry(
    endpoint: &Endpoint,
    server: &Server,
    folder: &Path,
    variables: &mut Vec<String>,
) -> Value {
    let mut entry = json!({});
    if let Some(runtime) = server.runtime.as_ref().filter(|runtime| runtime.plugin.is_absolute()) {
        entry["plugin"] = path::with_slashes(&path::relative(folder, &runtime.plugin)).into();
    }
    match endpoint {
        Endpoint::Stdio(command) => {
            let words: Vec<_> =
                command.line.split(' ').map(|word| from_folder(word, folder)).collect();
            entry["stdio"] = with_variables(&words.join(" "), "SERVER_SECRET", variables).into();
        }
        Endpoint::Http { url, headers } => {
            entry["url"] = with_variables(url.as_str(), "SERVER_SECRET", variables).into();
            for header in headers {
                let variable = header.name().to_uppercase().replace('-', "_");
                // A credential that is too short to be masked is still not written.
                let is_public = !secret::is_a_credential(header.name());
                let value = if is_public { header.value() } else { secret::MASK };
                entry["headers"][header.name()] =
                    with_variables(value, &variable, variables).into();
            }
        }
    }
    entry
}

fn with_variables(text: &str, name: &str, variables: &mut Vec<String>) -> String {
    let masked = secret::mask(text);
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
