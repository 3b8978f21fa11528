//! Declarations of what a standard library hands back, in the language itself.
//!
//! They let a call be followed through a list, an option or a lock, and they name the interfaces
//! that projects implement. They need not be complete: a member that is missing counts as one
//! from outside the project. The type `Reader` of a module `io` is named `io_Reader`, or just
//! `Reader` where no other module has one.

use super::{LANGUAGES, Language};
use crate::code::{Cancellation, Source};

pub struct Prelude {
    /// The name of the language that it is written in.
    language: &'static str,
    text: &'static str,
}

pub static CPP: Prelude = Prelude::new("cpp", include_str!("standard.hpp"));
pub static CSHARP: Prelude = Prelude::new("csharp", include_str!("standard.cs"));
pub static DART: Prelude = Prelude::new("dart", include_str!("standard.dart"));
pub static GO: Prelude = Prelude::new("go", include_str!("standard.go"));
pub static JAVA: Prelude = Prelude::new("java", include_str!("standard.java"));
pub static KOTLIN: Prelude = Prelude::new("kotlin", include_str!("standard.kt"));
pub static PYTHON: Prelude = Prelude::new("python", include_str!("standard.pyi"));
pub static RUST: Prelude = Prelude::new("rust", include_str!("standard.rs"));
pub static SCALA: Prelude = Prelude::new("scala", include_str!("standard.scala"));
pub static SWIFT: Prelude = Prelude::new("swift", include_str!("standard.swift"));
pub static TYPESCRIPT: Prelude = Prelude::new("typescript", include_str!("standard.d.ts"));

pub static PRELUDES: [&Prelude; 11] =
    [&CPP, &CSHARP, &DART, &GO, &JAVA, &KOTLIN, &PYTHON, &RUST, &SCALA, &SWIFT, &TYPESCRIPT];

impl Prelude {
    const fn new(language: &'static str, text: &'static str) -> Self {
        Self { language, text }
    }

    pub fn language(&self) -> &'static Language {
        LANGUAGES
            .into_iter()
            .find(|language| language.name == self.language)
            .expect("every language is listed")
    }

    pub fn source(&self) -> Source {
        Source::new(String::new(), self.text.to_owned(), self.language(), Cancellation::default())
    }
}

#[cfg(test)]
mod tests {
    use super::PRELUDES;

    #[test]
    fn each_prelude_parses_without_an_error() {
        for prelude in PRELUDES {
            let source = prelude.source();
            let facts = source.facts().unwrap();
            assert_eq!(facts.first_error, None, "in the prelude of {}", prelude.language);
            assert!(!facts.definitions.is_empty());
        }
    }
}
