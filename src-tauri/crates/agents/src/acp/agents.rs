//! One row for each agent.

pub mod antigravity;
pub mod copilot;
pub mod cursor;
pub mod custom;
pub mod gemini;
pub mod opencode;

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}
