//! The JSON values of one body.

use crate::json::{Document, ParseError, SyntaxError};
use crate::source::{Limit, Refusal};

/// The JSON values of a body, and the first thing in it that is not JSON.
#[derive(Default)]
pub struct Messages {
    pub documents: Vec<Document<'static>>,
    pub error: Option<SyntaxError>,
}

impl Messages {
    pub fn add(&mut self, parsed: Result<Document<'static>, ParseError>) -> Result<(), Refusal> {
        match parsed {
            Ok(document) if self.documents.len() == Limit::Items.most() => {
                return Err(Limit::Items.passed_at(document.root().span()));
            }
            Ok(document) => self.documents.push(document),
            Err(ParseError::Syntax(error)) => drop(self.error.get_or_insert(error)),
            Err(ParseError::Refused(refusal)) => return Err(refusal),
        }
        Ok(())
    }
}
