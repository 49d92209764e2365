//! What a model, a tool, a file or a user says stays text.

use tercet_testkit::window::{App, Target, key};
use tercet_testkit::{Cli, Step, World};

use crate::panes::*;
use crate::support::*;

/// It has no slash, so it can also be a file's name.
const MARKUP: &str = "<img src=x onerror=alert(1)><a href=javascript:alert(2)>x";

/// The policy would stop a script, so this notes the element itself, even one that is there for only a moment.
const WATCH: &str = "
    window.made = [];
    const foreign = 'img, a[href], iframe, script, [onerror]';
    new MutationObserver(() => made.push(...[...document.body.querySelectorAll(foreign)].map((each) => each.outerHTML)))
        .observe(document.body, { subtree: true, childList: true });";

#[track_caller]
fn shows_it_in(app: &App, selector: &str) {
    app.wait_for(Target::named(selector, MARKUP));
}

#[test]
fn markup_and_script_links_stay_text_wherever_they_are_shown() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    world.git(&["switch", "--create", "<img>"]);
    let reply = format!(
        "{MARKUP}\n\n<script>alert(3)</script>\n\n[one](javascript:alert(4)) [two](JaVa&#83;cript:alert(5)) \
         <javascript:alert(6)> [three](data:text/html,x) [four](file:///x)\n\n| {MARKUP} |\n|---|\n\n\
         ![A chart]({}/chart.png)",
        world.model_url(Cli::Claude)
    );
    let steps = [Step::write(MARKUP, MARKUP), Step::shell(format!("touch a; echo '{MARKUP}'")), Step::text(reply)];
    let app = open(&world);
    app.resize(1440, 900);
    app.script::<()>(WATCH);
    app.wait_for_text("<img>");
    app.choose_mode("Fix");

    app.send(&format!("{MARKUP} {}", world.script("markup", steps)));
    shows_it_in(&app, "[data-testid=approval] pre");
    app.click(Target::button("Allow Y").within(APPROVAL));
    app.wait_for_outcome("finished");

    app.click(Target::button("Created").within(CONVERSATION));
    app.click(Target::button("Ran").within(CONVERSATION));
    let in_conversation = ["[data-testid=message]", "[data-testid=tool] code", "[data-testid=tool] pre", PROSE, "th"];
    for place in in_conversation.into_iter().chain(["main h2", THREAD, "aside [data-path]"]) {
        shows_it_in(&app, place);
    }
    app.wait_for(line(MARKUP));
    app.hear("<script>alert(3)</script>");
    assert_eq!(app.texts("main [role=link]"), ["Image: A chart"], "only a web address may be followed");
    app.screenshot("markup");

    app.type_in(MESSAGE, "@onerror");
    shows_it_in(&app, "[role=option]");
    app.press(&[key::ESCAPE]);
    for (command, place) in [("undo the latest", "dialog label"), ("commit", "dialog label"), ("export", "dialog pre")]
    {
        app.command(command);
        app.wait_for(Target::named(place, "onerror"));
        app.press(&[key::ESCAPE]);
        app.wait_until_gone(DIALOG);
    }
    app.command("search");
    app.type_in(Target::field("Words to find"), "onerror");
    app.wait_for(Target::named("[role=option] mark", "onerror"));
    assert_eq!(app.script::<Vec<String>>("return made"), [""; 0]);
}
