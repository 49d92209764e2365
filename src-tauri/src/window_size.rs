//! A project's window opens at the size of the last one that was closed.

use std::error::Error;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tauri::{AppHandle, LogicalSize, Manager, Window};

use crate::engines::Engines;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct WindowSize {
    pub width: u16,
    pub height: u16,
    pub maximized: bool,
}

impl WindowSize {
    pub const START: Self = Self { width: 880, height: 680, maximized: false };
    const PROJECT: Self = Self { width: 1440, height: 860, maximized: false };

    pub fn remembered(app: &AppHandle) -> Self {
        serde_json::from_slice(&std::fs::read(file(app)).unwrap_or_default()).unwrap_or(Self::PROJECT)
    }

    pub fn remember(window: &Window) {
        if let Err(error) = Self::save(window) {
            tracing::warn!(%error, "the window's size was not saved");
        }
    }

    fn save(window: &Window) -> Result<(), Box<dyn Error>> {
        let LogicalSize { width, height } = window.inner_size()?.to_logical(window.scale_factor()?);
        let size = match window.is_maximized()? {
            true => Self { maximized: true, ..Self::remembered(window.app_handle()) },
            false if window.is_minimized()? => return Ok(()),
            false => Self { width, height, maximized: false },
        };
        Ok(std::fs::write(file(window.app_handle()), serde_json::to_vec(&size)?)?)
    }
}

fn file(app: &AppHandle) -> PathBuf {
    app.state::<Engines>().own.home().join("window.json")
}
