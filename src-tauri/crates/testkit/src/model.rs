//! One scripted model behind the four vendor APIs that the CLIs speak.

mod api;
mod gate;
mod http;
mod request;
mod script;
mod step;
mod tools;

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::thread;

use parking_lot::Mutex;
use serde_json::json;

use self::api::{Api, Piece, Route};
pub use self::api::{USAGE, Usage};
pub use self::gate::Gate;
use self::http::Connection;
pub use self::request::{Entry, Request};
pub use self::script::{CLOSING_REPLY, DEFAULT_REPLY, When};
use self::script::{Reply, Scripts};
pub use self::step::Step;
use self::step::{Kind, Refusal};
use crate::Cli;

pub(crate) struct Model {
    address: SocketAddr,
    state: Arc<State>,
}

struct State {
    project: PathBuf,
    scripts: Mutex<Scripts>,
    requests: Mutex<Vec<Request>>,
}

impl Model {
    pub fn start(project: PathBuf) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let address = listener.local_addr()?;
        let state = Arc::new(State { project, scripts: Mutex::default(), requests: Mutex::default() });
        let weak = Arc::downgrade(&state);
        thread::spawn(move || listen(&listener, &weak));
        Ok(Self { address, state })
    }

    /// Each CLI has a path of its own, since two of them speak the same API.
    pub fn url(&self, cli: Cli) -> String {
        format!("http://{}/{cli}", self.address)
    }

    pub fn add_marked(&self, marker: String, steps: Vec<Step>) {
        self.state.scripts.lock().marked.push((marker, steps));
    }

    pub fn add_rule(&self, when: When, steps: Vec<Step>) {
        self.state.scripts.lock().rules.push((when, steps));
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.requests.lock().clone()
    }
}

fn listen(listener: &TcpListener, state: &Weak<State>) {
    for stream in listener.incoming().flatten() {
        let Some(state) = state.upgrade() else { return };
        // An error here is a client that hung up, as a stopped agent does.
        thread::spawn(move || serve(stream, &state));
    }
}

fn serve(stream: TcpStream, state: &State) -> io::Result<()> {
    let (mut connection, incoming) = Connection::accept(stream)?;
    let Some(cli) = Cli::ALL.into_iter().find(|cli| incoming.path.starts_with(&format!("/{cli}/"))) else {
        return connection.json(404, &json!({}));
    };
    let mut api = api::spoken_by(cli);
    let conversation = match api.route(&incoming) {
        Route::Turn(conversation) => conversation,
        Route::Canned(body) => return connection.json(200, &body),
        Route::Unknown => return connection.json(404, &api.error(404, "not scripted")),
    };
    let request = Request {
        cli,
        model: conversation.model,
        headers: incoming.headers,
        body: incoming.body,
        tools: conversation.tools,
        history: conversation.history,
    };
    let reply = if conversation.aside {
        Reply::text("Scripted title")
    } else {
        state.requests.lock().push(request.clone());
        state.scripts.lock().reply(&request, &state.project)
    };
    for step in &reply.steps {
        if let Kind::Header(name, value) = step {
            connection.response_headers.push((name.clone(), value.clone()));
        }
    }
    match reply.steps.iter().find_map(|step| if let Kind::Refuse(refusal) = step { Some(refusal) } else { None }) {
        Some(Refusal::Status(status)) => connection.json(*status, &api.error(*status, api::usual_message(*status))),
        Some(Refusal::Body(status, body)) => connection.json(*status, body),
        Some(Refusal::ContextFull) => api.context_full(&mut connection),
        None => play(reply, &request, api.as_mut(), &mut connection, conversation.streamed),
    }
}

fn play(
    reply: Reply,
    request: &Request,
    api: &mut dyn Api,
    connection: &mut Connection,
    streamed: bool,
) -> io::Result<()> {
    if streamed {
        connection.begin_events()?;
    }
    let mut send = |events: String| if streamed { connection.events(&events) } else { Ok(()) };
    send(api.begin(&request.model))?;
    for step in reply.steps {
        match step {
            Kind::Text(compose) => send(api.piece(Piece::Text(&compose(request))))?,
            Kind::Thinking(text) => send(api.piece(Piece::Thinking(&text)))?,
            Kind::Delay(time) => thread::sleep(time),
            Kind::Gate(gate) => gate.pass(),
            Kind::Drop => return Ok(()),
            Kind::StreamError(code) => {
                send(api.stream_error(&code))?;
                return connection.end_events();
            }
            Kind::Tools(_) | Kind::Header(..) | Kind::Refuse(_) => {}
        }
    }
    for call in &reply.calls {
        send(api.piece(Piece::Call(call)))?;
    }
    send(api.finish())?;
    if streamed { connection.end_events() } else { connection.json(200, &api.whole()) }
}
