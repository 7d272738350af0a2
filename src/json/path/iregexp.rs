//! The patterns of `match` and `search`, which are I-Regexp (RFC 9485).

use std::iter::Peekable;
use std::str::Chars;

use regex::{Regex, RegexBuilder};

const CATEGORIES: &str = "L Ll Lm Lo Lt Lu M Mc Me Mn N Nd Nl No P Pc Pd Pe Pf Pi Po Ps Z Zl Zp Zs \
    S Sc Sk Sm So C Cc Cf Cn Co";

pub enum PatternError {
    /// It holds what is wrong.
    Invalid(String),
    TooLarge,
}

pub fn compile(pattern: &str, matches_all: bool) -> Result<Regex, PatternError> {
    let translated = translate(pattern).map_err(PatternError::Invalid)?;
    let anchored = if matches_all { format!("^(?:{translated})$") } else { translated };
    RegexBuilder::new(&anchored).size_limit(32 << 20).build().map_err(|error| match error {
        regex::Error::CompiledTooBig(_) => PatternError::TooLarge,
        _ => PatternError::Invalid("a range or a count runs backward".to_owned()),
    })
}

/// Respells a pattern for the regex crate, which knows more than the standard allows.
fn translate(pattern: &str) -> Result<String, String> {
    let (mut rest, mut regex) = (pattern.chars().peekable(), String::new());
    let (mut depth, mut follows_an_atom) = (0_usize, false);
    while let Some(character) = rest.next() {
        let is_a_quantifier = "*+?{".contains(character);
        if is_a_quantifier && !follows_an_atom {
            return Err(format!("`{character}` has nothing to repeat"));
        }
        follows_an_atom = !is_a_quantifier && !"(|".contains(character);
        depth = match character {
            '(' => depth + 1,
            ')' => depth.checked_sub(1).ok_or("`)` closes nothing")?,
            _ => depth,
        };
        regex += &match character {
            '.' => r"[^\n\r]".to_owned(),
            '\\' => escape(&mut rest)?,
            '[' => class(&mut rest)?,
            '{' => count(&mut rest)?,
            ']' | '}' => return Err(format!("`{character}` needs a backslash before it")),
            _ => character.to_string(),
        };
    }
    if depth == 0 { Ok(regex) } else { Err("`(` is not closed".to_owned()) }
}

fn escape(rest: &mut Peekable<Chars>) -> Result<String, String> {
    match rest.next().ok_or("it ends in a backslash")? {
        kind @ ('p' | 'P') => {
            let name = rest.next_if_eq(&'{').and_then(|_| until_brace(rest));
            let name = name.filter(|name| CATEGORIES.split(' ').any(|known| known == name));
            Ok(format!(
                r"\{kind}{{{}}}",
                name.ok_or(r"`\p` takes a general category, as in `\p{L}`")?
            ))
        }
        plain if r"()*+-.?[\]^{|}nrt".contains(plain) => Ok(format!(r"\{plain}")),
        'd' => Err(r"there is no `\d`; write `[0-9]`".to_owned()),
        'w' => Err(r"there is no `\w`; write `[A-Za-z0-9_]`".to_owned()),
        other => Err(format!(r"there is no `\{other}`")),
    }
}

fn count(rest: &mut Peekable<Chars>) -> Result<String, String> {
    let is_a_count = |inside: &String| {
        inside.starts_with(|first: char| first.is_ascii_digit())
            && inside.replacen(',', "", 1).bytes().all(|byte| byte.is_ascii_digit())
    };
    Ok(format!(
        "{{{}}}",
        until_brace(rest).filter(is_a_count).ok_or("a count is written as `{2}` or `{2,5}`")?
    ))
}

fn class(rest: &mut Peekable<Chars>) -> Result<String, String> {
    let negation = if rest.next_if_eq(&'^').is_some() { "^" } else { "" };
    let (mut members, mut may_start_a_range) = (String::new(), false);
    loop {
        let character = rest.next().ok_or("`[` is not closed")?;
        let is_at_an_end = members.is_empty() || rest.peek() == Some(&']');
        let ends_a_range = members.ends_with('-') && !members.ends_with(r"\-");
        members += &match character {
            ']' if !members.is_empty() => return Ok(format!("[{negation}{members}]")),
            '-' if !is_at_an_end && may_start_a_range => "-".to_owned(),
            '-' if is_at_an_end && !ends_a_range => r"\-".to_owned(),
            '-' | '[' | ']' => return Err(format!("`{character}` needs a backslash before it")),
            '\\' => escape(rest)?,
            _ => regex::escape(&character.to_string()),
        };
        may_start_a_range = character != '-' && !ends_a_range;
    }
}

fn until_brace(rest: &mut Peekable<Chars>) -> Option<String> {
    let inside = std::iter::from_fn(|| rest.next_if(|character| *character != '}')).collect();
    rest.next().map(|_| inside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_standard_pattern_matches() {
        for (pattern, text) in [
            ("[a&&b~~]+", "&~"),
            ("[--]|[a-]", "-"),
            (r"\p{Lu}\P{Lu}{1,2}\.", "Éa."),
            (r"[^\]a-c]#( |)", "d# "),
            (r"\p{Cn}?.", "\u{2028}"),
            ("", ""),
        ] {
            assert!(compile(pattern, true).is_ok_and(|regex| regex.is_match(text)), "{pattern}");
        }
    }

    #[test]
    fn what_only_other_dialects_have_is_refused() {
        for pattern in
            r"\w \d (?i)a a*? a{,2} a{3,2} \p{Greek} [[:alpha:]] [] [a-c-e] a] (a \/ \".split(' ')
        {
            assert!(matches!(compile(pattern, false), Err(PatternError::Invalid(_))), "{pattern}");
        }
    }
}
