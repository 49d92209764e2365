//! The native menu, built from the page's own list of actions. On macOS it is the menu bar. Elsewhere it opens from a
//! button, so that no bar sits above the page.

use tauri::menu::{AboutMetadata, IsMenuItem, Menu, MenuEvent, MenuItem, Submenu, SubmenuBuilder};
use tauri::{AppHandle, LogicalPosition, Manager, Window, Wry};
use tercet_protocol::{Cue, MenuEntry};

use crate::pump;

/// By custom, macOS has these in the menu that bears the app's name.
const SETTINGS: &str = "Settings";
const QUIT: &str = "Quit";

/// With a place, opens the menu there. With none, makes it the menu bar.
pub fn show(window: &Window, entries: &[MenuEntry], place: Option<LogicalPosition<f64>>) -> tauri::Result<()> {
    let menu = Menu::new(window)?;
    match place {
        Some(place) => {
            add_submenus(window, &menu, entries.iter())?;
            window.popup_menu_at(&menu, place)
        }
        None => {
            add_submenus(window, &menu, entries.iter().filter(|entry| ![SETTINGS, QUIT].contains(&&*entry.name)))?;
            menu.prepend(&app_menu(window, entries)?)?;
            menu.insert(&edit_menu(window)?, 2)?;
            let windows = SubmenuBuilder::new(window, "Window").minimize().maximize().fullscreen().close_window();
            menu.insert(&windows.build()?, menu.items()?.len() - 1)?;
            window.app_handle().set_menu(menu).map(drop)
        }
    }
}

pub fn on_event(app: &AppHandle, event: MenuEvent) {
    if let Some((label, name)) = event.id().as_ref().split_once('/') {
        pump::cue(app, label, Cue::Action { name: name.into() });
    }
}

fn add_submenus<'a>(
    window: &Window,
    menu: &Menu<Wry>,
    entries: impl Iterator<Item = &'a MenuEntry>,
) -> tauri::Result<()> {
    for group in entries.collect::<Vec<_>>().chunk_by(|one, next| one.menu == next.menu) {
        let submenu = Submenu::new(window, &group[0].menu, true)?;
        group.iter().try_for_each(|entry| submenu.append(&item(window, entry)?))?;
        menu.append(&submenu)?;
    }
    Ok(())
}

fn item(window: &Window, entry: &MenuEntry) -> tauri::Result<MenuItem<Wry>> {
    let keys = entry.key.as_ref().map(|key| {
        let shift = if key.chars().all(char::is_uppercase) { "Shift+" } else { "" };
        format!("CmdOrCtrl+{shift}{key}")
    });
    MenuItem::with_id(window, format!("{}/{}", window.label(), entry.name), &entry.name, entry.enabled, keys)
}

/// Its Quit is the page's, as the system's own would not ask first.
fn app_menu(window: &Window, entries: &[MenuEntry]) -> tauri::Result<Submenu<Wry>> {
    let named = |name: &str| entries.iter().find(|entry| entry.name == name).map(|entry| item(window, entry));
    let (settings, quit) = (named(SETTINGS).transpose()?, named(QUIT).transpose()?);
    let [settings, quit] = [&settings, &quit].map(|item| item.as_ref().map(|item| item as &dyn IsMenuItem<Wry>));
    let first = SubmenuBuilder::new(window, "Tercet").about(Some(AboutMetadata::default())).separator();
    first
        .items(settings.as_slice())
        .services()
        .separator()
        .hide()
        .hide_others()
        .separator()
        .items(quit.as_slice())
        .build()
}

/// Without these items, the usual keys do nothing in a text field on macOS.
fn edit_menu(window: &Window) -> tauri::Result<Submenu<Wry>> {
    SubmenuBuilder::new(window, "Edit").undo().redo().separator().cut().copy().paste().select_all().build()
}
