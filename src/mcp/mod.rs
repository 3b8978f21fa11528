//! The MCP servers: thin adapters over the tools, and what both need to speak on stdio.

mod folder;
mod incoming;
pub mod locator;
mod service;
mod stdio;
pub mod structural;

pub use folder::ServedFolder;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use service::{MAX_RESULT_BYTES, Service};
use stdio::StdioTransport;
use tokio::sync::watch;

use crate::error::{Error, Result};
use crate::runtime::block_on;
use crate::text::printable;

/// Serves on standard input and output until the input ends.
pub fn serve<S: Service>(service: S, folder: ServedFolder) -> Result<()> {
    let failed = |cause: &dyn std::error::Error| Error::new(format!("the server stopped: {cause}"));
    block_on(async {
        let (end_of_input, input_has_ended) = watch::channel(false);
        let handler = Handler { tools: service.tools(), service, folder, input_has_ended };
        // Behind a pointer, both servers share one copy of the library's loop.
        match handler.into_dyn().serve(StdioTransport::new(end_of_input)).await {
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
