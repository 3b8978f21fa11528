//! The MCP servers: thin adapters over the tools, and what both need to speak on stdio.

mod folder;
mod incoming;
pub mod locator;
mod stdio;
pub mod structural;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use folder::ServedFolder;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use stdio::StdioTransport;
use tokio::sync::watch;

use crate::code::Project;
use crate::error::{Error, Result};
use crate::runtime::block_on;
use crate::text::printable;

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
async fn unless_cancelled<F: Future<Output = Result<String>>>(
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

/// Serves on standard input and output until the input ends.
pub fn serve<S: Service>(service: S, folder: ServedFolder) -> Result<()> {
    let failed = |cause: &dyn std::error::Error| Error::new(format!("the server stopped: {cause}"));
    block_on(async {
        let (end_of_input, input_has_ended) = watch::channel(false);
        let handler = Handler { tools: service.tools(), service, folder, input_has_ended };
        match Arc::new(handler).serve(StdioTransport::new(end_of_input)).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|cause| failed(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    })?
}

struct Handler<S> {
    service: S,
    tools: Vec<Tool>,
    folder: ServedFolder,
    input_has_ended: watch::Receiver<bool>,
}

impl<S: Service> Handler<S> {
    async fn answer(
        &self,
        tool: &str,
        arguments: Value,
        context: RequestContext<RoleServer>,
    ) -> Result<String> {
        if let Some(refusal) = &self.folder.refusal {
            return Err(refusal.clone());
        }
        let client_has_left = async {
            let _ = self.input_has_ended.clone().wait_for(|&has_ended| has_ended).await;
            tokio::time::sleep(S::TIME_TO_FINISH).await;
        };
        tokio::select! {
            answer = self.service.call(tool, arguments, context) => answer,
            () = client_has_left => Err(Error::new("the call was ended, because the server's input was closed")
                .hint("keep standard input open until the reply has come")),
        }
    }
}

impl<S: Service> ServerHandler for Handler<S> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(S::NAME, env!("CARGO_PKG_VERSION")))
            .with_instructions(S::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.tools.iter().any(|tool| tool.name == request.name) {
            let names: Vec<_> = self.tools.iter().map(|tool| &*tool.name).collect();
            let message = format!("unknown tool; the tools are {}", names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        }
        let arguments = request.arguments.unwrap_or_default().into();
        let result = match self.answer(&request.name, arguments, context).await {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => {
                // An error may quote an argument of any length.
                let mut text = printable(&error.to_string()).into_owned();
                text.truncate(text.floor_char_boundary(MAX_RESULT_BYTES / 2));
                CallToolResult::error(vec![ContentBlock::text(text)])
            }
        };
        Ok(result.into())
    }
}
