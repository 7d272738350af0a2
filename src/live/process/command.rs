//! From a command line to a program and its arguments, without a shell.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::live::CallError;
use crate::source::secret;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerCommand {
    pub line: String,
    /// Without one, it starts in the working directory.
    pub folder: Option<PathBuf>,
}

impl ServerCommand {
    /// The program and its arguments. There are none if a quote is not closed.
    pub fn words(&self) -> Vec<String> {
        split(&self.line).unwrap_or_default()
    }

    /// A word as a command line must spell it. Double quotes are read alike on every system.
    pub fn quoted(word: &str) -> String {
        if split(word).is_some_and(|words| words == [word]) {
            return word.to_owned();
        }
        let word = if cfg!(unix) { word.replace('\\', r"\\") } else { word.to_owned() };
        format!("\"{}\"", word.replace('"', "\\\""))
    }

    /// Starts it with one more argument, and does not wait for it or end it.
    pub fn launch_with(&self, argument: &str) -> Result<(), CallError> {
        let mut command = parse(self)?;
        command.arg(argument).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let program = command.get_program().to_string_lossy().into_owned();
        command
            .spawn()
            .map(drop)
            .map_err(|error| CallError::CannotStart { program, cause: error.to_string() })
    }
}

pub fn parse(ServerCommand { line, folder }: &ServerCommand) -> Result<Command, CallError> {
    // The whole line is never quoted, since it may hold a key.
    let program = line.split_whitespace().next().unwrap_or_default();
    let refuse = |cause: &str| CallError::CannotStart {
        program: program.to_owned(),
        cause: cause.to_owned(),
    };
    let words = split(line).ok_or_else(|| refuse("a quote is not closed"))?;
    secret::note_command(&words);
    for (name, value) in std::env::vars_os() {
        secret::note_variable(&name.to_string_lossy(), &value.to_string_lossy());
    }
    let (program, arguments) = words.split_first().ok_or_else(|| refuse("the command is empty"))?;
    if let Some((name, _)) = program.split_once('=').filter(|(name, _)| !name.contains(['/', '\\']))
    {
        let cause = format!(
            "no shell runs the command, so it cannot set `{name}`; set that variable before you run citecheck"
        );
        return Err(CallError::CannotStart { program: format!("{name}=…"), cause });
    }
    // Systems differ in which folder a relative program is looked for from.
    let has_a_folder = Path::new(program).components().count() > 1;
    let program = folder
        .as_ref()
        .filter(|_| has_a_folder)
        .map_or(program.into(), |folder| folder.join(program));
    // Windows itself looks only for `.exe`, and `npx` is `npx.cmd`.
    #[cfg(windows)]
    let program = which::which(&program).unwrap_or(program);
    let mut command = Command::new(program);
    command.args(arguments);
    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    Ok(command)
}

#[cfg(unix)]
fn split(line: &str) -> Option<Vec<String>> {
    shell_words::split(line).ok()
}

/// By the rules of Windows, a backslash in a path is not an escape, and a quote may stay open.
#[cfg(windows)]
fn split(line: &str) -> Option<Vec<String>> {
    Some(winsplit::split(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Command, CallError> {
        super::parse(&ServerCommand { line: line.to_owned(), folder: None })
    }

    fn arguments(line: &str) -> Vec<String> {
        parse(line).unwrap().get_args().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    #[test]
    fn quotes_group_words_and_nothing_is_expanded() {
        assert_eq!(arguments(r#"node "my server.js" $HOME *"#), ["my server.js", "$HOME", "*"]);
    }

    #[test]
    fn an_empty_command_is_refused() {
        assert_eq!(parse("").unwrap_err().to_string(), "cannot start ``: the command is empty");
    }

    #[cfg(unix)]
    #[test]
    fn an_open_quote_is_refused() {
        let failure = parse("node 'a").unwrap_err();
        assert_eq!(failure.to_string(), "cannot start `node`: a quote is not closed");
    }

    #[cfg(windows)]
    #[test]
    fn backslashes_survive() {
        assert_eq!(arguments(r#"node C:\a\b.js "\\c\d e""#), [r"C:\a\b.js", r"\\c\d e"]);
    }
}
