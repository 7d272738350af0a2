//! Rules that hold a function against its OpenAPI operation or MCP tool.

pub mod citable;
pub mod drift;
pub mod function;
pub mod paths;
pub mod toolkit;
pub mod url;
