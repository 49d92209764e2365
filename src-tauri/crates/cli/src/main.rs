//! `tercet`: the engine from a terminal. Answers go to standard output, and all else to standard error.

mod args;
mod commands;
mod keyboard;
mod platform;
mod run;
mod terminal;
mod words;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use tercet_demo::Demo;
use tercet_engine::{Engine, Environment, Project, log_failure, start_log};
use tercet_protocol::{Failure, FailureCode, Mode, RunOptions, Update};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use self::args::{AttemptArg, Cli, Command, Common, ThreadsArgs};
use self::run::in_mode;
use self::terminal::{AMBER, DIM, PLAIN, RED, line};

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    /// Findings or conflicts.
    Remaining = 3,
    Incomplete = 4,
    Cancelled = 130,
}

/// An open project, and how the user wants it shown.
struct Context {
    engine: Arc<Engine>,
    project: Arc<Project>,
    updates: UnboundedReceiver<Update>,
    json: bool,
    verbose: bool,
}

fn main() -> std::io::Result<ExitCode> {
    if tercet_demo::serve_if_agent() {
        return Ok(ExitCode::SUCCESS);
    }
    let cli = args::parse(std::env::args_os().collect()).unwrap_or_else(|error| error.exit());
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        // JSON and MCP are for programs, which may be writing to the same terminal.
        let is_for_people = !cli.common.json && !matches!(cli.command, Command::Mcp { .. });
        let performing = Box::pin(perform(cli));
        if is_for_people { terminal::spinning(performing).await } else { performing.await }
    });
    // The MCP server's read of standard input cannot be cancelled, and would keep the process alive.
    runtime.shutdown_timeout(Duration::from_secs(1));
    let mut exit = outcome.unwrap_or_else(|failure| {
        log_failure("command failed", &failure);
        report(&failure);
        exit_for(&failure)
    });
    if let Some(error) = terminal::stdout_error().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        line(RED, "error: ").and(PLAIN, format!("Standard output cannot be written: {error}.")).tell();
        exit = Exit::Failed;
    }
    Ok(ExitCode::from(exit as u8))
}

async fn perform(Cli { command, mut common }: Cli) -> Result<Exit, Failure> {
    if let Command::Completions { shell, words } = &command {
        return Ok(commands::completions(*shell, words));
    }
    start_log(&Environment::inherited(), "tercet");
    let mut engine = Engine::open(Environment::inherited())?;
    if common.demo || matches!(command, Command::Demo) {
        Demo { engine, project: common.folder } = Demo::open(&engine, Environment::inherited())?;
    }
    engine.settings_problem().into_iter().chain(engine.take_damage_report()).for_each(warn);
    let open = || Context::open(&engine, &common);
    let performing = async {
        match command {
            Command::Agents { refresh } => commands::agents(&engine, refresh, &common).await,
            Command::Ask { attempt: AttemptArg { attempt }, args } => {
                run::converse(&mut open()?, RunOptions { attempt, ..in_mode(Mode::Ask) }, args).await
            }
            Command::Fix { copy, test, attempt: AttemptArg { attempt }, args } => {
                let kind = RunOptions { attempt, own_copy: Some(copy), test_command: test, ..in_mode(Mode::Fix) };
                run::converse(&mut open()?, kind, args).await
            }
            Command::Compare { test, args } => {
                run::converse(&mut open()?, RunOptions { test_command: test, ..in_mode(Mode::Compare) }, args).await
            }
            Command::Delegate { fix, args } => {
                let kind = RunOptions { workers_write: Some(fix), ..in_mode(Mode::Delegate) };
                run::converse(&mut open()?, kind, args).await
            }
            Command::Attempts => commands::attempts(&open()?).await,
            Command::Apply { attempt, args } => commands::apply(&open()?, &attempt, args).await,
            Command::Discard { attempt } => commands::discard(&open()?, &attempt).await,
            Command::Fork { thread, at } => commands::fork(&open()?, thread.as_deref(), at).await,
            Command::Review(args) => commands::review(&mut open()?, *args).await,
            Command::Diff { turn, attempt } => commands::diff(&open()?, turn, attempt).await,
            Command::Undo { turn, args } => commands::undo(&open()?, turn, args).await,
            Command::Redo(args) => commands::redo(&open()?, args).await,
            Command::Checkpoint(confirm) => commands::checkpoint(&open()?, confirm).await,
            Command::Threads(ThreadsArgs { action: Some(action), .. }) => {
                commands::act_on_thread(&open()?, action).await
            }
            Command::Threads(ThreadsArgs { archived, .. }) => commands::threads(&open()?, archived).await,
            Command::Search { text, more } => commands::search(&open()?, &[vec![text], more].concat().join(" ")),
            Command::Export(args) => commands::export(&open()?, args),
            Command::Import { ids, list } => commands::import(&open()?, &ids, list).await,
            Command::Usage { days } => commands::usage(&engine, days, common.json),
            Command::Trust { confirm, revoke } => commands::trust(&open()?, confirm, revoke).await,
            Command::Mcp { fix } => commands::mcp(open()?, fix).await,
            Command::Completions { .. } => unreachable!("it needs no engine"),
            Command::Demo => commands::demo(&common.folder),
            Command::Open { .. } if common.demo => commands::demo(&common.folder),
            Command::Open { dir } => commands::open(&common.folder.join(dir.unwrap_or_default())),
        }
    };
    let exit = performing.await;
    engine.shut_down().await;
    engine.take_damage_report().into_iter().for_each(warn);
    exit
}

impl Context {
    fn open(engine: &Arc<Engine>, common: &Common) -> Result<Self, Failure> {
        let (listener, updates) = unbounded_channel();
        let hear = move |update| match update {
            Update::Notice { message } => warn(message),
            update => drop(listener.send(update)),
        };
        let project = engine.open_project(&common.folder, Arc::new(hear))?;
        Ok(Self { engine: engine.clone(), project, updates, json: common.json, verbose: common.verbose })
    }
}

fn warn(message: String) {
    line(AMBER, "warning: ").and(PLAIN, message).tell();
}

fn report(failure: &Failure) {
    line(RED, "error: ").and(PLAIN, &failure.message).tell();
    if let Some(detail) = &failure.detail {
        line(DIM, words::indented(detail)).tell();
    }
    let resets = failure.resets_at.map(|at| format!("It resets at {}. ", words::local_time(at)));
    line(PLAIN, resets.unwrap_or_default()).and(PLAIN, &failure.hint).tell();
}

fn exit_for(failure: &Failure) -> Exit {
    match failure.code {
        FailureCode::BadInput | FailureCode::UnknownAgent => Exit::WrongUsage,
        _ => Exit::Failed,
    }
}
