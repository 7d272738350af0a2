//! Rules about the way from the app manifest to a call.

pub mod agent;
pub mod inputs;
pub mod server;
pub mod usage;
