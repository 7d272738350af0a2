//! Why a text is not JSON, in its author's terms.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyntaxCause {
    Empty,
    Encoding,
    NulCharacter,
    Comment,
    TrailingComma,
    MissingComma,
    SingleQuotes,
    CurlyQuotes,
    UnquotedKey,
    PythonRepr,
    PowerShellObject,
    ObjectObject,
    /// `NaN`, `Infinity` or `undefined`.
    Keyword(&'static str),
    HalfSurrogate,
    BadEscape,
    ControlCharacter,
    OddSpace,
    CutShort,
    Html,
    Xml,
    Fragment,
    CodeFence,
    ProseAround,
    /// Tags or markers stand around the JSON.
    Delimiters,
    Prose,
    /// The parser's own words.
    Other(String),
    Yaml(String),
}

impl SyntaxCause {
    pub fn problem(&self) -> String {
        match self {
            Self::Empty => "it is empty",
            Self::Encoding => {
                "it holds bytes that are neither UTF-8 nor UTF-16 with a byte order mark"
            }
            Self::NulCharacter => "it holds a NUL character",
            Self::Comment => "it has a comment",
            Self::TrailingComma => "it has a trailing comma",
            Self::MissingComma => "a comma is missing",
            Self::SingleQuotes => "it has single quotes, as a Python repr does",
            Self::CurlyQuotes => "it has curly quotes",
            Self::UnquotedKey => "a key has no quotes",
            Self::PythonRepr => "it is a Python repr",
            Self::PowerShellObject => "it is a PowerShell object turned into text",
            Self::ObjectObject => "an object was turned into `[object Object]`",
            Self::Keyword(word) => return format!("JSON has no `{word}`"),
            Self::HalfSurrogate => "a string holds half a surrogate pair",
            Self::BadEscape => "a backslash is not followed by a valid escape",
            Self::ControlCharacter => "a string holds a raw line break or control character",
            Self::OddSpace => "it has a no-break or zero-width space outside a string",
            Self::CutShort => "it is cut short",
            Self::Html => "it is an HTML page",
            Self::Xml => "it is XML",
            Self::Fragment => "it is a fragment without its braces",
            Self::CodeFence => "it is wrapped in a Markdown code fence",
            Self::ProseAround => "there is prose around the JSON",
            Self::Delimiters => "there are delimiters around the JSON",
            Self::Prose => "it is prose",
            Self::Other(message) | Self::Yaml(message) => message,
        }
        .to_owned()
    }

    pub fn advice(&self) -> &'static str {
        match self {
            Self::Empty => {
                "write the JSON to it; if a command made it, check that the command succeeded"
            }
            Self::Encoding => "save it as UTF-8; for a compressed body, give curl `--compressed`",
            Self::NulCharacter => "save it as UTF-8; UTF-16 needs its byte order mark",
            Self::Comment => "remove the comment",
            Self::TrailingComma => "remove the comma",
            Self::MissingComma => {
                "add a comma before this, or write a quote inside a string as `\\\"`"
            }
            Self::SingleQuotes => {
                "use double quotes; in Python, `str(d)` should be `json.dumps(d)`"
            }
            Self::CurlyQuotes => "use straight double quotes",
            Self::UnquotedKey => {
                "put the key in double quotes; in JavaScript, use `JSON.stringify(value)`"
            }
            Self::PythonRepr => {
                "`str(d)` should be `json.dumps(d)`, and for a model `result.model_dump_json()`"
            }
            Self::PowerShellObject => "pass the object through `ConvertTo-Json -Depth 100`",
            Self::ObjectObject => {
                "use `JSON.stringify(value)` in place of `String(value)` or a template string"
            }
            Self::Keyword(_) => {
                "write `null`; in Python, `json.dumps(d, allow_nan=False)` finds the value"
            }
            Self::HalfSurrogate => {
                "the text was cut inside an emoji; cut by characters, as in \
                `[...text].slice(0, n).join(\"\")`"
            }
            Self::BadEscape => "write a backslash as `\\\\`, or use `/` in a path",
            Self::ControlCharacter => {
                "close the string, or write a line break as `\\n` and a tab as `\\t`"
            }
            Self::OddSpace => "replace it with an ordinary space",
            Self::CutShort => {
                "close what is open; if the text was truncated, send fewer or shorter items"
            }
            Self::Html => {
                "a sign-in or error page came in place of the data; check the address \
                and the credentials"
            }
            Self::Xml => "ask for JSON with `Accept: application/json`",
            Self::Fragment => "put `{` and `}` around it",
            Self::CodeFence => "remove the fence and keep the bare JSON",
            Self::Delimiters => "remove the delimiters and keep the bare JSON",
            Self::ProseAround => "keep only the JSON, and send other text elsewhere",
            Self::Prose => {
                r#"give JSON, such as {"results": [{"title": "…", "url": "https://…"}]}"#
            }
            Self::Other(_) | Self::Yaml(_) => "correct the syntax here",
        }
    }
}
