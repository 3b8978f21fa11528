//! What a set of tools must offer to be served, and what such sets share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::service::RequestContext;
use serde_json::Value;

use crate::code::Project;
use crate::error::{Error, Result};

/// The most text in a result. With its envelope, a message stays under 16,000 bytes.
pub const MAX_RESULT_BYTES: usize = 15_700;

/// A set of tools that answer in text.
pub trait Service: Send + Sync + 'static {
    const NAME: &str;
    const INSTRUCTIONS: &str;
    /// How long a call may go on once the input has ended, as it does when requests are piped in.
    /// After five seconds rmcp would exit without any reply.
    const TIME_TO_FINISH: Duration = Duration::from_millis(4500);

    fn tools(&self) -> Vec<Tool>;

    /// `name` is one of the tools. An error goes to the agent as the tool's result.
    fn call(
        &self,
        name: &str,
        arguments: Value,
        context: RequestContext<RoleServer>,
    ) -> impl Future<Output = Result<String>> + Send;
}

/// A tool that agents may run without asking the user.
pub fn read_only_tool(name: &'static str, description: &'static str, schema: JsonObject) -> Tool {
    let annotations = ToolAnnotations::new().read_only(true).open_world(false);
    Tool::new(name, description, schema).with_annotations(annotations)
}

/// Does `work` on the project until the client cancels the call. Dropping a future does not stop
/// the threads that it has started, so they are told through the project.
pub(super) async fn unless_cancelled<F: Future<Output = Result<String>>>(
    project: Project,
    context: &RequestContext<RoleServer>,
    work: impl FnOnce(Project) -> F,
) -> Result<String> {
    let is_cancelled = Arc::new(AtomicBool::new(false));
    tokio::select! {
        result = work(project.with_cancellation(Arc::clone(&is_cancelled))) => result,
        () = context.ct.cancelled() => {
            is_cancelled.store(true, Ordering::Relaxed);
            Err(Error::new("the call was cancelled"))
        }
    }
}
