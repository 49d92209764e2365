//! The `delegate` tool: how it is described, which calls it takes, and what it answers.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations, object};
use serde::Deserialize;
use serde_json::{Value, json};
use tercet_agents::delegation::TOOL;
use tercet_protocol::{AgentChoice, AgentStatus, Failure, FailureCode, Outcome, ReadOnlyHold, SignIn};

use super::Reply;
use crate::roster::enabled_agent;
use crate::{Engine, prompts};

/// Some agents know hundreds.
const MODELS_NAMED: usize = 6;

/// What callers may ask for.
pub(crate) struct Offer {
    pub engine: Arc<Engine>,
    pub allow_fix: bool,
    /// What the tool declares. Clients run such tools side by side, and may not ask their user.
    pub read_only_hint: bool,
}

/// A call that has been checked.
#[derive(Clone, PartialEq)]
pub(crate) struct Order {
    pub choice: AgentChoice,
    pub task: String,
    pub writes: bool,
}

#[derive(Deserialize)]
struct Arguments {
    agent: String,
    task: String,
    mode: Option<JobMode>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum JobMode {
    Ask,
    Fix,
}

impl Offer {
    pub(super) fn tool(&self) -> Result<Tool, Failure> {
        let agents = self.agents()?;
        let (modes, effect) = if self.allow_fix {
            (json!(["ask", "fix"]), "In mode \"ask\" it only reads. In mode \"fix\" it may edit, one job at a time.")
        } else {
            (json!(["ask"]), "It only reads, and changes nothing.")
        };
        let roster: String = agents.iter().map(|agent| format!("\n- {}", describe(agent))).collect();
        let description = format!(
            "Hands a task to a coding agent in this project, waits, and returns its final answer. {effect} It knows \
             nothing of your conversation, and may take many minutes. The agents:{roster}"
        );
        let schema = json!({
            "type": "object",
            "properties": {
                "agent": {
                    "type": "string",
                    "description": format!("One of: {}. To choose its model, write AGENT:MODEL.", ids(&agents)),
                },
                "task": { "type": "string", "description": "What to do and what to report, with all the context." },
                "mode": { "type": "string", "enum": modes },
            },
            "required": ["agent", "task", "mode"],
        });
        let annotations = ToolAnnotations::new().read_only(self.read_only_hint);
        Ok(Tool::new(TOOL, description, object(schema)).annotate(annotations))
    }

    /// Checks a call against the settings as they are now.
    pub(super) fn accept(&self, arguments: JsonObject) -> Result<Order, Failure> {
        let Arguments { agent, task, mode } = serde_json::from_value(Value::Object(arguments)).map_err(|error| {
            Failure::bad_input(format!("The arguments are wrong: {error}."), "Give agent, task and mode.")
        })?;
        let writes = mode == Some(JobMode::Fix);
        if writes && !self.allow_fix {
            return Err(Failure::bad_input("The user has not allowed edits.", "Use mode \"ask\"."));
        }
        if task.trim().is_empty() {
            return Err(Failure::bad_input("The task is empty.", "Say what the agent should do."));
        }
        let hint = format!("Choose from: {}.", ids(&self.agents()?));
        let mut choice: AgentChoice =
            agent.parse().map_err(|_| Failure::bad_input(format!("\"{agent}\" names no agent."), &hint))?;
        let settings = self.engine.settings()?;
        let agent =
            enabled_agent(&settings, &choice.agent).map_err(|failure| Failure { hint: hint.clone(), ..failure })?;
        let status = self.engine.status(&settings, &agent);
        match status.read_only {
            _ if status.path.is_none() => {
                Err(Failure::new(FailureCode::NotInstalled, format!("{} is not installed.", status.name), hint))
            }
            ReadOnlyHold::NotHeld { reason } if !writes => Err(Failure::new(FailureCode::Unsupported, reason, hint)),
            _ => {
                choice.agent = status.id;
                Ok(Order { choice, task, writes })
            }
        }
    }

    fn agents(&self) -> Result<Vec<AgentStatus>, Failure> {
        let mut agents = self.engine.agents()?;
        agents.retain(|agent| agent.can_take(!self.allow_fix));
        Ok(agents)
    }
}

impl Order {
    /// The task is quoted, so that no agent takes it for one of its own commands.
    pub fn prompt(&self) -> String {
        prompts::fill(prompts::WORKER, &[("task", &prompts::fenced(&self.task))])
    }
}

pub(crate) fn reply(outcome: Outcome, error: Option<&Failure>, answer: &str) -> Reply {
    let why = match (outcome, error) {
        (Outcome::Finished, _) if answer.is_empty() => return Ok("The agent finished without a word.".into()),
        (Outcome::Finished, _) => return Ok(answer.to_owned()),
        (_, Some(failure)) => format!("The job failed: {failure}"),
        (_, None) => "The user stopped this job.".to_owned(),
    };
    Err(if answer.is_empty() { why } else { format!("{why}\n\nThe agent had said:\n{}", prompts::fenced(answer)) })
}

fn ids(agents: &[AgentStatus]) -> String {
    let ids: Vec<&str> = agents.iter().map(|agent| agent.id.as_str()).collect();
    if ids.is_empty() { "none, since no agent is installed and switched on".into() } else { ids.join(", ") }
}

fn describe(agent: &AgentStatus) -> String {
    let models: Vec<&str> = agent.models.iter().take(MODELS_NAMED).map(|model| model.id.as_str()).collect();
    let notes = [
        Some(format!("{}: {}", agent.id, agent.name)),
        (!agent.can_take(true)).then(|| "mode \"fix\" only".to_owned()),
        (agent.sign_in == SignIn::SignedOut).then(|| "signed out when last seen".to_owned()),
        (!models.is_empty()).then(|| format!("models such as {}", models.join(", "))),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
