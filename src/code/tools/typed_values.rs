//! The objects that TypeScript checks against a type, as `const job: Job = {…}` and
//! `const job = {…} satisfies Job` do. They implement it as a class would.

use crate::code::Wanted;
use crate::code::extract::lexical;
use crate::code::layout::FileId;
use crate::code::resolve::{Resolver, Targets, UseVerdict};
use crate::code::snapshot::{DefId, Snapshot};

/// They come in path order.
pub fn objects_of_type(snapshot: &Snapshot, targets: &Targets) -> Vec<DefId> {
    let (name, mut objects) = (targets.name, Vec::new());
    for file in snapshot.files_holding(&[Wanted::Name(name).probe()]) {
        if snapshot.language(file).family() != "javascript" {
            continue;
        }
        let names = names_in(snapshot, file, targets);
        let text = snapshot.layout.file(file).text().unwrap_or_default();
        for (definition, index) in snapshot.facts(file).definitions.iter().zip(0..) {
            let code = text.get(definition.place.byte as usize..definition.span.end as usize);
            if definition.kind.is_value() && is_object_of(code.unwrap_or_default(), &names) {
                objects.push(DefId { file, index });
            }
        }
    }
    objects
}

/// What a file calls the type. That is its own name too, unless the file imports another under it.
fn names_in<'s>(snapshot: &'s Snapshot, file: FileId, targets: &Targets<'s>) -> Vec<&'s str> {
    let mut names = vec![targets.name];
    for (position, import) in snapshot.facts(file).semantics.imports.iter().enumerate() {
        if import.name != targets.name && import.item != Some(targets.name) {
            continue;
        }
        match Resolver::new(snapshot, file).judge_import(targets, position) {
            UseVerdict::Elsewhere => names.retain(|name| *name != import.name),
            _ => names.push(import.name),
        }
    }
    names
}

/// `code` starts with the name of a constant.
fn is_object_of(code: &str, type_names: &[&str]) -> bool {
    // It is not `Job[]`, `Job | null` or `JobList`.
    let is_the_type = |written: &str| {
        let written = written.trim().trim_end_matches(';');
        let path = lexical::before_brackets(written, b'<', b'>');
        path.chars().all(|c| lexical::is_word_char(c) || c == '.')
            && type_names.contains(&lexical::trailing_word(path))
    };
    let starts_object = |(at, _): &(usize, &str)| code[at + 1..].trim_start().starts_with('{');
    let Some((at, _)) = code.match_indices('=').find(starts_object) else { return false };
    let (declaration, value) = code.split_at(at);
    let is_annotated = declaration.split_once(':').is_some_and(|(_, written)| is_the_type(written));
    is_annotated
        || value.rsplit_once(" satisfies ").is_some_and(|(_, written)| is_the_type(written))
}
