//! A desktop's notification service, on the test's own session bus.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};

use tercet_testkit::wait_for;
use tercet_testkit::window::Desktop;
use zbus::blocking::{Connection, connection};
use zbus::zvariant::OwnedValue;

const NAME: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";

#[derive(Debug)]
pub struct Shown {
    id: u32,
    pub summary: String,
    pub body: String,
    actions: Vec<String>,
}

struct Service {
    count: u32,
    shown: Sender<Shown>,
}

/// The sender, what it replaces, its icon, summary, body, actions, hints and time-out.
type Notify = (String, u32, String, String, String, Vec<String>, HashMap<String, OwnedValue>, i32);

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Service {
    fn get_capabilities(&self) -> Vec<&str> {
        vec!["actions", "body", "body-markup"]
    }

    fn notify(&mut self, call: Notify) -> u32 {
        let (_, _, _, summary, body, actions, ..) = call;
        self.count += 1;
        drop(self.shown.send(Shown { id: self.count, summary, body, actions }));
        self.count
    }
}

pub struct Notifications {
    bus: Connection,
    shown: Receiver<Shown>,
}

impl Notifications {
    pub fn serve(desktop: &Desktop) -> Self {
        let (sender, shown) = channel();
        let bus = connection::Builder::address(desktop.bus_address()).unwrap().name(NAME).unwrap();
        Self { bus: bus.serve_at(PATH, Service { count: 0, shown: sender }).unwrap().build().unwrap(), shown }
    }

    #[track_caller]
    pub fn next(&self) -> Shown {
        wait_for("a notification", || self.shown.try_recv().ok())
    }

    pub fn click(&self, shown: &Shown) {
        self.bus.emit_signal(None::<&str>, PATH, NAME, "ActionInvoked", &(shown.id, &shown.actions[0])).unwrap();
    }
}
