//! Whether code elsewhere may put something else in the place of what a definition says.

use std::sync::Arc;

use super::hierarchy::{Hierarchy, Subtype};
use super::resolver::Resolver;
use super::value::{Typed, Value, definition_of};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::semantics::{Mark, Semantics};
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    /// The value of a member, which may be replaced unless it has a written type.
    pub(super) fn as_inherited(&mut self, member: DefId, value: Value<'s>) -> Value<'s> {
        let definition = self.definition(member);
        if !value.is_known()
            || !self.scoping(member.file).is_unchecked
            || !matches!(definition.kind, Kind::Field | Kind::Method)
            || definition.shape.is(Mark::Typed)
            || member.file.is_prelude()
            || self.is_given_a_type(member)
        {
            return value;
        }
        // Subclasses often set a class's variable, but hardly to one of the project's types where
        // the class has a string or a pattern.
        let is_local_matter = self.facts(member.file).is_attribute(member.index)
            || definition.kind == Kind::Field && !self.may_hold_project_values(&value);
        let is_replaceable = !is_local_matter || self.is_assigned_elsewhere(member);
        value.overridable_if(is_replaceable)
    }

    /// Whether a subclass, or other code that names its class, assigns to an attribute too.
    fn is_assigned_elsewhere(&mut self, attribute: DefId) -> bool {
        let name = self.definition(attribute).name;
        let bare_name = name.trim_start_matches('@');
        if self.semantics(self.home).overwrites(bare_name) {
            return true;
        }
        let Some(class) = self.enclosing(attribute) else { return false };
        let probe = Probe::default().with(self.definition(class).simple_name()).with(bare_name);
        let family = self.family(class.file);
        let Some(files) = self.snapshot.few_files_holding(family, probe) else { return true };
        let class = self.first_part(class);
        files.iter().any(|&file| {
            self.semantics(file).overwrites(bare_name)
                || self.facts(file).named(name).iter().any(|&index| {
                    self.enclosing(DefId { file, index }).is_some_and(|holder| {
                        self.definition(holder).kind == Kind::Class
                            && self.first_part(holder) != class
                            && self.inherits_from(self.first_part(holder), Some(class))
                    })
                })
        })
    }

    /// The items of a literal. A script that adds to collections may add others of any class.
    pub(super) fn as_items(&self, file: FileId, items: Value<'s>) -> Value<'s> {
        let is_own = |item: &Value| definition_of(item).is_some_and(|id| !id.file.is_prelude());
        let may_grow = self.scoping(file).is_unchecked
            && [file, self.home]
                .iter()
                .any(|file| self.semantics(*file).overwrites(Semantics::ITEMS))
            && items.alternatives().iter().any(is_own);
        items.overridable_if(may_grow)
    }

    /// Whether some type of `receiver` takes the target in place of `bound`, a member of `holder`,
    /// although the target's own type knows nothing of either.
    pub(super) fn is_mixed_in_before(
        &self,
        target: &Hierarchy,
        bound: DefId,
        holder: DefId,
        receiver: Option<DefId>,
    ) -> bool {
        let (Some(owner), Some(receiver)) = (target.owner, receiver) else { return false };
        let Some(probe) = self.probe_for_mixing(owner, holder) else { return false };
        let find = || Resolver::new(self.snapshot, owner.file).subtypes(owner, probe.clone());
        let Some(subtypes) = target.subtypes.get_or_compute(probe.clone(), find) else {
            return !holder.file.is_prelude();
        };
        let is_static_type = !self.scoping(owner.file).is_dynamic;
        subtypes.iter().filter(|subtype| subtype.lineage.contains(&receiver)).any(|subtype| {
            let (id, name) = (subtype.definition, self.definition(bound).name);
            if is_static_type {
                return self.facts(id.file).children_named(Some(id.index), name).is_empty();
            }
            let position = |id| subtype.lineage.iter().position(|found| *found == id);
            self.definition(id).shape.is(Mark::Prepending) || position(owner) < position(holder)
        })
    }

    fn subtypes(&mut self, base: DefId, probe: Probe) -> Option<Arc<[Subtype]>> {
        let subtypes = self.direct_subtypes(base, probe)?.into_iter().map(|definition| {
            let typed = Typed::bare(self.first_part(definition));
            let lineage = self.lineage(&typed).iter().filter_map(definition_of).collect();
            Subtype { definition, lineage }
        });
        Some(subtypes.collect())
    }

    /// What else a file must hold to define a type that joins the two. It is `None` if none can.
    fn probe_for_mixing(&self, owner: DefId, holder: DefId) -> Option<Probe> {
        let scoping = self.scoping(owner.file);
        let is_mixin = |id| matches!(self.definition(id).kind, Kind::Interface | Kind::Module);
        if scoping.has_dynamic_namespaces() && (is_mixin(owner) || is_mixin(holder))
            || scoping.has_mixin_classes && self.definition(owner).shape.bases.is_empty()
        {
            return Some(Probe::default());
        }
        // A class may implement an interface by a method that it inherits.
        let may_implement = scoping.has_implicit_self
            && !scoping.is_dynamic
            && is_mixin(holder)
            && !is_mixin(owner);
        if may_implement || scoping.has_mixin_classes {
            return Some(Probe::default().with(self.definition(holder).simple_name()));
        }
        None
    }
}
