//! Decides an agent's request: let it through, ask the user, or refuse it.

use std::path::{Component, Path, PathBuf};

use tercet_agents::{Access, Agent, SessionConfig};
use tercet_protocol::{ApprovalLevel, Permission, ToolKind};

/// Besides each agent's own configuration. A write to any of them can run code later.
const ALWAYS_PROTECTED: [&str; 2] = [".git", ".envrc"];
const MAX_LINKS: usize = 40;

#[derive(Debug, PartialEq)]
pub(crate) enum Ruling {
    Allow,
    /// Asks, unless the thread holds this grant.
    Ask {
        grant: String,
    },
    /// Asks whatever was allowed before, and says why.
    Caution(String),
    /// Ask changes nothing, and no agent changes its own rights.
    Refuse,
}

pub(crate) struct Policy {
    folder: PathBuf,
    extra_folders: Vec<PathBuf>,
    access: Access,
    trusted: bool,
    allowed_tools: Vec<String>,
    protected: Vec<String>,
}

impl Policy {
    pub fn new(config: &SessionConfig, agents: &[Agent]) -> Self {
        let configuration = agents.iter().flat_map(|agent| &agent.profile().project_config).map(String::as_str);
        Self {
            folder: config.folder.clone(),
            extra_folders: config.options.extra_dirs.clone().unwrap_or_default(),
            access: config.access,
            trusted: config.trusted,
            allowed_tools: config.options.allowed_tools.clone().unwrap_or_default(),
            protected: configuration
                .chain(ALWAYS_PROTECTED)
                .map(|path| path.trim_matches('/').to_lowercase())
                .collect(),
        }
    }

    pub fn rule(&self, permission: &Permission) -> Ruling {
        let action = &permission.action;
        let targets: Vec<PathBuf> = action.paths.iter().map(|path| real_path(&self.folder.join(path))).collect();
        let in_project = !targets.is_empty() && targets.iter().all(|path| path.starts_with(&self.folder));
        let readable =
            |path: &PathBuf| self.extra_folders.iter().chain([&self.folder]).any(|root| path.starts_with(root));

        let level = match (self.access, action.kind) {
            (_, ToolKind::SwitchMode) => return Ruling::Refuse,
            (_, ToolKind::Think) | (Access::Write(ApprovalLevel::All), _) => return Ruling::Allow,
            (_, ToolKind::Read | ToolKind::Search) if !targets.is_empty() && targets.iter().all(readable) => {
                return Ruling::Allow;
            }
            (Access::ReadOnly, ToolKind::Mcp) if permission.declared_read_only => return Ruling::Allow,
            (Access::ReadOnly, kind) if kind.may_only_look() => ApprovalLevel::Ask,
            (Access::ReadOnly, _) => return Ruling::Refuse,
            (Access::Write(level), _) => level,
        };
        if let Some(caution) = self.caution(permission, &targets) {
            return Ruling::Caution(caution);
        }
        let goes_through = match action.kind {
            ToolKind::Edit => level == ApprovalLevel::Edits && in_project,
            ToolKind::Mcp => permission.declared_read_only,
            // Its own tool calls each come here.
            ToolKind::SubAgent => true,
            _ => false,
        };
        // A list written for Fix must not let an MCP tool write in Ask.
        let listed = self.allowed_tools.iter().any(|tool| tool.eq_ignore_ascii_case(&permission.tool_name))
            && (self.access != Access::ReadOnly || action.kind != ToolKind::Mcp);
        if goes_through || listed {
            return Ruling::Allow;
        }
        let subject = match action.kind {
            ToolKind::Edit if in_project => "the project".to_owned(),
            ToolKind::Command => format!("{:?} {:?}", action.command, action.cwd),
            ToolKind::Mcp => permission.tool_name.clone(),
            ToolKind::Edit | ToolKind::Read | ToolKind::Search if !targets.is_empty() => format!("{targets:?}"),
            _ => format!("{} {}", permission.tool_name, action.title),
        };
        let mode = if self.access == Access::ReadOnly { "ask" } else { "fix" };
        Ruling::Ask { grant: format!("{mode} {:?} {subject}", action.kind) }
    }

    fn caution(&self, permission: &Permission, targets: &[PathBuf]) -> Option<String> {
        match permission.action.kind {
            ToolKind::Command if !self.trusted => Some("This folder is not trusted, so every command asks.".into()),
            ToolKind::Edit if targets.is_empty() => Some("The agent did not say which files this changes.".into()),
            ToolKind::Edit => permission.action.paths.iter().zip(targets).find_map(|(named, real)| {
                let named = self.folder.join(named);
                if let Some(protected) = self.protected_part(&named).or_else(|| self.protected_part(real)) {
                    return Some(format!("This writes to {protected}, which can make programs run later."));
                }
                let looks_inside =
                    named.starts_with(&self.folder) && !named.components().any(|part| part == Component::ParentDir);
                (looks_inside && !real.starts_with(&self.folder))
                    .then(|| format!("This writes through a link, to {} outside the project.", real.display()))
            }),
            _ => None,
        }
    }

    /// At any depth, and in any spelling that some file system takes for it: `.GIT`, `.git.` or `.git::$DATA`.
    fn protected_part(&self, path: &Path) -> Option<&str> {
        let parts = path.strip_prefix(&self.folder).unwrap_or(path).iter().map(|part| {
            part.to_string_lossy().split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']).to_lowercase()
        });
        let path = format!("/{}/", parts.collect::<Vec<_>>().join("/"));
        self.protected.iter().map(String::as_str).find(|protected| path.contains(&format!("/{protected}/")))
    }
}

/// Where a write to `path` would land. Unlike `canonicalize`, this follows a link whose target does not exist yet.
fn real_path(path: &Path) -> PathBuf {
    fn follow(path: &Path, links: &mut usize) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if *links < MAX_LINKS
                && let Ok(target) = real.read_link()
            {
                *links += 1;
                real.pop();
                real = follow(&real.join(target), links);
            }
            if matches!(part, Component::Normal(_)) {
                real = crate::platform::long_name(real);
            }
        }
        real
    }
    follow(path, &mut 0)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use tercet_protocol::Action;

    use super::*;

    fn policy(folder: &Path, access: Access) -> Policy {
        let config = SessionConfig {
            program: PathBuf::new(),
            environment: Default::default(),
            folder: folder.canonicalize().unwrap(),
            access,
            trusted: true,
            options: Default::default(),
            resume: None,
            system_sandbox: true,
        };
        Policy::new(&config, &tercet_agents::catalog(&[]))
    }

    fn request(kind: ToolKind, paths: &[&str]) -> Permission {
        let action = Action { kind, paths: paths.iter().map(PathBuf::from).collect(), ..Action::default() };
        Permission { tool_name: "tool".into(), action, ..Permission::default() }
    }

    #[test]
    fn edits_go_through_but_for_those_that_always_ask() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("project");
        std::fs::create_dir_all(folder.join(".git")).unwrap();
        symlink(root.path(), folder.join("out")).unwrap();
        symlink("../not-yet", folder.join("dangling")).unwrap();
        symlink(".git", folder.join("meta")).unwrap();
        let mut policy = policy(&folder, Access::Write(ApprovalLevel::Edits));

        for path in ["src/new.rs", ".gitignore", "a/../b"] {
            assert_eq!(policy.rule(&request(ToolKind::Edit, &[path])), Ruling::Allow, "{path}");
        }
        assert!(matches!(policy.rule(&request(ToolKind::Edit, &["../other"])), Ruling::Ask { .. }));
        policy.allowed_tools = vec!["tool".into()];
        let risky =
            [".git/hooks/x", "lib/.GIT/config", ".envrc", ".claude/settings.json", ".mcp.json", ".codex/config.toml"];
        let disguised = ["meta/config", "src/../.git/config", ".git. /config", ".envrc::$DATA"];
        for path in risky.into_iter().chain(["out/file", "dangling"]).chain(disguised) {
            assert!(matches!(policy.rule(&request(ToolKind::Edit, &["ok", path])), Ruling::Caution(_)), "{path}");
        }
    }

    #[test]
    fn commands_ask_at_edits_and_no_grant_covers_them_in_an_untrusted_folder() {
        let folder = tempfile::tempdir().unwrap();
        let command = request(ToolKind::Command, &[]);
        let mut edits = policy(folder.path(), Access::Write(ApprovalLevel::Edits));
        assert!(matches!(edits.rule(&command), Ruling::Ask { .. }));
        edits.trusted = false;
        assert!(matches!(edits.rule(&command), Ruling::Caution(_)));
    }

    #[test]
    fn nothing_loosens_ask() {
        let folder = tempfile::tempdir().unwrap();
        let mut policy = policy(folder.path(), Access::ReadOnly);
        policy.allowed_tools = vec!["tool".into()];
        for kind in [ToolKind::Edit, ToolKind::Command, ToolKind::SubAgent, ToolKind::SwitchMode, ToolKind::Other] {
            assert_eq!(policy.rule(&request(kind, &["a"])), Ruling::Refuse);
        }
        assert!(matches!(policy.rule(&request(ToolKind::Mcp, &[])), Ruling::Ask { .. }));
        assert_eq!(policy.rule(&Permission { declared_read_only: true, ..request(ToolKind::Mcp, &[]) }), Ruling::Allow);
    }
}
