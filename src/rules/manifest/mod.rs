//! Rules that need only the plugin manifest.

pub mod misplaced;
pub mod nesting;
pub mod paths;
pub mod semantics;
pub mod structure;
pub mod validator;

use crate::diagnostic::Fix;
use crate::diagnostic::wording::quote;
use crate::json::path::JsonPath;
use crate::json::{Node, edit};
use crate::manifest::Key;
use crate::rules::advice;

/// Renames the key of `member`, unless `parent` already has the new one.
pub fn renaming(parent: Node, (old, member): (&str, Node), new: &str) -> Option<Fix> {
    (!parent.has(new)).then(|| {
        edit::fix(
            format!("rename {} to `{new}`", quote(old)),
            member,
            vec![edit::rename(member, new)],
        )
    })
}

/// Writes `path` in the place of `node`, the value of `key`.
fn respelling(key: Key, node: Node, path: &JsonPath) -> Fix {
    let title = format!("write {}", advice::entry(key, path));
    edit::fix(title, node, vec![edit::replace(node, path.as_str())])
}
