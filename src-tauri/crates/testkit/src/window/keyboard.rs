//! Keys for what WebDriver cannot reach: native dialogs and menus, and a page whose process has been replaced.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ConnectionExt, EventMask, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyButMask, KeyPressEvent,
};

use super::{Desktop, native_key};
use crate::wait_until;

impl Desktop<'_> {
    /// Presses keys in turn, in the window whose title holds `title` or in its open menu. They are X11 key symbols.
    #[track_caller]
    pub fn press_in(&self, title: &str, symbols: &[u32]) {
        self.press_holding(self.window(title), KeyButMask::default(), symbols.iter().copied());
    }

    /// Presses each letter with Ctrl.
    #[track_caller]
    pub fn press_with_control_in(&self, title: &str, letters: &str) {
        self.press_holding(self.window(title), KeyButMask::CONTROL, letters.chars().map(u32::from));
    }

    /// Types a path of ASCII characters into a native file dialog, and confirms it.
    #[track_caller]
    pub fn choose_path(&self, title: &str, path: &Path) {
        let (dialog, path) = (self.window(title), path.to_str().unwrap());
        self.focus(Some(title));
        // The first slash opens the field, which drops keys until it is drawn. Copying shows what arrived.
        wait_until("the file dialog to hold the path", || {
            self.press_with_control_in(title, "a");
            self.press_holding(dialog, KeyButMask::default(), path.chars().map(u32::from));
            self.press_with_control_in(title, "ac");
            self.clipboard().trim_end_matches('/') == path
        });
        // GTK ignores Enter until it has looked the path up.
        wait_until("the file dialog to close", || {
            self.press_holding(dialog, KeyButMask::default(), [native_key::ENTER]);
            !self.titles().iter().any(|shown| shown.contains(title))
        });
    }

    fn press_holding(&self, event: u32, held: KeyButMask, symbols: impl IntoIterator<Item = u32>) {
        let setup = self.x11.setup();
        let count = setup.max_keycode - setup.min_keycode + 1;
        let map = self.x11.get_keyboard_mapping(setup.min_keycode, count).unwrap().reply().unwrap();
        let keys = || map.keysyms.chunks(map.keysyms_per_keycode.into());
        for symbol in symbols {
            let plain = keys().position(|key| key[0] == symbol).map(|place| (place, held));
            let shifted = || keys().position(|key| key[1] == symbol).map(|place| (place, held | KeyButMask::SHIFT));
            let (place, state) = plain.or_else(shifted).unwrap();
            let (detail, root) = (setup.min_keycode + place as u8, setup.roots[0].root);
            for response_type in [KEY_PRESS_EVENT, KEY_RELEASE_EVENT] {
                let key = KeyPressEvent {
                    response_type,
                    detail,
                    root,
                    event,
                    state,
                    same_screen: true,
                    ..Default::default()
                };
                // The press may have closed the window.
                drop(self.x11.send_event(false, event, EventMask::NO_EVENT, key).unwrap().check());
            }
        }
    }
}
