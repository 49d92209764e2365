//! A project that has been worked in for a while. Its files and messages are cut from Tercet's own source.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use serde_json::json;
use tercet_protocol::{Mode, RunOptions, ThreadId};
use tercet_testkit::{Cli, World, repository};

use crate::hosted::{Hosted, options};
use crate::replay::set_work;
use crate::sessions::{session_id, write_session};

pub struct Workspace<'world> {
    pub world: &'world World,
    pub hosted: Hosted<'world>,
    /// The long one, whose last turn made the large change.
    thread: ThreadId,
    size: usize,
    corpus: Corpus,
    sessions: Cell<usize>,
}

impl<'world> Workspace<'world> {
    /// The usual `size` is 100. That means 500 files; 100 threads of 20 messages; a thread of 200 messages and 10
    /// writing turns, the last of which changed 25 files; 20 files of agent configuration; and 10 projects' settings.
    pub fn new(world: &'world World, size: usize) -> Self {
        let corpus = Corpus::read();
        let path = |file: usize| format!("src/part{}/module{}/file{file}.rs", file / 300, file / 13);
        (0..size * 5).for_each(|file| world.write(path(file), corpus.cut(200)));
        (0..size.div_ceil(5))
            .for_each(|skill| world.write(format!(".claude/skills/{skill}/SKILL.md"), corpus.cut(100)));
        world.commit_all("Add the sources");
        let own = json!({ "testCommand": "make test", "agents": { "codex": { "system": corpus.cut(20) } } });
        let projects: serde_json::Map<_, _> =
            (0..size / 10).map(|at| (format!("/projects/{at}"), own.clone())).collect();
        world.write(world.tercet_home().join("settings.json"), json!({ "projects": projects }).to_string());

        write_session(world, 0, (0..size * 2).map(|_| corpus.cut(30)));
        let hosted = Hosted::open(world);
        let thread = hosted.runtime.block_on(hosted.project.import(&[session_id(0)])).unwrap().remove(0).thread_id;
        let workspace = Self { world, hosted, thread: thread.unwrap(), size, corpus, sessions: 1.into() };
        workspace.add_sessions(size);
        workspace.hosted.runtime.block_on(workspace.hosted.project.import(&[])).unwrap();

        (1..size / 10).for_each(|turn| workspace.fix(&format!("echo '// {turn}' >> {}", path(turn % 7))));
        let edited: Vec<String> = (0..size.div_ceil(4)).map(|file| path(file * 20)).collect();
        workspace.fix(&format!(r"sed -i -e '1i // Edited.' -e 's/let /let mut /' {}", edited.join(" ")));
        set_work(world, r#"echo "$id" >> work.txt"#);
        workspace
    }

    /// Gives each round something to import.
    pub fn begin_round(&self) {
        self.add_sessions(self.size.div_ceil(20));
    }

    /// Fills in the ids that a command names.
    pub fn fill(&self, command: &str) -> String {
        let (project, runtime) = (&self.hosted.project, &self.hosted.runtime);
        let attempts = runtime.block_on(project.attempts(None)).unwrap();
        let attempt = attempts.iter().rfind(|attempt| attempt.state.is_open()).map_or("", |attempt| &attempt.id);
        let latest = project.find_thread(None).unwrap().id;
        command.replace("THREAD", &self.thread).replace("LATEST", &latest).replace("ATTEMPT", attempt)
    }

    fn add_sessions(&self, count: usize) {
        for _ in 0..count {
            let number = self.sessions.replace(self.sessions.get() + 1);
            write_session(self.world, number, (0..20).map(|_| self.corpus.cut(30)));
        }
    }

    fn fix(&self, commands: &str) {
        set_work(self.world, commands);
        let thread_id = Some(self.thread.clone());
        self.hosted.until_text(RunOptions { thread_id, ..options(Mode::Fix, &[Cli::Claude], "Change it.") });
    }
}

struct Corpus {
    lines: Vec<String>,
    next: Cell<usize>,
}

impl Corpus {
    fn read() -> Self {
        let mut lines = Vec::new();
        ["docs", "src-tauri/crates"].iter().for_each(|folder| gather(&repository().join(folder), &mut lines));
        Self { lines, next: 0.into() }
    }

    /// From 1 to `most` lines, in an order that seldom repeats a text.
    fn cut(&self, most: usize) -> String {
        let start = self.next.replace((self.next.get() + 7919) % (self.lines.len() - 1000));
        self.lines[start..=start + start % most].concat()
    }
}

fn gather(path: &Path, lines: &mut Vec<String>) {
    if path.is_dir() {
        let mut children: Vec<_> = fs::read_dir(path).unwrap().map(|child| child.unwrap().path()).collect();
        children.sort();
        children.iter().for_each(|child| gather(child, lines));
    } else if path.extension().is_some_and(|kind| kind == "rs" || kind == "md") {
        let text = fs::read_to_string(path).unwrap();
        lines.extend(text.split_inclusive('\n').filter(|line| !line.trim().is_empty()).map(str::to_owned));
    }
}
