//! Switches off WebKitGTK's DMA-BUF renderer where it does harm.
//!
//! With NVIDIA's driver on Wayland it is reported to abort. With no GPU it composes every frame through an emulated one,
//! which takes several times as long as plain drawing.

use std::path::Path;

const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
const NVIDIA: &str = "/sys/module/nvidia";
/// The first render node, and what stands in for it with NVIDIA's driver and under WSL.
const SIGNS_OF_A_GPU: [&str; 3] = ["/dev/dri/renderD128", NVIDIA, "/dev/dxg"];

/// Call this before any thread starts.
pub fn choose() {
    let is_set = |name: &str| std::env::var_os(name).is_some();
    if cfg!(target_os = "linux") && needs_switch(is_set, |path| Path::new(path).exists()) {
        #[expect(unsafe_code, reason = "WebKit takes this setting only from the environment")]
        // SAFETY: the process has one thread, so nothing reads the environment meanwhile.
        unsafe {
            std::env::set_var(SWITCH, "1");
        }
    }
}

fn needs_switch(is_set: impl Fn(&str) -> bool, exists: impl Fn(&str) -> bool) -> bool {
    let would_abort = exists(NVIDIA) && is_set("WAYLAND_DISPLAY");
    !is_set(SWITCH) && (would_abort || !SIGNS_OF_A_GPU.into_iter().any(exists))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_nvidia_on_wayland_and_no_gpu_are_switched_and_the_users_value_wins() {
        let with = |there: &[&str]| needs_switch(|name| there.contains(&name), |path| there.contains(&path));
        assert!(with(&["WAYLAND_DISPLAY", NVIDIA]));
        assert!(with(&["DISPLAY"]));
        assert!(!with(&["WAYLAND_DISPLAY", "/dev/dri/renderD128"]));
        assert!(!with(&["DISPLAY", NVIDIA]));
        assert!(!with(&["WAYLAND_DISPLAY", NVIDIA, SWITCH]));
        assert!(!with(&["DISPLAY", SWITCH]));
    }
}
