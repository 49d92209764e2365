use serde_json::json;
use tercet_agents::SessionConfig;
use tercet_protocol::{FailureCode, SignIn};
use tercet_testkit::{Cli, Step, World};

use super::rig;
use crate::rig::{ASK, Rig, agent};

fn retrying(times: usize) -> Rig {
    let provider = "model_providers.scripted";
    rig(&format!("{provider}.request_max_retries = 0\n{provider}.stream_max_retries = {times}"))
}

#[test]
fn a_refused_key_is_not_retried_to_the_end_and_a_limit_tells_its_reset() {
    let rig = retrying(9);
    rig.world.set_var("TZ", "UTC");
    let mut chat = rig.start(ASK);
    let turn = chat.turn(&rig.prompt("key", [Step::http_error(401)]));
    assert_eq!(turn.failure().code, FailureCode::KeyRefused);
    assert!(rig.world.requests().len() < 9);

    let limit = json!({ "error": { "type": "usage_limit_reached", "resets_at": 4_000_000_020u64 } });
    let turn = chat.turn(&rig.prompt("limit", [Step::http_error_with(429, limit)]));
    assert_eq!((turn.failure().code, turn.failure().resets_at), (FailureCode::RateLimited, Some(4_000_000_020_000)));
}

#[test]
fn retries_end_when_the_service_is_failing_or_unreachable() {
    let rig = retrying(1);
    let turn = rig.start(ASK).turn(&rig.prompt("busy", [Step::http_error(500)]));
    assert_eq!(turn.failure().code, FailureCode::Overloaded, "{turn:#?}");

    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut config = rig.config(ASK);
    config.options.cli_flags = Some(format!("-c model_providers.scripted.base_url=http://{closed}/v1"));
    let turn = rig.start_with(config).turn("Hello.");
    assert_eq!(turn.failure().code, FailureCode::Unreachable, "{turn:#?}");
    assert!(turn.has_notice("retrying"), "{turn:#?}");
}

#[test]
fn a_session_that_another_process_holds_is_lost_and_a_broken_configuration_is_named() {
    let rig = rig("");
    let mut first = rig.start(ASK);
    first.turn("Hello.").finished();
    let resume = first.close();
    let _holder = rig.start_with(SessionConfig { resume: resume.clone(), ..rig.config(ASK) });
    assert_eq!(rig.refusal(SessionConfig { resume, ..rig.config(ASK) }).code, FailureCode::SessionLost);

    rig.world.configure_codex("not toml");
    let failure = rig.refusal(rig.config(ASK));
    assert!(failure.message.contains("config.toml"), "{failure:?}");
}

#[test]
fn with_the_built_in_provider_an_inherited_key_pays_unsaved_and_the_thread_waits_for_a_prompt() {
    let rig = Rig { world: World::offering(&[Cli::Codex]), agent: agent(Cli::Codex) };
    let world = &rig.world;
    world.sign_out(Cli::Codex);
    let settings = format!(
        "openai_base_url = '{}/v1'\nfeatures.plugins = false\nfeatures.enable_request_compression = false\n",
        world.model_url(Cli::Codex)
    );
    world.write(world.settings_file(Cli::Codex), settings);
    world.set_var("OPENAI_API_KEY", "inherited-dummy");
    let config = SessionConfig { options: Default::default(), ..rig.config(ASK) };

    let mut lost = rig.start_with(SessionConfig { resume: Some("nonsense".into()), ..config.clone() });
    assert_eq!(lost.turn("Hello.").failure().code, FailureCode::SessionLost);
    assert!(world.requests().is_empty());

    let mut chat = rig.start_with(config);
    assert_eq!(chat.session.greeting().sign_in, SignIn::SignedIn { credential: "API key (OPENAI_API_KEY)".into() });
    // The sandbox hides the login file, and must not make one for that.
    chat.turn(&rig.prompt("look", [Step::shell("ls")])).finished();
    assert_eq!(world.last_request().headers["authorization"], "Bearer inherited-dummy");
    assert!(!world.exists(world.home().join(".codex/auth.json")) && world.processes_with("inherited-dummy").is_empty());
}
