//! What a definition calls, and what calls it.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::code::Gaps;
use crate::code::callees::Callees;
use crate::code::name::AskedName;
use crate::code::reach::{self, Caller};
use crate::code::resolve::{AskedDefinitions, Targets};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::uses::{Certainty, Extent};
use crate::error::Result;
use crate::text::distinct;

/// Text shows this many on each side. JSON has all.
const MAX_SHOWN: usize = 20;

#[derive(Default, Serialize)]
pub struct Related {
    calls: Vec<Neighbour>,
    /// The names that it calls on receivers of unknown type.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unresolved_calls: Vec<String>,
    callers: Vec<Neighbour>,
}

#[derive(Serialize)]
struct Neighbour {
    /// For code outside every function, the place of the call.
    id: String,
    signature: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    certainty: Option<Certainty>,
}

impl Related {
    pub fn of(snapshot: &Snapshot, id: &str) -> Result<(Self, Gaps)> {
        let name = AskedName::parse(id)?;
        let mut asked = AskedDefinitions::find(snapshot, &name)?;
        let mut related = Self::default();
        // A local variable has an id, but is no definition that anything calls.
        let Some(&definition) = asked.definitions.first() else { return Ok((related, asked.gaps)) };
        let Callees { resolved, unresolved, .. } = Callees::of(snapshot, definition);
        let called = |(id, _)| Neighbour::of(snapshot, id, Some(Certainty::Resolved));
        related.calls = resolved.into_iter().map(called).collect();
        related.unresolved_calls = distinct(unresolved.into_iter().map(|(name, _)| name));
        let (mut callers, gaps) = reach::callers(
            snapshot,
            &Targets::new(snapshot, &name, &asked.definitions),
            Extent::Calls,
        )?;
        let mut seen = FxHashSet::default();
        callers.retain(|caller| seen.insert((caller.file, caller.found.caller)));
        reach::fill_in_lines(
            snapshot,
            callers.iter_mut().filter(|caller| caller.found.caller.is_none()),
        );
        related.callers =
            callers.into_iter().map(|caller| Neighbour::of_caller(snapshot, caller)).collect();
        asked.gaps.merge(gaps);
        snapshot.drop_unrelated(&mut asked.gaps, &asked.definitions);
        Ok((related, asked.gaps))
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        lines.extend(side("calls", &self.calls));
        if !self.unresolved_calls.is_empty() {
            lines.push(format!(" unresolved: {}", self.unresolved_calls.join(" ")));
        }
        lines.extend(side("called by", &self.callers));
        lines
    }
}

fn side(title: &str, neighbours: &[Neighbour]) -> Vec<String> {
    if neighbours.is_empty() {
        return vec![format!("-- {title} nothing that is known")];
    }
    let shown = reach::worth_showing(neighbours.iter().map(|it| it.certainty)).min(MAX_SHOWN);
    let mut lines = vec![format!("-- {title}:")];
    lines.extend(neighbours[..shown].iter().map(Neighbour::text));
    lines.extend(reach::the_rest(neighbours[shown..].iter().map(|it| it.certainty)));
    lines
}

impl Neighbour {
    fn of(snapshot: &Snapshot, definition: DefId, certainty: Option<Certainty>) -> Self {
        let symbol = snapshot.symbol(definition);
        Self { id: symbol.id, signature: symbol.signature, certainty }
    }

    fn of_caller(snapshot: &Snapshot, Caller { file, found }: Caller) -> Self {
        match found.caller {
            Some(function) => Self::of(snapshot, function, found.certainty),
            None => Self {
                id: format!("{}:{}", snapshot.layout.file(file).path, found.place.line),
                signature: found.text.unwrap_or_default(),
                certainty: found.certainty,
            },
        }
    }

    fn text(&self) -> String {
        format!(" {} {}{}", self.id, self.signature, Certainty::mark(self.certainty))
    }
}
