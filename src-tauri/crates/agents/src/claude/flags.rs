//! The extra flags that Claude Code may be given.

use crate::flags::{Flag, switch, valued, writing};

pub const ALLOWED: &[Flag] = &[
    switch("--allow-account-switch"),
    valued("--autocompact"),
    valued("--betas"),
    switch("--disable-slash-commands"),
    valued("--disallowed-tools"),
    valued("--disallowedTools"),
    valued("--effort"),
    switch("--exclude-dynamic-system-prompt-sections"),
    valued("--fallback-model"),
    valued("--max-budget-usd"),
    valued("--max-turns"),
    valued("--model"),
    valued("--name"),
    switch("--no-chrome"),
    switch("--strict-mcp-config"),
    valued("--system-prompt"),
    valued("--system-prompt-file"),
    switch("--verbose"),
    writing(valued("--agent")),
    writing(valued("--agents")),
    writing(switch("--chrome")),
    writing(valued("--debug-file")),
    writing(switch("--ide")),
    writing(valued("--plugin-dir")),
];
