use std::time::Duration;

use serde_json::json;

use super::{Location, Operation, Parameter, RequestBody, RestClient};
use crate::live::mock::{Ending, Mock, Response};
use crate::live::{Answer, CallError};

const PATIENT: Duration = Duration::from_secs(60);

fn client(address: &str, timeout: Duration) -> RestClient {
    let headers = ["Authorization: Bearer open-sesame".parse().unwrap()];
    RestClient::new(
        &crate::live::HttpServer::new(address.parse().unwrap(), headers.to_vec()),
        timeout,
    )
}

fn operation(method: &str, path: &str, parameters: &[(&str, Location)]) -> Operation {
    let parameters = parameters
        .iter()
        .map(|&(name, location)| Parameter {
            name: name.into(),
            location,
            style: None,
            explode: None,
        })
        .collect();
    Operation {
        method: method.into(),
        path: path.into(),
        parameters,
        body: None,
        body_type: "application/json".into(),
        base_path: None,
    }
}

fn send(method: &str, mock: &Mock) -> Result<Answer, CallError> {
    client(&mock.url(""), PATIENT).call(&operation(method, "/old", &[]), &json!({}))
}

#[test]
fn puts_each_argument_in_its_place() {
    let mock = Mock::start(|_| Response::json("{ \"a\": 1.0 }\n"));
    let parameters = [
        ("id", Location::Path),
        ("tag", Location::Query),
        ("skip", Location::Query),
        ("X-Trace", Location::Header),
    ];
    let mut update = operation("patch", "/tickets/{id}", &parameters);
    update.body = Some(RequestBody::Properties(vec!["title".into(), "note".into()]));
    let arguments =
        json!({"id": "a/b?", "tag": ["x&y", 2], "skip": null, "X-Trace": [1, "a b"], "title": "T"});

    let answer = client(&mock.url("/v1/?code=7"), PATIENT).call(&update, &arguments);

    assert_eq!(answer, Ok(Answer { status: Some(200), body: b"{ \"a\": 1.0 }\n".to_vec() }));
    let request = &mock.requests()[0];
    assert_eq!(request.method, "PATCH");
    assert_eq!(request.target, "/v1/tickets/a%2Fb%3F?code=7&tag=x%26y&tag=2");
    assert_eq!(request.header("x-trace"), Some("1,a b"));
    assert_eq!(request.header("authorization"), Some("Bearer open-sesame"));
    assert_eq!(request.header("content-type"), Some("application/json"));
    assert_eq!(request.body, r#"{"title":"T"}"#);
}

#[test]
fn one_argument_may_be_the_whole_body() {
    let mock = Mock::start(|_| Response::json("{}"));
    let mut create = operation("post", "/batch", &[]);
    create.body = Some(RequestBody::Whole("body".into()));
    let client = client(&mock.url(""), PATIENT);
    client.call(&create, &json!({"body": [1, 2]})).unwrap();
    client.call(&create, &json!({})).unwrap();
    assert_eq!(mock.requests()[0].body, "[1,2]");
    assert_eq!(mock.requests()[1].header("content-length"), Some("0"));
}

#[test]
fn wrong_arguments_send_nothing() {
    let mock = Mock::start(|_| Response::json("{}"));
    let fetch = operation("get", "/a/{id}", &[("id", Location::Path), ("h", Location::Header)]);
    for (arguments, expected) in [
        (json!({}), "the path needs the argument `id`"),
        (json!({"id": ""}), "the path needs the argument `id`"),
        (json!({"di": 1}), "there is no argument `di`; the operation takes `id`, `h`"),
        (json!({"id": ".."}), "`.` and `..` cannot be part of a path"),
        (json!({"id": 1, "h": "a\nb"}), "the argument `h` does not fit in a header"),
        (json!([]), "the arguments must be a JSON object"),
    ] {
        let failure = client(&mock.url(""), PATIENT).call(&fetch, &arguments).unwrap_err();
        assert!(failure.to_string().ends_with(expected), "{failure}");
        assert!(!failure.is_fatal());
    }
    assert!(mock.requests().is_empty());
}

#[test]
fn a_body_in_gzip_is_unpacked() {
    // This is `{}` as gzip packs it.
    let packed = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xab\xae\x05\0\x43\xbf\xa6\xa3\x02\0\0\0";
    let mock = Mock::start(|_| Response::bytes(packed.to_vec()).header("Content-Encoding", "gzip"));
    assert_eq!(send("get", &mock).unwrap().body, b"{}");
}

#[test]
fn an_error_status_is_an_answer() {
    let mock = Mock::start(|_| Response::new(500, "<h1>Oops"));
    assert_eq!(send("get", &mock), Ok(Answer { status: Some(500), body: b"<h1>Oops".to_vec() }));
}

#[test]
fn follows_a_redirect_within_the_origin() {
    for (status, method) in [(307, "POST"), (308, "POST"), (302, "GET"), (303, "GET")] {
        let mock = Mock::start(move |request| match request.target.as_str() {
            "/old" => Response::new(status, "").header("Location", "/new"),
            _ => Response::json("{}"),
        });
        assert_eq!(send("post", &mock).unwrap().status, Some(200));
        let second = &mock.requests()[1];
        assert_eq!((second.method.as_str(), second.target.as_str()), (method, "/new"));
        assert_eq!(second.header("authorization"), Some("Bearer open-sesame"));
    }
}

#[test]
fn follows_no_redirect_to_another_origin() {
    let other = Mock::start(|_| Response::json("{}"));
    let location = other.url("/?token=open-sesame");
    let mock = Mock::start(move |_| Response::new(307, "").header("Location", &location));
    assert_eq!(send("get", &mock), Err(CallError::ForeignRedirect { origin: other.url("") }));
    assert!(other.requests().is_empty());
}

#[test]
fn gives_up_on_a_circle_of_redirects() {
    let mock = Mock::start(|_| Response::new(302, "").header("Location", "/old"));
    assert_eq!(send("get", &mock), Err(CallError::EndlessRedirects));
}

#[test]
fn an_endless_body_ends_at_the_size_limit() {
    let mock = Mock::start(|_| Response::json("[").then(Ending::Repeat("0,".repeat(1 << 16))));
    assert_eq!(send("get", &mock), Err(CallError::TooLarge));
}

#[test]
fn a_stalled_body_ends_at_the_timeout() {
    let mock = Mock::start(|_| Response::json("[").then(Ending::Hang));
    let timeout = Duration::from_millis(100);
    let outcome = client(&mock.url(""), timeout).call(&operation("get", "/", &[]), &json!({}));
    assert_eq!(outcome, Err(CallError::TimedOut(timeout)));
}

#[test]
fn no_connection_is_fatal_and_shows_only_the_origin() {
    // Nothing can listen on port 0.
    let client = client("http://me:hunter-22@127.0.0.1:0/key?code=key", PATIENT);
    let failure = client.call(&operation("get", "/", &[]), &json!({})).unwrap_err();
    assert!(failure.to_string().starts_with("cannot connect to http://127.0.0.1:0: "), "{failure}");
    assert!(failure.is_fatal());
}
