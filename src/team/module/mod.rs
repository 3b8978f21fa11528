//! Modules: servers, rules and skills that many projects take from one place.
//!
//! `fetch` reads one from git or a folder, and `copy` from a project. Both give the same files, in
//! memory, so a plan can be made for a version that the project does not have yet.

mod contents;
mod copy;
mod fetch;
mod files;
mod folder;
pub mod journal;
mod layout;

pub use contents::Module;
pub use copy::ModuleCopy;
pub use fetch::{Fetched, Fetcher};
pub use files::{ModuleFile, ModuleFiles, hash_of};
pub use layout::MANIFEST;
