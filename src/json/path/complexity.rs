//! The limits on a path. A short one can take minutes to parse, or select millions of nodes.

use super::PathError;
use super::segment::{self, unquoted};
use crate::source::character_at;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Length,
    Nesting,
    Descendants,
    Unions,
    RootQueryInFilter,
    Pattern,
}

const MOST_BYTES: usize = 1024;
const MOST_NESTING: usize = 8;
const MOST_DESCENDANTS: usize = 2;
const MOST_UNION_PRODUCT: usize = 16;

impl Excess {
    pub fn problem(self) -> String {
        match self {
            Self::Length => "it is longer than the limit of 1,024 bytes".to_owned(),
            Self::Nesting => format!("its nesting is deeper than the limit of {MOST_NESTING}"),
            Self::Descendants => format!("it has more `..` than the limit of {MOST_DESCENDANTS}"),
            Self::Unions => {
                format!("its union widths multiply to more than the limit of {MOST_UNION_PRODUCT}")
            }
            Self::Pattern => "its pattern compiles to more than the limit of 32 MiB".to_owned(),
            Self::RootQueryInFilter => "`$` in a filter is limited to a singular query".to_owned(),
        }
    }

    fn at(self, text: &str, offset: usize) -> Result<(), PathError> {
        Err(PathError::TooComplex(character_at(text, offset), self))
    }
}

/// What must hold before the parser sees the text: its time doubles with each nested filter.
pub fn check_size(text: &str) -> Result<(), PathError> {
    if text.len() > MOST_BYTES {
        return Excess::Length.at(text, MOST_BYTES);
    }
    let mut depth = 0_usize;
    for (offset, character) in unquoted(text) {
        match character {
            '[' | '(' if depth == MOST_NESTING => return Excess::Nesting.at(text, offset),
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// What must hold before a valid path is applied.
pub fn check_cost(text: &str) -> Result<(), PathError> {
    // One for each open bracket; a parenthesis has none, since its commas part arguments.
    let mut widths: Vec<Option<usize>> = Vec::new();
    let (mut product, mut descendants) = (1, 0);
    for (offset, character) in unquoted(text) {
        match (character, widths.last_mut()) {
            ('[', _) => widths.push(Some(1)),
            ('(', _) => widths.push(None),
            (',', Some(Some(width))) => *width += 1,
            (']' | ')', _) => product *= widths.pop().flatten().unwrap_or(1),
            ('.', _) if text[offset..].starts_with("..") => descendants += 1,
            ('$', Some(_)) if !is_singular(&text[offset..]) => {
                return Excess::RootQueryInFilter.at(text, offset);
            }
            _ => {}
        }
        if descendants > MOST_DESCENDANTS {
            return Excess::Descendants.at(text, offset);
        }
        if product > MOST_UNION_PRODUCT {
            return Excess::Unions.at(text, offset);
        }
    }
    Ok(())
}

fn is_singular(query: &str) -> bool {
    segment::split(query).iter().all(segment::Segment::is_singular)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::path::JsonPath;

    #[test]
    fn each_limit_admits_its_last_value_and_refuses_the_next() {
        let nested = |depth: usize| format!("${}{}", "[?@".repeat(depth), "]".repeat(depth));
        for (within, past, excess) in [
            (format!("$.{}", "a".repeat(1022)), format!("$.{}", "a".repeat(1023)), Excess::Length),
            (nested(8), nested(9), Excess::Nesting),
            ("$..a..b['..']".into(), "$..a..b..c".into(), Excess::Descendants),
            (
                "$[0,1,2,3][0,1,2,3][?match(@,',')]".into(),
                "$[*,*,*][*,*,*][*,*]".into(),
                Excess::Unions,
            ),
            ("$[?@.a==$.b[0]]".into(), "$[?count($.b[*])>1]".into(), Excess::RootQueryInFilter),
        ] {
            assert!(JsonPath::parse(&within).is_ok(), "{within}");
            let Err(PathError::TooComplex(_, found)) = JsonPath::parse(&past) else {
                panic!("{past}")
            };
            assert_eq!(found, excess);
        }
    }
}
