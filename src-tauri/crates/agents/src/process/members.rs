//! Tells the commands of a turn from the agent and its servers, which may stay.
//!
//! Agents run each command in a session of its own, and keep their servers in theirs.

use std::collections::{HashMap, HashSet};

use super::{Force, table};

/// One live process, as the system lists it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Member {
    pub pid: u32,
    pub parent: u32,
    pub session: u32,
    /// In the system's own unit. With the id it names one process for good.
    pub started: u64,
    pub name: String,
    /// It inherited the variable that marks the tree. Linux needs none, since no orphan can leave a tree there.
    pub marked: bool,
}

impl Member {
    pub fn signal(&self, force: Force) {
        table::signal(self.pid, force);
    }

    /// Bubblewrap takes in the orphans of its sandbox.
    fn adopts(&self) -> bool {
        self.name == "bwrap"
    }

    fn is_shell(&self) -> bool {
        matches!(self.name.as_str(), "sh" | "bash" | "dash" | "zsh" | "fish")
    }
}

/// The processes that `is_root` picks, and all their descendants.
pub(super) fn descending(table: Vec<Member>, is_root: impl Fn(&Member) -> bool) -> Vec<Member> {
    let (mut found, others): (Vec<_>, Vec<_>) = table.into_iter().partition(is_root);
    let mut children: HashMap<u32, Vec<Member>> = HashMap::new();
    for member in others {
        children.entry(member.parent).or_default().push(member);
    }
    let mut next = 0;
    while let Some(member) = found.get(next) {
        found.extend(children.remove(&member.pid).unwrap_or_default());
        next += 1;
    }
    found
}

/// What was running before a turn.
#[derive(Default)]
pub(crate) struct Baseline {
    processes: HashSet<(u32, u64)>,
    sessions: HashSet<u32>,
}

impl Baseline {
    pub fn new(members: &[Member]) -> Self {
        Self {
            processes: members.iter().map(|member| (member.pid, member.started)).collect(),
            sessions: members.iter().map(|member| member.session).collect(),
        }
    }

    pub fn is_new(&self, member: &Member) -> bool {
        !self.processes.contains(&(member.pid, member.started))
    }

    /// The new processes that are orphans or have left the agent's sessions, with their descendants.
    ///
    /// What a server keeps running, such as an MCP server's browser, is no command. A shell always is: an adapter
    /// runs the real agent as it would a server.
    pub fn commands(&self, members: Vec<Member>) -> Vec<Member> {
        let by_pid: HashMap<u32, &Member> = members.iter().map(|member| (member.pid, member)).collect();
        let is_command = |member: &&Member| match by_pid.get(&member.parent).filter(|parent| !parent.adopts()) {
            None => true,
            Some(_) if self.sessions.contains(&member.session) => false,
            Some(parent) => {
                self.sessions.contains(&parent.session) && (member.is_shell() || !is_server(parent, &by_pid))
            }
        };
        let roots: HashSet<u32> =
            members.iter().filter(|member| self.is_new(member)).filter(is_command).map(|member| member.pid).collect();
        descending(members, |member| roots.contains(&member.pid))
    }
}

/// A launcher hands its input on to the agent, while a server gets a pipe of its own.
fn is_server(member: &Member, by_pid: &HashMap<u32, &Member>) -> bool {
    let line = std::iter::successors(Some(member), |member| by_pid.get(&member.parent).copied());
    let inputs: HashSet<_> = line.take(by_pid.len()).filter_map(|member| table::input_pipe(member.pid)).collect();
    inputs.len() > 1
}
