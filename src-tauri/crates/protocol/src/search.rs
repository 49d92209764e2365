use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{AgentId, RunId, ThreadId, Timestamp};

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SearchHit {
    pub thread_id: ThreadId,
    pub title: String,
    /// Absent for a hit in the title.
    pub run_id: Option<RunId>,
    pub source: HitSource,
    /// Who wrote a reply.
    pub agent: Option<AgentId>,
    pub at: Timestamp,
    /// One line around the first match: what comes before it, the match, and what comes after.
    pub excerpt: (String, String, String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HitSource {
    Title,
    Prompt,
    Reply,
    Finding,
}
