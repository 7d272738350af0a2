//! `response_semantics` where Copilot does not look for it.

use super::Semantics;
use crate::diagnostic::spelling::nearest;
use crate::json::Node;

/// What these hold is named by the author, so any key is at home in it.
const OPAQUE: [&str; 4] = ["parameters", "static_template", "mcp_tool_description", "localization"];

pub struct Misplaced<'a> {
    pub node: Node<'a>,
    /// The keys that lead to the object that holds it.
    pub route: Vec<&'a str>,
    /// The index of the function that it stands in.
    pub function: Option<usize>,
    /// The index of the runtime that it stands in.
    pub runtime: Option<usize>,
}

impl<'a> Misplaced<'a> {
    /// The member of `root` around it that was meant to be `functions`.
    pub fn misspelt_functions(&self, root: Node<'a>) -> Option<(&'a str, Node<'a>)> {
        let key = *self.route.first()?;
        if root.has("functions") || nearest(key, ["functions"]).is_none() {
            return None;
        }
        Some((key, root.get(key)?))
    }
}

pub fn is_semantics_key(key: &str) -> bool {
    // A short key cannot be a misspelling of it, and skips the costly comparison.
    const SHORTEST: usize = 13;
    key.len() >= SHORTEST && nearest(key, [Semantics::NAME]).is_some()
}

pub fn find(root: Node<'_>) -> Vec<Misplaced<'_>> {
    let mut found = Vec::new();
    search(root, &mut Vec::new(), None, &mut found);
    found
}

/// `position` is the index in the list that is a member of the root.
fn search<'a>(
    node: Node<'a>,
    route: &mut Vec<&'a str>,
    position: Option<usize>,
    found: &mut Vec<Misplaced<'a>>,
) {
    for (index, element) in node.elements().enumerate() {
        search(element, route, position.or((route.len() == 1).then_some(index)), found);
    }
    let position_in = |list: &str| if route.first() == Some(&list) { position } else { None };
    let (function, runtime) = (position_in("functions"), position_in("runtimes"));
    let is_home = function.is_some() && *route == ["functions", "capabilities"];
    for (key, member) in node.members() {
        if is_semantics_key(key) {
            if !is_home {
                found.push(Misplaced { node: member, route: route.clone(), function, runtime });
            }
        } else if !OPAQUE.contains(&key) && !key.starts_with("x-") {
            route.push(key);
            search(member, route, position, found);
            route.pop();
        }
    }
}
