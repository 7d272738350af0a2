//! The servers of a run: the one on the command line, or those of the config.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use url::Url;

use super::run::{Calling, Run, Target};
use crate::diagnostic::wording::quote;
use crate::init;
use crate::live::{
    CLIENT_SECRET_VARIABLE, Endpoint, Header, HttpServer, ServerCommand, TOKEN_VARIABLE,
};
use crate::manifest::{Files, Kind};
use crate::project::config::{self, FILE_NAME, ServerEntry};
use crate::project::read;
use crate::sign_in::ClientSettings;
use crate::source::{Span, secret};
use crate::survey::ServerToCall;

pub struct PlannedServer {
    pub to_call: ServerToCall,
    pub start: Option<ServerCommand>,
    pub client: ClientSettings,
}

pub fn of(
    calling: &Calling,
    entries: &[(ServerEntry, Span)],
    files: &Files,
) -> Result<Vec<PlannedServer>> {
    let mut servers = Vec::new();
    if let Some(endpoint) = on_the_command_line(calling)? {
        servers.push(PlannedServer {
            to_call: ServerToCall { label: label(&endpoint), endpoint, plugin: None },
            start: None,
            client: ClientSettings::default(),
        });
    }
    let is_configured = matches!(calling.target, Target::Configured { .. });
    if is_configured {
        ensure!(
            !entries.is_empty(),
            "--live calls the `servers` of {FILE_NAME}, and there are none; to write one, run \
             citecheck --server URL --query TEXT --init, or the same with --stdio COMMAND"
        );
        let has_a_credential = !calling.headers.is_empty()
            || variable(TOKEN_VARIABLE).or(variable(CLIENT_SECRET_VARIABLE)).is_some();
        ensure!(
            entries.len() == 1 || !has_a_credential,
            "with several servers, -H, {TOKEN_VARIABLE} and {CLIENT_SECRET_VARIABLE} would send one server's credential to all; \
            give each entry of `servers` its own `headers` or `token_command`"
        );
        for (entry, span) in entries {
            let server = configured(entry, span, &calling.headers, files);
            servers.extend(server.with_context(|| span.to_string())?);
        }
        ensure!(!servers.is_empty(), "no entry of `servers` is for a plugin that this run checks");
    }
    for PlannedServer { to_call, client, .. } in &mut servers {
        let Endpoint::Http(HttpServer { headers, .. }) = &mut to_call.endpoint else { continue };
        let has_a_token =
            |headers: &[Header]| headers.iter().any(|header| header.name() == "authorization");
        if let Some(token) = variable(TOKEN_VARIABLE).filter(|_| !has_a_token(headers)) {
            headers.push(Header::bearer(&token).context(TOKEN_VARIABLE)?);
        }
        ensure!(
            !calling.login || is_configured || !has_a_token(headers),
            "--login gets a token, and {TOKEN_VARIABLE} or -H gives one already; remove one of the two"
        );
        client.id = calling.client_id.clone().or(client.id.take());
        client.scope = calling.scope.clone().or(client.scope.take());
        client.redirect_uri = calling.redirect_uri.clone().or(client.redirect_uri.take());
        client.secret = variable(CLIENT_SECRET_VARIABLE).inspect(|it| secret::note(it));
        client.may_ask_a_person = calling.login;
        client.is_verbose = calling.is_verbose;
    }
    Ok(servers)
}

/// The addresses of the run, for which nothing needs to be started or to be set in the environment.
pub fn addresses(run: &Run, entries: &[(ServerEntry, Span)]) -> Result<Vec<Url>> {
    if let Some(Calling { target: Target::Address(address), .. }) = &run.calling {
        return Ok(vec![url(address, "--server")?]);
    }
    entries
        .iter()
        .filter_map(|(entry, _)| entry.url.as_ref())
        .map(|address| url(&filled(address, secret::note_variable)?, "`url`"))
        .collect()
}

pub fn on_the_command_line(calling: &Calling) -> Result<Option<Endpoint>> {
    Ok(match &calling.target {
        Target::Address(address) => Some(Endpoint::Http(HttpServer::new(
            url(address, "--server")?,
            calling.headers.clone(),
        ))),
        Target::Command(line) => {
            Some(Endpoint::Stdio(ServerCommand { line: line.clone(), folder: None }))
        }
        Target::Configured { .. } => None,
    })
}

/// Whether the config may have another server than the one of the command line.
pub fn leaves_one_out(run: &Run, entries: &[(ServerEntry, Span)], files: &Files) -> Result<bool> {
    let endpoint = run.calling.as_ref().map(on_the_command_line).transpose()?.flatten();
    Ok(match (endpoint, entries) {
        (None, _) | (_, []) => false,
        // With a manifest, the plugins say whose each call is.
        (Some(endpoint), [only]) => {
            files.plugins.is_empty() && !init::is_the_entry(only, &endpoint, None)
        }
        _ => true,
    })
}

/// There is none if its plugin lies outside what this run checks.
fn configured(
    entry: &ServerEntry,
    span: &Span,
    given: &[Header],
    files: &Files,
) -> Result<Option<PlannedServer>> {
    let folder = span.source.file().and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
    let plugin = entry.plugin.as_ref().map(|plugin| config::path_in(&folder, plugin));
    if let Some((file, written)) = plugin.as_ref().zip(entry.plugin.as_ref())
        && files.manifest_at(file).is_none()
    {
        let is_a_plugin =
            read::file(file).is_ok_and(|it| Kind::of_words(&it.text) == Some(Kind::Plugin));
        ensure!(is_a_plugin, "`plugin` names {}, which is not a plugin manifest", quote(written));
        return Ok(None);
    }
    let cwd = entry.cwd.as_ref().map_or(folder.clone(), |cwd| config::path_in(&folder, cwd));
    ensure!(
        cwd.is_dir(),
        "`cwd` names {}, which is not a folder",
        quote(entry.cwd.as_deref().unwrap_or_default())
    );
    let command = |line: &String| {
        anyhow::Ok(ServerCommand {
            line: filled(line, secret::note_configured)?,
            folder: Some(cwd.clone()),
        })
    };
    let endpoint = match (&entry.url, &entry.stdio) {
        (Some(address), _) => {
            // A flag wins over the config.
            let mut headers = given.to_vec();
            for (name, value) in &entry.headers {
                if given.iter().all(|header| !header.name().eq_ignore_ascii_case(name)) {
                    headers.push(
                        format!("{name}: {}", filled(value, secret::note_configured)?).parse()?,
                    );
                }
            }
            Endpoint::Http(HttpServer::new(
                url(&filled(address, secret::note_variable)?, "`url`")?,
                headers,
            ))
        }
        (None, line) => Endpoint::Stdio(command(&line.clone().unwrap_or_default())?),
    };
    let label = entry.plugin.clone().unwrap_or_else(|| label(&endpoint));
    let start = entry.start.as_ref().map(command).transpose()?;
    let client = ClientSettings {
        id: entry.client_id.as_deref().map(|it| filled(it, secret::note_variable)).transpose()?,
        scope: entry.scope.as_deref().map(|it| filled(it, secret::note_variable)).transpose()?,
        redirect_uri: entry.redirect_uri.clone(),
        token_command: entry.token_command.as_ref().map(command).transpose()?,
        ..ClientSettings::default()
    };
    Ok(Some(PlannedServer { to_call: ServerToCall { label, endpoint, plugin }, start, client }))
}

/// A wrong address is not quoted, since it may hold a key.
fn url(address: &str, subject: &str) -> Result<Url> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.with_context(|| format!("{subject} takes an address such as http://localhost:8000/mcp"))
}

/// Puts the variables of the environment in the place of each `${NAME}`, and shows each to `note`.
fn filled(text: &str, note: fn(&str, &str)) -> Result<String> {
    let mut parts = text.split("${");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let Some((name, rest)) = part.split_once('}') else { bail!("a `${{` is not closed") };
        let value =
            variable(name).with_context(|| format!("the variable {} is not set", quote(name)))?;
        note(name, &value);
        filled.extend([&value, rest]);
    }
    Ok(filled)
}

/// A CI system gives an empty text for a secret that it does not have.
fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// A command is named by its start alone, since its options may hold a key.
fn label(endpoint: &Endpoint) -> String {
    match endpoint {
        Endpoint::Http(HttpServer { url, .. }) => url.origin().ascii_serialization(),
        Endpoint::Stdio(command) => {
            let words =
                command.words().into_iter().take(2).take_while(|word| !word.contains(['=', ':']));
            words.collect::<Vec<_>>().join(" ")
        }
    }
}
