//! Declarations of what a standard library hands back, in the language itself.
//!
//! They let a call be followed through a list, an option or a lock, and they name the interfaces
//! that projects implement. They need not be complete: a member that is missing counts as one
//! from outside the project. The type `Reader` of a module `io` is named `io_Reader`, or just
//! `Reader` where no other module has one.

use std::sync::OnceLock;

use super::{Language, c, csharp, go, java, javascript, kotlin, python, rust, scala, swift};
use crate::code::extract::Depth;
use crate::code::{Cancellation, Facts, Source};

pub struct Prelude {
    pub language: &'static Language,
    text: &'static str,
    source: OnceLock<Source>,
    facts: OnceLock<Facts<'static>>,
}

pub static CPP: Prelude = Prelude::new(&c::CPP, include_str!("standard.hpp"));
pub static CSHARP: Prelude = Prelude::new(&csharp::CSHARP, include_str!("standard.cs"));
pub static GO: Prelude = Prelude::new(&go::GO, include_str!("standard.go"));
pub static JAVA: Prelude = Prelude::new(&java::JAVA, include_str!("standard.java"));
pub static KOTLIN: Prelude = Prelude::new(&kotlin::KOTLIN, include_str!("standard.kt"));
pub static PYTHON: Prelude = Prelude::new(&python::PYTHON, include_str!("standard.pyi"));
pub static RUST: Prelude = Prelude::new(&rust::RUST, include_str!("standard.rs"));
pub static SCALA: Prelude = Prelude::new(&scala::SCALA, include_str!("standard.scala"));
pub static SWIFT: Prelude = Prelude::new(&swift::SWIFT, include_str!("standard.swift"));
pub static TYPESCRIPT: Prelude =
    Prelude::new(&javascript::TYPESCRIPT, include_str!("standard.d.ts"));

pub static PRELUDES: [&Prelude; 10] =
    [&CPP, &CSHARP, &GO, &JAVA, &KOTLIN, &PYTHON, &RUST, &SCALA, &SWIFT, &TYPESCRIPT];

impl Prelude {
    const fn new(language: &'static Language, text: &'static str) -> Self {
        Self { language, text, source: OnceLock::new(), facts: OnceLock::new() }
    }

    /// It is parsed when a question first needs it.
    pub fn facts(&'static self) -> &'static Facts<'static> {
        self.facts.get_or_init(|| {
            let source = self.source.get_or_init(|| Source {
                path: String::new(),
                text: self.text.to_owned(),
                language: self.language,
                cancellation: Cancellation::default(),
            });
            source.extract(Depth::Semantics).map(|details| details.facts).unwrap_or_default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::PRELUDES;

    #[test]
    fn each_prelude_parses_without_an_error() {
        for prelude in PRELUDES {
            let facts = prelude.facts();
            assert_eq!(facts.first_error, None, "in the prelude of {}", prelude.language.name);
            assert!(!facts.definitions.is_empty());
        }
    }
}
