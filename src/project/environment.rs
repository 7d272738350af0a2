//! The variables of `env/.env.NAME`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::package::toolkit_file;
use super::store::{Parsed, Store};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{hint, quote};
use crate::manifest::Kind;
use crate::source::path::normalise;

const FOLDER: &str = "env";
const PREFIX: &str = ".env.";

/// The name that `--env` gives.
#[derive(Clone)]
pub struct EnvironmentName(String);

impl EnvironmentName {
    pub fn new(name: String) -> Result<Self, Failure> {
        let is_plain =
            name.chars().all(|character| character.is_alphanumeric() || "-_".contains(character));
        if name.is_empty() || !is_plain {
            let message = format!(
                "{} is not a name of an environment, such as `dev`; a `.user` file is never read",
                quote(name)
            );
            return Err(Failure::new(message));
        }
        Ok(Self(name))
    }
}

#[derive(Default)]
pub struct Environment {
    /// What reports call its file.
    pub file_name: String,
    /// It says why the file was not read.
    pub failure: Option<Failure>,
    values: HashMap<String, String>,
}

impl Environment {
    /// The folder `env` lies beside the app package, or in it where the package is the project.
    pub fn read(
        store: &mut Store,
        package: &Path,
        EnvironmentName(name): &EnvironmentName,
    ) -> Self {
        let beside = configured_folder(store, package).unwrap_or(package.with_file_name(FOLDER));
        let has_its_own = environments(store, &beside).is_empty()
            && !environments(store, &package.join(FOLDER)).is_empty();
        let folder = if has_its_own { package.join(FOLDER) } else { beside };
        let file = folder.join(format!("{PREFIX}{name}"));
        let mut environment =
            Self { file_name: store.name(&file), failure: None, values: HashMap::new() };
        match store.text(&file) {
            Ok(source) => {
                // The toolkit reads line by line, and skips what it cannot read.
                let lines = source.text.split(['\r', '\n']);
                environment
                    .values
                    .extend(lines.filter_map(entry).filter(|(name, _)| !is_secret(name)));
            }
            Err(mut cause) => {
                let others = environments(store, &folder);
                if !others.is_empty() && !others.contains(name) {
                    cause = format!(
                        "it is not there; {}",
                        hint(name, others.iter().map(String::as_str))
                    );
                }
                environment.failure = Some(Failure::unreadable(&environment.file_name, cause));
            }
        }
        environment.values.insert("TEAMSFX_ENV".to_owned(), name.clone());
        environment
    }

    /// To the toolkit an empty value is none, except for the suffix of the app's name.
    pub fn value(&self, name: &str) -> Option<&str> {
        let value = self.values.get(name)?;
        (!value.is_empty() || name == "APP_NAME_SUFFIX").then_some(value)
    }
}

/// The project's `environmentFolderPath`.
fn configured_folder(store: &mut Store, package: &Path) -> Option<PathBuf> {
    let file = toolkit_file(store, package)?;
    // The file is parsed as `Kind::OpenApi`, because only that kind accepts YAML.
    let Parsed::Document(project) = store.parse(&file, Kind::OpenApi) else { return None };
    let folder =
        project.root().text_of("environmentFolderPath").filter(|folder| !folder.is_empty())?;
    Some(normalise(&file.parent()?.join(folder.replace('\\', "/"))))
}

/// `NAME=value` or `NAME: value`. Only `\n` and `\r` are escapes, and only in double quotes.
pub fn entry(line: &str) -> Option<(String, String)> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)^\s*(?:export\s+)?([\w.-]+)(?:\s*=|:\s)").expect("the pattern is valid")
    });
    let start = START.captures(line)?;
    let rest = line[start[0].len()..].trim();
    let is_the_end = |offset: &usize| {
        rest[offset + 1..].trim_start().chars().next().is_none_or(|next| next == '#')
    };
    let quote = rest.chars().next().filter(|first| "'\"`".contains(*first));
    let closing = quote
        .and_then(|quote| rest.match_indices(quote).map(|(at, _)| at).skip(1).find(is_the_end));
    let value = closing.map_or(rest.split('#').next()?.trim_end(), |closing| &rest[1..closing]);
    let value = if quote == Some('"') {
        value.replace(r"\n", "\n").replace(r"\r", "\r")
    } else {
        value.to_owned()
    };
    Some((start[1].to_owned(), value))
}

pub fn is_secret(name: &str) -> bool {
    name.starts_with("SECRET_")
}

fn environments(store: &mut Store, folder: &Path) -> Vec<String> {
    let folder = store.folder(folder);
    let names = folder.names().filter_map(|name| name.strip_prefix(PREFIX));
    names.filter(|name| !name.contains('.')).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_is_read_as_the_toolkit_reads_it() {
        for (line, value) in [
            ("A=b c # d", Some("b c")),
            ("export A = 'b # \\n' # c", Some("b # \\n")),
            (r#"A="b\n\\t\"c""#, Some("b\n\\\\t\\\"c")),
            ("A: https://b", Some("https://b")),
            ("A=$B", Some("$B")),
            ("A=", Some("")),
            ("A:b", None),
            ("# A=b", None),
        ] {
            assert_eq!(super::entry(line).map(|(_, value)| value).as_deref(), value, "{line}");
        }
    }
}
