//! The methods that a Rust value may have from the project's traits.

use std::rc::Rc;

use super::resolver::Resolver;
use super::value::{Named, OutsideRole, Value, definition_of};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::semantics::Space;
use crate::code::snapshot::DefId;

/// The functions of Rust's standard traits that a project implements for standard types.
const CONVERSIONS: [&str; 3] = ["from", "try_from", "from_iter"];

impl<'s> Resolver<'s> {
    /// The functions of a name that a Rust value may have from a trait, found without parsing every
    /// file that has one. The flag says that they are a standard trait's, such as `From`, which has
    /// other implementations that cannot be seen.
    pub(super) fn trait_methods_for(
        &self,
        of: &Value<'s>,
        name: &str,
    ) -> Option<(Vec<DefId>, bool)> {
        let family = self.family(self.home);
        let probe = Probe::default().with_introduced(name);
        let in_traits = self.snapshot.definitions(name, family, probe.clone().after_trait(name))?;
        let mut traits: Vec<_> = in_traits.iter().filter_map(|id| self.enclosing(*id)).collect();
        traits.retain(|holder| self.definition(*holder).kind == Kind::Interface);
        let type_name = match of {
            Value::Outside(outside) => outside.path.last().copied(),
            Value::Type(typed) | Value::Instance(typed) if !typed.definition.file.is_prelude() => {
                Some(self.definition(typed.definition).name)
            }
            _ => None,
        };
        let is_static = matches!(of, Value::Type(_))
            || matches!(of, Value::Outside(outside) if outside.role == OutsideRole::Path);
        let mut methods = Vec::new();
        // A type from outside may have an `impl` of its own, if a macro of the project's made it.
        if let Some(type_name) = type_name
            && (is_static || matches!(of, Value::Outside(outside) if outside.is_made_by_macro))
        {
            let implementing = probe.clone().with_introduced(type_name);
            methods = self.snapshot.definitions(name, family, implementing)?;
        } else if is_static && CONVERSIONS.contains(&name) {
            methods = self.snapshot.definitions(name, family, probe.clone())?;
        }
        for holder in &traits {
            let naming_trait = probe.clone().with(self.definition(*holder).name);
            methods.extend(self.snapshot.definitions(name, family, naming_trait)?);
        }
        methods.sort_unstable();
        methods.dedup();
        let is_standard = |id: &DefId| self.is_in_implementation(*id);
        let has_hidden_rivals = traits.is_empty() && is_static && methods.iter().all(is_standard);
        Some((methods, has_hidden_rivals))
    }

    /// Those of the methods whose traits a macro may implement for the value's type.
    pub(super) fn implemented_by_macros(&self, of: &Value<'s>, methods: &[DefId]) -> Vec<DefId> {
        if !self.scoping(self.home).has_only_traits() || !self.is_foreign(of) {
            return Vec::new();
        }
        let is_made = matches!(of, Value::Outside(made) if made.is_made_by_macro);
        let may_be_implemented = |method: &&DefId| {
            let Some(holder) = self.enclosing(**method).map(|holder| self.definition(holder))
            else {
                return false;
            };
            holder.kind == Kind::Interface
                && (is_made || self.is_in_some_macro(self.home, holder.name, holder.name))
        };
        methods.iter().filter(may_be_implemented).copied().collect()
    }

    /// Whether a foreign type meets the bounds of an `impl` cannot be told, but its method is then
    /// one of these or its own.
    pub(super) fn perhaps_from_traits(
        &mut self,
        of: &Value<'s>,
        mut methods: Vec<DefId>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        if !self.scoping(self.home).has_only_traits() || !self.is_foreign(of) {
            return None;
        }
        for method in methods.clone() {
            methods.extend(self.hierarchy(method).overridden);
        }
        let Value::Named(named) = Value::named(methods)? else { return None };
        // With a receiver that is no trait, the call reaches no other type's implementation.
        let receiver = definition_of(&self.root_type(self.home)?);
        let perhaps = Value::Named(Rc::new(Named { receiver, ..Named::clone(&named) }));
        Some(Value::either([perhaps, self.undeclared_member(of, name, space)?]))
    }

    /// A value of a type whose definition grove has not seen.
    fn is_foreign(&self, value: &Value<'s>) -> bool {
        match value {
            Value::Outside(outside) => {
                outside.role != OutsideRole::Path || outside.is_made_by_macro
            }
            Value::Instance(typed) => {
                typed.definition.file.is_prelude()
                    && self.definition(typed.definition).kind != Kind::Interface
            }
            _ => false,
        }
    }
}
