//! A scripted agent, for the ACP agents that have no package to test with.
//!
//! The last line of a prompt is a JSON list of steps: `{"say": text}`, `{"update": update}`, `{"notify": message}`,
//! `{"ask": request}` (waits for the reply), `{"write": path}` (says the error's code if that fails),
//! `{"hear": method}` (waits for it), `{"await": path}` (waits for that file), `{"play": {"file", "perSecond"}}` (says
//! each text of a JSON list at that pace, with `{now}` as the time in milliseconds), and
//! `{"report": null}` (says its `args`, `env` and all it has `received`).

use serde_json::Value;

use crate::World;

const AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/acp-agent.mjs");

impl World {
    /// Installs it as `name`. `answers` maps a method to `{"result": …}`, `{"error": …}` or `"never"`.
    pub fn install_acp_agent(&self, name: &str, answers: &Value) {
        let answers = answers.to_string().replace('\'', r"'\''");
        let script = format!("#!/bin/sh\nSCRIPTED_ANSWERS='{answers}' exec node '{AGENT}' \"$@\"\n");
        self.write_program(self.agent_path().join(name), &script);
    }
}
