//! Checkpoints and copies of a large project in which little has changed.

use std::fs::{self, File};
use std::sync::Arc;
use std::time::Duration;

use tercet_engine::Engine;
use tercet_engine::changes::Worktree;
use tercet_testkit::World;
use tokio::runtime::Runtime;

use crate::hosted::Hosted;
use crate::measure::{Bench, succeed, time, time_command};
use crate::row::Row;

pub fn checkpoint(bench: &Bench) -> Vec<Row> {
    let (mut small, mut large) = (Tree::new(bench, bench.size(5_000)), Tree::new(bench, bench.size(50_000)));
    let mut rows = [small.beside_git(), large.beside_git()].into_iter().flatten().collect::<Vec<_>>();
    rows.extend([small.in_a_turn(), large.peak_memory(), small.huge_file(), large.copy()]);
    rows
}

/// A committed project of source-like files of about 4 kB, with its first checkpoint taken.
struct Tree<'bench> {
    bench: &'bench Bench,
    world: World,
    files: usize,
    edits: usize,
}

impl<'bench> Tree<'bench> {
    fn new(bench: &'bench Bench, files: usize) -> Self {
        let tree = Self { bench, world: World::offering(&[]), files, edits: 0 };
        (0..files).for_each(|file| tree.write(file));
        // Neither git nor Tercet relies on the time stamp of a file that was written just before it looked.
        std::thread::sleep(Duration::from_secs(3));
        tree.world.commit_all("Add the sources");
        tree.checkpoint();
        // Or the disk would still be busy with all this during the first rounds.
        succeed(tree.world.command("sync").args(["--file-system", "."]));
        tree
    }

    fn write(&self, file: usize) {
        let text: String = (0..100)
            .map(|line| format!("let value_{line} = compute({file}, {});\n", self.edits + line * file))
            .collect();
        self.world.write(format!("src/{}/{}/file{file}.rs", file / 500, file / 20), text);
    }

    fn change_ten(&mut self) {
        self.edits += 1;
        (0..10).for_each(|tenth| self.write(tenth * self.files / 10));
    }

    fn checkpoint(&self) -> f64 {
        time_command(self.world.command(self.bench.program("tercet")).args(["checkpoint", "--yes"]))
    }

    /// What most other tools do.
    fn temporary_index(&self) -> f64 {
        let index = self.world.outside().join("index");
        time(|| {
            for arguments in [&["read-tree", "HEAD"][..], &["add", "--all"], &["write-tree"]] {
                succeed(self.world.command("git").args(arguments).env("GIT_INDEX_FILE", &index));
            }
            fs::remove_file(&index).unwrap();
        })
    }

    fn beside_git(&mut self) -> [Row; 2] {
        let [tercet, status, recipe] = self.bench.medians(7, || {
            self.change_ten();
            [self.checkpoint(), self.git_status(), self.temporary_index()]
        });
        let row = || Row::new(format!("Checkpoint, {} files, 10 changed", self.files), tercet, "ms");
        [
            row().beside("git status", status).at_most_times(1.2),
            row().beside("temporary index", recipe).times_faster(5.0),
        ]
    }

    /// As the running engine takes one, with no program to start and no database to open.
    fn in_a_turn(&mut self) -> Row {
        let engine = Engine::open(self.world.env().into_iter().collect()).unwrap();
        let (project, runtime) =
            (engine.open_project(&self.world.project(), Arc::new(drop)).unwrap(), Runtime::new().unwrap());
        let [tercet, status] = self.bench.medians(15, || {
            self.change_ten();
            [time(|| _ = runtime.block_on(project.with_worktree(Worktree::checkpoint)).unwrap()), self.git_status()]
        });
        let name = format!("Checkpoint, {} files, 10 changed, in the running engine", self.files);
        Row::new(name, tercet, "ms").beside("git status", status).at_most_times(1.2)
    }

    fn git_status(&self) -> f64 {
        time_command(self.world.command("git").args(["status", "--porcelain"]))
    }

    /// Nothing is removed between rounds, since the disk would still be busy with that.
    fn copy(&self) -> Row {
        let (hosted, mut round) = (Hosted::open(&self.world), 0);
        let [copy, worktree] = self.bench.medians(3, || {
            round += 1;
            let create =
                |tree: &Worktree| tree.create_attempts("thread", "run", &[Default::default()], &[], &false.into());
            let copy = time(|| drop(hosted.runtime.block_on(hosted.project.with_worktree(create)).unwrap()));
            let place = self.world.outside().join(format!("worktree {round}"));
            [copy, time_command(self.world.command("git").args(["worktree", "add", "--detach"]).arg(place))]
        });
        Row::new(format!("A copy of {} files", self.files), copy, "ms")
            .beside("git worktree add", worktree)
            .at_most_times(1.0)
    }

    fn peak_memory(&mut self) -> Row {
        let report = self.world.outside().join("peak");
        let [peak] = self.bench.medians(3, || {
            self.change_ten();
            let mut timed = self.world.command("time");
            timed.args(["--format=%M", "--output"]).args([&report, &self.bench.program("tercet")]);
            succeed(timed.args(["checkpoint", "--yes"]));
            [self.world.read(&report).trim().parse::<f64>().unwrap() * 1024.0 / 1e6]
        });
        Row::new(format!("Checkpoint, {} files, peak memory", self.files), peak, "MB").under(150.0)
    }

    /// The file is sparse, which spares the disk and would spare no time to a program that read it.
    fn huge_file(&mut self) -> Row {
        let huge = self.world.project().join("recording.bin");
        let [with, without] = self.bench.medians(9, || {
            self.change_ten();
            let without = self.checkpoint();
            self.change_ten();
            File::create(&huge).unwrap().set_len(1_000_000_000).unwrap();
            let with = self.checkpoint();
            fs::remove_file(&huge).unwrap();
            [with, without]
        });
        Row::new("Checkpoint with a new 1 GB file", with, "ms").beside("without it", without).at_most_times(1.1)
    }
}
