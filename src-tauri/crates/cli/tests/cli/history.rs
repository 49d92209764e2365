//! Search, export, import, usage, and keeping threads in order.

use serde_json::Value;
use tercet_protocol::ThreadSummary;
use tercet_testkit::{Cli, Step};

use crate::shell::*;

#[test]
fn a_terminal_session_is_imported_continued_found_exported_and_deleted() {
    let world = world();
    let run = |args: &[&str]| tercet(&world, args).exits(0);
    let prompt = world.script("flag", [Step::text("Pass --dry-run (重试).")]);
    assert!(world.command(world.program(Cli::Claude)).args(["-p", &prompt]).output().unwrap().status.success());
    run(&["import", "--list"]).prints("1 new message");
    tercet(&world, &["import", "absent"]).exits(2).tells("no new terminal session");
    run(&["import"]).tells("Imported 1 session.");
    assert_eq!(run(&["import", "--json"]).stdout, "[]\n");
    run(&["ask", "--resume", "And then?"]);

    run(&["search", "--dry-run", "(重试"]).prints("claude: Pass --dry-run");
    assert_eq!(run(&["search", "absent", "--json"]).stdout, "[]\n");
    run(&["export"]).prints("> And then?");
    assert_eq!(run(&["export", "--json"]).json::<Value>()["messages"][1]["prompt"], "And then?");
    run(&["usage"]).prints("claude  1 turn, ");
    assert_eq!(run(&["usage", "--json", "--days", "2"]).json::<Value>()["total"]["turns"], 1);
    run(&["threads", "terminal"]).prints("claude --resume ");

    let id = &run(&["threads", "--json"]).json::<Vec<ThreadSummary>>()[0].id;
    run(&["threads", "rename", id, "Flags"]);
    run(&["threads", "pin", id]);
    run(&["threads"]).prints("Flags (pinned)");
    run(&["threads", "archive", id]);
    assert_eq!(run(&["threads"]).tells("--archived lists 1 thread more").stdout, "");

    std::fs::rename(world.project(), world.root().join("moved")).unwrap();
    let mut claim = command(&world, &["threads", "claim", "../project"]);
    claim.current_dir(world.root().join("moved"));
    Running::new(claim).end().exits(0).tells("now has the 1 thread");
    std::fs::create_dir(world.project()).unwrap();
    tercet(&world, &["-C", "../moved", "threads", "delete", id]).exits(2).tells("--yes");
    run(&["-C", "../moved", "threads", "delete", id, "--yes"]);
    run(&["-C", "../moved", "threads", "--archived"]).tells("No thread is archived");
}
