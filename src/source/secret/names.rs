//! The names under which secrets travel.

/// Only the end of a name counts, so that an escape before it, such as `\u0026`, does no harm.
fn ends_in(name: &str, endings: &str) -> bool {
    let letters = name.to_ascii_lowercase().replace(['_', '-', '.'], "");
    // These tokens only say where a list goes on.
    let is_a_position =
        ["page", "paging", "next", "continuation", "skip", "delta", "sync", "progress"]
            .iter()
            .any(|word| letters.ends_with(&format!("{word}token")));
    !is_a_position && endings.split(' ').any(|ending| letters.ends_with(ending))
}

fn is(name: &str, names: &str) -> bool {
    let name =
        ["u0026", "26", "3F", "3f"].iter().fold(name, |it, escape| it.trim_start_matches(escape));
    names.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_a_secret_member(name: &str) -> bool {
    const ENDINGS: &str = "token secret password passwd passphrase pwd authorization cookie apikey \
        privatekey secretkey accesskey accountkey subscriptionkey functionskey connectionstring \
        credential credentials jwt bearer";
    ends_in(name, ENDINGS)
}

pub fn is_a_secret_parameter(name: &str) -> bool {
    is_a_secret_member(name)
        || ends_in(name, "signature tempauth sessionid")
        || is(name, "sig auth sas")
}

/// A short `key` or `code` names a record, as in `?key=LIB-1`. A long one is a credential.
pub fn is_secret_if_long(name: &str) -> bool {
    is(name, "key code")
}

/// The whole rest of such a header's line is secret.
pub fn is_a_header(name: &str) -> bool {
    ends_in(name, "authorization cookie") || name.contains('-')
}

/// Whether the user has given a credential under this name, as a header, an option or a variable.
pub fn is_a_credential(name: &str) -> bool {
    let last_word = name.rsplit(['_', '-']).next().unwrap_or_default();
    let is_named_so = is_a_secret_parameter(name) || is(last_word, "key auth pass pat code dsn");
    is_named_so && !is(name, "PWD OLDPWD") && !name.starts_with("--no-")
}

pub fn is_a_standard_header(name: &str) -> bool {
    const NAMES: &str = "accept accept-encoding accept-language cache-control content-type host \
        mcp-protocol-version origin referer user-agent";
    is(name, NAMES)
}

/// `X-Tenant`, `X-Toolsets`: a header that chooses what a server does, and opens nothing.
pub fn is_a_public_setting(name: &str) -> bool {
    const ENDINGS: &str = "tenant toolset toolsets tools version locale language region env \
        environment site host domain org organization workspace project mode format readonly";
    ends_in(name, ENDINGS)
}

/// `Bearer`: the word before a credential.
pub fn is_a_scheme(word: &str) -> bool {
    is(word, "bearer basic digest apikey api-key negotiate")
}
