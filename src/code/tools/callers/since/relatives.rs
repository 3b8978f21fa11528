//! The methods that a changed one overrides or is overridden by, and that were not changed along.

use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::changes::{Change, ChangeKind};
use crate::code::extract::lexical;
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};

/// The methods of the same name that still take the old parameters, in the class's direct bases and
/// subtypes. With its new signature the method may no longer override them, so they are told by name.
pub fn left_behind(snapshot: &Snapshot, change: &Change) -> Vec<DefId> {
    let (Some(old), Some((new, id)), ChangeKind::Signature) =
        (&change.old, &change.new, change.kind)
    else {
        return Vec::new();
    };
    let method = snapshot.definition(*id);
    let (old, new) = (old.fingerprint.parameters(), new.parameters());
    if method.kind != Kind::Method || method.shape.is(Mark::Constructor) || old == new {
        return Vec::new();
    }
    let count = |parameters: &str| {
        lexical::tokens(parameters).filter(|(_, it)| *it == ",").count()
            + usize::from(parameters.len() > 2)
    };
    let mut found = namesakes_in_related_types(snapshot, *id);
    found.retain(|other| {
        let theirs = lexical::parameters_after(&snapshot.definition(*other).signature, method.name);
        theirs == old || count(theirs) == count(old) && count(old) != count(new)
    });
    found
}

fn namesakes_in_related_types(snapshot: &Snapshot, method: DefId) -> Vec<DefId> {
    let (name, language) = (snapshot.definition(method).name, snapshot.language(method.file));
    let class_of = |id: DefId| snapshot.facts(id.file).parent(snapshot.definition(id));
    let Some(class) = class_of(method) else { return Vec::new() };
    let own_bases = bases_around(snapshot, method);
    // Go's types do not name their interfaces.
    let is_implicit = language.scoping.embeds_bases;
    let words = if is_implicit { vec!["interface"] } else { [&own_bases[..], &[class]].concat() };
    let probes = Vec::from_iter(words.iter().map(|word| Probe::default().with(name).with(word)));
    let mut files = snapshot.files_holding(&probes);
    files.retain(|file| snapshot.language(*file).family() == language.family());
    let mut namesakes = snapshot.definitions_among(&files, name);
    namesakes.retain(|other| match is_implicit {
        _ if *other == method => false,
        true => snapshot.definition(*other).shape.is(Mark::Declaration),
        false => {
            class_of(*other).is_some_and(|theirs| own_bases.contains(&theirs))
                || bases_around(snapshot, *other).contains(&class)
        }
    });
    namesakes
}

/// The names of the bases of a method's class.
fn bases_around<'s>(snapshot: &'s Snapshot, method: DefId) -> Vec<&'s str> {
    let facts = snapshot.facts(method.file);
    let Some(class) = facts.outward(snapshot.definition(method).enclosing).next() else {
        return Vec::new();
    };
    let bases = facts.semantics.list(class.shape.bases).iter();
    bases.filter_map(|base| facts.semantics.final_name(*base)).collect()
}
