//! What a Rails view can call without naming it.

use super::resolver::Resolver;
use super::value::Value;
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::semantics::{Mark, Space};

impl<'s> Resolver<'s> {
    /// A view includes every module whose name ends in `Helper`, but not those of the tests.
    pub(super) fn view_helper(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let language = self.snapshot.language(file);
        if !language.holds_other_code() || space != Space::Callee {
            return None;
        }
        let mut found =
            self.snapshot.definitions(name, language.family(), Probe::default().with(name))?;
        found.retain(|id| {
            let holder = self.enclosing(*id).map(|holder| self.definition(holder));
            let path = self.snapshot.layout.path(id.file);
            let within = path.strip_prefix(self.snapshot.layout.root()).unwrap_or(path);
            holder.is_some_and(|holder| {
                holder.kind == Kind::Module && holder.name.ends_with("Helper")
            }) && !self.definition(*id).shape.is(Mark::Static)
                && !within.iter().any(|folder| folder == "spec" || folder == "test")
        });
        Value::named(self.best_for(space, found))
    }
}
