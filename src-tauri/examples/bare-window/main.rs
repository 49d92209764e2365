//! A Tauri window with a static page and nothing else: the baseline for launch time and memory.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("src-tauri/examples/bare-window/tauri.conf.json"))
}
