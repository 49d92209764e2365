use tercet_engine::serve_mcp;
use tercet_protocol::Failure;

use crate::{Context, Exit, platform};

pub async fn mcp(context: Context, allow_fix: bool) -> Result<Exit, Failure> {
    let project = context.project;
    let mut stop_requests = platform::stop_requests();
    tokio::select! {
        served = serve_mcp(project, allow_fix) => served.map(|()| Exit::Done),
        Some(()) = stop_requests.recv() => Ok(Exit::Cancelled),
    }
}
