//! Whether a type has the members of an interface that it need not name, as in Go.

use super::resolver::Resolver;
use super::value::{Typed, Value, definition_of};
use crate::code::semantics::Space;
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    /// Whether a type may have every member of an interface that needs no declaring.
    pub(super) fn has_methods_of(&mut self, class: DefId, interface: DefId) -> bool {
        self.conformance(class, interface).is_some()
    }

    /// Whether a type has a member for each name that an interface declares itself.
    pub(super) fn has_names_of(&mut self, class: DefId, interface: DefId) -> bool {
        let instance = Value::instance(class, Vec::new());
        self.members_in(interface).all(|required| {
            self.find_member(&instance, self.definition(required).name, Space::Callee).is_some()
        })
    }

    /// `None` if it lacks a member, and `Some(false)` if one could only come from a base that is not known.
    pub(super) fn conformance(&mut self, class: DefId, interface: DefId) -> Option<bool> {
        let mut is_certain = true;
        let is_strict = self.scoping(class.file).embeds_bases;
        let instance = Value::instance(class, Vec::new());
        for part in self.lineage(&Typed::bare(interface)).iter().filter_map(definition_of) {
            for required in self.members_in(part) {
                let definition = self.definition(required);
                let is_optional = definition.signature.contains(&format!("{}?", definition.name));
                let is_there = match self.find_member(&instance, definition.name, Space::Callee) {
                    Some(Value::Named(named)) if is_strict => named
                        .bounds
                        .iter()
                        .any(|bound| self.have_same_signature(bound.definition, required)),
                    Some(_) => true,
                    None if is_optional => true,
                    None => {
                        is_certain = false;
                        self.undeclared_member(&instance, definition.name, Space::Callee).is_some()
                    }
                };
                if !is_there {
                    return None;
                }
            }
        }
        Some(is_certain)
    }
}
