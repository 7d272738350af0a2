//! The secrets in the words of a command. Masking and `--init` both ask here.

use std::ops::Range;

use url::Url;

use super::{known, names, ranges, replace, value};

/// Notes each secret of a command, which its server may echo.
pub fn note_command(words: &[String]) {
    for (word, secrets) in words.iter().zip(secrets_in(words)) {
        secrets.into_iter().for_each(|secret| known::note_with_its_parts(&word[secret]));
    }
}

/// Each word with a mask in the place of its secrets.
pub fn masked_command(words: &[String]) -> Vec<String> {
    let secrets = secrets_in(words);
    words.iter().zip(secrets).map(|(word, own)| replace(word, own).into_owned()).collect()
}

fn secrets_in(words: &[impl AsRef<str>]) -> Vec<Vec<Range<usize>>> {
    let mut option = "";
    let mut all = Vec::new();
    for word in words.iter().map(AsRef::as_ref) {
        let is_an_option = word.starts_with('-');
        all.push(in_a_value(if is_an_option { "" } else { option }, word));
        // Two spaces in a row leave an empty word between an option and its value.
        if !word.is_empty() {
            option = if is_an_option && !word.contains('=') { word } else { "" };
        }
    }
    all
}

/// `name` is the option or the variable that the value is for, and may be empty.
fn in_a_value(name: &str, text: &str) -> Vec<Range<usize>> {
    let from = |start: usize| Vec::from_iter(Some(start..text.len()).filter(|it| !it.is_empty()));
    let is_a_name = |word: &&str| {
        !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "_-.".contains(it))
    };
    let before = |separator| text.split_once(separator).map(|(it, _)| it).filter(is_a_name);
    let address = Url::parse(text).ok().filter(|it| it.has_host() && !text.contains(' '));

    if let Some(address) = address {
        known::note_address(&address);
        ranges(text)
    } else if value::is_a_secret(name, text) {
        from(0)
    } else if let Some(header) = before(':').filter(|header| names::is_a_credential(header)) {
        from(text.len() - text[header.len() + 1..].trim_start().len())
    } else if let Some(user) = text.find(':').filter(|_| names::takes_a_user(name)) {
        from(user + 1)
    } else if let Some(inner) =
        before('=').filter(|it| it.starts_with('-') || !text.contains([' ', ';']))
    {
        shifted(in_a_value(inner, &text[inner.len() + 1..]), inner.len() + 1)
    } else if text.contains([' ', ';']) && !text.starts_with(['{', '[']) {
        // A whole command is one word in `sh -c "…"`, and a connection string has several parts.
        let parts: Vec<_> = text.split([' ', ';']).collect();
        let mut start = 0;
        let mut secrets = Vec::new();
        for (part, own) in parts.iter().zip(secrets_in(&parts)) {
            secrets.extend(shifted(own, start));
            start += part.len() + 1;
        }
        merged(secrets, ranges(text))
    } else if let Some(password) = password_before_a_host(text) {
        vec![password]
    } else {
        let found = ranges(text);
        let token = text.rsplit(':').next().filter(|_| !value::is_a_path(text)).unwrap_or(text);
        let is_a_token = found.is_empty() && value::looks_like_a_token(token);
        if is_a_token { from(text.len() - token.len()) } else { found }
    }
}

/// `me:secret@db.example.com`, without a scheme. `npm:tool@2` and `tool:1@sha256:…` name packages.
fn password_before_a_host(text: &str) -> Option<Range<usize>> {
    let (colon, at) = (text.find(':')?, text.rfind('@')?);
    let host = &text[at + 1..];
    let is_a_host = host.starts_with(char::is_alphabetic)
        && !matches!(host.split(':').next(), Some("sha256" | "latest"));
    (colon + 1 < at && is_a_host && !text[..colon].contains('/')).then_some(colon + 1..at)
}

fn shifted(secrets: Vec<Range<usize>>, by: usize) -> Vec<Range<usize>> {
    secrets.into_iter().map(|secret| secret.start + by..secret.end + by).collect()
}

fn merged(mut secrets: Vec<Range<usize>>, more: Vec<Range<usize>>) -> Vec<Range<usize>> {
    secrets.extend(more);
    super::in_order_and_apart(secrets)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(line: &str) -> String {
        let words: Vec<_> = line.split('|').map(str::to_owned).collect();
        masked_command(&words).join("|")
    }

    #[test]
    fn every_form_of_a_secret_is_masked() {
        for form in [
            "--token|X",
            "--token=X",
            "--adminKey|X",
            "--api-key-prod|X",
            "--client_secret|X",
            "--db-pass|X",
            "-pw|X",
            "env|SECRET_TAVILY=X",
            "-e|API_KEY_PROD=X",
            "--env=GH_PAT=X",
            "--user|me:X",
            "-u|me:X",
            "--user=me:X",
            "me:X@db.example.com",
            "--header|X-Api-Key: X",
            "-H|Authorization:X",
            "sh|-c|run --token  X --port 5",
            "sh|-c|DB_PASSWORD=X run",
            "Server=db;Password=X;Port=5",
            r#"--config|{"apiKey": "X"}"#,
            "-Dapp.password=X",
            "https://a.example/mcp?access_token=X",
        ] {
            assert_eq!(
                masked(&form.replace("X-", "x-").replace('X', "zebras")),
                form.replace("X-", "x-").replace('X', "***")
            );
        }
        for form in
            ["X", "--key|X", "-k|X", "--space-key=X", "me:X", "VALUE=X", "https://a.example/X/mcp"]
        {
            assert_eq!(masked(&form.replace('X', "q7Mzk41xW9rd00")), form.replace('X', "***"));
        }
    }

    #[test]
    fn plain_words_stay() {
        for line in [
            "--space-key|HANDBOOK|-p|8000",
            "env|JIRA_PROJECT_KEY=LIB2",
            "--token-file|tokens.txt",
            "--no-auth|stdio",
            "--auth|none",
            "uvicorn|server:app",
            "docker|run|node:20-alpine",
            "npx|-y|@scope/server-k8s2go@1.2.3",
            "python3.11|/tmp/a1b2c3d4e5/server.py",
            "--user|me",
            r"node|C:\a1b2c3d4e5f6\server",
            "npm|run|start:dev",
            "--max-tokens|4096",
            "--host|db:5432",
            "deno|run|npm:tool@2",
            "--read-only|--port=5",
        ] {
            assert_eq!(masked(line), line);
        }
    }
}
