//! The variables of `env/.env.NAME`.

use std::collections::HashMap;
use std::path::Path;

use super::store::Store;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{hint, quote};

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
        let beside = package.with_file_name(FOLDER);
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
                let entries = lines.filter_map(|line| dotenvor::parse_str(line).ok()).flatten();
                let public = entries.filter(|entry| !is_secret(&entry.key));
                environment.values.extend(public.map(|entry| (entry.key, entry.value)));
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

pub fn is_secret(name: &str) -> bool {
    name.starts_with("SECRET_")
}

fn environments(store: &mut Store, folder: &Path) -> Vec<String> {
    let folder = store.folder(folder);
    let names = folder.names().filter_map(|name| name.strip_prefix(PREFIX));
    names.filter(|name| !name.contains('.')).map(str::to_owned).collect()
}
