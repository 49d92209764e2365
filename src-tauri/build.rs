fn main() {
    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    // Without this, a file added to the page triggers no rebuild.
    println!("cargo:rerun-if-changed=ui/dist");
    // The default pattern assumes that Cargo.toml is in src-tauri, and silently finds no capability.
    let attributes = tauri_build::Attributes::new().capabilities_path_pattern("./src-tauri/capabilities/**/*");
    tauri_build::try_build(attributes).expect("tauri-build failed");
}
