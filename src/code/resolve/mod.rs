//! From a use of a name to what it means.
//!
//! A [`Resolver`] evaluates a file's expressions to values, which say what is known of something:
//! that it is an instance of a class, a module, a thing from outside the project, or unknown. It
//! never guesses. Whatever it cannot follow is unknown, and a call on that stays possible.
//!
//! | file | finds |
//! | --- | --- |
//! | `resolver` | nothing itself, but remembers results and ends cycles |
//! | `value`, `evaluate`, `definitions` | the value of an expression, and of a definition |
//! | `types`, `this` | the instances of a type, and what `this` and `super` are |
//! | `context`, `replaced` | what the code around an expression adds to its type, and what may replace it |
//! | `scope`, `spaces` | what a bare name means where it stands, and which namesakes suit its use |
//! | `imports`, `exports` | what an import binds, and what a module has under a name |
//! | `namespaces`, `crates`, `includes` | the same by paths, by Rust's `mod`, and by included files |
//! | `libraries` | the same by Dart's libraries and their parts |
//! | `members`, `lineage` | what a value has under a name, and what a type inherits from |
//! | `extensions`, `traits`, `in_view` | members that are added from elsewhere, and which of them a file sees |
//! | `objects` | what a class has as an object of its own, and what `self` is there |
//! | `calls`, `overloads`, `generics` | what a call gives |
//! | `operators`, `lambdas` | what an operator or a pattern gives, and what a lambda is given |
//! | `outside`, `taint` | what can be said of things that the project does not define |
//! | `unseen`, `views` | what macros, global declarations and conventions add |
//! | `asked`, `targets` | which definitions a question means |
//! | `hierarchy`, `conformance` | what a member overrides, and which interfaces a type fits |
//! | `site`, `judge`, `verdict`, `held` | whether a use binds to the definitions of a question |
//! | `dispatch`, `spellings` | whether it may reach them when it runs, or under another spelling |
//! | `removed` | whether a use names a definition that is gone |
//! | `undefined`, `qualifier` | whether it is one of a name that the project never defined |
//! | `routes`, `messages` | the handlers of a request, and of a message on a bus |
//! | `position`, `rank`, `implementations`, `subtypes` | the answers of `definition` |

mod asked;
mod calls;
mod conformance;
mod context;
mod crates;
mod definitions;
mod dispatch;
mod evaluate;
mod exports;
mod extensions;
mod file_routes;
mod generics;
mod held;
mod hierarchy;
mod implementations;
mod imports;
mod in_view;
mod includes;
mod judge;
mod lambdas;
mod libraries;
mod lineage;
mod members;
mod messages;
mod namespaces;
mod objects;
mod operators;
mod outside;
mod overloads;
mod position;
mod qualifier;
mod rank;
mod removed;
mod replaced;
mod resolver;
mod routes;
mod scope;
mod site;
mod spaces;
mod spellings;
mod subtypes;
mod taint;
mod targets;
mod this;
mod traits;
mod types;
mod undefined;
mod unseen;
mod value;
mod verdict;
mod views;

pub use asked::AskedDefinitions;
pub use implementations::Implementations;
pub use messages::senders_to;
pub use position::{Callee, Meaning};
pub use rank::{UnresolvedUse, in_order_of_rank, ranked};
pub use resolver::Resolver;
pub use routes::{ServingRoute, serving};
pub use subtypes::{Implementation, WantedBase};
pub use targets::Targets;
pub use verdict::UseVerdict;
