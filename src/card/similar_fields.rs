//! Where a field is, when it is not where a binding looks: at another depth, or spelt otherwise.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::expression::{AccessStep, Expression};
use crate::diagnostic::spelling::nearest;
use crate::json::path;
use crate::schema::Shape;

/// A search reads this many members of one object, and this many values of one level.
const WIDEST: usize = 100;
const DEEPEST: usize = 4;
const MOST_OFFERED: usize = 3;

/// An item, or the schema of one.
pub trait FieldTree: Clone {
    fn names(&self) -> Vec<&str>;
    fn member(&self, name: &str) -> Option<Self>;
    fn first_element(&self) -> Option<Self>;
}

impl FieldTree for &Value {
    fn names(&self) -> Vec<&str> {
        let members = self.as_object().into_iter().flatten();
        members.take(WIDEST).map(|(name, _)| name.as_str()).collect()
    }

    fn member(&self, name: &str) -> Option<Self> {
        self.get(name)
    }

    fn first_element(&self) -> Option<Self> {
        self.get(0)
    }
}

impl FieldTree for Shape<'_> {
    fn names(&self) -> Vec<&str> {
        Shape::names(self).iter().take(WIDEST).copied().collect()
    }

    fn member(&self, name: &str) -> Option<Self> {
        Some(Shape::member(self, name)).filter(Shape::is_present)
    }

    fn first_element(&self) -> Option<Self> {
        Some(self.elements()).filter(Shape::is_present)
    }
}

/// A path that leads nowhere.
pub struct MissingField<'s, T> {
    pub item: T,
    /// What `$data` has put in the item's place.
    pub data: Option<T>,
    /// What lacks the step at `position`.
    pub holder: T,
    pub steps: &'s [AccessStep],
    pub position: usize,
}

impl<T: FieldTree> MissingField<'_, T> {
    /// The whole paths that may have been meant.
    pub fn meant(&self) -> Vec<String> {
        // The more of the path a guess keeps, the better it is.
        let last_steps = self.steps.len().saturating_sub(DEEPEST)..self.steps.len();
        let (with_miss, after_miss): (Vec<_>, Vec<_>) =
            last_steps.partition(|start| *start <= self.position);
        let elsewhere =
            |starts: Vec<usize>| starts.into_iter().find_map(|start| self.elsewhere(start));
        elsewhere(with_miss)
            .or_else(|| Some(vec![self.respelt()?]))
            .or_else(|| elsewhere(after_miss))
            .unwrap_or_default()
    }

    /// The places where the steps from `start` on lead to something.
    fn elsewhere(&self, start: usize) -> Option<Vec<String>> {
        let names: Vec<_> =
            self.steps[start..].iter().map(AccessStep::name).collect::<Option<_>>()?;
        let Some(data) = &self.data else { return shallowest(&self.item, "", &names) };
        let is_from_root = self.steps[0].name() == Some("$root");
        let in_data = if is_from_root { None } else { shallowest(data, "", &names) };
        in_data.or_else(|| shallowest(&self.item, "$root", &names))
    }

    fn respelt(&self) -> Option<String> {
        let similar = nearest(self.steps[self.position].name()?, self.holder.names())?;
        let mut path = String::new();
        for (position, step) in self.steps.iter().enumerate() {
            path += &match step {
                _ if position == self.position => path::member(similar),
                AccessStep::Member(name) => format!(".{name}"),
                AccessStep::Index(Expression::Literal(Some(Value::String(name)))) => {
                    path::member(name)
                }
                AccessStep::Index(Expression::Literal(Some(index))) => format!("[{index}]"),
                AccessStep::Index(_) => return None,
            };
        }
        Some(as_binding(&path))
    }
}

/// The paths under `top` that end in `names`, of the first level that has any.
fn shallowest<T: FieldTree>(top: &T, spelling: &str, names: &[&str]) -> Option<Vec<String>> {
    let mut level = vec![(spelling.to_owned(), top.clone())];
    for _ in 0..DEEPEST {
        let found =
            level.iter().filter_map(|(path, tree)| Some(as_binding(&follow(tree, path, names)?)));
        let found: Vec<_> = found.take(MOST_OFFERED).collect();
        if !found.is_empty() {
            return Some(found);
        }
        level = level.iter().flat_map(|(path, tree)| branches(tree, path)).take(WIDEST).collect();
    }
    None
}

/// `path` with `names` after it, if `tree` has them in any letter case.
fn follow<T: FieldTree>(tree: &T, path: &str, names: &[&str]) -> Option<String> {
    let Some((wanted, rest)) = names.split_first() else { return Some(path.to_owned()) };
    let name = tree.names().into_iter().find(|name| name.eq_ignore_ascii_case(wanted))?;
    follow(&tree.member(name)?, &format!("{path}{}", path::member(name)), rest)
}

fn branches<T: FieldTree>(tree: &T, path: &str) -> Vec<(String, T)> {
    let mut branches = Vec::new();
    for name in tree.names() {
        branches.extend(
            tree.member(name).map(|member| (format!("{path}{}", path::member(name)), member)),
        );
    }
    branches.extend(tree.first_element().map(|element| (format!("{path}[0]"), element)));
    branches
}

/// The segments of a JSONPath as a card spells them. There, a name after a dot has only ASCII
/// letters, and a binding cannot start with a dot or a bracket.
pub fn as_binding(segments: &str) -> String {
    static SEGMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\['(?:[^'\\]|\\.)*'\]|\.([^.\[]+)").expect("the pattern is valid")
    });
    let path = SEGMENT.replace_all(segments, |segment: &Captures| match segment.get(1) {
        Some(name) if !name.as_str().is_ascii() => format!("['{}']", name.as_str()),
        _ => segment[0].to_owned(),
    });
    if path.starts_with('[') {
        format!("$data{path}")
    } else {
        path.trim_start_matches('.').to_owned()
    }
}
