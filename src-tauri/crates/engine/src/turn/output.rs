//! Structured output: the same instruction and the same check for every agent.

use std::path::Path;

use serde_json::Value;
use tercet_agents::text::read_file;
use tercet_protocol::{Failure, FailureCode};

use crate::prompts;
use crate::text::json_values;

pub(super) struct OutputSchema {
    text: String,
    validator: jsonschema::Validator,
}

impl OutputSchema {
    /// A `$ref` to another file or to the network is refused, never fetched.
    pub fn read(file: &Path) -> Result<Self, Failure> {
        let invalid = |error: &dyn std::error::Error| {
            Failure::bad_input(format!("{} is not a usable JSON Schema: {error}.", file.display()), "Correct the file.")
        };
        let text = read_file(file)?;
        let schema: Value = serde_json::from_str(&text).map_err(|error| invalid(&error))?;
        Ok(Self { validator: jsonschema::validator_for(&schema).map_err(|error| invalid(&error))?, text })
    }

    pub fn instruct(&self, message: &str) -> String {
        prompts::fill(prompts::OUTPUT_SCHEMA, &[("message", message), ("schema", &prompts::fenced(&self.text))])
    }

    /// The answer's last JSON value, or what is wrong with it.
    pub fn check(&self, answer: &str) -> Result<Value, String> {
        let value =
            serde_json::from_str(answer).ok().or_else(|| json_values(answer).pop()).ok_or("it holds no JSON.")?;
        let problems = self.validator.iter_errors(&value).take(5);
        let problems: Vec<String> =
            problems.map(|error| format!("{error} (at \"{}\").", error.instance_path())).collect();
        if problems.is_empty() { Ok(value) } else { Err(problems.join(" ")) }
    }
}

pub(super) fn misfit(problem: String) -> Failure {
    let message = format!("The answer does not fit the schema: {problem}");
    Failure::new(FailureCode::Agent, message, "Try again, or simplify the schema.")
}
