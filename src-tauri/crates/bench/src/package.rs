//! The size of the .deb, and of what it installs.

use std::process::Command;

use tercet_testkit::{Cli, World};

use crate::measure::{Bench, succeed};
use crate::row::Row;

pub fn size(bench: &Bench) -> Vec<Row> {
    let mut packages = bench.program("bundle/deb").read_dir().expect("only Debian's family makes a .deb");
    let deb = packages.next().unwrap().unwrap().path();
    let field = succeed(Command::new("dpkg-deb").arg("--field").arg(&deb).arg("Installed-Size")).stdout;
    let installed_kib: f64 = String::from_utf8_lossy(&field).trim().parse().unwrap();
    let opencode = World::offering(&[Cli::OpenCode]).program(Cli::OpenCode).metadata().unwrap().len();
    vec![
        Row::new("The .deb", deb.metadata().unwrap().len() as f64 / 1e6, "MB").under(20.0),
        Row::new("Installed, without WebKitGTK", installed_kib / 1024.0, "MiB")
            .beside("OpenCode", opencode as f64 / f64::from(1 << 20)),
    ]
}
