//! Whether a use that binds to something else may still reach a target when it runs.

use super::hierarchy::Hierarchy;
use super::resolver::Resolver;
use super::site::UseSite;
use super::targets::Targets;
use super::value::{Outside, OutsideRole, Typed, definition_of};
use super::verdict::UseVerdict;
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::semantics::Mark;
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    /// For a use that binds to `bound`, a namesake of the targets, when looked up in `receiver`.
    pub(super) fn judge_dispatch(
        &mut self,
        targets: &Targets,
        bound: DefId,
        receiver: Option<DefId>,
        site: UseSite<'s>,
    ) -> UseVerdict {
        let language = self.snapshot.language(self.home);
        let Some(holder) = self.type_around(bound) else { return UseVerdict::Elsewhere };
        if targets.members.is_empty() {
            return UseVerdict::Elsewhere;
        }
        let mut verdict = UseVerdict::Elsewhere;
        for (target, hierarchy) in targets.hierarchies(self.snapshot, language) {
            match self.may_run(bound, holder, receiver, hierarchy, site) {
                UseVerdict::Resolved(_) => {
                    return UseVerdict::Resolved(Some(if bound.file.is_prelude() {
                        target
                    } else {
                        bound
                    }));
                }
                UseVerdict::Possible => verdict = UseVerdict::Possible,
                _ => {}
            }
        }
        if verdict == UseVerdict::Elsewhere
            && !bound.file.is_prelude()
            && self.overrides_a_target(targets, bound, holder)
        {
            return UseVerdict::Overriding;
        }
        verdict
    }

    /// Whether a call of `bound`, a member of `holder`, may run the member that has this hierarchy.
    fn may_run(
        &mut self,
        bound: DefId,
        holder: DefId,
        receiver: Option<DefId>,
        target: &Hierarchy,
        site: UseSite<'s>,
    ) -> UseVerdict {
        let scoping = self.scoping(self.home);
        let is_interface = |id: DefId| self.definition(id).kind == Kind::Interface;
        let is_root =
            holder.file.is_prelude() && scoping.root_type == Some(self.definition(holder).name);
        if target.overridden.contains(&bound) {
            // A subclass of the target's type may implement an interface that the type does not.
            let may_be_target = |receiver: DefId| {
                target.ancestors.contains(&receiver)
                    || is_interface(receiver) && !is_root && !receiver.file.is_prelude()
            };
            return match receiver {
                // In `Trait::method(x)` the arguments choose the implementation.
                _ if site.is_direct
                    && scoping.has_only_traits()
                    && receiver.is_some_and(is_interface) =>
                {
                    UseVerdict::Possible
                }
                _ if site.is_direct => UseVerdict::Elsewhere,
                Some(receiver)
                    if !may_be_target(receiver)
                        && (target.is_open
                            || is_interface(holder)
                                && self.definition(receiver).shape.is(Mark::Delegating)
                            || is_interface(receiver) && !target.outside.is_empty()) =>
                {
                    UseVerdict::Possible
                }
                Some(receiver) if !may_be_target(receiver) => UseVerdict::Elsewhere,
                _ => UseVerdict::Resolved(None),
            };
        }
        if site.is_direct || target.owner == Some(holder) {
            return UseVerdict::Elsewhere;
        }
        if self.definition(holder).shape.is(Mark::Structural) {
            return self.may_implement(target.owner, holder);
        }
        let may_be_outside_ancestor = holder.file.is_prelude()
            && receiver.is_some_and(is_interface)
            && !is_root
            && !target.outside.is_empty()
            && !scoping.has_only_traits();
        let may_be_unknown_ancestor = target.is_open
            && (receiver.is_some_and(is_interface)
                || !scoping.has_only_traits() && !holder.file.is_prelude())
            && !self.inherits_from(holder, target.owner);
        if may_be_unknown_ancestor
            || may_be_outside_ancestor
            || self.is_mixed_in_before(target, bound, holder, receiver)
        {
            UseVerdict::Possible
        } else {
            UseVerdict::Elsewhere
        }
    }

    /// For an interface that a type implements by having its methods.
    fn may_implement(&mut self, owner: Option<DefId>, interface: DefId) -> UseVerdict {
        let scoping = self.scoping(self.home);
        // A function or an object literal's method may be put into any object.
        let Some(owner) = owner else {
            return if scoping.is_dynamic { UseVerdict::Possible } else { UseVerdict::Elsewhere };
        };
        // What an interface declares never runs, so only the calls that bind to it are its own.
        if self.definition(owner).shape.is(Mark::Structural)
            || self.inherits_from(interface, Some(owner))
        {
            return UseVerdict::Elsewhere;
        }
        if let Some(is_certain) = self.conformance(owner, interface) {
            return if is_certain && scoping.embeds_bases {
                UseVerdict::Resolved(None)
            } else {
                UseVerdict::Possible
            };
        }
        // A type that builds on the owner may add the methods that this lacks.
        match self.direct_subtypes(owner, Probe::default()) {
            Some(subtypes)
                if !subtypes.iter().any(|subtype| self.has_methods_of(*subtype, interface)) =>
            {
                UseVerdict::Elsewhere
            }
            _ => UseVerdict::Possible,
        }
    }

    pub(super) fn inherits_from(&mut self, class: DefId, ancestor: Option<DefId>) -> bool {
        let lineage = self.lineage(&Typed::bare(class));
        ancestor.is_some() && lineage.iter().any(|found| definition_of(found) == ancestor)
    }

    fn overrides_a_target(&mut self, targets: &Targets, member: DefId, holder: DefId) -> bool {
        if !self.scoping(member.file).embeds_bases {
            return self
                .hierarchy(member)
                .overridden
                .iter()
                .any(|overridden| targets.contains(*overridden));
        }
        let language = self.snapshot.language(self.home);
        let mut owners = targets
            .hierarchies(self.snapshot, language)
            .filter_map(|(_, hierarchy)| hierarchy.owner);
        owners.any(|owner| {
            self.definition(owner).kind == Kind::Interface && self.has_methods_of(holder, owner)
        })
    }

    /// A receiver from outside the project rules out each method that does not implement its type.
    pub(super) fn judge_outside(
        &mut self,
        targets: &Targets,
        callee: &Outside<'s>,
        site: UseSite<'s>,
    ) -> UseVerdict {
        if targets.is_empty() {
            return self.judge_undefined(targets, callee, site);
        }
        if site.if_unknown != UseVerdict::Possible {
            return UseVerdict::Elsewhere;
        }
        let language = self.snapshot.language(self.home);
        // A bare name was only taken for an inherited member because nothing else was found.
        if callee.inherited_by.is_some()
            && !site.has_receiver
            && !site.is_direct
            && targets.has_any(language, false)
        {
            return UseVerdict::Possible;
        }
        let mut verdict = UseVerdict::Elsewhere;
        for (target, hierarchy) in targets.hierarchies(self.snapshot, language) {
            match self.may_run_from_outside(callee, target, hierarchy, site) {
                UseVerdict::Resolved(_) => return UseVerdict::Resolved(Some(target)),
                UseVerdict::Possible => verdict = UseVerdict::Possible,
                _ => {}
            }
        }
        verdict
    }

    fn may_run_from_outside(
        &mut self,
        callee: &Outside<'s>,
        target: DefId,
        hierarchy: &Hierarchy,
        site: UseSite<'s>,
    ) -> UseVerdict {
        let scoping = self.scoping(self.home);
        let receiver = callee.path.iter().rev().nth(1);
        let is_named_ancestor =
            hierarchy.outside.iter().any(|(name, _)| Some(&name.as_str()) == receiver);
        let is_possible = match (callee.inherited_by, callee.role) {
            _ if self.may_be_added_to(callee, target, hierarchy) => true,
            _ if site.is_direct => false,
            _ if site.has_receiver
                && hierarchy.owner.is_some_and(|owner| self.is_converted_to(owner)) =>
            {
                true
            }
            (Some(class), _) if hierarchy.ancestors.contains(&class) && is_named_ancestor => {
                return UseVerdict::Resolved(None);
            }
            (Some(class), _) => {
                hierarchy.ancestors.contains(&class)
                    || hierarchy.is_open
                    || is_named_ancestor && self.definition(class).kind == Kind::Interface
            }
            // The path may be that of a constant, on which an extension is called.
            (None, OutsideRole::Path) if self.definition(target).is_extension() => {
                site.has_receiver
            }
            (None, OutsideRole::Path) => scoping.has_traits && is_named_ancestor,
            // A prelude lacks some members of its classes, which a subclass may still override.
            (None, OutsideRole::Made) => hierarchy.ancestors.iter().any(|ancestor| {
                ancestor.file.is_prelude()
                    && self.definition(*ancestor).name.rsplit('_').next() == receiver.copied()
            }),
            _ if is_named_ancestor => return UseVerdict::Resolved(None),
            _ if scoping.embeds_bases => {
                !callee.is_standard
                    || receiver.is_none() && self.implements_a_standard_interface(target, hierarchy)
            }
            _ if scoping.has_only_traits() => false,
            // A standard type extends none from a package, and a standard class that the prelude
            // declares is extended by no other that a project would use in its place.
            _ => {
                hierarchy.outside.iter().any(|(_, is_standard)| callee.is_standard || !is_standard)
                    || hierarchy.is_open
            }
        };
        if is_possible { UseVerdict::Possible } else { UseVerdict::Elsewhere }
    }

    fn implements_a_standard_interface(&mut self, method: DefId, hierarchy: &Hierarchy) -> bool {
        let (Some(owner), Some(prelude)) = (hierarchy.owner, self.scoping(method.file).prelude)
        else {
            return false;
        };
        let file = FileId::of_prelude(prelude);
        let namesakes = self
            .facts(file)
            .named(self.definition(method).name)
            .iter()
            .map(|index| DefId { file, index: *index });
        let interfaces: Vec<_> =
            namesakes.filter_map(|namesake| self.enclosing(namesake)).collect();
        interfaces.into_iter().any(|interface| {
            self.definition(interface).kind == Kind::Interface
                && self.has_methods_of(owner, interface)
        })
    }
}
