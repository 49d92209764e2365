//! Saves settings with tauri-plugin-store. The engine reads the file itself, as the command line does.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};
use tauri::{AppHandle, Manager};
use tauri_plugin_store::StoreExt;
use tercet_engine::Engine;
use tercet_protocol::{Failure, FailureCode, Settings, Update};

use crate::{commands, pump};

/// Every window hears of the change.
pub fn change(app: &AppHandle, edit: impl FnOnce(&mut Settings)) -> Result<(), Failure> {
    app.state::<Arc<Engine>>().change_settings(edit, |path, settings| {
        save(app, path, settings).map_err(|error| {
            let message = format!("The settings could not be saved to {}: {error}.", path.display());
            Failure::new(FailureCode::Storage, message, "Check that the disk has room and that you can write there.")
        })
    })?;
    pump::to_all(app, &[Update::Settings, Update::Agents]);
    commands::find_new_agents(app);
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
