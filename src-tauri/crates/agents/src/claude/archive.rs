//! Claude Code's transcripts. Each is a tree of rows, of which one branch is the conversation.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use tercet_protocol::{Event, Timestamp};

use super::calls::Calls;
use super::tools::{self, Place};
use super::wire::{Block, ToolUse, parse};
use crate::archive::{Archive, Bookmark, Entry, Past, SessionFile, children, lines, parse_time, state_folder};
use crate::driver::Outbox;
use crate::{Environment, Update};

/// How the texts begin that Claude Code writes in the user's name.
const NOT_TYPED: [&str; 5] = ["<local-command-", "<bash-", "<task-notification>", "<system-reminder>", "<ide_"];

pub struct Transcripts;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Row<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    uuid: Option<&'a str>,
    parent_uuid: Option<&'a str>,
    /// What came before a compaction.
    logical_parent_uuid: Option<&'a str>,
    leaf_uuid: Option<&'a str>,
    timestamp: &'a str,
    cwd: Option<PathBuf>,
    is_sidechain: bool,
    is_meta: bool,
    is_compact_summary: bool,
    is_api_error_message: bool,
    prompt_source: Option<&'a str>,
    custom_title: Option<String>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
    #[serde(borrow)]
    tool_use_result: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    id: Option<&'a str>,
    model: Option<&'a str>,
    /// A string, or blocks.
    #[serde(borrow)]
    content: &'a RawValue,
}

impl Archive for Transcripts {
    /// Sub-agents' files lie deeper. A folder's name is lossy, so it says nothing of the project.
    fn files(&self, environment: &Environment) -> Vec<SessionFile> {
        let paths = project_folders(environment).flat_map(children);
        paths.filter_map(|path| SessionFile::new(path.file_name()?.to_str()?.strip_suffix(".jsonl")?, &path)).collect()
    }

    /// The session may have gone on in another project's folder, as after a move.
    fn find(&self, environment: &Environment, id: &str, _earlier: Option<&Bookmark>) -> Option<SessionFile> {
        let named = |folder: PathBuf| SessionFile::new(id, &folder.join(format!("{id}.jsonl")));
        project_folders(environment).filter_map(named).max_by_key(SessionFile::modified)
    }

    fn may_be_later(&self, line: &str, time: Timestamp) -> bool {
        let message = parse::<Row>(line).filter(|row| row.message.is_some());
        message.is_some_and(|row| parse_time(row.timestamp).is_none_or(|at| at > time))
    }

    fn folder(&self, file: &SessionFile) -> Option<PathBuf> {
        let place = |line: String| parse::<Row>(&line).and_then(|row| Some((row.cwd?, row.is_sidechain)));
        let (folder, is_sidechain) = lines(&file.path).find_map(place)?;
        (!is_sidechain).then_some(folder)
    }

    fn read(&self, file: &SessionFile) -> Past {
        let branch = Branch::of(&file.path);
        let mut reader = Reader { past: Past { title: branch.title, entries: Vec::new() }, ..Reader::default() };
        for (number, line) in lines(&file.path).enumerate().take(branch.length) {
            let Some(row) = branch.messages.contains(&number).then(|| parse::<Row>(&line)).flatten() else { continue };
            reader.take(&row, branch.lines.contains(&number));
        }
        reader.past
    }
}

fn project_folders(environment: &Environment) -> impl Iterator<Item = PathBuf> {
    state_folder(environment, "CLAUDE_CONFIG_DIR", ".claude")
        .into_iter()
        .flat_map(|home| children(home.join("projects")))
}

/// By line number, so that only the tree's shape is held in memory.
#[derive(Default)]
struct Branch {
    /// From the latest leaf up to the root.
    lines: HashSet<usize>,
    /// The user's and the model's rows, on any branch.
    messages: HashSet<usize>,
    length: usize,
    title: Option<String>,
}

impl Branch {
    fn of(path: &Path) -> Self {
        let (mut branch, mut leaf, mut previous) = (Self::default(), None, None);
        let (mut numbers, mut parents) = (HashMap::<String, usize>::new(), HashMap::new());
        for (number, line) in lines(path).enumerate() {
            let Some(row) = parse::<Row>(&line).filter(|row| !row.is_sidechain) else { continue };
            branch.length = number + 1;
            branch.title = row.custom_title.or(branch.title);
            if row.kind == "last-prompt" {
                leaf = row.leaf_uuid.and_then(|uuid| numbers.get(uuid).copied()).or(leaf);
            }
            let Some(uuid) = row.uuid else { continue };
            // A parent is an earlier line, so there is no cycle. For one that is damaged, the row before stands in.
            let parent = row.parent_uuid.or(row.logical_parent_uuid);
            let parent = parent.and_then(|uuid| numbers.get(uuid).copied().or(previous));
            parents.extend(parent.map(|parent| (number, parent)));
            numbers.insert(uuid.into(), number);
            branch.messages.extend(row.message.is_some().then_some(number));
            (leaf, previous) = (Some(number), Some(number));
        }
        branch.lines = std::iter::successors(leaf, |line| parents.get(line).copied()).collect();
        branch
    }
}

#[derive(Default)]
struct Reader {
    past: Past,
    calls: Calls,
    /// The id of the model's latest message on the branch.
    reply: Option<String>,
    model: String,
    /// A slash command and its time. It is a message only if the model answers it.
    command: Option<(String, String)>,
}

impl Reader {
    /// Parallel calls fork the tree, so their rows and results count though they are off the branch.
    fn take(&mut self, row: &Row, is_on_branch: bool) {
        let Some(message) = &row.message else { return };
        let plain = parse::<String>(message.content.get());
        let blocks = match &plain {
            Some(text) => vec![Block { kind: "text", text: text.into(), ..Block::default() }],
            None => parse(message.content.get()).unwrap_or_default(),
        };
        let mut out = Outbox::default();
        if row.kind == "user" {
            let results = blocks.iter().filter(|block| block.kind == "tool_result");
            results.for_each(|result| self.calls.end(result, row.tool_use_result, &mut out));
            if is_on_branch && !(row.is_meta || row.is_compact_summary || row.prompt_source == Some("system")) {
                self.hear_user(row.timestamp, &blocks);
            }
        } else if is_on_branch || (message.id.is_some() && message.id == self.reply.as_deref()) {
            self.hear_model(row, message, blocks, &mut out);
        }
        for update in out.updates {
            if let Update::Event(event) = update {
                self.past.add(row.timestamp, Entry::Event(event));
            }
        }
    }

    fn hear_user(&mut self, time: &str, blocks: &[Block]) {
        let typed = blocks.iter().filter_map(|block| match block.kind {
            "text" if !NOT_TYPED.iter().any(|start| block.text.starts_with(start)) => Some(&*block.text),
            "text" => None,
            kind => (kind == "image").then_some("[image]"),
        });
        let text = typed.collect::<Vec<_>>().join("\n\n");
        let tag = |name| Some(text.split_once(&format!("<{name}>"))?.1.split_once(&format!("</{name}>"))?.0);
        if let Some(name) = tag("command-name").filter(|_| text.starts_with("<command-")) {
            let command = format!("{name} {}", tag("command-args").unwrap_or_default());
            self.command = Some((time.into(), command.trim_end().into()));
        } else if text.starts_with("[Request interrupted by user") {
            self.past.add(time, Entry::Stopped);
        } else if !text.trim().is_empty() {
            (self.command, self.calls) = Default::default();
            self.past.add(time, Entry::Prompt(text));
        }
    }

    fn hear_model(&mut self, row: &Row, message: &Message, blocks: Vec<Block>, out: &mut Outbox) {
        if message.model == Some("<synthetic>") && !row.is_api_error_message {
            return;
        }
        if let Some((time, command)) = self.command.take() {
            self.past.add(&time, Entry::Prompt(command));
        }
        if row.is_api_error_message {
            return self.past.add(row.timestamp, Entry::Failed(blocks.iter().map(|block| &*block.text).collect()));
        }
        if let Some(model) = message.model.filter(|model| *model != self.model) {
            self.model = model.into();
            self.past.add(row.timestamp, Entry::Model(model.into()));
        }
        self.reply = message.id.map(Into::into);
        let place = Place { cwd: row.cwd.clone().unwrap_or_default(), home: "~".into(), is_past: true };
        for block in blocks {
            match block.kind {
                "text" => out.event(Event::TextDelta { text: block.text.into() }),
                "thinking" if !block.thinking.is_empty() => {
                    out.event(Event::ThinkingDelta { text: block.thinking.into() });
                }
                "tool_use" if block.name == tools::TASK_LIST => {
                    tools::plan(&block.input).into_iter().for_each(|steps| out.event(Event::Plan { steps }));
                }
                "tool_use" => {
                    let tool = ToolUse { id: block.id.into(), name: block.name.into(), input: block.input };
                    self.calls.start(&tool, None, &place, out);
                }
                _ => {}
            }
        }
    }
}
