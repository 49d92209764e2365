//! An inherited API key never overrides a sign-in, and with no sign-in it is used.

use serde_json::json;
use tercet_agents::{Discovery, SessionConfig};
use tercet_protocol::{AgentOptions, SignIn};
use tercet_testkit::Cli;

use crate::rig::{ASK, Rig, environment};

#[test]
fn the_credential_follows_the_sign_in_whatever_the_cache_says() {
    let rig = Rig::new(Cli::Claude);
    let world = &rig.world;
    let discovery = Discovery::new(environment(world), world.tercet_home().join("agents.json"));
    // Whether the greeting names the key, and whether the model was sent it.
    let key_pays = |options: AgentOptions| {
        let environment = discovery.locate(&rig.agent, None).unwrap().environment;
        let mut chat = rig.start_with(SessionConfig { environment, options, ..rig.config(ASK) });
        let greeting = chat.session.greeting().clone();
        discovery.remember(&rig.agent, &greeting);
        chat.turn("Hello.").finished();
        chat.close();
        let SignIn::SignedIn { credential } = greeting.sign_in else { panic!("{greeting:?}") };
        (credential.contains("ANTHROPIC_API_KEY"), world.last_request().headers.contains_key("x-api-key"))
    };

    assert_eq!(key_pays(AgentOptions::default()), (true, true));
    assert_eq!(key_pays(AgentOptions::default()), (true, true));

    let token = json!({ "accessToken": "dummy", "expiresAt": 9_999_999_999_999_u64, "scopes": ["user:inference"] });
    world.write(world.home().join(".claude/.credentials.json"), json!({ "claudeAiOauth": token }).to_string());
    assert_eq!(key_pays(AgentOptions::default()), (false, false));

    let chosen = rig.config(ASK).options;
    assert_eq!(key_pays(chosen), (true, true));
}
