//! The binary, as a user runs it.

mod advice;
mod browser;
mod captures;
mod card_faults;
mod cards;
mod cases;
mod config;

mod docs;
mod editor;
mod examples;
mod failures;
mod fixes;
mod guesses;
mod harm;
mod layers;
mod limits;
mod live;
mod lsp;
mod lsp_assist;
mod lsp_protocol;
mod mock;
mod oracle;
mod outputs;
mod projects;
mod resolution;
mod rules;
mod samples;
mod sandbox;
mod schemas;
mod secrets;
mod server;
mod toolkit;
mod verdicts;
mod watch;
