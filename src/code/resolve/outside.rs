//! What can be said of things that the project does not define.

use std::rc::Rc;

use super::calls::CallArguments;
use super::resolver::Resolver;
use super::value::{ModuleRef, NamespaceOrigin, Outside, OutsideRole, Value};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::semantics::{Expr, Mark, Space};
use crate::code::snapshot::DefId;

impl<'s> Resolver<'s> {
    pub(super) fn outside_path(&self, path: Vec<&'s str>, is_standard: bool) -> Value<'s> {
        let is_plain =
            is_standard && path.first().is_some_and(|name| self.scoping(self.home).is_plain(name));
        Value::Outside(Rc::new(Outside {
            path,
            role: OutsideRole::Path,
            is_standard,
            is_plain,
            is_tainted: false,
            inherited_by: None,
            is_made_by_macro: false,
            arguments: Vec::new(),
        }))
    }

    /// What stands at a path outside the project. The prelude may declare it.
    pub(super) fn outside(
        &mut self,
        file: FileId,
        path: Vec<&'s str>,
        is_standard: bool,
        space: Space,
    ) -> Value<'s> {
        let declared = if is_standard { self.declared_at(file, &path, space) } else { None };
        declared.unwrap_or_else(|| self.outside_path(path, is_standard))
    }

    fn declared_at(&mut self, file: FileId, path: &[&'s str], space: Space) -> Option<Value<'s>> {
        let prelude = FileId::of_prelude(self.scoping(file).prelude?);
        let [.., module, name] = path else { return None };
        Value::named(self.children(prelude, None, &format!("{module}_{name}"), space)).or_else(
            || {
                let mut types = self.children(prelude, None, name, Space::Type);
                types.retain(|id| self.definition(*id).kind.is_type());
                Value::named(types)
            },
        )
    }

    pub(super) fn in_prelude(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let prelude = FileId::of_prelude(self.scoping(file).prelude?);
        if file == prelude { None } else { self.defined_or_imported(prelude, None, name, space) }
    }

    pub(super) fn prelude_type(&self, file: FileId, name: &str) -> Option<DefId> {
        let prelude = FileId::of_prelude(self.scoping(file).prelude?);
        self.children(prelude, None, name, Space::Type).first().copied()
    }

    pub(super) fn root_type(&self, file: FileId) -> Option<Value<'s>> {
        Some(Value::instance(self.prelude_type(file, self.scoping(file).root_type?)?, Vec::new()))
    }

    /// A value of one of the language's own types.
    pub(super) fn builtin(
        &mut self,
        file: FileId,
        name: &'s str,
        arguments: Vec<Value<'s>>,
    ) -> Value<'s> {
        if let Some(declared) = self.prelude_type(file, name).or_else(|| self.reopened(file, name))
        {
            return Value::instance(declared, arguments);
        }
        let is_tainted = arguments.iter().any(|argument| self.may_hold_project_values(argument));
        Value::Outside(Rc::new(Outside {
            path: if name.is_empty() { Vec::new() } else { vec![name] },
            role: OutsideRole::Made,
            is_standard: true,
            is_plain: self.scoping(file).is_plain(name),
            is_tainted,
            inherited_by: None,
            is_made_by_macro: false,
            arguments: Vec::new(),
        }))
    }

    /// A value of the type at a path that leads to no definition.
    pub(super) fn instance_at_path(
        &mut self,
        file: FileId,
        path: &[&'s str],
        origin: NamespaceOrigin,
    ) -> Value<'s> {
        let Some((name, namespace)) = path.split_last() else { return Value::Unknown };
        if origin == NamespaceOrigin::Project {
            let parts = self.at_path(file, namespace, name, Space::Type).unwrap_or_default();
            return parts
                .first()
                .map_or(Value::Unknown, |first| Value::instance(*first, Vec::new()));
        }
        let is_standard = self.scoping(file).is_standard(path[0]);
        if origin == NamespaceOrigin::Unbound && !is_standard && self.may_define_type(file, path) {
            return Value::Unknown;
        }
        let outside = self.outside(file, path.to_vec(), is_standard, Space::Type);
        self.instance_of(file, &outside)
    }

    /// A type that a script uses without importing it is declared for all files, or is the platform's.
    pub(super) fn global_type(&mut self, file: FileId, name: &'s str) -> Option<Value<'s>> {
        let family = self.family(file);
        let namesakes =
            self.snapshot.definitions(name, family, Probe::default().with_introduced(name))?;
        if namesakes.is_empty() {
            return Some(self.outside_path(vec![name], true));
        }
        let is_global =
            |id: &DefId| self.semantics(id.file).imports.is_empty() && self.only_declares(id.file);
        Value::named(self.best_for(Space::Type, namesakes.into_iter().filter(is_global).collect()))
    }

    /// A type that the project defines somewhere may be in scope in a way that grove does not see.
    pub(super) fn may_define_type(&self, file: FileId, path: &[&'s str]) -> bool {
        let Some(name) = path.last() else { return true };
        let probe = self.probe_for_definition(file, name, Space::Type);
        let found = self.snapshot.definitions(name, self.family(file), probe);
        let may_be_it = |id: &DefId| {
            !self.best_for(Space::Type, vec![*id]).is_empty()
                && (!self.scoping(file).is_dynamic || self.path_of(*id).ends_with(path))
        };
        found.is_none_or(|found| found.iter().any(may_be_it))
    }

    pub(super) fn declared_member_of_outside(
        &mut self,
        outside: &Rc<Outside<'s>>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let file = self.home;
        if outside.role == OutsideRole::Path && outside.is_standard {
            let declared = self.declared_at(file, &[outside.path.last()?, name], space);
            if declared.is_some() {
                return declared;
            }
        }
        if let Some(added) = self.added_to_standard_type(outside, name, space) {
            return Some(added);
        }
        // A function of another crate's module is no method of anything.
        let receiver = Value::Outside(outside.clone());
        self.extension_member(&receiver, name, space)
            .filter(|found| found.is_known() || outside.role != OutsideRole::Path)
    }

    /// What a member is that nothing declares. It is `None` if the value surely has none.
    pub(super) fn undeclared_member(
        &mut self,
        of: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        match of {
            Value::Unknown | Value::Nothing | Value::Overridable => Some(of.clone()),
            Value::Outside(outside) => {
                let forwarded = self.forwarded_member(outside, name, space);
                Some(Value::either([self.member_of_outside(outside, name, space), forwarded]))
            }
            Value::Module(ModuleRef::Namespace(path, origin)) => {
                Some(self.beyond_the_namespace(path, *origin, name, space))
            }
            // A project may reopen a module of which it defines only a part.
            Value::Type(typed) if self.is_nested_name(typed.definition.file, name, space) => {
                let path = self.path_of(typed.definition);
                Some(self.beyond_the_namespace(&path, NamespaceOrigin::Project, name, space))
            }
            Value::Instance(typed) | Value::Type(typed) => {
                if let Some(found) =
                    self.through_deref(of, name, space, |this, target, name, space| {
                        Some(this.member(target, name, space))
                    })
                {
                    return Some(found);
                }
                let lineage = self.lineage(typed);
                if lineage.iter().any(|ancestor| matches!(ancestor, Value::Unknown)) {
                    return Some(Value::Unknown);
                }
                if let Some(catch_all) = self.scoping(typed.definition.file).missing_member_method
                    && let Some(method) = self.find_member(of, catch_all, Space::Callee)
                {
                    return Some(self.result_without_arguments(&method));
                }
                let base = lineage.iter().find_map(|ancestor| self.as_outside(ancestor))?;
                let inherited_by =
                    if typed.definition.file.is_prelude() { None } else { Some(typed.definition) };
                let base = Outside {
                    inherited_by,
                    is_tainted: base.is_tainted || inherited_by.is_some(),
                    ..base
                };
                Some(self.member_of_outside(&base, name, space))
            }
            Value::Tuple(_) => {
                let tuple = self.builtin(self.home, "tuple", vec![Value::Unknown]);
                Some(self.member(&tuple, name, space))
            }
            Value::Either(items) | Value::All(items) => {
                let members: Vec<_> = items
                    .iter()
                    .filter_map(|item| self.undeclared_member(item, name, space))
                    .collect();
                if members.is_empty() { None } else { Some(Value::either(members)) }
            }
            // Every function of JavaScript has these.
            Value::Named(_) | Value::Written(_)
                if self.is_function(of) && ["call", "apply", "bind"].contains(&name) =>
            {
                let function = self.builtin(self.home, "Function", vec![Value::Unknown]);
                Some(self.member(&function, name, space))
            }
            Value::Named(_) | Value::Written(_) | Value::Module(_) => None,
        }
    }

    fn is_function(&self, settled: &Value<'s>) -> bool {
        match settled {
            Value::Written(written) => {
                matches!(self.semantics(written.file).expr(written.expr), Expr::Function { .. })
            }
            other => matches!(other, Value::Named(_)),
        }
    }

    /// A prelude declares only some members of its types, so each also counts as an outside one.
    fn as_outside(&self, ancestor: &Value<'s>) -> Option<Outside<'s>> {
        match ancestor {
            Value::Outside(outside) => Some(Outside::clone(outside)),
            Value::Instance(typed) if typed.definition.file.is_prelude() => {
                let definition = self.definition(typed.definition);
                if self.scoping(typed.definition.file).root_type == Some(definition.name)
                    || definition.shape.is(Mark::Final)
                {
                    return None;
                }
                let role = if definition.kind == Kind::Interface {
                    OutsideRole::Instance
                } else {
                    OutsideRole::Made
                };
                let is_tainted = self.may_hold_project_values(ancestor);
                Some(Outside {
                    path: definition.name.split('_').collect(),
                    role,
                    is_standard: true,
                    is_plain: self.scoping(typed.definition.file).is_plain(definition.name),
                    is_tainted,
                    inherited_by: None,
                    is_made_by_macro: false,
                    arguments: Vec::new(),
                })
            }
            _ => None,
        }
    }

    /// A wrapper such as `Guard<Order>` or `Mapped[Order]` may have the members of what it wraps.
    fn forwarded_member(&mut self, of: &Outside<'s>, name: &'s str, space: Space) -> Value<'s> {
        let scoping = self.scoping(self.home);
        let may_forward = scoping.computes_types
            || scoping.is_dynamic && !of.is_standard
            || scoping.deref_method.is_some();
        if !may_forward || !of.is_tainted || of.role != OutsideRole::Instance {
            return Value::Nothing;
        }
        if scoping.computes_types || of.arguments.is_empty() {
            return Value::Unknown;
        }
        let mut members = Vec::new();
        for wrapped in &of.arguments {
            let found = self.find_member(wrapped, name, space);
            members.extend(found.or_else(|| self.undeclared_member(wrapped, name, space)));
        }
        Value::either(members)
    }

    fn member_of_outside(&self, of: &Outside<'s>, name: &'s str, space: Space) -> Value<'s> {
        let may_be_anything =
            of.is_tainted || !of.is_standard && self.scoping(self.home).is_dynamic;
        let role = match of.role {
            OutsideRole::Path => OutsideRole::Path,
            _ if space != Space::Callee && may_be_anything => return Value::Unknown,
            OutsideRole::Made if space == Space::Callee => OutsideRole::Made,
            _ if space == Space::Callee => OutsideRole::Member,
            _ => {
                return Value::Outside(Rc::new(Outside {
                    path: Vec::new(),
                    role: OutsideRole::Result,
                    ..of.clone()
                }));
            }
        };
        Value::Outside(Rc::new(Outside {
            path: [&of.path[..], &[name]].concat(),
            role,
            ..of.clone()
        }))
    }

    fn beyond_the_namespace(
        &mut self,
        path: &[&'s str],
        origin: NamespaceOrigin,
        name: &'s str,
        space: Space,
    ) -> Value<'s> {
        let (file, path) = (self.home, [path, &[name]].concat());
        let is_standard =
            origin != NamespaceOrigin::Project && self.scoping(file).is_standard(path[0]);
        if is_standard && let Some(declared) = self.declared_at(file, &path, space) {
            return declared;
        }
        let is_foreign = || {
            origin == NamespaceOrigin::Unbound
                && self.scoping(file).is_dynamic
                && !self.may_define_type(file, &path[..path.len() - 1])
        };
        match origin {
            _ if space == Space::Callee
                && (is_standard || origin == NamespaceOrigin::Import || is_foreign()) =>
            {
                self.outside_path(path, is_standard)
            }
            _ if space == Space::Callee => Value::Unknown,
            NamespaceOrigin::Import => Value::Module(ModuleRef::Namespace(path.into(), origin)),
            NamespaceOrigin::Project | NamespaceOrigin::Unbound => {
                Value::Module(ModuleRef::Namespace(path.into(), NamespaceOrigin::Unbound))
            }
        }
    }

    /// What calling something from outside the project gives.
    pub(super) fn result_of_outside(
        &mut self,
        callee: &Outside<'s>,
        arguments: Option<CallArguments<'_, 's>>,
    ) -> Value<'s> {
        let scoping = self.scoping(self.home);
        if let [class @ .., method] = &callee.path[..]
            && callee.role == OutsideRole::Path
            && scoping.constructing_method == Some(method)
        {
            return self.made_outside(class, callee);
        }
        // Without a prelude, nothing says what a script's standard library hands back.
        let is_known = callee.is_standard && !scoping.has_namespaces();
        if callee.is_tainted || scoping.is_dynamic && !is_known {
            return Value::Unknown;
        }
        if !callee.is_plain
            && arguments.is_some_and(|arguments| self.pass_project_values(arguments))
        {
            return Value::Unknown;
        }
        // A function that was given none of the project's values has none to give back.
        let role =
            if callee.role == OutsideRole::Path { OutsideRole::Made } else { OutsideRole::Result };
        Value::Outside(Rc::new(Outside {
            path: Vec::new(),
            role,
            inherited_by: None,
            ..callee.clone()
        }))
    }
}
