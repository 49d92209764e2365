//! The agent's bytes become lines, however they are damaged and wherever the pipe splits them.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use tercet_damage::{damage, seeded};
use tercet_protocol::Event;

use crate::fake::{self, js};
use crate::rig::FIX;

/// No line of it is JSON-RPC, so each comes back as it was framed.
const SAMPLE: &str = "{\"text\":\"é語\"}\r\n\n \t\nplain \u{1b}[1m\rword\n{\"a\":[1,{\"b\":2}]}\n😀\u{2028}end\n";

#[test]
fn every_line_arrives_once_whole_and_in_order() {
    let rig = fake::rig();
    let chat = RefCell::new(rig.start(FIX));
    let checked = TestRunner::new(seeded(48)).run(&(damage(), 1..40usize), |(damage, pieces)| {
        let bytes = [damage.to(SAMPLE), b"\n".into()].concat();
        rig.world.write("output", &bytes);
        let size = bytes.len().div_ceil(pieces);
        let write = format!("await new Promise((done) => process.stdout.write(all.subarray(at, at + {size}), done))");
        let code =
            format!("const all = fs.readFileSync('output'); for (let at = 0; at < all.length; at += {size}) {write}");

        let turn = chat.borrow_mut().turn(&js(&code)).finished();

        let heard =
            turn.events().filter_map(|event| if let Event::Raw { line } = event { Some(&**line) } else { None });
        let text = String::from_utf8_lossy(&bytes);
        let written = text.split('\n').filter(|line| !line.trim().is_empty()).map(str::trim_ascii_end);
        prop_assert!(heard.eq(written));
        Ok(())
    });
    checked.unwrap();
}
