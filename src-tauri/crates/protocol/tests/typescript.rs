//! Keeps the page's types in step. When they differ, this rewrites the file and fails once.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};
use tercet_protocol::*;
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.by_name.insert(T::ident(&self.config), text).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

#[test]
fn generated_types_are_current() {
    let mut declarations = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    declarations.visit::<Request>();
    declarations.visit::<Replies>();
    declarations.visit::<Update>();
    declarations.visit::<RunStarted>();
    declarations.visit::<Settings>();
    declarations.visit::<AgentStatus>();
    declarations.visit::<ProjectSummary>();
    declarations.visit::<MenuEntry>();
    declarations.visit::<Cue>();
    let types = declarations.by_name.into_values().collect::<Vec<_>>().join("\n");
    let by_mode = |fact: fn(Mode) -> Value| {
        Value::from_iter(Mode::ALL.map(|mode| (json!(mode).as_str().unwrap().to_owned(), fact(mode))))
    };
    let constants = [
        ("SEATS: Record<Mode, [fewest: number, most: number]>", by_mode(|mode| json!(mode.seats()))),
        ("ONLY_READS: Record<Mode, boolean>", by_mode(|mode| json!(mode.only_reads()))),
        ("DEFAULT_ROUNDS: number", json!(DEFAULT_ROUNDS)),
        ("MAX_ROUNDS: number", json!(MAX_ROUNDS)),
        ("DEFAULT_FLOOR: FindingSeverity", json!(DEFAULT_FLOOR)),
        ("SUMMARY_SECTIONS: [string, FindingStatus[]][]", json!(SUMMARY_SECTIONS)),
    ];
    // Whether a JSON object keeps its order depends on the features that other crates switch on.
    let constants = constants.map(|(name, mut value)| {
        value.sort_all_objects();
        format!("export const {name} = {value};\n")
    });
    let expected =
        format!("// Generated from the tercet-protocol crate. Do not edit.\n\n{types}\n{}", constants.concat());

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/host/protocol.ts");
    if fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n") != expected {
        fs::write(path, expected).unwrap();
        panic!("{path} was out of date and has been rewritten");
    }
}
