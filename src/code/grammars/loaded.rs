//! A project's grammar once it is in memory.

use std::sync::OnceLock;

use crate::code::extract::{Table, TagsQuery};
use crate::error::{Error, Result};

pub struct LoadedGrammar {
    pub table: Table,
    pub family: &'static str,
    /// Differs for every version of the folder, and goes into the stamps of the language's files.
    pub fingerprint: u64,
    pub(super) shown: String,
    pub(super) queries: Vec<(String, String)>,
    pub(super) tags: OnceLock<Result<TagsQuery>>,
}

impl LoadedGrammar {
    /// Compiling a query can take longer than a whole question whose facts are cached.
    pub fn tags(&self) -> Result<&TagsQuery> {
        let compile = || TagsQuery::compile(&self.table.grammar, &self.shown, &self.queries);
        self.tags.get_or_init(compile).as_ref().map_err(Error::clone)
    }
}
