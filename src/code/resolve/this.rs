//! What `this` and `super` are at a place in a file.

use super::definitions::{DefinitionNature, nature_of};
use super::resolver::Resolver;
use super::value::{Env, Value};
use crate::code::layout::FileId;
use crate::code::semantics::ExprId;
use crate::code::snapshot::DefId;
use crate::code::{Definition, Kind};

impl<'s> Resolver<'s> {
    /// What `this` is at a byte.
    pub(super) fn own_instance(&mut self, file: FileId, byte: u32, env: &Env<'s>) -> Value<'s> {
        let facts = self.facts(file);
        let extension = facts.semantics.extension_at(byte);
        for index in facts.indexes_outward(facts.enclosing_at(byte)) {
            let definition = facts.numbered(index);
            if extension.is_some_and(|extension| !extension.span.contains(definition.place.byte)) {
                break;
            }
            let is_mixin = definition.kind == Kind::Module && self.scoping(file).has_namespaces();
            if nature_of(definition) == DefinitionNature::Type || is_mixin {
                return Value::instance(self.first_part(DefId { file, index }), Vec::new());
            }
            if definition.shape.owner != ExprId::UNKNOWN && !definition.names_its_receiver() {
                return self.value(file, definition.shape.owner, env);
            }
        }
        extension.map_or(Value::Unknown, |extension| self.value(file, extension.target, env))
    }

    /// What `super` is at a byte.
    pub(super) fn own_bases(&mut self, file: FileId, byte: u32, env: &Env<'s>) -> Value<'s> {
        if let Some(receiver) = self.anonymous_class_at(file, byte) {
            return self.value(file, receiver, env);
        }
        let Value::Instance(own) = self.own_instance(file, byte, env) else {
            return Value::Unknown;
        };
        let mut bases = self.bases(&own);
        if self.scoping(file).has_dynamic_namespaces() {
            bases = self.bases_for_super(file, byte, bases);
        }
        if bases.is_empty() {
            bases.extend(self.root_type(file));
        }
        Value::all(bases)
    }

    /// The base of the anonymous class around a byte, unless a named type lies in between.
    pub(super) fn anonymous_class_at(&self, file: FileId, byte: u32) -> Option<ExprId> {
        let facts = self.facts(file);
        let receiver = facts.semantics.receivers_at(byte).next()?;
        let is_inner_type =
            |outer: &Definition| outer.kind.is_type() && receiver.span.contains(outer.place.byte);
        if facts.outward(facts.enclosing_at(byte)).any(is_inner_type) {
            None
        } else {
            Some(receiver.value)
        }
    }
}
