//! Tercet as an MCP server with one tool, `delegate`: over HTTP for a manager, and over stdio for outside clients.

mod http;
mod stdio;
mod tool;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tercet_agents::delegation::{SERVER, TOOL};
use tercet_protocol::Failure;
use tokio_util::sync::CancellationToken;

pub(crate) use self::http::Listening;
pub use self::stdio::serve_mcp;
pub(crate) use self::tool::{Offer, Order, reply};

/// Some clients give up on a call that is silent for a minute.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// What the caller is told: the worker's answer, or why there is none.
pub(crate) type Reply = Result<String, String>;

/// Carries out the calls.
pub(crate) trait Dispatcher: Send + Sync + 'static {
    /// With no offer there is no tool.
    fn offer(&self) -> Option<&Offer>;

    fn dispatch(&self, order: Order, cancelled: CancellationToken) -> impl Future<Output = Reply> + Send;
}

struct Server<D>(Arc<D>);

impl<D: Dispatcher> ServerHandler for Server<D> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(SERVER, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = self.0.offer().map(Offer::tool).transpose();
        let tool = tool.map_err(|failure: Failure| ErrorData::internal_error(failure.to_string(), None))?;
        Ok(ListToolsResult::with_all_items(tool.into_iter().collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(offer) = self.0.offer().filter(|_| request.name == TOOL) else {
            return Err(ErrorData::invalid_params(format!("There is no tool \"{}\".", request.name), None));
        };
        let reply = match offer.accept(request.arguments.unwrap_or_default()) {
            Ok(order) => tokio::select! {
                reply = self.0.dispatch(order, context.ct.clone()) => reply,
                never = heartbeat(&context) => match never {},
            },
            Err(failure) => Err(failure.to_string()),
        };
        Ok(CallToolResponse::from(match reply {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
        }))
    }
}

async fn heartbeat(context: &RequestContext<RoleServer>) -> std::convert::Infallible {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let mut waited = Duration::ZERO;
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        waited += HEARTBEAT;
        context.peer.notify_progress(ProgressNotificationParam::new(token.clone(), waited.as_secs_f64())).await.ok();
    }
}
