//! A large diff in the Changes pane.

use tercet_protocol::{ApprovalLevel, Mode, RunOptions};
use tercet_testkit::window::{App, Target};
use tercet_testkit::{Cli, Step, World};

use super::{open, probe, time_click};
use crate::hosted::{Hosted, options};
use crate::measure::{Bench, settle};
use crate::row::Row;

/// Puts plain lines of the same font and length in the diff's place, and takes all else off the page.
const BARE_PAGE: &str = "
    const { width, height } = one('.scroller').getBoundingClientRect();
    const plain = Object.assign(document.createElement('pre'), { className: 'scroller' });
    plain.textContent = Array.from({ length: 1000 }, (_, line) => `let value_${line} = before(1, 'line ${line}');\n`).join('');
    Object.assign(plain.style, { width: `${width}px`, height: `${height}px`, overflow: 'auto', lineHeight: '20px' });
    document.body.replaceChildren(plain);";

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

    let [paint, scrolling, idle, bare] = bench.medians(3, || {
        let app = open(bench, &world);
        let paint = time_click(&app, &Target::button("files changed"), &Target::named("[data-cell] code", "before("));
        settle(&world);
        let (scrolling, idle) = (scroll(&app), probe(&app, "return frameTime(30)"));
        probe::<()>(&app, BARE_PAGE);
        [paint, scrolling, idle, scroll(&app)]
    });
    let diff = format!("Diff of {files} files, {} lines", files * 100);
    vec![
        Row::new(format!("{diff}: first screen"), paint, "ms").under(200.0),
        Row::new(format!("{diff}: a frame, scrolling"), scrolling, "ms").beside("at rest", idle).at_most_times(1.2),
        Row::new(format!("{diff}: a frame, scrolling"), scrolling, "ms").beside("plain text", bare),
    ]
}

fn scroll(app: &App) -> f64 {
    probe(
        app,
        "const list = one('.scroller'), from = list.scrollTop;
         const mean = await frameTime(120, () => (list.scrollTop += 60));
         if (list.scrollTop - from < 60 * 60) throw new Error('it did not scroll');
         return mean;",
    )
}
