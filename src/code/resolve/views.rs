//! What a Rails view can call without naming it.

use super::resolver::Resolver;
use super::value::Value;
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::semantics::{Mark, Space};
use crate::code::test_files::is_in_rails_tests;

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
            let Some(holder) = self.enclosing(*id) else { return false };
            let holder = self.definition(holder);
            holder.kind == Kind::Module
                && holder.name.ends_with("Helper")
                && !self.definition(*id).shape.is(Mark::Static)
                && !is_in_rails_tests(&self.snapshot.layout.path_from_root(id.file))
        });
        Value::named(self.best_for(space, found))
    }
}
