//! What the CLI, the server and the locator need to know of a tool.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::answer::{Emit, Remarks, Row};
use super::page::{Page, PageRequest, PageWording};
use crate::code::Project;
use crate::error::Result;

/// A tool's arguments, and how to answer them.
pub trait Question: DeserializeOwned + JsonSchema {
    const NAME: &str;
    /// What an agent reads to choose the tool.
    const DESCRIPTION: &str;
    /// How to ask for fewer rows.
    const NARROW: &str;
    /// In JSON the rows stay in their groups.
    const IS_GROUPED: bool = false;
    type Row: Row;

    /// Hands the rows to `emit` as they are found, so that no answer has to fit in memory.
    fn answer(&self, project: &Project, emit: Emit<Self::Row>) -> Result<Remarks>;

    /// What a row is called.
    fn unit(&self) -> &'static str;

    /// What to say when there are no rows.
    fn nothing(&self) -> String;

    /// The answer as text of a limited size.
    fn page(&self, project: &Project, request: PageRequest) -> Result<String> {
        self.page_of_rows(project, request)
    }

    /// The rows that fit from the request's offset on, and how to ask for the rest.
    fn page_of_rows(&self, project: &Project, request: PageRequest) -> Result<String> {
        let mut page = Page::new(request);
        let remarks = self.answer(project, &mut |group| {
            page.add(&group);
            Ok(())
        })?;
        Ok(page.finish(&self.wording(), &remarks))
    }

    fn wording(&self) -> PageWording {
        PageWording { unit: self.unit(), nothing: self.nothing(), narrow: Self::NARROW }
    }
}
