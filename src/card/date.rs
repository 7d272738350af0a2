//! Dates in cards. `formatDateTime` is known for ISO 8601 dates and the common .NET patterns.

use std::borrow::Cow;
use std::sync::LazyLock;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};
use regex::{Captures, Regex};

pub const DEFAULT_PATTERN: &str = "yyyy-MM-ddTHH:mm:ss.fffZ";

/// In UTC. None where the date or the pattern is beyond what is known here.
pub fn format(date: &str, pattern: &str) -> Option<String> {
    let date = parse(date)?;
    // One letter names a whole format, which depends on the locale.
    let mut rest = Some(pattern).filter(|pattern| pattern.len() > 1)?;
    let mut text = String::new();
    while let Some(first) = rest.chars().next() {
        let (run, after) = rest.split_at(rest.len() - rest.trim_start_matches(first).len());
        match directive(run) {
            Some(directive) => text += &date.format(directive).to_string(),
            None if run == "T" || run == "Z" && pattern == DEFAULT_PATTERN => text += run,
            None if first.is_ascii_alphabetic() || "'\"\\%[]".contains(first) => return None,
            None => text += run,
        }
        rest = after;
    }
    Some(text)
}

/// Writes out `{{DATE(…)}}` and `{{TIME(…)}}`, as the renderer does for a reader in American English and UTC.
pub fn with_dates_written_out(text: &str) -> Cow<'_, str> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        let instant = r"[0-9-]{10}T[0-9:]{8}(?:Z|[+-][0-9:]{5})";
        Regex::new(&format!(r"\{{\{{(DATE|TIME)\(({instant})(?:, ?(COMPACT|SHORT|LONG))?\)\}}\}}"))
            .expect("the pattern is valid")
    });
    CALL.replace_all(text, |call: &Captures| {
        let pattern = match (&call[1], call.get(3).map(|style| style.as_str())) {
            ("TIME", _) => "h:mm tt",
            (_, Some("SHORT")) => "ddd, MMM d, yyyy",
            (_, Some("LONG")) => "dddd, MMMM d, yyyy",
            _ => "M/d/yyyy",
        };
        format(&call[2], pattern).unwrap_or_else(|| call[0].to_owned())
    })
}

/// A time without an offset is taken as UTC.
fn parse(date: &str) -> Option<NaiveDateTime> {
    let date = date.replacen(' ', "T", 1);
    for form in ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"] {
        if let Ok(instant) = DateTime::parse_from_str(&date, &format!("{form}%#z")) {
            return Some(instant.naive_utc());
        }
        if let Ok(time) = NaiveDateTime::parse_from_str(&date, form) {
            return Some(time);
        }
    }
    Some(date.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN))
}

fn directive(run: &str) -> Option<&'static str> {
    Some(match run {
        "yyyy" => "%Y",
        "yy" => "%y",
        "MMMM" => "%B",
        "MMM" => "%b",
        "MM" => "%m",
        "M" => "%-m",
        "dddd" => "%A",
        "ddd" => "%a",
        "dd" => "%d",
        "d" => "%-d",
        "HH" => "%H",
        "H" => "%-H",
        "hh" => "%I",
        "h" => "%-I",
        "mm" => "%M",
        "m" => "%-M",
        "ss" => "%S",
        "s" => "%-S",
        "fff" => "%3f",
        "tt" => "%p",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_form_of_a_date_is_read_as_utc() {
        for (date, time) in [
            ("2026-03-04T05:06:07.8901234Z", "05:06:07.890"),
            ("2026-03-04T07:06:07.000+0200", "05:06:07.000"),
            ("2026-03-04 05:06:07", "05:06:07.000"),
            ("2026-03-03T23:06-06:00", "05:06:00.000"),
            ("2026-03-04", "00:00:00.000"),
        ] {
            let formatted = super::format(date, super::DEFAULT_PATTERN);
            assert_eq!(formatted, Some(format!("2026-03-04T{time}Z")), "{date}");
        }
        assert_eq!(super::format("4 March", super::DEFAULT_PATTERN), None);
    }
}
