//! Another program on the desktop, which reads the clipboard or has a file dragged out of it.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
    SelectionRequestEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::Desktop;
use crate::wait_for;

const XDND_VERSION: u32 = 5;

impl Desktop<'_> {
    /// The text on the clipboard, which is empty if there is none.
    pub fn clipboard(&self) -> String {
        let (own, clipboard) = (self.hidden_window(), self.atom("CLIPBOARD"));
        self.x11.convert_selection(own, clipboard, self.atom("UTF8_STRING"), clipboard, CURRENT_TIME).unwrap();
        while !matches!(self.next_event("the clipboard"), Event::SelectionNotify(event) if event.requestor == own) {}
        let text = self.x11.get_property(true, own, clipboard, AtomEnum::ANY, 0, 1 << 20).unwrap().reply().unwrap();
        String::from_utf8_lossy(&text.value).into()
    }

    /// Drags files to a point of the screen, in the window whose title holds `title`, and lets go once it takes them.
    #[track_caller]
    pub fn drop_files(&self, title: &str, [x, y]: [u32; 2], files: &[&Path]) {
        let (target, own) = (self.window(title), self.hidden_window());
        let tell = |message: &str, [a, b, c, d]: [u32; 4]| {
            let event = ClientMessageEvent::new(32, target, self.atom(message), [own, a, b, c, d]);
            self.x11.send_event(false, target, EventMask::NO_EVENT, event).unwrap();
        };
        let address = |file: &&Path| format!("file://{}\r\n", file.display()).replace(' ', "%20");
        let list: String = files.iter().map(address).collect();
        let hear = |message: &str| loop {
            match self.next_event(message) {
                Event::SelectionRequest(request) => self.hand_over(&request, &list),
                Event::ClientMessage(event) if event.type_ == self.atom(message) => break event.data.as_data32(),
                _ => {}
            }
        };

        self.x11.set_selection_owner(own, self.atom("XdndSelection"), CURRENT_TIME).unwrap();
        tell("XdndEnter", [XDND_VERSION << 24, self.atom("text/uri-list"), NONE, NONE]);
        wait_for("the window to take the files", || {
            tell("XdndPosition", [0, x << 16 | y, CURRENT_TIME, self.atom("XdndActionCopy")]);
            (hear("XdndStatus")[1] & 1 == 1).then_some(())
        });
        tell("XdndDrop", [0, CURRENT_TIME, 0, 0]);
        hear("XdndFinished");
    }

    fn hand_over(&self, request: &SelectionRequestEvent, text: &str) {
        let SelectionRequestEvent { time, requestor, selection, target, property, .. } = *request;
        self.x11.change_property8(PropMode::REPLACE, requestor, property, target, text.as_bytes()).unwrap();
        let response_type = SELECTION_NOTIFY_EVENT;
        let done = SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
        self.x11.send_event(false, requestor, EventMask::NO_EVENT, done).unwrap();
    }

    fn hidden_window(&self) -> u32 {
        let (window, root) = (self.x11.generate_id().unwrap(), self.x11.setup().roots[0].root);
        self.x11
            .create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())
            .unwrap();
        window
    }

    #[track_caller]
    fn next_event(&self, what: &str) -> Event {
        self.x11.flush().unwrap();
        wait_for(what, || self.x11.poll_for_event().unwrap())
    }
}
