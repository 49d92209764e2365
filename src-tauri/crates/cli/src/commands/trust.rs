use tercet_protocol::{Failure, Trust, TrustState};

use crate::args::Confirm;
use crate::terminal::{self, BOLD, DIM, PLAIN, line};
use crate::{Context, Exit, keyboard};

pub async fn trust(context: &Context, confirm: Confirm, revoke: bool) -> Result<Exit, Failure> {
    let project = &context.project;
    let mut trust = if revoke { project.set_trust(None)? } else { project.trust()? };
    if !revoke && !context.json {
        show(&trust);
    }
    let mut exit = Ok(Exit::Done);
    // With --json nothing has been shown that a person could agree to.
    if !revoke && !trust.state.is_trusted() && (confirm.yes || !context.json) {
        exit = keyboard::confirm(confirm, "Let agents load this configuration?").await;
        if exit == Ok(Exit::Done) {
            trust = project.set_trust(Some(&trust.hash))?;
        }
    }
    if context.json {
        terminal::print_json(&trust);
    } else {
        line(PLAIN, verdict(trust.state)).tell();
    }
    exit
}

fn show(trust: &Trust) {
    for item in &trust.items {
        line(BOLD, crate::words::path(&item.path)).and(DIM, format!(" ({})", item.agents.join(", "))).print();
        item.effects.iter().for_each(|effect| line(PLAIN, crate::words::indented(effect)).print());
    }
}

fn verdict(state: TrustState) -> &'static str {
    match state {
        TrustState::NothingToTrust => "This folder has no agent configuration, so there is nothing to trust.",
        TrustState::Untrusted => "Not trusted: agents start without this folder's configuration.",
        TrustState::Changed => "Not trusted: the configuration has changed since you trusted it.",
        TrustState::Trusted => "Trusted, until this configuration changes. `tercet trust --revoke` withdraws it.",
    }
}
