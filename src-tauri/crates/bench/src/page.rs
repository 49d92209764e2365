//! What the user waits for in the window, timed by the page's own clock.

use serde_json::json;
use tercet_protocol::{ApprovalLevel, Mode, RunOptions};
use tercet_testkit::window::{App, Target, key};
use tercet_testkit::{Cli, Step, World};

use crate::hosted::{Hosted, options};
use crate::measure::{Bench, settle};
use crate::row::Row;

/// From a click on `button` to the end of the first frame in which `shown` is there.
fn time_click(app: &App, button: Target, shown: Target) -> f64 {
    app.wait_for(&button);
    settle(app.desktop().world());
    let (button, shown) = (json!(button), json!(shown));
    app.script(&format!(
        "const [button] = locate({button}), start = performance.now();
         if (locate({shown}).length) throw new Error('shown before the click');
         button.click();
         do await new Promise(requestAnimationFrame); while (!locate({shown}).length);
         await new Promise((painted) => setTimeout(painted));
         return performance.now() - start;"
    ))
}

/// Until the conversation says "Stopping…" or "Stopped".
pub fn stop_shown(bench: &Bench) -> Vec<Row> {
    let world = World::offering(&[Cli::Claude]).with_dirty_project();
    let marker = world.script("endless", [Step::text("Thinking it over."), Step::hang()]);
    let app = App::open(&world, bench.program("tercet-desktop"));
    let conversation = |text| Target::named("[aria-label=Conversation] > *", text);
    let answer = conversation("Thinking it over.");
    let [shown] = bench.medians(5, || {
        app.click(Target::button("New thread"));
        app.wait_until_gone(&answer);
        app.type_in("textarea", &format!("{marker}{}", key::ENTER));
        app.wait_for(&answer);
        [time_click(&app, Target::button("Stop"), conversation("Stopp"))]
    });
    vec![Row::new("Stop to its sign in the window", shown, "ms").under(100.0)]
}

/// A turn that rewrites 50 lines in each of 1,000 files, opened in an app that has not seen its diff before.
pub fn large_diff(bench: &Bench) -> Vec<Row> {
    let (world, files) = (World::offering(&[Cli::Claude]), bench.size(1_000));
    for file in 0..files {
        let lines: String =
            (0..50).map(|line| format!("let value_{line} = before({file}, \"line {line}\");\n")).collect();
        world.write(format!("src/{}/file{file}.rs", file / 20), lines);
    }
    world.commit_all("Add the sources");
    // The second turn is what the pane shows when the app opens.
    let (hosted, mut thread_id) = (Hosted::open(&world), None);
    for (name, command) in [("large", "sed -i s/before/after/ src/*/*.rs"), ("small", "echo small > small.txt")] {
        let fix = options(Mode::Fix, &[Cli::Claude], &world.script(name, [Step::shell(command)]));
        thread_id = Some(hosted.send(RunOptions { thread_id, approve: Some(ApprovalLevel::All), ..fix }));
        assert!(hosted.finish().1.success);
    }
    drop(hosted);

    let [paint, scrolling, repaint, idle] = bench.medians(3, || {
        let app = App::open(&world, bench.program("tercet-desktop"));
        let paint = time_click(&app, Target::button("files changed"), Target::named("[data-cell] code", "before("));
        settle(&world);
        [paint, frame_time(&app, 60), frame_time(&app, 1), frame_time(&app, 0)]
    });
    let diff = format!("Diff of {files} files, {} lines", files * 100);
    vec![
        Row::new(format!("{diff}: first screen"), paint, "ms").under(200.0),
        Row::new(format!("{diff}: a frame, scrolling"), scrolling, "ms").beside("at rest", idle).at_most_times(1.2),
        Row::new(format!("{diff}: a frame, scrolling"), scrolling, "ms").beside("a bare repaint", repaint),
    ]
}

/// The mean over 120 frames, each of which scrolls the diff by `pixels`.
fn frame_time(app: &App, pixels: u32) -> f64 {
    app.script(&format!(
        "const list = document.querySelector('[data-cell]').closest('.scroller'), from = list.scrollTop;
         const start = await new Promise(requestAnimationFrame);
         let now = start;
         for (let frame = 0; frame < 120; frame++) {{
           list.scrollTop += {pixels};
           now = await new Promise(requestAnimationFrame);
         }}
         if (list.scrollTop - from < 60 * {pixels}) throw new Error('the diff did not scroll');
         return (now - start) / 120;"
    ))
}
