//! Where agents depart from the protocol, or fill its gaps each in their own way.

use tercet_protocol::ToolKind;

use super::wire::ToolCall;
use crate::{SessionConfig, delegation};

#[derive(Clone, Copy)]
pub struct Quirks {
    /// The protocol has no tool names. The second argument is what was known before a permission request.
    pub identify: fn(&ToolCall, Option<&Identity>) -> Identity,
    /// Tells status from the model's own words, in a chunk of text or thinking.
    pub prose: fn(&str) -> Option<Prose<'_>>,
    pub counting: Counting,
    /// A command comes as the title, and its folder as "[in DIR]" at the start of the content.
    pub command_in_title: bool,
    /// A request may overtake the update that starts its call, which alone has all the arguments.
    pub asks_early: bool,
    /// Its model still knows a cancelled prompt, and the tool calls that came of it.
    pub keeps_cancelled_work: bool,
    /// The method to `authenticate` with, once a session has shown that there is a sign-in.
    pub authenticate: Option<&'static str>,
    /// Given the ids of all models, the prefix of those that are served with no account, and so must not be used.
    pub anonymous_models: fn(&[&str]) -> Option<&'static str>,
    /// The kind of folder that this is, if the agent starts no MCP server in it.
    pub shuns_mcp: fn(&SessionConfig) -> Option<&'static str>,
}

impl Quirks {
    pub const NONE: Self = Self {
        identify: by_kind,
        prose: |_| None,
        counting: Counting::Turn,
        command_in_title: false,
        asks_early: false,
        keeps_cancelled_work: false,
        authenticate: None,
        anonymous_models: |_| None,
        shuns_mcp: |_| None,
    };
}

#[derive(Debug, Clone, PartialEq)]
pub struct Identity {
    pub name: String,
    pub kind: ToolKind,
}

impl Identity {
    pub fn new(name: &str, kind: ToolKind) -> Self {
        Self { name: name.to_owned(), kind }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Prose<'a> {
    /// Says nothing that the events do not.
    Noise,
    /// The model's own, without what the agent put around them.
    Words(&'a str),
    Notice(&'a str),
    /// The request is made again, so what it had streamed is void.
    Retry(&'a str),
}

/// What the usage in the answer to a prompt covers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Counting {
    Turn,
    /// As `Turn`, with thoughts left out of the output and the total.
    TurnWithoutThoughts,
    Process,
    LastRequest,
}

fn by_kind(call: &ToolCall, known: Option<&Identity>) -> Identity {
    let title = call.title.as_deref().unwrap_or("tool");
    match (call.tool_kind(), known) {
        (ToolKind::Other, Some(known)) => known.clone(),
        (ToolKind::Other, None) if title.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("mcp")) => {
            Identity::new(title, ToolKind::Mcp)
        }
        (ToolKind::Other, None) if delegation::names_tool(title) => Identity::new(title, ToolKind::Mcp),
        (ToolKind::Other, None) => Identity::new("other", ToolKind::Other),
        (kind, _) => Identity::new(call.kind.as_deref().unwrap_or_default(), kind),
    }
}
