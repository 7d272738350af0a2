//! Lines that fit the terminal. Widths are in columns, so a Chinese character counts twice.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::escape::inert;

/// Wraps text that is already printable. A word is never broken, so a link stays whole.
pub fn lines(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let (mut line, mut used) = (String::new(), 0);
    for piece in pieces(text, width) {
        if used > 0 && used + piece.trim_end().width() > width {
            lines.push(std::mem::take(&mut line));
            used = 0;
        }
        line += piece;
        used += piece.width();
    }
    lines.push(line);
    // A new line may start with `::`, which a CI runner would take for a command.
    lines.iter().map(|line| inert(line.trim_end())).collect()
}

/// The parts between which a line may end. Code in backticks is one part if it fits on a line.
fn pieces(text: &str, width: usize) -> Vec<&str> {
    let mut is_in_code = false;
    let ends_a_piece = |character: char| {
        is_in_code ^= character == '`';
        !is_in_code && is_a_break(character)
    };
    let mut pieces = Vec::new();
    for piece in text.split_inclusive(ends_a_piece) {
        if piece.width() > width {
            pieces.extend(piece.split_inclusive(is_a_break));
        } else {
            pieces.push(piece);
        }
    }
    pieces
}

/// Chinese and Japanese have no spaces, and a line may end after any of their characters.
fn is_a_break(character: char) -> bool {
    character == ' ' || character.width() == Some(2)
}

/// Joins parts into lines, and never breaks a part.
pub fn joined(parts: &[String], separator: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(line) if line.width() + separator.width() + part.width() <= width => {
                line.extend([separator, part])
            }
            _ => lines.push(inert(part)),
        }
    }
    lines
}

/// Cuts text that is already printable to one line.
pub fn cut(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_links_stay_whole() {
        assert_eq!(lines(r#"map `"url": "$.a"` now"#, 15), ["map", r#"`"url": "$.a"`"#, "now"]);
        assert_eq!(lines("at https://example.com/a/b", 10), ["at", "https://example.com/a/b"]);
    }

    #[test]
    fn wide_characters_count_twice() {
        assert_eq!(lines("養蜂の手引き", 6), ["養蜂の", "手引き"]);
        assert_eq!(cut("養蜂の手引き", 6), "養蜂…");
    }

    #[test]
    fn no_line_starts_a_workflow_command() {
        assert_eq!(lines("title ::error::x", 8), ["title", r":\:error::x"]);
    }
}
