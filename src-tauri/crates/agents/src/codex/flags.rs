//! The user's extra flags. Codex has hundreds of settings, so only those known to leave every guard alone may pass.

use tercet_protocol::{Failure, FailureCode};

use crate::flags::{self, Flag, switch, valued};

const FLAGS: &[Flag] =
    &[valued("-c"), valued("--config"), valued("--enable"), valued("--disable"), switch("--strict-config")];

const SETTINGS: &[&str] = &[
    "compact_prompt",
    "developer_instructions",
    "model",
    "model_auto_compact_token_limit",
    "model_context_window",
    "model_instructions_file",
    "model_provider",
    "model_reasoning_effort",
    "model_reasoning_summary",
    "model_verbosity",
    "openai_base_url",
    "service_tier",
    "tool_output_token_limit",
    "web_search",
];

/// Under `model_providers.NAME`. None holds a secret or names a program.
const PROVIDER_SETTINGS: &[&str] =
    &["base_url", "env_key", "name", "request_max_retries", "stream_idle_timeout_ms", "stream_max_retries", "wire_api"];

const FEATURES: &[&str] = &[
    "default_mode_request_user_input",
    "fast_mode",
    "image_generation",
    "memories",
    "multi_agent_v2",
    "prevent_idle_sleep",
    "shell_snapshot",
];

pub fn checked(flags: &str, read_only: bool) -> Result<Vec<String>, Failure> {
    let checked = flags::checked("Codex", FLAGS, flags, read_only)?;
    for (flag, value) in checked.iter().filter_map(|word| word.split_once('=')) {
        let name = value.split_once('=').map_or(value, |(name, _)| name).trim();
        let is_harmless =
            if matches!(flag, "-c" | "--config") { is_harmless_setting(name) } else { FEATURES.contains(&name) };
        if !is_harmless {
            let message =
                format!("Tercet does not pass {flag} {name} to Codex: it could loosen Ask, approvals or trust.");
            let hint = format!(
                "Remove it from the extra flags. These are allowed: {}.",
                [SETTINGS, FEATURES].concat().join(", ")
            );
            return Err(Failure::new(FailureCode::Unsupported, message, hint));
        }
    }
    Ok(checked)
}

fn is_harmless_setting(key: &str) -> bool {
    match key.split('.').collect::<Vec<_>>()[..] {
        [setting] => SETTINGS.contains(&setting),
        ["features", feature] => FEATURES.contains(&feature),
        ["model_providers", _, setting] => PROVIDER_SETTINGS.contains(&setting),
        _ => false,
    }
}
