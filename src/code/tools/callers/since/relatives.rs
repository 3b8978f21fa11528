//! The methods that a changed one overrides or is overridden by, and that were not changed along.

use crate::code::changes::{Change, ChangeKind, parameters_of};
use crate::code::extract::lexical;
use crate::code::name::AskedName;
use crate::code::resolve::{Resolver, Targets};
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::tools::typed_values::objects_of_type;
use crate::code::{Gaps, Kind};
use crate::error::Result;

/// The methods of the same name that still take the old parameters, in the class's bases and
/// subtypes. With its new signature the method may no longer override them, so they are told by name.
pub fn left_behind(snapshot: &Snapshot, change: &Change) -> Result<(Vec<DefId>, Gaps)> {
    let (Some(old), Some((new, id)), ChangeKind::Signature) =
        (&change.old, &change.new, change.kind)
    else {
        return Ok(Default::default());
    };
    let method = snapshot.definition(*id);
    let (old, new) = (&old.fingerprint.parameters, &new.parameters);
    if method.kind != Kind::Method || method.shape.is(Mark::Constructor) || old == new {
        return Ok(Default::default());
    }
    let has_old_parameters = |other: DefId| {
        let (language, text) = (snapshot.language(other.file), snapshot.text(other.file));
        let theirs = parameters_of(snapshot.definition(other), language, text);
        theirs == *old || count(&theirs) == count(old) && count(old) != count(new)
    };
    let objects = objects_that_implement(snapshot, *id);
    let is_in_object = |other: DefId| {
        let enclosing = snapshot.definition(other).enclosing;
        enclosing.is_some_and(|index| objects.contains(&DefId { index, ..other }))
    };
    let mut resolver = Resolver::new(snapshot, id.file);
    let (mut found, gaps) = snapshot.search_everywhere(method.name)?;
    found.retain(|&other| {
        other != *id
            && snapshot.definition(other).kind == Kind::Method
            && snapshot.language(other.file).family() == snapshot.language(id.file).family()
            && has_old_parameters(other)
            && (is_in_object(other)
                || resolver.lies_below(other, *id)
                || resolver.lies_below(*id, other))
    });
    Ok((found, gaps))
}

/// The objects that TypeScript checks against the method's interface.
fn objects_that_implement(snapshot: &Snapshot, method: DefId) -> Vec<DefId> {
    let Some(index) = snapshot.definition(method).enclosing else { return Vec::new() };
    let interface = DefId { index, ..method };
    if !snapshot.definition(interface).shape.is(Mark::Structural) {
        return Vec::new();
    }
    let name = AskedName::plain(snapshot.definition(interface).simple_name());
    objects_of_type(snapshot, &Targets::new(snapshot, &name, &[interface]))
}

/// How many parameters stand in a pair of brackets. A type may have commas of its own.
fn count(parameters: &str) -> usize {
    if parameters == "(void)" {
        return 0;
    }
    let parameters = parameters.replace("->", "").replace("=>", "").replace("<-", "");
    let (mut count, mut depth, mut is_awaited) = (0, 0, true);
    for (_, token) in lexical::tokens(&parameters).skip(1) {
        match token {
            ")" | "]" | "}" | ">" => depth -= 1,
            "," if depth == 0 => is_awaited = true,
            _ => {
                count += usize::from(is_awaited);
                is_awaited = false;
                depth += i32::from(matches!(token, "(" | "[" | "{" | "<"));
            }
        }
    }
    count
}
