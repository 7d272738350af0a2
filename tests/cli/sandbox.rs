//! A temporary folder to run citecheck in, and what came of a run.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A path in this repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The arguments that check a `pair` or an `example`.
pub const PAIR: &str = "ai-plugin.json response.json";

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `ai-plugin.json` and `response.json`.
    pub fn pair(manifest: &Value, response: impl ToString) -> Self {
        Self::new()
            .with_json("ai-plugin.json", manifest)
            .with("response.json", response.to_string())
    }

    pub fn example(name: &str) -> Self {
        Self::new().with_copy(&format!("fixtures/examples/{name}"), "")
    }

    /// With all that a folder of this repository holds, under `to`.
    pub fn with_copy(self, folder: &str, to: &str) -> Self {
        let folder = in_repository(folder);
        let files = ignore::WalkBuilder::new(&folder)
            .standard_filters(false)
            .build()
            .map(|entry| entry.unwrap().into_path());
        files.filter(|path| path.is_file()).fold(self, |sandbox, file| {
            let name = Path::new(to).join(file.strip_prefix(&folder).unwrap());
            sandbox.with(name, fs::read(&file).unwrap())
        })
    }

    /// With the one response `response.json` of a server whose tools are discovered.
    pub fn discovered(response: impl ToString) -> Self {
        Self::pair(&crate::samples::mcp_plugin(), response)
    }

    pub fn with(self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn with_json(self, name: &str, value: &Value) -> Self {
        self.with(name, format!("{value:#}\n"))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The text of a file, or that of all files in a folder.
    pub fn all_text(&self, name: &str) -> String {
        let walk = ignore::WalkBuilder::new(self.path(name))
            .standard_filters(false)
            .sort_by_file_name(Ord::cmp)
            .build();
        let files = walk.flatten().filter_map(|entry| fs::read(entry.path()).ok());
        files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
    }

    /// `arguments` are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_citecheck"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("CITECHECK_TOKEN")
            .env_remove("CITECHECK_CLIENT_SECRET")
            .envs(["XDG_DATA_HOME", "APPDATA"].map(|name| (name, self.path(".user"))))
            .env("NO_PROXY", "127.0.0.1")
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Run {
        Run::piped(&mut self.command(arguments), input)
    }

    pub fn report(&self, arguments: &str) -> Report {
        self.run(&format!("--format json {arguments}")).report()
    }

    /// The report on a `pair`.
    pub fn check(&self) -> Report {
        self.report(PAIR)
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // A thread may panic and leave the exit status as it was.
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Self { status: status.code().unwrap(), stdout, stderr }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn piped(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // It need not read all, or any, of its input.
        child.stdin.take().unwrap().write_all(input.as_ref()).ok();
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        let Ok(json) = serde_json::from_str(&self.stdout) else { panic!("{self:?}") };
        Report { status: self.status, json }
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.status == 2 && self.stderr.contains(cause), "no `{cause}` in {self:?}");
    }
}

#[derive(Debug, PartialEq)]
pub struct Report {
    pub status: i32,
    pub json: Value,
}

pub fn elements(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(string: &Value) -> &str {
    string.as_str().unwrap_or("null")
}

impl Report {
    pub fn diagnostics(&self) -> &[Value] {
        elements(&self.json["diagnostics"])
    }

    pub fn rules(&self) -> Vec<&str> {
        self.diagnostics().iter().map(|diagnostic| text(&diagnostic["rule"])).collect()
    }

    pub fn citations(&self) -> Vec<&Value> {
        let previews = elements(&self.json["previews"]).iter();
        previews.flat_map(|preview| elements(&preview["citations"])).collect()
    }

    /// One member of each citation.
    pub fn each(&self, member: &str) -> Vec<&str> {
        self.citations().into_iter().map(|citation| text(&citation[member])).collect()
    }

    pub fn verdicts(&self) -> Vec<&str> {
        elements(&self.json["functions"])
            .iter()
            .map(|function| text(&function["verdict"]))
            .collect()
    }

    pub fn gates(&self) -> Vec<&str> {
        elements(&self.json["functions"]).iter().map(|function| text(&function["gate"])).collect()
    }

    /// Every message and help.
    pub fn words(&self) -> String {
        let words =
            |finding: &Value| [text(&finding["message"]), text(&finding["help"])].join("\n");
        self.diagnostics().iter().map(words).collect::<Vec<_>>().join("\n")
    }

    /// Asserts that `rule` is the one finding, and that it says `words`.
    #[track_caller]
    pub fn assert_only(&self, rule: &str, words: &str) {
        assert_eq!(self.rules(), [rule], "{}", self.words());
        assert!(self.words().contains(words), "no `{words}` in: {}", self.words());
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!((self.status, self.words().as_str()), (0, ""));
    }
}
