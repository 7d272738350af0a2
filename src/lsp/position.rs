//! Between byte offsets and the protocol's positions, which count from 0 in an agreed unit.

use gen_lsp_types::Position;

use crate::source::Source;

#[derive(Clone, Copy, Debug, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::Utf32];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|encoding| encoding.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    pub fn width(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }

    pub fn position(self, source: &Source, offset: usize) -> Position {
        let place = source.position(offset);
        let before = source.text[..offset].chars().rev().take(place.column - 1);
        let character = before.map(|character| self.width(character)).sum();
        Position { line: place.line as u32 - 1, character }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(self, text: &str, position: Position) -> usize {
        let bytes = text.as_bytes();
        let endings = memchr::memchr2_iter(b'\r', b'\n', bytes);
        let later_lines =
            endings.filter(|&end| !bytes[end..].starts_with(b"\r\n")).map(|it| it + 1);
        let Some(start) = [0].into_iter().chain(later_lines).nth(position.line as usize) else {
            return text.len();
        };
        let mut units = 0;
        for (offset, character) in text[start..].char_indices() {
            units += self.width(character);
            if units > position.character || matches!(character, '\r' | '\n') {
                return start + offset;
            }
        }
        text.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a\r\nb\rc\né出🐝x\r\n";

    #[test]
    fn each_encoding_counts_its_own_units_both_ways() {
        let offset = TEXT.find('x').unwrap();
        for (encoding, character) in Encoding::ALL.into_iter().zip([9, 4, 3]) {
            let position = Position { line: 3, character };
            assert_eq!(encoding.position(&Source::named("test", TEXT), offset), position);
            assert_eq!(encoding.offset(TEXT, position), offset);
        }
    }

    #[test]
    fn a_position_that_does_not_exist_falls_back() {
        let offset = |line, character| Encoding::Utf16.offset(TEXT, Position { line, character });
        assert_eq!(offset(0, u32::MAX), 1);
        assert_eq!(offset(3, 3), TEXT.find('🐝').unwrap());
        assert_eq!(offset(u32::MAX, 0), TEXT.len());
    }
}
