//! `grove serve`: the seven structural tools.

use rmcp::RoleServer;
use rmcp::model::Tool;
use rmcp::service::RequestContext;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::service::{MAX_RESULT_BYTES, Service, read_only_tool, unless_cancelled};
use crate::code::Project;
use crate::code::tools::TOOLS;
use crate::error::{Error, Result};

/// Each call uses every core, so more at once would only add memory.
const CALLS_AT_ONCE: usize = 4;

pub struct Structural {
    project: Project,
    turns: Semaphore,
}

impl Structural {
    pub fn new(project: Project) -> Self {
        Self { project: project.confined(), turns: Semaphore::new(CALLS_AT_ONCE) }
    }
}

impl Service for Structural {
    const NAME: &str = "grove";
    const INSTRUCTIONS: &str = "Answers about this project's code from its syntax trees, always \
        up to date. For definitions and calls, prefer these tools to grep and to reading whole \
        files: `definition` or `symbols` to find, `source` to read, `callers` to trace, `outline` \
        and `map` to get oriented, `check` after an edit. Paths are relative to the working folder.";

    fn tools(&self) -> Vec<Tool> {
        TOOLS
            .iter()
            .map(|tool| read_only_tool(tool.name, tool.description, (tool.schema)()))
            .collect()
    }

    async fn call(
        &self,
        name: &str,
        arguments: Value,
        context: RequestContext<RoleServer>,
    ) -> Result<String> {
        let tool =
            TOOLS.iter().find(|tool| tool.name == name).expect("only listed tools are called");
        let work = |project| async move {
            let _turn = self.turns.acquire().await;
            tokio::task::spawn_blocking(move || (tool.call)(&project, arguments, MAX_RESULT_BYTES))
                .await
                .map_err(|cause| Error::new(format!("{name} failed: {cause}")))?
        };
        unless_cancelled(self.project.clone(), &context, work).await
    }
}
