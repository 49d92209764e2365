use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::{AgentChoice, AttemptId, Failure, FileChange, TurnId, UndoTarget, Usage};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ReviewScope {
    #[default]
    Uncommitted,
    /// The checked-out branch since it left `base`.
    Branch {
        base: String,
    },
    Commit {
        commit: String,
    },
    Turn {
        turn_id: TurnId,
    },
    Attempt {
        attempt_id: AttemptId,
    },
    Paths {
        paths: Vec<String>,
    },
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Default)]
#[serde(rename_all = "camelCase", default)]
#[ts(optional_fields)]
pub struct ReviewOptions {
    pub scope: ReviewScope,
    pub author: Option<AgentChoice>,
    pub rounds: Option<u32>,
    pub max_tokens: Option<u64>,
    pub max_cost_usd: Option<f64>,
    /// Findings below this do not force another round. Medium when absent.
    pub floor: Option<FindingSeverity>,
    /// Carries on the thread's review, in place of starting one.
    pub step: Option<ReviewStep>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ReviewStep {
    /// Goes on from the last finished round, asking again each reviewer that gave no word.
    Retry,
    Swap {
        reviewer: u32,
        with: AgentChoice,
    },
    Drop {
        reviewer: u32,
    },
    /// The author fixes these findings, and the reviewers verify them.
    Fix {
        findings: Vec<u32>,
    },
    /// One more pass by the reviewers.
    Recheck,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ScopePreview {
    /// Such as "retry-backoff against main".
    pub label: String,
    pub files: Vec<FileChange>,
    /// Ignored files and likely secrets, a sentence each.
    pub held_back: Vec<String>,
    /// Why an author cannot work on this scope.
    pub no_author: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum FindingSeverity {
    Low,
    Medium,
    High,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReviewVerdict {
    Clean,
    Findings,
    Incomplete,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingStatus {
    Open,
    /// By the author's word alone.
    Fixed,
    Verified,
    Disputed,
    /// Its reviewers conceded.
    Withdrawn,
    Unresolved,
    Dismissed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, Copy)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Speaker {
    /// An index into the review's reviewers.
    Reviewer {
        index: u32,
    },
    Author,
    User,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Raise,
    Agree,
    Fix,
    Rebut,
    Verify,
    Concede,
    Hold,
    Reply,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Remark {
    pub by: Speaker,
    pub round: u32,
    pub stance: Stance,
    /// A raised finding's title, in its author's wording.
    pub title: Option<String>,
    pub text: String,
    pub fix: Option<String>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Finding {
    pub id: u32,
    pub title: String,
    pub severity: FindingSeverity,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The file or the line does not exist.
    pub misplaced: bool,
    pub status: FindingStatus,
    /// The reviewers that raised it or agree.
    pub backers: Vec<u32>,
    pub exchange: Vec<Remark>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Reviewer {
    pub choice: AgentChoice,
    pub dropped: bool,
    /// Why it gave no word in the latest round.
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RoundUsage {
    pub round: u32,
    pub by: Speaker,
    pub usage: Usage,
    pub duration_ms: u64,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Review {
    pub scope: ReviewScope,
    pub label: String,
    /// What the reviewers were not shown, a sentence each.
    pub held_back: Vec<String>,
    pub reviewers: Vec<Reviewer>,
    pub author: Option<AgentChoice>,
    pub round: u32,
    pub max_rounds: u32,
    pub max_tokens: Option<u64>,
    /// Most severe first.
    pub findings: Vec<Finding>,
    /// Absent while the review is running.
    pub verdict: Option<ReviewVerdict>,
    /// Why it ended, as a sentence.
    pub ending: Option<String>,
    pub usage: Vec<RoundUsage>,
    /// Takes back all that the author wrote, over every run of the debate.
    pub undo: Option<UndoTarget>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum FindingAction {
    Dismiss,
    Reopen,
    Reply { text: String },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Markdown,
    Json,
    Sarif,
}

pub const DEFAULT_ROUNDS: u32 = 4;
pub const MAX_ROUNDS: u32 = 20;
pub const DEFAULT_FLOOR: FindingSeverity = FindingSeverity::Medium;

pub const SUMMARY_SECTIONS: [(&str, &[FindingStatus]); 6] = [
    ("Open", &[FindingStatus::Open, FindingStatus::Disputed]),
    ("Unresolved", &[FindingStatus::Unresolved]),
    ("Fixed, not yet verified", &[FindingStatus::Fixed]),
    ("Fixed and verified", &[FindingStatus::Verified]),
    ("Agreed after debate: no change needed", &[FindingStatus::Withdrawn]),
    ("Dismissed", &[FindingStatus::Dismissed]),
];
