//! Black-box tests of `plan`, `apply`, `init`, `destroy`, `config` and `doctor`.

mod agents;
#[cfg_attr(windows, allow(dead_code, reason = "some of it serves the tests for Unix"))]
#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod crashes;
mod delivery;
mod doctor;
mod gates;
mod groove;
mod host_files;
mod links;
mod log;
mod many;
mod migration;
mod ownership;
mod random_edits;
mod readme;
mod real_agents;
mod review;
mod saved_plans;
mod settings;
mod strays;
mod switches;
mod team;
mod teams;
#[cfg(unix)]
mod terminal;
