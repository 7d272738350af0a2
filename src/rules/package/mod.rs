//! Rules about the way from the app manifest to a call.

pub mod server;
