//! Black-box tests of `grove-explore`, against a scripted model server on loopback.

mod both_servers;
mod client;
#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;
mod doctor;
mod launcher;
mod mcp;
mod privacy;
mod providers;
mod real;
mod retrieval;
#[cfg(unix)]
mod screen;
mod server;
mod steering;
mod support;
mod thinking;
mod traces;
mod verification;
