//! Keeps likely secrets out of prompts and exports.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use tercet_agents::Secrets;

use crate::Engine;
use crate::text::regex;

static SECRET_FILE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?ix) (^|/) (
            [^/]*\.env | \.env\.[^/]+ | \.envrc | \.npmrc | \.pypirc | [._]netrc | \.pgpass | \.htpasswd | \.git-credentials
          | id_(rsa|dsa|ecdsa|ed25519) | kubeconfig | \.?(credentials|secrets?) (\.(json|ya?ml|toml|ini|txt|properties))?
          | [^/]*\.(pem|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate)
        ) $",
    )
});
static SAMPLE_FILE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\.(example|sample|template|dist)$"));

/// Private keys, tokens whose issuers mark them, and passwords in addresses.
static SECRET_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?x-u)
          -----BEGIN\ [A-Z\ ]*PRIVATE\ KEY[A-Z\ ]*-----[A-Za-z0-9+/=\\\s:,-]{32,}
        | \b(AKIA|ASIA)[A-Z0-9]{16}\b | \bAIza[\w-]{35}
        | \b(gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abprs]-|sk-|[sr]k_live_)[\w-]{24,}
        | \beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}
        | (?<scheme>://[\w.-]*:)[\w.~%!*+=-]{6,}(?<at>@)",
    )
});

pub(crate) fn is_secret_file(path: &str) -> bool {
    SECRET_FILE.is_match(path) && !SAMPLE_FILE.is_match(path)
}

/// Borrowed if there was nothing to mask.
pub(crate) fn mask_secrets(text: &str) -> Cow<'_, str> {
    SECRET_TEXT.replace_all(text, format!("${{scheme}}{}${{at}}", Secrets::MASK))
}

impl Engine {
    /// Masks likely secrets, and those that the settings and the inherited variables hold.
    pub(crate) fn masker(&self) -> impl Fn(&mut String) + use<> {
        let (mut secrets, settings) = (Secrets::of(&self.environment), self.settings().unwrap_or_default());
        let global = settings.agents.values().flat_map(|agent| &agent.options);
        let own = settings.projects.values().flat_map(|project| project.agents.values());
        global.chain(own).for_each(|options| secrets.add_options(options));
        for agent in &settings.custom_agents {
            agent.env.iter().for_each(|(name, value)| secrets.add(name, value));
            secrets.add_arguments(&agent.args);
        }
        move |text| {
            secrets.mask(text);
            *text = mask_secrets(text).into_owned();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_files_are_known_by_name_and_source_about_secrets_is_not() {
        for path in [".env", "app/.ENV.local", "prod.env", "deploy/id_rsa", "tls/server.key", "config/secrets.yml"] {
            assert!(is_secret_file(path), "{path}");
        }
        for path in [".env.example", "src/secrets.rs", "src/credentials.ts", "id_rsa.pub", "src/env.rs"] {
            assert!(!is_secret_file(path), "{path}");
        }
    }

    #[test]
    fn a_secret_is_masked_and_the_code_around_it_stays() {
        let token = format!("ghp_{}", "a1".repeat(18));
        assert_eq!(mask_secrets(&format!("+let t = \"{token}\";")), "+let t = \"[secret held back]\";");
        assert_eq!(mask_secrets("db://app:hunter22@db/x"), "db://app:[secret held back]@db/x");
        let key =
            format!("+-----BEGIN RSA {0}-----\n+{1}\n+{1}\n+-----END RSA {0}-----\n", "PRIVATE KEY", "Zm9v".repeat(16));
        assert!(!mask_secrets(&key).contains("Zm9v"));
        assert!(matches!(mask_secrets("let task-runner = risk_live_value;"), Cow::Borrowed(_)));
    }
}
