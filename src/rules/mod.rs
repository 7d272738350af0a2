//! The rules: one list, and a folder for each subject.

mod advice;
mod approved;
mod card;
mod cause;
mod citation;
mod expectation;
mod faulty;
mod files;
mod fixes;
mod manifest;
mod package;
mod resolved;
mod response;
mod role;
mod rule;
mod schema;
mod source_evidence;
mod stage;
mod tool;
mod tool_schema;
mod verdict;

pub use advice::link_or_uncited;
pub use expectation::{Expectation, Expected};
pub use package::server::{is_unfilled_address, server_address};
pub use resolved::Choice;
pub use resolved::ResolvedReply;
pub use role::{Mark, Purpose, Role};
pub use rule::{Precedence, Rule, RuleFindings};
pub use source_evidence::{Basis, NoSource, SourceEvidence};
pub use stage::{ApprovedEvent, CallEvent, Check, Sink, Stage, UnusedEntry};
pub use tool::Tool;
pub use tool_schema::ToolSchema;
pub use verdict::UNPROVED;

use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::quote;

/// The order is that of the manual. Of several rules that a function breaks, its verdict cites the first.
pub static ALL: &[&Rule] = &[
    &files::syntax::INVALID_JSON,
    &files::syntax::DUPLICATE_KEY,
    &manifest::misplaced::MISPLACED_RESPONSE_SEMANTICS,
    &manifest::semantics::INVALID_RESPONSE_SEMANTICS,
    &manifest::paths::INVALID_JSONPATH,
    &manifest::paths::JSONPATH_TOO_COMPLEX,
    &schema::url::URL_NOT_MAPPED,
    &manifest::nesting::NESTED_ARRAYS,
    &manifest::structure::MANIFEST_SCHEMA,
    &files::references::MISSING_FILE,
    &package::usage::PLUGIN_NOT_USED,
    &package::agent::AGENT_SCHEMA,
    &package::server::UNREACHABLE_SERVER,
    &package::inputs::TOOL_MAY_FAIL,
    &schema::function::UNKNOWN_FUNCTION,
    &schema::function::FUNCTION_NOT_RUN,
    &schema::drift::TOOL_DRIFT,
    &schema::toolkit::SEMANTICS_NOT_GENERATED,
    &schema::toolkit::NOT_PACKAGED,
    &files::placeholders::UNFILLED_PLACEHOLDER,
    &response::failure::TOOL_ERROR,
    &response::failure::NOT_A_TOOL_RESULT,
    &response::text::TEXT_NOT_JSON,
    &response::encoded::DOUBLE_ENCODED,
    &response::outside::DATA_OUTSIDE_TEXT_BLOCK,
    &response::data_path::DATA_PATH_TARGETS_WRAPPER,
    &response::data_path::DATA_PATH_NO_MATCH,
    &response::list::DATA_PATH_NOT_ITEMS,
    &response::list::RESULTS_NOT_FOUND,
    &response::size::EMPTY_RESULTS,
    &response::records::RECORDS_NOT_CITED,
    &citation::root::PROPERTY_FROM_ROOT,
    &citation::url::MISSING_URL,
    &citation::url::INVALID_URL,
    &citation::title::MISSING_TITLE,
    &citation::markup::MARKUP_IN_TITLE,
    &citation::fields::PROPERTY_NO_MATCH,
    &citation::links::URL_IS_IMAGE,
    &citation::links::URL_IS_API,
    &citation::unfilled::UNFILLED_URL,
    &citation::unfilled::UNESCAPED_URL,
    &citation::hosts::NON_PUBLIC_URL,
    &citation::links::DUPLICATE_URL,
    &citation::hosts::UNEXPECTED_LINK,
    &approved::LINK_CHANGED,
    &approved::CITATION_CHANGED,
    &citation::broken::BROKEN_LINK,
    &response::size::TOO_MANY_RESULTS,
    &response::size::LARGE_RESPONSE,
    &response::size::OVERSIZED_RESPONSE,
    &response::call::SLOW_RESPONSE,
    &response::guess::FUNCTION_GUESSED,
    &verdict::NOTHING_TO_CITE,
    &UNPROVED,
    &response::call::UNEXPECTED_RESULT,
    &response::call::STALE_RECORDING,
    &schema::url::NULLABLE_URL,
    &schema::paths::PATH_NOT_IN_SCHEMA,
    &schema::citable::NOT_CITABLE,
    &card::syntax::INVALID_CARD,
    &card::syntax::CARD_UNKNOWN_TYPE,
    &card::members::CARD_INCOMPLETE,
    &card::actions::CARD_UNSUPPORTED,
    &card::fields::CARD_FIELD_DIFFERS,
    &card::fields::CARD_UNBOUND_FIELD,
    &card::expressions::CARD_EXPRESSION_FAILS,
    &card::presence::CARD_BLANK,
    &card::domains::CARD_DOMAIN_NOT_LISTED,
    &card::presence::TEMPLATE_SELECTOR_NO_MATCH,
    &verdict::UNUSED_IGNORE,
];

/// The rule of that name, or else a message with the nearest name.
pub fn named(name: &str) -> Result<&'static Rule, String> {
    ALL.iter().copied().find(|rule| rule.name == name).ok_or_else(|| {
        let hint = match nearest(name, ALL.iter().map(|rule| rule.name)) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "`citecheck --list-rules` names them all".to_owned(),
        };
        format!("there is no rule {}; {hint}", quote(name))
    })
}

/// The rules that fire in a stage, with their findings.
pub fn run(stage: Stage) -> Vec<RuleFindings> {
    let found = ALL.iter().map(|&rule| (rule, stage.findings_of(rule.checks)));
    found.filter(|(_, findings)| !findings.is_empty()).collect()
}
