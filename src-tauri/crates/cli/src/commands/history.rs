//! Searching, exporting, importing and organising threads.

use std::path::Path;

use tercet_engine::count;
use tercet_protocol::{ExportFormat, Failure, HitSource, SearchHit, ThreadChange};

use crate::args::{Confirm, DocumentFormat, ExportArgs, ThreadAction};
use crate::terminal::{self, AMBER, BOLD, DIM, PLAIN, line};
use crate::{Context, Exit, keyboard, words};

pub fn search(context: &Context, text: &str) -> Result<Exit, Failure> {
    if text.trim().is_empty() {
        return Err(Failure::bad_input("There is nothing to search for.", "Give one or more words."));
    }
    let hits = context.project.search(text)?;
    if context.json {
        terminal::print_json(&hits);
        return Ok(Exit::Done);
    }
    if hits.is_empty() {
        line(PLAIN, "No title, message or finding in this project has all those words.").tell();
    }
    for SearchHit { thread_id, title, source, agent, at, excerpt: (before, found, after), .. } in hits {
        let source = if source == HitSource::Prompt { "you".into() } else { agent.unwrap_or(words::name(source)) };
        line(BOLD, words::short_id(&thread_id))
            .and(DIM, format!("  {}  ", words::local_time(at)))
            .and(PLAIN, title)
            .print();
        line(DIM, format!("    {source}: ")).and(PLAIN, before).and(AMBER, found).and(PLAIN, after).print();
    }
    Ok(Exit::Done)
}

pub fn export(context: &Context, ExportArgs { id, thread, format }: ExportArgs) -> Result<Exit, Failure> {
    let is_json = format.map_or(context.json, |format| format == DocumentFormat::Json);
    let format = if is_json { ExportFormat::Json } else { ExportFormat::Markdown };
    terminal::print_export(&context.project.export_thread(id.or(thread).as_deref(), format)?);
    Ok(Exit::Done)
}

pub async fn import(context: &Context, ids: &[String], list: bool) -> Result<Exit, Failure> {
    let project = &context.project;
    let sessions = if list { project.terminal_sessions().await? } else { project.import(ids).await? };
    if context.json {
        terminal::print_json(&sessions);
        return Ok(Exit::Done);
    }
    for session in &sessions {
        let id = session.thread_id.as_deref().filter(|_| !list).map_or(&*session.id, words::short_id);
        line(BOLD, id)
            .and(DIM, format!("  {}  {:6}  ", words::local_time(session.updated_at), session.agent))
            .and(PLAIN, &session.title)
            .and(DIM, format!(" ({})", count(session.new_messages as usize, "new message")))
            .print();
    }
    if sessions.is_empty() {
        line(PLAIN, "Nothing new: no Claude Code or Codex session in this folder is left to import.").tell();
    } else if !list {
        line(DIM, format!("Imported {}. Continue one with --thread.", count(sessions.len(), "session"))).tell();
    }
    Ok(Exit::Done)
}

pub async fn act_on_thread(context: &Context, action: ThreadAction) -> Result<Exit, Failure> {
    let same = ThreadChange::default();
    let (thread, change, verb) = match action {
        ThreadAction::Rename { thread, title } => (thread, ThreadChange { title: Some(title), ..same }, "Renamed to"),
        ThreadAction::Pin { thread } => (thread, ThreadChange { pinned: Some(true), ..same }, "Pinned"),
        ThreadAction::Unpin { thread } => (thread, ThreadChange { pinned: Some(false), ..same }, "Unpinned"),
        ThreadAction::Archive { thread } => (thread, ThreadChange { archived: Some(true), ..same }, "Archived"),
        ThreadAction::Unarchive { thread } => (thread, ThreadChange { archived: Some(false), ..same }, "Unarchived"),
        ThreadAction::Delete { thread, confirm } => return delete(context, &thread, confirm).await,
        ThreadAction::Terminal { thread } => return continue_in_terminal(context, thread.as_deref()).await,
        ThreadAction::Claim { former } => return claim(context, &former).await,
    };
    context.project.change_thread(&thread, change)?;
    let thread = context.project.find_thread(Some(&thread))?;
    if context.json {
        terminal::print_json(&thread);
    } else {
        line(PLAIN, format!("{verb} \"{}\".", thread.title)).tell();
    }
    Ok(Exit::Done)
}

async fn delete(context: &Context, id: &str, confirm: Confirm) -> Result<Exit, Failure> {
    let thread = context.project.find_thread(Some(id))?;
    let question = format!("Delete \"{}\" for good? Its turns can then no longer be undone.", thread.title);
    if keyboard::confirm(confirm, &question).await? == Exit::Cancelled {
        return Ok(Exit::Cancelled);
    }
    context.project.delete_thread(&thread.id).await?;
    context.project.purge_thread(&thread.id).await?;
    if context.json {
        terminal::print_json(&thread);
    } else {
        line(PLAIN, format!("Deleted \"{}\".", thread.title)).tell();
    }
    Ok(Exit::Done)
}

/// Standard output gets one command, so that it can be run as it is.
async fn continue_in_terminal(context: &Context, thread: Option<&str>) -> Result<Exit, Failure> {
    let commands = context.project.continue_in_terminal(thread).await?;
    if context.json {
        terminal::print_json(&commands);
    } else if let [latest, others @ ..] = &commands[..] {
        terminal::print_document(format!("{}\n", latest.command).as_bytes());
        others.iter().for_each(|other| line(DIM, format!("Or with {}: {}", other.agent, other.command)).tell());
        line(DIM, "There Tercet approves nothing and takes no checkpoints.").tell();
    }
    Ok(Exit::Done)
}

async fn claim(context: &Context, former: &Path) -> Result<Exit, Failure> {
    // The folder is gone, so only its parent can be resolved.
    let parent = former.parent().map(|parent| Path::new(".").join(parent));
    let parent = parent.and_then(|parent| tercet_engine::Engine::project_folder(&parent).ok());
    let former = parent.zip(former.file_name()).map_or(former.to_owned(), |(parent, name)| parent.join(name));
    context.engine.move_project(&former, context.project.folder())?;
    let threads = context.engine.open_project(context.project.folder(), std::sync::Arc::new(drop))?.threads().await?;
    if context.json {
        terminal::print_json(&threads);
    } else {
        line(PLAIN, format!("This project now has the {} of {}.", count(threads.len(), "thread"), former.display()))
            .tell();
    }
    Ok(Exit::Done)
}
