//! Finds the secrets among variables and MCP servers, to keep them out of text that is stored or shared.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use tercet_protocol::{AgentOptions, McpServer};

use crate::Environment;

const SHORTEST: usize = 8;
const SHORTEST_UNNAMED: usize = 16;
/// How a word ends in the name of a secret variable, header, flag or parameter.
const NAME_ENDINGS: [&str; 10] =
    ["key", "token", "secret", "password", "passwd", "pass", "auth", "authorization", "credentials", "cookie"];

/// Values that must not be shown. A [`Session`](crate::Session) masks its own in failures, notices and raw lines.
#[derive(Default)]
pub struct Secrets(
    /// The longest first, since one may hold another.
    BTreeSet<(Reverse<usize>, String)>,
);

impl Secrets {
    /// What stands in a secret's place.
    pub const MASK: &str = "[secret held back]";

    /// Those among the variables.
    pub fn of(environment: &Environment) -> Self {
        let mut secrets = Self::default();
        for (name, value) in environment.iter() {
            secrets.add(&name.to_string_lossy(), &value.to_string_lossy());
        }
        secrets
    }

    /// Notes the value if its name marks it as secret, and the credentials of any address in it.
    pub fn add(&mut self, name: &str, value: &str) {
        self.add_if_named(name, value);
        for address in value.split("://").skip(1) {
            let address = address.split(|c: char| c.is_whitespace() || c == '"').next().unwrap_or_default();
            let (place, query) = address.split_once('?').unwrap_or((address, ""));
            if let Some((account, _)) = place.split('/').next().and_then(|host| host.rsplit_once('@')) {
                self.add_value(account);
                self.add_value(account.split_once(':').map_or("", |(_, password)| password));
            }
            let parameters = query.split('&').filter_map(|parameter| parameter.split_once('='));
            parameters.for_each(|(name, value)| self.add_if_named(name, value));
        }
    }

    /// Notes those of the options' variables and MCP servers.
    pub fn add_options(&mut self, options: &AgentOptions) {
        options.env.iter().flatten().for_each(|(name, value)| self.add(name, value));
        for server in options.mcp_servers.iter().flat_map(|servers| servers.values()) {
            let named = match server {
                McpServer::Stdio { args, env, .. } => {
                    self.add_arguments(args);
                    env
                }
                McpServer::Http { url, headers } => {
                    self.add_opaque("", url);
                    headers
                }
            };
            named.iter().for_each(|(name, value)| self.add_opaque(name, value));
        }
    }

    /// Notes those in a command line, as `--token=VALUE` or `--token VALUE`.
    pub fn add_arguments(&mut self, arguments: &[String]) {
        let mut flag = "";
        for argument in arguments {
            let (name, value) = argument.split_once('=').unwrap_or_default();
            self.add_if_named(name, value);
            self.add(flag, argument);
            flag = if argument.starts_with('-') && name.is_empty() { argument } else { "" };
        }
    }

    /// Notes a value whatever its name, line by line, unless it is so short that it would be masked all over.
    pub fn add_value(&mut self, value: &str) {
        let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST);
        self.0.extend(lines.map(|line| (Reverse(line.len()), line.to_owned())));
    }

    /// Puts [`MASK`](Self::MASK) in the place of each secret.
    pub fn mask(&self, text: &mut String) {
        for (_, secret) in &self.0 {
            if text.contains(secret) {
                *text = text.replace(secret, Self::MASK);
            }
        }
    }

    /// MCP servers take their keys under any name, and some in the path of their address. So looks count too.
    fn add_opaque(&mut self, name: &str, value: &str) {
        self.add(name, value);
        let looks_random = |word: &&str| {
            word.len() >= SHORTEST_UNNAMED && word.contains(|c: char| c.is_ascii_digit()) && word.is_ascii()
        };
        let words = value.split(['/', '?', '&', '=', '@', ':', ' ']).filter(|_| !is_file(value));
        words.filter(looks_random).for_each(|word| self.add_value(word));
    }

    fn add_if_named(&mut self, name: &str, value: &str) {
        let name = name.to_lowercase();
        let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
        if words.any(|word| NAME_ENDINGS.iter().any(|end| word.ends_with(end))) && !is_file(value) {
            self.add_value(value);
            // The token in "Bearer TOKEN".
            self.add_value(value.split_whitespace().next_back().unwrap_or_default());
        }
    }
}

/// Such as the value of `SSH_AUTH_SOCK`. A key in Base64 may begin with a slash too.
fn is_file(value: &str) -> bool {
    Path::new(value).is_absolute() && Path::new(value).exists()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn secrets_are_masked_and_ordinary_values_are_not() {
        let folder = std::env::temp_dir().to_string_lossy().into_owned() + "/././.";
        let options = json!({
            "env": {
                "X_API_KEY": "/hush-key", "HTTPS_PROXY": "http://me:hush-proxy@proxy", "SSH_AUTH_SOCK": folder,
                "GIT_AUTHOR_NAME": "The author", "MODEL": "large-model-4-20270101", "USE_AUTH": "true",
            },
            "mcpServers": {
                "a": {
                    "command": "db", "args": ["--token", "hush-flag", "--apiKey=hush-joined", "db-server"],
                    "env": { "DSN": "hush-0123456789abcdef", "MODE": "production" },
                },
                "b": {
                    "url": "https://example.test/s/hush0123456789path/mcp?v=1&access_token=hush-query",
                    "headers": { "Authorization": "Bearer hush-header", "Accept": "application/json" },
                },
            },
        });
        let mut secrets = Secrets::default();
        secrets.add_options(&serde_json::from_value(options.clone()).unwrap());

        let mut text = format!("{options} and hush-header alone");
        secrets.mask(&mut text);

        assert!(!text.contains("hush"), "{text}");
        let folder = json!(folder).to_string();
        let ordinary =
            [&folder, "The author", "large-model", "true", "db-server", "production", "example.test", "/json"];
        assert_eq!(ordinary.iter().find(|value| !text.contains(**value)), None, "{text}");
    }
}
