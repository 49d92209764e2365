//! Find in thread, over pages that are not loaded and output that is folded away.

use tercet_testkit::window::{App, Target, key};
use tercet_testkit::{Cli, Step, World};

use crate::support::*;

/// Waits until the bar counts so, and the current match is in view in a line that holds `line`.
#[track_caller]
fn wait_for_match(app: &App, count: &str, line: &str) {
    app.wait_for(Target::named("search [role=status]", count));
    app.wait_for_script(&format!(
        "const [range] = CSS.highlights.get('current') ?? [];
         const [seen, box] = [range?.getBoundingClientRect(), document.querySelector({CONVERSATION:?}).getBoundingClientRect()];
         return !!range && seen.top >= box.top && seen.bottom <= box.bottom
             && range.startContainer.parentElement.closest('p, pre, li').textContent.includes({line:?})"
    ));
}

#[test]
fn find_reaches_earlier_pages_and_folded_output() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    world.write("check.sh", "printf '\\033[1;31mFAIL\\033[0m quince (a+b) <b>\\n\\033[32mok\\033[0m pear\\n'; exit 3");
    let mut long = vec![Step::text("Filler.\n\n".repeat(80))];
    long.extend((0..2).map(|_| Step::together((0..40).map(|_| Step::read("README.md")))));
    long.push(Step::text("- [x] Peel\n- [ ] Cook the **Quin**ce (a+b)\n\n| Fruit | Kilos |\n|---|--:|\n| Pear | 2 |"));
    let app = open(&world);
    app.choose_mode("Fix");
    app.choose("Approvals", "Allow all");
    app.complete(&world.script("check", [Step::text("The first quince (a+b)."), Step::shell("sh check.sh")]));
    app.send(&world.script("long", long));
    app.hear("Kilos");
    app.wait_for_outcome("finished");
    app.reload();
    app.hear("Kilos");
    assert!(!app.text(CONVERSATION).contains("The first"));

    app.press(&[key::CONTROL, 'f']);
    app.type_in(Target::field("Find"), "quince (a+b)");
    wait_for_match(&app, "3 of 3", "Cook");
    app.screenshot("find-prose");
    app.press(&[key::ENTER]);
    wait_for_match(&app, "1 of 3", "The first");
    app.click(Target::button("Next match"));
    wait_for_match(&app, "2 of 3", "FAIL quince (a+b) <b>");
    app.wait_for(Target::named("pre span[style*=red]", "FAIL"));
    app.hear("Exit code 3");
    app.screenshot("find-output");
    app.click(Target::button("Close find"));
    app.wait_for_script("return CSS.highlights.size === 0");

    // A busy page gets an earlier page before its list has been measured.
    app.click(Target::button("New thread"));
    app.script::<()>(
        "window.held = [];
         window.ResizeObserver = class extends ResizeObserver {
           observe(element) { held ? held.push(() => super.observe(element)) : super.observe(element) }
         };",
    );
    app.click(Target::button("Search"));
    app.type_in(Target::field("Words to find"), "first quince");
    app.click("dialog [role=option]");
    app.wait_for(CONVERSATION);
    app.script::<()>(
        "for (let frame = 0; frame < 20; frame++) await new Promise(requestAnimationFrame);
         const waiting = held;
         held = undefined;
         for (const observe of waiting) observe();",
    );
    app.hear("The first");
}

#[test]
fn find_reaches_the_start_of_a_long_reply() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let items: String = (1..=5000).map(|item| format!("1. Item {item} with **a mark**\n")).collect();
    let marker = world.script("long", [Step::text(format!("{items}\nThe end."))]);
    world.use_own_renderer();
    let app = open(&world);
    app.complete(&marker);
    app.wait_for_script(&format!(
        "const box = document.querySelector({CONVERSATION:?}), last = [...box.querySelectorAll('ol')].at(-1);
         return last.start + last.children.length === 5001 && box.scrollHeight - box.scrollTop < box.clientHeight + 7"
    ));
    app.press(&[key::CONTROL, 'f']);
    app.type_in(Target::field("Find"), "Item 7 with");
    wait_for_match(&app, "1 of 1", "Item 7 with");
}
