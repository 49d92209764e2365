//! How the conversation reads: Markdown, scrolling, and the card after a fix.

use serde_json::json;
use tercet_testkit::window::{App, Target, key};
use tercet_testkit::{Cli, Gate, Step, World, wait_until};

use crate::inspect::inspect;
use crate::support::*;

const SCROLLER: &str = "const box = document.querySelector('[aria-label=Conversation]');";
const AT_END: &str = "return box.scrollHeight - box.scrollTop - box.clientHeight < 8";

fn paragraphs(name: &str, count: usize) -> Step {
    Step::text((0..count).map(|number| format!("{name} paragraph {number}.\n\n")).collect::<String>())
}

fn scroll_top(app: &App) -> f64 {
    app.script(&format!("{SCROLLER} await new Promise(requestAnimationFrame); return box.scrollTop"))
}

#[test]
fn markdown_is_drawn_as_it_streams_and_copied_and_a_line_opens_the_editor() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let (editor, opened) = (world.outside().join("editor"), world.outside().join("opened"));
    world.write_program(&editor, &format!("#!/bin/sh\necho \"$@\" > {}\n", opened.display()));
    let answer = "## Why\n\nSee src/greeting.txt:1. It is **slow**.\n\n- [x] Read `batch`\n- [ ] Send it\n\n\
                  | Step | Time |\n|---|--:|\n| Read | 2 ms |\n\n```rust\nfn main() {\n";
    let gate = Gate::new();
    let rest = Step::text("    send(\"batch\", 3);\n}\n```");
    let app = open(&world);
    app.click(Target::button("Settings"));
    app.type_in(Target::field("Editor"), &format!("{} {{file}}:{{line}}", editor.display()));
    app.press(&[key::ESCAPE]);

    app.send(&world.script("why", [Step::thinking("A private thought."), Step::text(answer), Step::gate(&gate), rest]));
    for (element, text) in [("td", "2 ms"), ("li:has([aria-label=Done])", "Read batch"), ("pre code", "fn main() {")] {
        app.wait_for(Target::named(element, text));
    }
    gate.open();
    app.wait_for_outcome("finished");

    app.wait_for(Target::named("pre span[style*=syntax-keyword]", "fn"));
    app.click(Target::button("Copy table"));
    app.wait_for_clipboard("Step\tTime\nRead\t2 ms");
    app.click(Target::button("Copy code"));
    app.wait_for_clipboard("fn main() {\n    send(\"batch\", 3);\n}");
    assert!(!app.text(CONVERSATION).contains("A private thought."));
    app.click(Target::button("Thought"));
    app.hear("A private thought.");
    app.screenshot("markdown");
    app.click(Target::named("[role=link]", "src/greeting.txt:1"));
    wait_until("the editor", || opened.exists() && world.read(&opened).ends_with("src/greeting.txt:1\n"));
}

#[test]
fn the_view_follows_a_stream_until_the_user_scrolls_up() {
    let world = World::offering(&[Cli::Codex]);
    let gate = Gate::new();
    let app = open(&world);
    app.send(&world.script("long", [paragraphs("Early", 80), Step::gate(&gate), paragraphs("Late", 80)]));
    app.hear("Early paragraph 79.");
    app.wait_for_script(&format!("{SCROLLER} {AT_END}"));

    app.press(&[key::PAGE_UP]);
    app.wait_for(Target::button("Latest"));
    let place = scroll_top(&app);
    gate.open();
    app.hear("Late paragraph 79.");
    app.wait_for(Target::button("Send"));

    assert_eq!(scroll_top(&app), place);
    app.click(Target::button("Latest"));
    app.wait_for_script(&format!("{SCROLLER} {AT_END}"));
}

#[test]
fn a_long_thread_mounts_few_rows_and_loads_earlier_pages_on_the_way_up() {
    const RUNS: usize = 32;
    let world = World::offering(&[Cli::Codex]);
    let marker = world.script("answer", [paragraphs("An", 4)]);
    let app = open(&world);
    for number in 0..RUNS {
        app.complete(&format!("Q{number}. {marker}"));
    }

    app.reload();
    app.hear(&format!("Q{}.", RUNS - 1));
    app.wait_for_script(&format!("{SCROLLER} {AT_END}"));
    let height: f64 = app.script(&format!("{SCROLLER} return box.scrollHeight"));

    app.wait_for_script(&format!("{SCROLLER} box.scrollTop -= 700; return box.innerText.includes('Q0.')"));
    assert!(app.script::<f64>(&format!("{SCROLLER} return box.scrollHeight")) > height);
    assert!(app.texts("[data-testid=message]").len() < RUNS / 2);
}

#[test]
fn failing_tests_go_to_the_agent_with_one_click() {
    let world = World::offering(&[Cli::Codex]).with_dirty_project();
    let app = open(&world);
    app.choose_mode("Fix");
    app.complete(&world.script("fix", [Step::edit("src/greeting.txt", "hello", "goodbye"), Step::text("Changed.")]));

    app.click(Target::button("Run tests"));
    app.type_in(Target::field("Test command"), "echo expected hello, got $(cat src/greeting.txt); false");
    app.press(&[key::ENTER]);
    app.hear("Tests failed");
    inspect(&app, "tests-failed");
    app.click(Target::button("Send failures to Codex"));

    world.wait_for_request(|request| request.prompt().contains("expected hello, got goodbye"));
}

#[test]
fn a_plan_a_sub_agent_and_a_retry_are_shown_as_such() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let todo = |content: &str, status: &str| json!({"content": content, "activeForm": content, "status": status});
    let search = world.script("search", [Step::read("README.md"), Step::text("It is a sample.")]);
    let steps = [
        Step::call("TodoWrite", json!({"todos": [todo("Look around", "completed"), todo("Sum up", "in_progress")]})),
        Step::sub_agent(search),
        Step::http_error(529).first(1),
        Step::text("A sample project."),
    ];
    let app = open(&world);
    app.choose_mode("Fix");

    app.complete(&world.script("plan", steps));

    assert!(app.text("[aria-label=Plan]").contains("1 of 2 done"));
    app.wait_for("[data-testid=notice]");
    app.click(Target::button("Sub-agent"));
    app.wait_for(Target::named("[data-testid=tool] [data-testid=tool]", "README.md"));
    inspect(&app, "plan");
}

#[test]
fn a_web_link_goes_to_the_systems_browser() {
    let world = World::offering(&[Cli::Claude]);
    let opened = world.outside().join("opened");
    world.write_program(world.outside().join("xdg-open"), &format!("#!/bin/sh\necho \"$1\" > {}\n", opened.display()));
    world.set_var("PATH", format!("{}:{}", world.outside().display(), world.env()["PATH"].display()));
    let app = open(&world);
    app.complete(&world.script("link", [Step::text("See [the guide](http://127.0.0.1/guide?a=1&b).")]));

    app.click(Target::named("[role=link]", "the guide"));

    wait_until("the browser", || opened.exists() && world.read(&opened) == "http://127.0.0.1/guide?a=1&b\n");
}
