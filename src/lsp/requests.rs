//! What the client asks of the server.

use gen_lsp_types::{TextDocumentIdentifier, TextDocumentPositionParams};
use lsp_server::{ErrorCode, Request, Response};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use super::server::Server;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PreviewParameters {
    text_document: TextDocumentIdentifier,
}

impl Server {
    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let (code, reason) = match self.guarded(|server| server.result(&method, params)) {
            Some(Ok(Some(result))) => return Response::new_ok(id, result),
            Some(Ok(None)) => (ErrorCode::MethodNotFound, format!("there is no method `{method}`")),
            Some(Err(error)) => (ErrorCode::InvalidParams, error.to_string()),
            None => (ErrorCode::InternalError, "this is a bug in citecheck".to_owned()),
        };
        Response::new_err(id, code as i32, reason)
    }

    /// There is none for a method that is not known.
    fn result(&mut self, method: &str, parameters: Value) -> serde_json::Result<Option<Value>> {
        let place = from_value::<TextDocumentPositionParams>;
        Ok(Some(match method {
            "textDocument/codeAction" => json!(self.quick_fixes(&from_value(parameters)?)),
            "textDocument/completion" => json!(self.complete(&place(parameters)?)),
            "textDocument/hover" => json!(self.hover(&place(parameters)?)),
            "citecheck/preview" => {
                let PreviewParameters { text_document } = from_value(parameters)?;
                json!(self.preview(&text_document.uri))
            }
            _ => return Ok(None),
        }))
    }
}
