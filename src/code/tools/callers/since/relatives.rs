//! The methods that a changed one overrides or is overridden by, and that were not changed along.

use crate::code::changes::{Change, ChangeKind};
use crate::code::extract::lexical;
use crate::code::resolve::Resolver;
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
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
    let (old, new) = (old.fingerprint.parameters(), new.parameters());
    if method.kind != Kind::Method || method.shape.is(Mark::Constructor) || old == new {
        return Ok(Default::default());
    }
    let has_old_parameters = |other: DefId| {
        let theirs = lexical::parameters_after(&snapshot.definition(other).signature, method.name);
        theirs == old || count(theirs) == count(old) && count(old) != count(new)
    };
    let mut resolver = Resolver::new(snapshot, id.file);
    let (namesakes, gaps) = snapshot.all_definitions(method.name)?;
    let mut found = namesakes.to_vec();
    found.retain(|&other| {
        other != *id
            && snapshot.definition(other).kind == Kind::Method
            && snapshot.language(other.file).family() == snapshot.language(id.file).family()
            && has_old_parameters(other)
            && (resolver.lies_below(other, *id) || resolver.lies_below(*id, other))
    });
    Ok((found, gaps))
}

/// How many parameters stand in a pair of brackets. A type may have commas of its own.
fn count(parameters: &str) -> usize {
    let parameters = parameters.replace("->", "").replace("=>", "").replace("<-", "");
    // Rust's lifetimes would open strings.
    let parameters = parameters.replace("&'", "&").replace("<'", "<");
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
