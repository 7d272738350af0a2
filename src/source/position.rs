//! From a byte offset to a character, a line and a column.

use std::ops::Range;

/// Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

const STRIDE: usize = 1024;

/// The position at every `STRIDE` bytes, so that many findings in one huge line stay cheap.
pub struct Checkpoints(Vec<Position>);

impl Checkpoints {
    pub fn new(text: &str) -> Self {
        let mut positions = vec![Position { line: 1, column: 1 }];
        for block in 0..text.len() / STRIDE {
            positions.push(advance(positions[block], text, block * STRIDE, (block + 1) * STRIDE));
        }
        Self(positions)
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let block = offset / STRIDE;
        advance(self.0[block], text, block * STRIDE, offset)
    }
}

fn advance(mut position: Position, text: &str, mut start: usize, end: usize) -> Position {
    let bytes = text.as_bytes();
    let first = start;
    for index in memchr::memchr2_iter(b'\r', b'\n', &bytes[first..end]).map(|index| first + index) {
        if !bytes[index..].starts_with(b"\r\n") {
            position = Position { line: position.line + 1, column: 1 };
            start = index + 1;
        }
    }
    // A character is counted in the block that holds its last byte.
    let characters = character_start(text, start)..character_start(text, end);
    position.column += text[characters].chars().count();
    position
}

/// The nearest offset at or before `offset` that does not split a character.
pub fn character_start(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&start| text.is_char_boundary(start)).unwrap_or(0)
}

/// The bytes of the character at `offset`; none at the end of the text.
pub fn character_at(text: &str, offset: usize) -> Range<usize> {
    let start = character_start(text, offset);
    start..start + text[start..].chars().next().map_or(0, char::len_utf8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_across_checkpoints_and_line_ends() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("a{ending}{}{ending}{}x", "é".repeat(700), "出".repeat(900));
            let position = Checkpoints::new(&text).position(&text, text.len() - 1);
            assert_eq!(position, Position { line: 3, column: 901 });
        }
    }
}
