//! The errors for a rule or skill whose name is taken, in a project or in a module.

use crate::config::Name;
use crate::error::Error;
use crate::project::RelPath;

pub fn same_name(kind: &str, name: &Name, first: &RelPath, second: &RelPath) -> Error {
    Error::new(format!("{first} and {second} are different {kind} with one name, `{name}`"))
        .hint("rename or remove one of them")
}

pub fn is_reserved(path: &RelPath) -> Error {
    Error::new(format!("{path}: this name is reserved for grove's own content")).hint("rename it")
}
