use std::ffi::OsStr;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::process::Command;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, ImageFormat, InputFocus, MapState,
};
use x11rb::rust_connection::{DefaultStream, RustConnection};

use crate::service::Service;
use crate::{World, wait_for};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Theme {
    Light,
    Dark,
}

/// A virtual screen and a session bus. It has no window manager, and does what little of one a test needs.
pub struct Desktop<'world> {
    world: &'world World,
    theme: Theme,
    pub(super) x11: RustConnection,
    bus: Service,
    screen: Service,
}

impl<'world> Desktop<'world> {
    pub fn new(world: &'world World, theme: Theme) -> Self {
        // Only the abstract socket, which belongs to this network namespace: the one in /tmp would be shared.
        let arguments = ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "unix", "-noreset"];
        let screen = Service::start("Xvfb", &arguments);
        let socket = format!("--address=unix:dir={}", world.root().display());
        let bus = Service::start("dbus-daemon", &["--session", "--nofork", "--print-address", &socket]);
        let display = SocketAddr::from_abstract_name(format!("/tmp/.X11-unix/X{}", screen.address)).unwrap();
        let (stream, _) = DefaultStream::from_unix_stream(UnixStream::connect_addr(&display).unwrap()).unwrap();
        let x11 = RustConnection::connect_to_stream(stream, 0).unwrap();
        Self { world, theme, x11, bus, screen }
    }

    pub fn world(&self) -> &'world World {
        self.world
    }

    /// Like [`World::command`], on this desktop.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.world.command(program);
        command
            .env("DISPLAY", format!(":{}", self.screen.address))
            .env("DBUS_SESSION_BUS_ADDRESS", &self.bus.address)
            .env("GTK_THEME", if self.theme == Theme::Dark { "Adwaita:dark" } else { "Adwaita" })
            .env("NO_AT_BRIDGE", "1");
        command
    }

    pub fn bus_address(&self) -> &str {
        &self.bus.address
    }

    /// The titles of the native windows that are showing, sorted.
    pub fn titles(&self) -> Vec<String> {
        let mut titles: Vec<String> = self.windows().into_iter().map(|(_, title)| title).collect();
        titles.sort();
        titles
    }

    /// Presses the close button of the window whose title holds `title`.
    #[track_caller]
    pub fn close_window(&self, title: &str) {
        let window = self.window(title);
        let request = [self.atom("WM_DELETE_WINDOW"), x11rb::CURRENT_TIME, 0, 0, 0];
        let event = ClientMessageEvent::new(32, window, self.atom("WM_PROTOCOLS"), request);
        self.x11.send_event(false, window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }

    /// Puts the window whose title holds `title` in front. With none, the user is in another program.
    #[track_caller]
    pub fn focus(&self, title: Option<&str>) {
        let window = title.map_or(x11rb::NONE, |title| self.window(title));
        self.x11.set_input_focus(InputFocus::NONE, window, x11rb::CURRENT_TIME).unwrap().check().unwrap();
    }

    pub fn shows_menu(&self) -> bool {
        self.showing(true).into_iter().next().is_some()
    }

    /// Every `step`th line of the screen, a pixel after the other: cheap enough to watch a launch with.
    pub fn scan_lines(&self, step: usize) -> Vec<u32> {
        let screen = &self.x11.setup().roots[0];
        let ask =
            |y| self.x11.get_image(ImageFormat::Z_PIXMAP, screen.root, 0, y, screen.width_in_pixels, 1, !0).unwrap();
        let lines: Vec<_> = (0..screen.height_in_pixels.cast_signed()).step_by(step).map(ask).collect();
        let bytes = lines.into_iter().map(|line| line.reply().unwrap().data).collect::<Vec<_>>().concat();
        bytes.as_chunks().0.iter().map(|&pixel| u32::from_ne_bytes(pixel)).collect()
    }

    pub(super) fn resize_windows(&self, width: u32, height: u32) {
        let size = ConfigureWindowAux::new().width(width).height(height);
        for (window, _) in self.windows() {
            self.x11.configure_window(window, &size).unwrap().check().unwrap();
        }
    }

    #[track_caller]
    pub(super) fn window(&self, title: &str) -> u32 {
        wait_for(title, || self.windows().into_iter().find(|(_, shown)| shown.contains(title))).0
    }

    fn windows(&self) -> Vec<(u32, String)> {
        self.showing(false)
    }

    fn showing(&self, popups: bool) -> Vec<(u32, String)> {
        let (root, name) = (self.x11.setup().roots[0].root, self.atom("_NET_WM_NAME"));
        let describe = |window: u32| {
            let attributes = self.x11.get_window_attributes(window).ok()?.reply().ok()?;
            let title = self.x11.get_property(false, window, name, AtomEnum::ANY, 0, 1024).ok()?.reply().ok()?.value;
            let shown = attributes.map_state == MapState::VIEWABLE && attributes.override_redirect == popups;
            shown.then(|| (window, String::from_utf8_lossy(&title).into()))
        };
        self.x11.query_tree(root).unwrap().reply().unwrap().children.into_iter().filter_map(describe).collect()
    }

    pub(super) fn atom(&self, name: &str) -> u32 {
        self.x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }
}
