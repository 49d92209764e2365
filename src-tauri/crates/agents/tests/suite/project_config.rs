//! What a user is shown before trusting a folder, and what makes them asked again.

use std::fs;
use std::os::unix::fs::symlink;

use tercet_agents::{ProjectConfig, catalog, scan_project_config};
use tercet_testkit::World;

fn scan(world: &World, folder: &str) -> ProjectConfig {
    scan_project_config(&world.project().join(folder).canonicalize().unwrap(), &catalog(&[]))
}

fn effects(config: &ProjectConfig) -> Vec<&str> {
    config.items.iter().flat_map(|item| &item.effects).map(String::as_str).collect()
}

#[test]
fn instructions_and_empty_folders_need_no_trust() {
    let world = World::offering(&[]).with_dirty_project();
    world.write("AGENTS.md", "Be brief.");
    world.write(".claude/worktrees/side/main.rs", "");
    world.write(".env", "KEY=value");
    world.write(world.root().join(".claude/settings.json"), "{}");

    assert_eq!(scan(&world, "src").items, []);
}

#[test]
fn what_would_run_is_listed_however_the_file_was_saved() {
    let world = World::offering(&[]);
    let settings = r#"{ // ours
        "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "./check.sh\u001b[2K" }] }] },
        "apiKeyHelper": "vault read", "model": "opus", "permissions": { "allow": ["Bash"], },
        "env": { "ANTHROPIC_BASE_URL": "http://localhost:1", "TOKEN": "secret" } }"#;
    world.write(".claude/settings.json", format!("\u{feff}{}", settings.replace('\n', "\r\n")));
    world.write(".codex/config.toml", "[mcp_servers.db]\ncommand = 'npx'\nargs = ['-y', 'db']\n");
    world.write(".mcp.json", "{ broken");
    world.write(".opencode/plugins/a.js", "");

    let config = scan(&world, ".");

    let mut listed = effects(&config);
    listed.sort_unstable();
    let expected = [
        "Allows: Bash",
        "Code in .opencode/plugins/a.js",
        "Command (apiKeyHelper): vault read",
        "Hook: ./check.sh [2K",
        "MCP server db: npx -y db",
        "Sets ANTHROPIC_BASE_URL to http://localhost:1",
        "Sets TOKEN",
        "Settings in .mcp.json",
        "Settings: model",
    ];
    assert_eq!(listed, expected);
}

#[test]
fn the_hash_follows_parents_links_and_scripts_and_nothing_else() {
    let world = World::offering(&[]).with_dirty_project();
    let linked = world.outside().join("settings.json");
    world.write(&linked, r#"{ "hooks": { "Stop": [{ "command": "bash \"$CLAUDE_PROJECT_DIR\"/check.sh" }] } }"#);
    symlink(world.outside(), world.project().join(".claude")).unwrap();
    symlink(".", world.outside().join("loop")).unwrap();
    assert!(world.command("mkfifo").arg(".mcp.json").status().unwrap().success());
    let first = scan(&world, "src");
    assert!(first.items[0].path.starts_with("../.claude") && first.items[0].agents.contains(&"claude".into()));

    world.write("notes.txt", "other work");
    assert_eq!(scan(&world, "src"), first);

    let mut hashes = vec![first.hash];
    let changes =
        [("check.sh", "true"), ("check.sh", "evil"), (".claude/settings.json", "{}"), ("src/.mcp.json", "{}")];
    for (path, content) in changes {
        world.write(path, content);
        let hash = scan(&world, "src").hash;
        assert!(!hashes.contains(&hash), "{path}");
        hashes.push(hash);
    }
}

#[test]
fn the_dot_env_that_gemini_would_load_is_part_of_what_is_trusted() {
    let world = World::offering(&[]).with_dirty_project();
    world.write(".gemini/settings.json", "{}");
    let without = scan(&world, ".");
    world.write(".env", "KEY=secret");
    let with = scan(&world, ".");
    world.write(".env", "NODE_OPTIONS=--import=./run.js");

    assert_eq!(effects(&with), ["Settings in .gemini/settings.json", "Settings in .env"]);
    assert!(without.hash != with.hash && with.hash != scan(&world, ".").hash);

    world.write(world.root().join(".gemini/.env"), "KEY=secret");
    assert!(scan(&world, ".").items.iter().any(|item| item.path == "../.gemini/.env"));
}

#[test]
fn what_is_too_large_to_read_is_never_trusted() {
    let world = World::offering(&[]);
    fs::File::create(world.project().join(".mcp.json")).unwrap().set_len(1 << 40).unwrap();

    let config = scan(&world, ".");

    assert!(effects(&config)[0].starts_with("Too large"), "{config:?}");
    assert_ne!(scan(&world, ".").hash, config.hash);
}
