use serde_json::json;
use tercet_testkit::window::{Target, key, native_key};
use tercet_testkit::{Cli, Step, When};

use super::Day;
use crate::support::*;

impl Day<'_> {
    pub fn compare(&self) {
        let Self { app, world, .. } = self;
        for (cli, tries) in [(Cli::Claude, 5), (Cli::Codex, 8)] {
            let write = Step::shell(format!("echo 'pub const MAX_TRIES: u32 = {tries};' > src/limits.rs"));
            world.script_when(
                When::cli(cli).and("Choose a retry limit"),
                [write, Step::text(format!("I chose {tries}."))],
            );
        }
        self.new_thread("compare");
        app.choose("Approvals", "Allow all");
        app.complete("Choose a retry limit");
        app.wait_for(Target::button("Apply").within("[data-attempt=codex]"));
        self.look("compare");
        app.click(Target::button("Discard").within("[data-attempt=claude]"));
        self.look_at_dialog("discard", "Discard");
        app.click(Target::button("Apply").within("[data-attempt=codex]"));
        app.click(Target::button("Apply 1 file").within(DIALOG));
        app.hear("Applied 1 file");
        assert!(world.read("src/limits.rs").contains("= 8"));
    }

    pub fn delegate_and_quit(&mut self) {
        let Self { app, world, .. } = &*self;
        let job = |agent: &str, task: &str| {
            Step::mcp("tercet", "delegate", json!({"agent": agent, "task": task, "mode": "ask"}))
        };
        let jobs = [job("gemini", "List every panic."), job("codex", "List every unbounded wait.")];
        let plan = [Step::text("I will split the audit in two.")].into_iter().chain(jobs);
        world.script_when(When::cli(Cli::Claude).and("Audit the client"), plan);
        world.script_when(When::cli(Cli::Gemini).and("List every"), [Step::text("Nothing in `src` can panic.")]);
        world.script_when(When::cli(Cli::Codex).and("List every"), [Step::text("Starting with `post`."), Step::hang()]);
        self.new_thread("delegate");
        app.choose("Manager", "Claude Code");
        app.send("Audit the client");
        app.wait_for(Target::named("[data-testid=job] p", "Starting with"));
        self.look("delegate");

        app.press(&[key::CONTROL, 'q']);
        app.desktop().focus(Some("still working"));
        app.desktop().press_in("still working", &[native_key::ENTER]);
        app.wait_for_exit();
        for cli in [Cli::Claude, Cli::Codex, Cli::Gemini] {
            world.wait_until_gone(cli.id());
        }
        self.app.restart(&[]);
        self.app.wait_for("[data-testid=recent]");
        self.look("start-recent");
        self.app.open_another(&self.world.project());
        self.app.wait_for(Target::button("Resume"));
        self.look("resume");
        let resumed = When::text("Continue from where");
        self.world.script_when(resumed, [Step::text("Nothing can panic, and every wait is capped.")]);
        self.app.click(Target::button("Resume"));
        self.app.hear("every wait is capped");
        self.app.wait_for_outcome("finished");
    }

    pub fn look_back(&self) {
        let app = &self.app;
        app.command("rename");
        self.look_at_dialog("rename", "Rename thread");
        app.command("continue in terminal");
        self.look_at_dialog("terminal", "--resume");
        app.command("import");
        self.look_at_dialog("import", "Nothing new");
        app.command("usage");
        self.look_at_dialog("usage", "unknown");

        app.command("search");
        app.type_in(Target::field("Words to find"), "upper bound");
        app.wait_for(Target::named("[role=option]", "Finding"));
        self.look("search");
        app.click(Target::named("[role=option]", "Finding"));
        app.wait_for(Target::named("[data-finding='1']", "Retry-After has no upper bound"));
        app.command("export thread");
        self.look_at_dialog("export", "Retry-After");
        app.resize(800, 600);
        app.click(Target::button("Threads"));
        self.inspector.look_at_this_size(app, "drawer");
    }
}
