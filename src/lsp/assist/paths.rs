//! The paths that lead on from some values.

use std::collections::HashMap;

use crate::json::{Node, path};

const DEEPEST: usize = 4;
const MOST_PATHS: usize = 500;
/// The elements of a list need not all have the same members.
const ELEMENTS_LOOKED_AT: usize = 10;

pub struct PathCandidate<'a> {
    /// Such as `.links.web`.
    pub segments: String,
    /// The first value there that is not null, if there is one.
    pub value: Node<'a>,
}

/// Every path from `starts`, the shortest first.
pub fn candidates_from<'a>(starts: Vec<Node<'a>>, element: ElementStep) -> Vec<PathCandidate<'a>> {
    let mut candidates: Vec<PathCandidate> = Vec::new();
    let mut indexes: HashMap<String, usize> = HashMap::new();
    let mut level: Vec<_> = starts.into_iter().map(|node| (String::new(), node)).collect();
    for _ in 0..DEEPEST {
        let mut next = Vec::new();
        for (before, parent) in level {
            for (segment, value) in steps(parent, element) {
                let segments = format!("{before}{segment}");
                match indexes.get(&segments) {
                    Some(&index) if candidates[index].value.value.is_null() => {
                        candidates[index].value = value
                    }
                    Some(_) => {}
                    None if candidates.len() == MOST_PATHS => return candidates,
                    None => {
                        indexes.insert(segments.clone(), candidates.len());
                        candidates.push(PathCandidate { segments: segments.clone(), value });
                    }
                }
                next.push((segments, value));
            }
        }
        level = next;
    }
    candidates
}

/// How a path enters a list.
#[derive(Clone, Copy)]
pub enum ElementStep {
    First,
    Each,
}

fn steps(parent: Node<'_>, element: ElementStep) -> impl Iterator<Item = (String, Node<'_>)> {
    let (segment, most) = match element {
        ElementStep::First => ("[0]", 1),
        ElementStep::Each => ("[*]", ELEMENTS_LOOKED_AT),
    };
    let elements = parent.elements().take(most).map(move |value| (segment.to_owned(), value));
    parent.members().map(|(name, value)| (path::member(name), value)).chain(elements)
}
