//! `grove serve`: the seven structural tools.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::RoleServer;
use rmcp::model::Tool;
use rmcp::service::RequestContext;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::{MAX_RESULT_BYTES, Service, read_only_tool};
use crate::code::Project;
use crate::code::tools::TOOLS;
use crate::error::{Error, Result};

/// Each call uses every core, so more at once would only add memory.
const CALLS_AT_ONCE: usize = 4;

pub struct Structural {
    project: Arc<Project>,
    turns: Semaphore,
}

impl Structural {
    pub fn new(project: Project) -> Self {
        Self { project: Arc::new(project.confined()), turns: Semaphore::new(CALLS_AT_ONCE) }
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
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let project = Project::clone(&self.project).with_cancellation(Arc::clone(&is_cancelled));
        let work = async {
            let _turn = self.turns.acquire().await;
            tokio::task::spawn_blocking(move || (tool.call)(&project, arguments, MAX_RESULT_BYTES))
                .await
                .map_err(|cause| Error::new(format!("{name} failed: {cause}")))?
        };
        tokio::select! {
            result = work => result,
            () = context.ct.cancelled() => {
                is_cancelled.store(true, Ordering::Relaxed);
                Err(Error::new("the call was cancelled"))
            }
        }
    }
}
