//! The objects that TypeScript checks against a type, as `const job: Job = {…}` and
//! `const job = {…} satisfies Job` do. They implement it as a class would.

use crate::code::Wanted;
use crate::code::extract::lexical;
use crate::code::resolve::{Resolver, Targets, UseVerdict};
use crate::code::snapshot::{DefId, Snapshot};

/// The type is told by its name, unless the file imports another. They come in path order.
pub fn objects_of_type(snapshot: &Snapshot, targets: &Targets) -> Vec<DefId> {
    let (name, mut objects) = (targets.name, Vec::new());
    for file in snapshot.files_holding(&[Wanted::Name(name).probe()]) {
        if snapshot.language(file).family() != "javascript" {
            continue;
        }
        let import = snapshot.facts(file).semantics.imports.iter().position(|it| it.name == name);
        let judge = |position| Resolver::new(snapshot, file).judge_import(targets, position);
        if matches!(import.map(judge), Some(UseVerdict::Elsewhere)) {
            continue;
        }
        let text = snapshot.layout.file(file).text().unwrap_or_default();
        for (definition, index) in snapshot.facts(file).definitions.iter().zip(0..) {
            let code = text.get(definition.place.byte as usize..definition.span.end as usize);
            if definition.kind.is_value() && is_object_of(code.unwrap_or_default(), name) {
                objects.push(DefId { file, index });
            }
        }
    }
    objects
}

/// `code` starts with the name of a constant.
fn is_object_of(code: &str, type_name: &str) -> bool {
    // It is not `Job[]`, `Job | null` or `JobList`.
    let is_the_type = |written: &str| {
        let written = written.trim().trim_end_matches(';');
        lexical::before_brackets(written, b'<', b'>') == type_name
    };
    let starts_object = |(at, _): &(usize, &str)| code[at + 1..].trim_start().starts_with('{');
    let Some((at, _)) = code.match_indices('=').find(starts_object) else { return false };
    let (declaration, value) = code.split_at(at);
    let is_annotated = declaration.split_once(':').is_some_and(|(_, written)| is_the_type(written));
    is_annotated
        || value.rsplit_once(" satisfies ").is_some_and(|(_, written)| is_the_type(written))
}
