//! Starts a run from the command line's flags.

mod cards;
mod files;
mod follow;
mod progress;

use std::io::{self, IsTerminal};

use tercet_engine::{parse_mcp_servers, text_input};
use tercet_protocol::{AgentStatus, Failure, Mode, Outcome, RunOptions, RunResult, SignIn, TrustState};

use self::progress::Progress;
use crate::args::{Confirm, PromptArgs, RunArgs};
use crate::terminal::{self, AMBER, BOLD, Line, PLAIN, line};
use crate::{Context, Exit, commands, exit_for, words};

pub fn in_mode(mode: Mode) -> RunOptions {
    RunOptions { mode, ..RunOptions::default() }
}

/// A run that answers a message. `kind` holds its mode, and what the command's own flags say.
pub async fn converse(context: &mut Context, mut kind: RunOptions, args: PromptArgs) -> Result<Exit, Failure> {
    if let Some(name) = &kind.attempt {
        kind.attempt = Some(commands::find_attempt(context, name).await?.id);
    }
    let options = options(context, kind, args.prompt, &args.run)?;
    let (mode, wants_json) = (options.mode, has_schema(&options));
    let (result, progress) = perform(context, options, args.run.resume).await?;
    if !context.json {
        match &result.structured_output {
            Some(value) => terminal::print_json(value),
            None if progress.has_shown_answer() || result.text.is_empty() => {}
            None if wants_json => line(PLAIN, &result.text).tell(),
            None => line(PLAIN, &result.text).print(),
        }
        if let Some(attempts) = &result.attempts {
            let show = if mode == Mode::Compare && !wants_json { Line::print } else { Line::tell };
            [Line::default()].into_iter().chain(commands::attempt_table(attempts, context.verbose)).for_each(show);
            commands::tell_attempt_choices();
        }
        progress.sign_off(&result);
        if let Some(limited) = progress.limited_agent() {
            offer_another_agent(context, mode, limited, &result.thread_id)?;
        }
    }
    Ok(exit(&result))
}

fn offer_another_agent(context: &Context, mode: Mode, limited: &str, thread: &str) -> Result<(), Failure> {
    let is_ready = |agent: &AgentStatus| agent.can_take(mode.only_reads()) && agent.sign_in != SignIn::SignedOut;
    if let Some(other) = context.engine.agents()?.into_iter().find(|agent| agent.id != limited && is_ready(agent)) {
        let (mode, thread) = (words::name(mode), words::short_id(thread));
        let command = format!("tercet {mode} --thread {thread} -a {} \"Carry on.\"", other.id);
        line(PLAIN, format!("To continue with {}: ", other.name)).and(BOLD, command).tell();
    }
    Ok(())
}

pub fn options(context: &Context, kind: RunOptions, prompt: String, args: &RunArgs) -> Result<RunOptions, Failure> {
    let mut options = args.agent_options();
    if let Some(file) = &args.options.mcp_config {
        options.mcp_servers = Some(parse_mcp_servers(&text_input::read_file(file)?)?);
    }
    let attachments = args.attach.iter().map(|path| context.project.attach_path(path, None));
    Ok(RunOptions {
        attachments: Some(attachments.collect::<Result<_, _>>()?),
        command: Some(args.command),
        prompt: if prompt == "-" { text_input::read(io::stdin(), "Standard input")? } else { prompt },
        agents: args.agents.clone(),
        thread_id: args.thread.clone(),
        approve: args.approve.map(Into::into),
        session_id: args.session_id.clone(),
        options: Some(options),
        ..kind
    })
}

/// Sees a run to its end, and shows all of it but its result.
pub async fn perform(
    context: &mut Context,
    options: RunOptions,
    resume: bool,
) -> Result<(RunResult, Progress), Failure> {
    let project = context.project.clone();
    let has_author = options.review.as_ref().is_some_and(|review| review.author.is_some());
    if matches!(options.mode, Mode::Fix | Mode::Compare) || has_author || options.workers_write == Some(true) {
        commands::settle_consent(context, Confirm { yes: false }).await?;
    }
    let trust = project.trust()?.state;
    let stop_requests = crate::platform::stop_requests();
    // A pipe cannot take back the text of a broken stream, so it gets the finished answer alone.
    let mut progress = Progress::new(context.verbose, io::stdout().is_terminal() && !has_schema(&options));
    let resume = resume || options.thread_id.is_some();
    let started = if resume { project.resume_run(options).await? } else { project.start_run(options).await? };
    if !trust.is_trusted() {
        let why = if trust == TrustState::Changed { "has changed since you trusted it" } else { "is not trusted" };
        line(AMBER, format!("This folder's agent configuration {why}, so it stays off. See `tercet trust`.")).tell();
    }
    let result = follow::follow(context, &started, &mut progress, stop_requests).await?;
    Ok((result, progress))
}

pub fn exit(result: &RunResult) -> Exit {
    match result.outcome {
        Outcome::Finished => Exit::Done,
        Outcome::Cancelled => Exit::Cancelled,
        Outcome::TimedOut | Outcome::Failed => result.error.as_ref().map_or(Exit::Failed, exit_for),
    }
}

fn has_schema(options: &RunOptions) -> bool {
    options.options.as_ref().is_some_and(|options| options.output_schema.is_some())
}
