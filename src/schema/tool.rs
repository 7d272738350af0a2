//! From a tool's `outputSchema`, which describes `structuredContent`, to its text block.

use std::rc::Rc;

use super::memo::Memo;
use super::{Schema, Shape};

/// The schemas of which a text block fits one; none where that is unknown.
pub(super) fn responses<'a>(tool: Schema<'a>, memo: &Rc<Memo<'a>>) -> Vec<Option<Schema<'a>>> {
    let Some(output) = tool.node.non_null_member(&["outputSchema", "output_schema"]) else {
        return Vec::new();
    };
    let output = Schema { node: output, root: output, ..tool };
    let only_members =
        output.get("properties").filter(|members| members.node.keys().eq(["result"]));
    let Some(result) = only_members.and_then(|members| members.get("result")) else {
        return vec![Some(output)];
    };
    // The Python SDK wraps what is not an object as `{"result": …}`, in `structuredContent` alone.
    let wrapped = Shape::any_of(vec![Some(result)], memo);
    let mut schemas = vec![result];
    if wrapped.is_list() {
        // It sends a list as one block per element.
        schemas.extend(result.dereferenced().and_then(|list| list.get("items")));
    } else if wrapped.may_be_text() {
        return Vec::new();
    }
    let is_marked = output.node.has("x-fastmcp-wrap-result")
        || output.node.text_of("title").is_some_and(|title| title.ends_with("Output"));
    if !is_marked {
        schemas.push(output);
    }
    schemas.into_iter().map(Some).collect()
}
