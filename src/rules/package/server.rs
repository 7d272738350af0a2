//! Addresses that Copilot cannot call.

use crate::manifest::Runtime;
use crate::schema::ApiAddress;

/// Where Copilot sends the calls of a runtime.
pub fn server_address<'a>(runtime: &'a Runtime) -> Option<ApiAddress<'a>> {
    if !runtime.is_mcp {
        return ApiAddress::of(runtime.openapi()?);
    }
    let node = runtime.address_node()?;
    Some(ApiAddress { url: node.as_str()?.to_owned(), node })
}
