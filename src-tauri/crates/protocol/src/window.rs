//! What passes between a page and the native parts around it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ThreadId;

/// One of the page's actions, for the native menu.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[ts(optional_fields)]
pub struct MenuEntry {
    pub menu: String,
    pub name: String,
    /// Pressed with Ctrl, or Command on macOS. A capital letter stands for Shift as well.
    pub key: Option<String>,
    pub enabled: bool,
}

/// The user chose a menu item, or clicked a notification.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Cue {
    Action { name: String },
    Thread { thread_id: ThreadId },
}
