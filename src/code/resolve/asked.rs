//! The definitions that a question means by a name.

use super::resolver::Resolver;
use super::value::{ModuleRef, Value, definitions_in};
use crate::code::Gaps;
use crate::code::layout::FileId;
use crate::code::name::{AskedName, qualifiers_of};
use crate::code::semantics::Space;
use crate::code::snapshot::{DefId, Snapshot};
use crate::error::{Error, Result};

const MAX_SUGGESTIONS: usize = 5;

/// The definitions that a user means by a name.
///
/// For `Cart.total`, the definitions are the `total` that `Cart` has or inherits. `Order.total` is
/// only a namesake, which an error can suggest.
pub struct AskedDefinitions {
    /// In path order.
    pub definitions: Vec<DefId>,
    /// All that have the name, whatever qualifies them.
    pub namesakes: Vec<DefId>,
    pub gaps: Gaps,
}

impl AskedDefinitions {
    pub fn find(snapshot: &Snapshot, name: &AskedName) -> Result<Self> {
        let (namesakes, gaps) = snapshot.all_definitions(name.last)?;
        let qualifies = |id: &DefId| {
            let (facts, file) = (snapshot.facts(id.file), snapshot.layout.file(id.file));
            name.qualifies(file, facts, facts.numbered(id.index))
        };
        let mut definitions = namesakes.to_vec();
        if !name.qualifiers.is_empty() || name.id.is_some() {
            definitions.retain(qualifies);
        }
        if let (Some(qualifier), None) = (name.qualifiers.last(), name.id) {
            // A parent says more than an export, and that says more than a folder somewhere above.
            let is_member = |id: &DefId| {
                qualifiers_of(snapshot.facts(id.file), snapshot.definition(*id)).next()
                    == Some(qualifier)
            };
            let members: Vec<_> = definitions.iter().copied().filter(is_member).collect();
            // The keys of nested objects are no part of a qualified name, so only their value tells
            // `api.get` from `api.users.get`.
            let is_in_object = |id: &DefId| {
                let mut outward =
                    snapshot.facts(id.file).outward(snapshot.definition(*id).enclosing);
                outward.next().is_some_and(|parent| parent.kind.is_value())
            };
            let mut exact = Vec::new();
            if members.is_empty() || members.len() > 1 && members.iter().all(is_in_object) {
                exact = through_qualifiers(snapshot, name)?;
            }
            if exact.is_empty() {
                exact = members;
            }
            if exact.is_empty() && definitions.is_empty() && name.qualifiers.len() == 1 {
                exact = namesakes.to_vec();
                exact.retain(|id| is_in_go_package(snapshot, *id, qualifier));
            }
            if !exact.is_empty() {
                definitions = exact;
            }
        }
        Ok(Self { definitions, namesakes: namesakes.to_vec(), gaps })
    }

    /// Fails for a name that means no definition.
    pub fn require_some(&self, snapshot: &Snapshot, asked: &str) -> Result<()> {
        if !self.definitions.is_empty() {
            return Ok(());
        }
        let hint = self
            .nearest_names(snapshot, asked)
            .or_else(|| file_named(snapshot, asked))
            .or_else(|| self.gaps.sentences().into_iter().next());
        Err(Error::new(format!("the project has no definition {asked}"))
            .hint(hint.unwrap_or_else(|| "`symbols` can match a part of a name".into())))
    }

    /// A sentence with the qualified names of the namesakes, the most alike first.
    pub fn nearest_names(&self, snapshot: &Snapshot, asked: &str) -> Option<String> {
        let qualified = |id: &DefId| snapshot.facts(id.file).qualified(snapshot.definition(*id));
        let mut names: Vec<_> = self.namesakes.iter().map(qualified).collect();
        names.sort_by_cached_key(|name| (strsim::levenshtein(name, asked), name.clone()));
        names.dedup();
        names.truncate(MAX_SUGGESTIONS);
        if names.is_empty() {
            return None;
        }
        Some(format!("the nearest names are {}", names.join(", ")))
    }
}

/// A hint for a name that is a file's.
fn file_named(snapshot: &Snapshot, asked: &str) -> Option<String> {
    let mut files = snapshot.layout.sources.files.iter();
    let file = files.find(|file| file.path == asked || file.module_name() == asked)?;
    Some(format!("{} is a file; `map` of it lists its definitions and what they call", file.path))
}

/// In Go, `store.Save` is how people name a method of any type in the package.
fn is_in_go_package(snapshot: &Snapshot, id: DefId, package: &str) -> bool {
    let folder = snapshot.layout.path(id.file).parent();
    snapshot.language(id.file).name == "go"
        && folder.is_some_and(|folder| folder.ends_with(package))
}

/// Follows the name from its last qualifier that leads somewhere.
fn through_qualifiers<'s>(snapshot: &'s Snapshot<'s>, name: &AskedName<'s>) -> Result<Vec<DefId>> {
    for start in (0..name.qualifiers.len()).rev() {
        let found = through_qualifier(snapshot, name, start)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

/// What the types and values with the name of the qualifier at `start` have or inherit, and what the
/// modules with it hand on.
fn through_qualifier<'s>(
    snapshot: &'s Snapshot<'s>,
    name: &AskedName<'s>,
    start: usize,
) -> Result<Vec<DefId>> {
    let qualifier = name.qualifiers[start];
    let layout = &snapshot.layout;
    let outer =
        AskedName { last: qualifier, qualifiers: name.qualifiers[..start].to_vec(), id: None };
    let mut holders: Vec<(FileId, Value)> = Vec::new();
    for id in snapshot.all_definitions(qualifier)?.0.iter() {
        if outer.qualifies(layout.file(id.file), snapshot.facts(id.file), snapshot.definition(*id))
        {
            holders.extend(Value::named([*id]).map(|holder| (id.file, holder)));
        }
    }
    let is_module = |id: &FileId| {
        layout.file(*id).module_name() == qualifier && outer.leads_to_module(layout.file(*id))
    };
    let modules =
        layout.ids().filter(is_module).chain(snapshot.modules.crates_named(layout, qualifier));
    holders.extend(modules.map(|file| (file, Value::Module(ModuleRef::File(file)))));

    let mut found = Vec::new();
    for (file, holder) in holders {
        let mut resolver = Resolver::new(snapshot, file);
        let mut steps = name.qualifiers[start + 1..].iter().chain([&name.last]);
        let member = steps.try_fold(holder, |holder, step| {
            let holder = resolver.settle(&holder);
            let mut spaces = [Space::Callee, Space::Value, Space::Type].into_iter();
            spaces.find_map(|space| resolver.find_member(&holder, step, space))
        });
        // Ruby's `Cart.new` is the class itself.
        if let Some(Value::Type(class)) = &member {
            found.push(class.definition);
        }
        found.extend(member.iter().flat_map(definitions_in).filter(|id| !id.file.is_prelude()));
    }
    found.sort();
    found.dedup();
    Ok(found)
}
