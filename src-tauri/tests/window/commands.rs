//! The palette, the native menu and Quit.

use tercet_testkit::window::{Target, key, native_key};
use tercet_testkit::{Cli, Step, World, wait_until};

use crate::support::*;

const QUESTION: &str = "An agent is still working";

#[test]
fn the_palette_and_the_menu_act_and_quit_asks_while_an_agent_works() {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let mut app = open(&world);
    app.resize(1000, 700);
    app.press(&[key::CONTROL, 'k']);
    app.type_in(Target::field("Command or thread"), "stop");
    app.wait_for_text("Search all threads for");
    app.press(&[key::ESCAPE]);
    app.command("fix mode");
    app.wait_for_text("Edits files");
    app.send(&format!("Rhubarb {}", world.script("slow", [Step::text("Under way"), Step::hang()])));
    app.hear("Under way");

    app.desktop().focus(Some("project"));
    app.click(Target::button("Main menu"));
    wait_until("the menu to open", || app.desktop().shows_menu());
    app.desktop().press_in("project", &[native_key::DOWN, native_key::RIGHT, native_key::ENTER]);
    app.wait_for(Target::named("h2", "New thread"));
    app.command("rhubarb");
    app.hear("Under way");

    app.press(&[key::CONTROL, 'q']);
    app.desktop().close_window(QUESTION);
    wait_until("the question to close", || app.desktop().titles() == ["project"]);
    app.wait_for(Target::button("Stop").within(COMPOSER));
    app.command("quit");
    app.desktop().focus(Some(QUESTION));
    app.desktop().press_in(QUESTION, &[native_key::ENTER]);
    app.wait_for_exit();

    app.restart(&[world.project().as_os_str()]);
    app.wait_for(Target::button("Resume"));
    assert_eq!(app.script::<[u32; 2]>("return [innerWidth, innerHeight]"), [1000, 700]);
}
