//! From an operation and its arguments to an HTTP request.

use serde_json::{Map, Value};
use ureq::http::header::{ACCEPT, CONTENT_TYPE};
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Method};
use url::Url;

use super::{Location, Parameter};
use crate::live::CallError;
use crate::live::http::HttpRequest;

type ArgumentMap = Map<String, Value>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    /// The HTTP method, in either case.
    pub method: String,
    /// A template such as `/tickets/{id}`.
    pub path: String,
    pub parameters: Vec<Parameter>,
    pub body: Option<RequestBody>,
    pub body_type: String,
    /// It takes the place of the path of the API's base address.
    pub base_path: Option<String>,
}

/// Which arguments make up a JSON body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RequestBody {
    /// The body is an object of the arguments with these names.
    Properties(Vec<String>),
    /// The body is the argument with this name.
    Whole(String),
}

impl Operation {
    pub(super) fn request(&self, base: &Url, arguments: &Value) -> Result<HttpRequest, CallError> {
        let Value::Object(arguments) = arguments else {
            return Err(cannot_send("the arguments must be a JSON object"));
        };
        self.refuse_unknown(arguments)?;
        let method: Method = (self.method.to_ascii_uppercase().parse())
            .map_err(|_| cannot_send(format!("`{}` is not an HTTP method", self.method)))?;
        let mut headers = self.headers(arguments)?;
        let mut body = self.json_body(arguments).map(|json| json.to_string().into_bytes());
        if body.is_some() {
            let invalid = |_| cannot_send(format!("`{}` is not a media type", self.body_type));
            headers.insert(CONTENT_TYPE, self.body_type.parse().map_err(invalid)?);
        } else if matches!(method, Method::POST | Method::PUT | Method::PATCH) {
            // Some servers refuse these methods without a `Content-Length`.
            body = Some(Vec::new());
        }
        Ok(HttpRequest { method, url: self.url(base, arguments)?, headers, body })
    }

    fn refuse_unknown(&self, arguments: &ArgumentMap) -> Result<(), CallError> {
        let mut known: Vec<_> =
            self.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        match &self.body {
            Some(RequestBody::Properties(names)) => known.extend_from_slice(names),
            Some(RequestBody::Whole(name)) => known.push(name.clone()),
            None => {}
        }
        match arguments.keys().find(|name| !known.contains(name)) {
            Some(name) => Err(CallError::UnknownArgument { name: name.clone(), known }),
            None => Ok(()),
        }
    }

    /// Only the path and the query of the base change, so no template can lead to another host.
    fn url(&self, base: &Url, arguments: &ArgumentMap) -> Result<Url, CallError> {
        let filled = self.fill_path(arguments)?;
        let (path, fixed_query) = filled.split_once('?').unwrap_or((&filled, ""));
        // A URL drops such a segment, and the call would reach another operation.
        if path.split('/').any(|segment| matches!(segment, "." | "..")) {
            return Err(cannot_send("`.` and `..` cannot be part of a path"));
        }
        let mut url = base.clone();
        let prefix = self.base_path.as_deref().unwrap_or(base.path()).trim_end_matches('/');
        url.set_path(&format!("{prefix}/{}", path.trim_start_matches('/')));

        let mut query = vec![base.query().unwrap_or_default().to_owned(), fixed_query.to_owned()];
        query.extend(self.encode(Location::Query, arguments).map(|(_, pairs)| pairs));
        query.retain(|pairs| !pairs.is_empty());
        if !query.is_empty() {
            url.set_query(Some(&query.join("&")));
        }
        Ok(url)
    }

    fn fill_path(&self, arguments: &ArgumentMap) -> Result<String, CallError> {
        let mut path = self.path.clone();
        for (name, text) in self.encode(Location::Path, arguments) {
            if !text.is_empty() {
                path = path.replace(&format!("{{{name}}}"), &text);
            }
        }
        // Braces in a value are percent-encoded, so those that remain are the template's.
        match path.split_once('{').and_then(|(_, rest)| rest.split_once('}')) {
            Some((name, _)) => Err(CallError::MissingArgument { name: name.to_owned() }),
            None => Ok(path),
        }
    }

    fn headers(&self, arguments: &ArgumentMap) -> Result<HeaderMap, CallError> {
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, */*;q=0.8"));
        for (name, text) in self.encode(Location::Header, arguments) {
            let (Ok(name), Ok(value)) = (name.parse::<HeaderName>(), text.parse()) else {
                return Err(cannot_send(format!("the argument `{name}` does not fit in a header")));
            };
            headers.insert(name, value);
        }
        Ok(headers)
    }

    fn json_body(&self, arguments: &ArgumentMap) -> Option<Value> {
        match self.body.as_ref()? {
            RequestBody::Whole(name) => arguments.get(name).cloned(),
            RequestBody::Properties(names) => {
                let mut properties = arguments.clone();
                properties.retain(|name, _| names.contains(name));
                Some(Value::Object(properties))
            }
        }
    }

    /// The name and text of each parameter at a location. One that is absent or null is left out.
    fn encode(
        &self,
        location: Location,
        arguments: &ArgumentMap,
    ) -> impl Iterator<Item = (&str, String)> {
        let here = self.parameters.iter().filter(move |parameter| parameter.location == location);
        here.filter_map(|parameter| {
            let value = arguments.get(&parameter.name).filter(|value| !value.is_null())?;
            Some((parameter.name.as_str(), parameter.encode(value)))
        })
    }
}

fn cannot_send(cause: impl Into<String>) -> CallError {
    CallError::CannotSend { cause: cause.into() }
}
