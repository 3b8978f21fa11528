//! From a use of a name to what it means.
//!
//! A [`Resolver`] evaluates a file's expressions to values, which say what is known of something:
//! that it is an instance of a class, a module, a thing from outside the project, or unknown. It
//! never guesses. Whatever it cannot follow is unknown, and a call on that stays possible.
//!
//! | file | finds |
//! | --- | --- |
//! | `resolver`, `types` | the value of an expression, and of a definition |
//! | `scope` | what a bare name means where it stands |
//! | `imports`, `namespaces`, `crates` | what a module has under a name |
//! | `members`, `lineage` | what a value has under a name, and what a type inherits from |
//! | `calls`, `overloads`, `generics` | what a call gives |
//! | `outside` | what can be said of things that the project does not define |
//! | `asked`, `targets` | which definitions a question means, and what they override |
//! | `verdict`, `dispatch` | whether a use binds to them, or may reach them when it runs |
//! | `position`, `rank` | the answers of `definition` |

mod asked;
mod calls;
mod crates;
mod dispatch;
mod generics;
mod imports;
mod in_view;
mod lineage;
mod members;
mod namespaces;
mod outside;
mod overloads;
mod position;
mod rank;
mod resolver;
mod scope;
mod targets;
mod types;
mod value;
mod verdict;

pub use asked::Asked;
pub use position::Meaning;
pub use rank::{Origin, ranked};
pub use resolver::Resolver;
pub use targets::Targets;
pub use verdict::Verdict;
