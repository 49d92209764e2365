//! Decides which credential pays: a sign-in if there is one, and otherwise an inherited API key.
//!
//! Only the agent knows whether it is signed in, and it tells only when it has no key. So it is asked at every start.

use tercet_protocol::{Failure, FailureCode, SignIn};

use super::Session;
use crate::adapter::Purpose;
use crate::{Access, Agent, SessionConfig};

pub(super) async fn open(agent: &Agent, mut config: SessionConfig, purpose: Purpose) -> Result<Session, Failure> {
    let chosen = config.options.env.clone().unwrap_or_default();
    let is_inherited = |name: &&str| config.environment.get(name).is_some() && !chosen.contains_key(*name);
    let keys: Vec<&str> = agent.profile().key_variables.iter().map(String::as_str).filter(is_inherited).collect();
    config.environment.extend(chosen);
    if keys.is_empty() {
        return Session::open(agent, &config, purpose).await;
    }
    let mut keyless = config.clone();
    keys.iter().for_each(|name| keyless.environment.remove(name));

    if config.environment.expects_key {
        // Asking beside the real start, rather than before it, adds no wait.
        let question = SessionConfig { access: Access::ReadOnly, trusted: false, resume: None, ..keyless.clone() };
        let (answer, keyed) =
            tokio::join!(Session::open(agent, &question, Purpose::Probe), Session::open(agent, &config, purpose));
        if lacks_sign_in(answer.map(Session::leave).as_ref().map(|greeting| &greeting.sign_in)) {
            return keyed.map(|session| paid_by(session, &keys));
        }
        if let Ok(keyed) = keyed {
            keyed.close().await;
        }
    }
    let session = Session::open(agent, &keyless, purpose).await;
    if !lacks_sign_in(session.as_ref().map(|session| &session.greeting.sign_in)) {
        return session;
    }
    if let Ok(session) = session {
        // It may hold the lock on the conversation that is being resumed.
        session.close().await;
    }
    Session::open(agent, &config, purpose).await.map(|session| paid_by(session, &keys))
}

fn lacks_sign_in(answer: Result<&SignIn, &Failure>) -> bool {
    answer.map_or_else(|failure| failure.code == FailureCode::SignedOut, |sign_in| *sign_in == SignIn::SignedOut)
}

fn paid_by(mut session: Session, keys: &[&str]) -> Session {
    let sign_in = &mut session.greeting.sign_in;
    if *sign_in != SignIn::SignedOut && !names_key(sign_in, keys) {
        *sign_in = SignIn::SignedIn { credential: format!("API key ({})", keys.join(" or ")) };
    }
    session
}

/// Whether the credential that pays is one of these variables.
pub(crate) fn names_key(sign_in: &SignIn, keys: &[impl AsRef<str>]) -> bool {
    matches!(sign_in, SignIn::SignedIn { credential } if keys.iter().any(|name| credential.contains(name.as_ref())))
}
