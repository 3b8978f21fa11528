//! The structural tools, and everything under them.
//!
//! A question is answered in three steps. [`Project::walk`] lists the files with their `stat`
//! stamps. [`Project::scan`] gives each file's [`Facts`], from the cache when the stamp is
//! unchanged and else from the extractor, which reads one table of rules for each [`Language`].
//! A tool in [`tools`] turns facts into rows. Nothing is held between questions.
//!
//! A question about what names mean works on a `snapshot` of the whole project. `modules` leads
//! from imports to files, `resolve` from names to definitions, and `uses` accounts for every
//! occurrence of a name. `reach`, `callees`, `changes` and `likely_tests` are searches over those.

mod cache;
mod callees;
mod cancellation;
mod changes;
mod credentials;
mod extract;
mod facts;
mod gaps;
pub mod grammars;
mod id;
mod kind;
mod languages;
mod layout;
mod likely_tests;
mod memo;
mod modules;
mod name;
mod new_errors;
mod page_history;
mod project;
mod reach;
mod request;
mod resolve;
mod semantics;
mod snapshot;
mod source;
mod span;
mod stamp;
mod symbol;
mod syntax;
pub mod test_files;
pub mod tools;
mod translation;
mod uses;
mod walk;
mod workers;

pub use cache::{Digests, Outlined, Wanted, bits, is_word_byte};
pub use cancellation::Cancellation;
pub use facts::{Call, Definition, Facts};
pub use gaps::Gaps;
pub use id::{Anchor, Id};
pub use kind::Kind;
pub use languages::{LANGUAGES, Language};
pub use name::is_composed;
pub use new_errors::{NewError, new_errors};
pub use project::Project;
pub use source::{Skip, Source, excerpt, line_at};
pub use span::{Place, Span};
pub use symbol::Symbol;
pub use uses::is_parsed_data;
pub use walk::{Listing, Skipped, SourceFile};
