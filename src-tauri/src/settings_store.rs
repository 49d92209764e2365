//! Saves settings with tauri-plugin-store. The engine reads the file itself, as the command line does.

use std::error::Error;
use std::path::Path;

use serde_json::{Map, Value};
use tauri::{AppHandle, Manager, Window};
use tauri_plugin_store::StoreExt;
use tercet_protocol::{Failure, FailureCode, Settings, Update};

use crate::{commands, pump, windows};

/// Every window hears of the change.
pub fn change(window: &Window, edit: impl FnOnce(&mut Settings)) -> Result<(), Failure> {
    let (app, engine) = (window.app_handle(), windows::engine_of(window));
    let report = engine.change_settings(edit, |path, settings| {
        save(app, path, settings).map_err(|error| {
            let message = format!("The settings could not be saved to {}: {error}.", path.display());
            Failure::new(FailureCode::Storage, message, "Check that the disk has room and that you can write there.")
        })
    })?;
    let notice = report.map(|message| Update::Notice { message });
    pump::to_all(app, &[&[Update::Settings, Update::Agents], notice.as_slice()].concat());
    commands::find_new_agents(app, engine);
    Ok(())
}

/// The store is closed again, or at exit it would write over any edit made by hand since.
fn save(app: &AppHandle, path: &Path, settings: &Settings) -> Result<(), Box<dyn Error>> {
    let fields: Map<String, Value> = serde_json::from_value(serde_json::to_value(settings)?)?;
    let store = app.store_builder(path).disable_auto_save().create_new().build()?;
    fields.into_iter().for_each(|(key, value)| store.set(key, value));
    let saved = store.save();
    store.close_resource();
    Ok(saved?)
}
