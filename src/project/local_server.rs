//! What a project's own files say of the server that its author runs. It is only ever offered.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{environment, read};
use crate::schema::ApiAddress;
use crate::source::{is_on_this_machine, placeholder};

const MOST_FOLDERS_UP: usize = 4;

/// The folder of a project, and those above it within its repository.
pub struct ProjectFolders(Vec<PathBuf>);

impl ProjectFolders {
    pub fn above(file: &Path) -> Self {
        let mut folders = Vec::new();
        for folder in file.ancestors().skip(1).take(MOST_FOLDERS_UP) {
            folders.push(folder.to_owned());
            if folder.join(".git").exists() {
                break;
            }
        }
        Self(folders)
    }

    /// The local address of the server that a manifest or a description calls by `address`.
    pub fn local_address(
        &self,
        address: &ApiAddress,
        is_mcp: bool,
        may_be_any_port: bool,
    ) -> Option<String> {
        let (_, path) = address.parts();
        let path = if is_mcp && path.is_empty() { "/mcp" } else { path };
        let written = address.node.written();
        let ports = self.tunnel_ports();
        let variables: Vec<_> = placeholder::ranges(written)
            .filter_map(|it| placeholder::name_of(&written[it]))
            .collect();
        let is_its_variable =
            |name: &Value| name.as_str().is_some_and(|it| variables.contains(&it));
        let its_own =
            ports.iter().find(|port| members(&port["writeToEnvironmentFile"]).any(is_its_variable));
        // A bot's tunnel writes `BOT_ENDPOINT`, and does not lead to a plugin's server.
        let is_a_bots = |port: &&Value| port["writeToEnvironmentFile"].to_string().contains("BOT_");
        let any = only(ports.iter().filter(|port| may_be_any_port && !is_a_bots(port)));
        let of_the_editor = if is_mcp { self.in_the_editors_servers() } else { None };
        let at = |port: Option<&Value>| {
            let origin = origin_of(port?)?;
            (!placeholder::is_in(path)).then(|| origin + path)
        };
        at(its_own).or(self.in_the_local_environment(written)).or(of_the_editor).or(at(any))
    }

    /// The command that starts the server, if the project has one script or one task for that.
    pub fn start_command(&self) -> Option<String> {
        if self.json("package.json")["scripts"]["start"].is_string() {
            return Some("npm start".to_owned());
        }
        let tasks = self.json(".vscode/tasks.json");
        let keeps_running = |task: &&Value| {
            task["type"] == "shell" && task["isBackground"] == true && task["args"].is_null()
        };
        let commands = members(&tasks["tasks"])
            .filter(keeps_running)
            .filter_map(|task| task["command"].as_str());
        let is_plain =
            |command: &&str| !command.contains(['$', '&', '|', ';']) && !command.contains("watch");
        only(commands.filter(is_plain)).map(str::to_owned)
    }

    fn tunnel_ports(&self) -> Vec<Value> {
        let tasks = self.json(".vscode/tasks.json");
        members(&tasks["tasks"]).flat_map(|task| members(&task["args"]["ports"])).cloned().collect()
    }

    fn in_the_editors_servers(&self) -> Option<String> {
        let file = self.json(".vscode/mcp.json");
        let addresses = members(&file["servers"]).filter_map(|server| server["url"].as_str());
        only(addresses.filter(|address| is_local(address))).map(str::to_owned)
    }

    fn in_the_local_environment(&self, written: &str) -> Option<String> {
        let text = self.text("env/.env.local")?;
        let mut address = written.trim_matches(['"', '\'']).to_owned();
        for (name, value) in text
            .lines()
            .filter_map(environment::entry)
            .filter(|(name, _)| !environment::is_secret(name))
        {
            address = address.replace(&format!("${{{{{name}}}}}"), &value);
        }
        is_local(&address).then_some(address)
    }

    /// The nearest file of this name.
    fn text(&self, name: &str) -> Option<String> {
        let file = self.0.iter().map(|folder| folder.join(name)).find(|file| file.is_file())?;
        Some(read::file(&file).ok()?.text.clone())
    }

    /// VS Code allows comments in its files. One that cannot be read gives `null`.
    fn json(&self, name: &str) -> Value {
        let text = self.text(name).unwrap_or_default();
        jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default()
    }
}

fn origin_of(port: &Value) -> Option<String> {
    let scheme = if port["protocol"] == "https" { "https" } else { "http" };
    Some(format!("{scheme}://localhost:{}", port["portNumber"].as_u64()?))
}

fn is_local(address: &str) -> bool {
    is_on_this_machine(address) && !address.contains("${")
}

/// The elements of an array, or the values of an object.
fn members(holder: &Value) -> impl Iterator<Item = &Value> {
    holder
        .as_array()
        .into_iter()
        .flatten()
        .chain(holder.as_object().into_iter().flat_map(|it| it.values()))
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    let first = all.next()?;
    all.next().is_none().then_some(first)
}
