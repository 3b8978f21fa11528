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
//! | `includes` | what a file has from those that it includes, or that include it |
//! | `objects` | what a class has as an object of its own, and what `self` is there |
//! | `calls`, `overloads`, `generics` | what a call gives |
//! | `outside` | what can be said of things that the project does not define |
//! | `asked`, `targets` | which definitions a question means, and what they override |
//! | `verdict`, `dispatch` | whether a use binds to them, or may reach them when it runs |
//! | `spellings` | the same for a call that spells the name differently |
//! | `position`, `rank` | the answers of `definition` |

mod asked;
mod calls;
mod crates;
mod dispatch;
mod generics;
mod imports;
mod in_view;
mod includes;
mod lineage;
mod members;
mod namespaces;
mod objects;
mod outside;
mod overloads;
mod position;
mod rank;
mod resolver;
mod scope;
mod spellings;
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
