//! The names of the expression language's functions, and the arguments that each takes.

use std::ops::RangeInclusive;

use super::expression::CallExpression;
use crate::diagnostic::wording::count;

const MANY: usize = usize::MAX;

/// Every function that is evaluated, by how many arguments it takes.
#[rustfmt::skip]
const EVALUATED: [(RangeInclusive<usize>, &[&str]); 9] = [
    (1..=1, &[
        "exists", "empty", "not", "count", "length", "trim", "int", "float", "json", "first",
        "last", "uriComponent", "jsonStringify", "isString", "isArray",
    ]),
    (1..=2, &["split", "toUpper", "toLower", "string"]),
    (1..=3, &["formatDateTime"]),
    (2..=2, &[
        "equals", "notEquals", "less", "lessOrEquals", "greater", "greaterOrEquals", "contains",
        "startsWith", "endsWith", "mod",
    ]),
    (2..=3, &["join", "substring", "formatNumber"]),
    (3..=3, &["if", "replace", "select", "foreach", "where"]),
    (0..=MANY, &["createArray"]),
    (1..=MANY, &["and", "or", "coalesce", "concat"]),
    (2..=MANY, &["add", "sub", "mul", "div", "exp"]),
];

/// The engine's other functions.
const NOT_EVALUATED: &str = "\
    abs addDays addHours addMinutes addOrdinal addProperty addSeconds addToTime all any average \
    base64 base64ToBinary base64ToString binary bool ceiling convertFromUTC convertToUTC countWord \
    dataUri dataUriToBinary dataUriToString date dateReadBack dateTimeDiff dayOfMonth dayOfWeek \
    dayOfYear EOL flatten floor formatEpoch formatTicks getFutureTime getNextViableDate \
    getNextViableTime getPastTime getPreviousViableDate getPreviousViableTime getProperty \
    getTimeOfDay ignore indexOf indicesAndValues intersection isBoolean isDate isDateRange \
    isDateTime isDefinite isDuration isFloat isInteger isMatch isObject isPresent isTime \
    isTimeRange jPath lastIndexOf max merge min month newGuid optional rand range removeProperty \
    replaceIgnoreCase resolve reverse round sentenceCase setPathToValue setProperty skip sortBy \
    sortByDescending sqrt startOfDay startOfHour startOfMonth stringOrValue subArray \
    subtractFromTime sum take ticks ticksToDays ticksToHours ticksToMinutes titleCase union unique \
    uriComponentToString uriHost uriPath uriPathAndQuery uriPort uriQuery uriScheme utcNow xml \
    xPath year";

pub fn all_names() -> impl Iterator<Item = &'static str> + Clone {
    EVALUATED.into_iter().flat_map(|(_, names)| names).copied().chain(NOT_EVALUATED.split(' '))
}

pub fn is_evaluated(name: &str) -> bool {
    EVALUATED.iter().any(|(_, names)| names.contains(&name))
}

/// Functions whose second argument names each element for the third.
pub fn is_iteration(name: &str) -> bool {
    matches!(name, "select" | "foreach" | "where" | "any" | "all")
}

/// Functions under which a missing field stays missing, where others see the text `${field}`.
pub fn is_test(name: &str) -> bool {
    is_comparison(name) || matches!(name, "not" | "and" | "or")
}

pub fn is_comparison(name: &str) -> bool {
    matches!(
        name,
        "exists"
            | "empty"
            | "equals"
            | "notEquals"
            | "less"
            | "lessOrEquals"
            | "greater"
            | "greaterOrEquals"
    )
}

pub fn check_arguments(call: &CallExpression) -> Result<(), String> {
    let Some((arity, _)) =
        EVALUATED.into_iter().find(|(_, names)| names.contains(&call.name.as_str()))
    else {
        return Ok(());
    };
    let wanted = match (*arity.start(), *arity.end()) {
        _ if arity.contains(&call.arguments.len()) => {
            let lacks_name = is_iteration(&call.name) && call.arguments[1].as_name().is_none();
            return if lacks_name {
                Err(format!("the second argument of `{}` must be a name", call.name))
            } else {
                Ok(())
            };
        }
        (least, MANY) => format!("at least {}", count(least, "argument")),
        (least, most) if least == most => count(least, "argument"),
        (least, most) => format!("{least} to {most} arguments"),
    };
    Err(format!("`{}` takes {wanted}, not {}", call.name, call.arguments.len()))
}
