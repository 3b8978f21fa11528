//! Files that hold code among other things. Each kind is translated to the language of its code,
//! whose rules then apply.

mod astro;
mod brackets;
mod erb;
mod html;
mod markup;
mod notebook;
mod razor;
mod svelte;
mod vue;

use std::path::Path;

use super::csharp::CSHARP;
use super::javascript::JAVASCRIPT;
use super::language::{Embedding, Language};
use super::python::PYTHON;
use super::ruby::RUBY;
use crate::code::translation::Translation;

pub static ASTRO: Language = holding(&JAVASCRIPT, "astro", &["astro"], astro::translate);
pub static ERB: Language = holding(&RUBY, "erb", &["erb", "rhtml"], erb::translate);
pub static HTML: Language = holding(&JAVASCRIPT, "html", &["html", "htm"], html::translate);
pub static JUPYTER: Language = holding(&PYTHON, "jupyter", &["ipynb"], notebook::translate);
pub static RAZOR: Language = holding(&CSHARP, "razor", &["razor", "cshtml"], razor::translate);
pub static SVELTE: Language = holding(&JAVASCRIPT, "svelte", &["svelte"], svelte::translate);
pub static VUE: Language = holding(&JAVASCRIPT, "vue", &["vue"], vue::translate);

const fn holding(
    guest: &'static Language,
    name: &'static str,
    extensions: &'static [&'static str],
    translate: fn(&Path, &str) -> Translation,
) -> Language {
    Language {
        scoping: guest.scoping,
        accessors: guest.accessors,
        embedding: Some(Embedding { guest, translate }),
        ..Language::with_grammar(name, extensions, guest.grammar, &[])
    }
}
