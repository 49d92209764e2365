//! The server for one manager: on the loopback interface, behind a secret, until it is dropped.

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::AUTHORIZATION;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tercet_protocol::McpServer;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::{CancellationToken, DropGuard};
use uuid::Uuid;

use super::{Dispatcher, Server};

const MAX_BODY_BYTES: usize = 4 << 20;
/// After a failed `accept`, such as for want of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

type Service<D> = StreamableHttpService<Server<D>, LocalSessionManager>;

pub(crate) struct Listening {
    /// How to reach it. This holds the secret.
    pub server: McpServer,
    _open: DropGuard,
}

impl Listening {
    pub async fn start(dispatcher: impl Dispatcher) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let authorization = format!("Bearer {}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple());
        let closed = CancellationToken::new();
        // With no origin allowed, every request from a web page is refused.
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts([address.to_string()])
            .enforce_origin_validation()
            .with_max_request_body_bytes(MAX_BODY_BYTES)
            .with_cancellation_token(closed.clone());
        let dispatcher = Arc::new(dispatcher);
        let service = Service::new(move || Ok(Server(dispatcher.clone())), Arc::default(), config);
        let accepting = accept(listener, service, blake3::hash(authorization.as_bytes()), closed.clone());
        tokio::spawn(closed.clone().run_until_cancelled_owned(accepting));
        let headers = [("Authorization".to_owned(), authorization)].into();
        Ok(Self {
            server: McpServer::Http { url: format!("http://{address}/mcp"), headers },
            _open: closed.drop_guard(),
        })
    }
}

async fn accept<D: Dispatcher>(
    listener: TcpListener,
    service: Service<D>,
    secret: blake3::Hash,
    closed: CancellationToken,
) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                tokio::spawn(closed.clone().run_until_cancelled_owned(serve(stream, service.clone(), secret)));
            }
            Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
        }
    }
}

async fn serve<D: Dispatcher>(stream: TcpStream, service: Service<D>, secret: blake3::Hash) {
    stream.set_nodelay(true).ok();
    let answer = service_fn(move |request: Request<Incoming>| {
        let service = service.clone();
        async move {
            // Hashes compare in constant time.
            let given = request.headers().get(AUTHORIZATION).map(|value| blake3::hash(value.as_bytes()));
            if given.is_some_and(|given| given == secret) {
                return Ok::<_, Infallible>(service.handle(request).await);
            }
            let mut refusal = Response::default();
            *refusal.status_mut() = StatusCode::UNAUTHORIZED;
            Ok(refusal)
        }
    });
    // The timer drops a connection that sends no request.
    let served = http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), answer).await;
    if let Err(error) = served {
        tracing::debug!(%error, "an MCP connection ended early");
    }
}
