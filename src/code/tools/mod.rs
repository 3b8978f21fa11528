//! The seven tools. Each is a [`Question`], which the CLI, the server and the locator all ask.

mod answer;
mod call_tree;
mod called;
mod callers;
mod check;
mod definition;
mod filter;
mod implementations;
mod json_tools;
mod map;
mod outline;
mod page;
mod question;
mod routes;
mod source;
mod symbols;
mod typed_values;

use answer::cell_note;
pub use answer::{Emit, Group, Remarks, Row};
pub use callers::Callers;
pub use check::Check;
pub use definition::FindDefinition;
pub use json_tools::{TOOLS, Tool};
pub use map::MapFolder;
pub use outline::Outline;
pub use page::Lines;
pub use question::Question;
pub use routes::routes_mentioned;
pub use source::ShowSource;
pub use symbols::Symbols;
