//! The structural tools, through the CLI and through `grove serve`.

#[allow(dead_code, reason = "each test binary uses a part of it")]
#[path = "../common/mod.rs"]
mod common;

mod account;
mod cache;
mod calls;
mod check;
mod documents;
mod gaps;
mod git;
#[cfg(unix)]
mod grammars;
mod ids;
mod languages;
mod questions;
mod resolve;
mod routes;
mod server;
mod templates;
mod tools;
mod walk;
mod withheld;

use serde_json::Value;

use common::Sandbox;

impl Sandbox {
    /// The rows of a command's JSON.
    #[track_caller]
    fn rows(&self, arguments: &str) -> Vec<Value> {
        self.ok(&format!("{arguments} --json")).json().as_array().unwrap().clone()
    }

    /// One field of each row.
    #[track_caller]
    fn column(&self, arguments: &str, field: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.rows(arguments).iter().map(|row| text(&row[field])).collect()
    }
}
