//! WebKitGTK's DMA-BUF renderer is reported to abort with NVIDIA's driver on Wayland.

use std::ffi::OsString;
use std::path::Path;

const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// Call this before any thread starts.
pub fn avoid_known_crash() {
    if needs_switch(|name| std::env::var_os(name), Path::new("/sys/module/nvidia").exists()) {
        #[expect(unsafe_code, reason = "WebKit takes this setting only from the environment")]
        // SAFETY: the process has one thread, so nothing reads the environment meanwhile.
        unsafe {
            std::env::set_var(SWITCH, "1");
        }
    }
}

fn needs_switch(variable: impl Fn(&str) -> Option<OsString>, has_nvidia: bool) -> bool {
    has_nvidia && variable("WAYLAND_DISPLAY").is_some() && variable(SWITCH).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_nvidia_on_wayland_is_switched_and_the_users_value_wins() {
        let with = |names: &[&str], nvidia| needs_switch(|name| names.contains(&name).then(|| "0".into()), nvidia);
        assert!(with(&["WAYLAND_DISPLAY"], true));
        assert!(!with(&["WAYLAND_DISPLAY"], false));
        assert!(!with(&["DISPLAY"], true));
        assert!(!with(&["WAYLAND_DISPLAY", SWITCH], true));
    }
}
