//! A failure is named, says what to do next, and leaves the conversation usable.

use tercet_agents::{SessionConfig, TurnEnd, Update};
use tercet_protocol::{Event, FailureCode};
use tercet_testkit::{Cli, Step, When, on_every_cli};

use crate::rig::{ASK, Rig};

on_every_cli!(
    a_start_that_cannot_work_is_refused,
    model_errors_are_named,
    retries_show_and_double_nothing,
    a_crash_is_survived
);

fn a_start_that_cannot_work_is_refused(cli: Cli) {
    let rig = Rig::new(cli);
    let lost =
        if cli == Cli::OpenCode { "ses_0123456789abcdefghijklmnop" } else { "0b8f6c1e-5d0a-4c57-9a53-7f0e4d2b9c11" };
    let failure = rig.refusal(SessionConfig { resume: Some(lost.into()), ..rig.config(ASK) });
    assert_eq!(failure.code, FailureCode::SessionLost, "{failure:?}");

    // OpenCode would use the other CLIs' keys.
    Cli::ALL.into_iter().for_each(|cli| rig.world.sign_out(cli));
    let failure = rig.refusal(rig.config(ASK));
    assert_eq!(failure.code, FailureCode::SignedOut, "{failure:?}");
    assert!(failure.hint.contains(&rig.agent.profile().sign_in_hint), "{failure:?}");

    assert!(rig.world.requests().is_empty());
    rig.world.wait_until_gone("");
}

fn model_errors_are_named(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(ASK);
    chat.turn("Hello.").finished();
    // OpenCode compacts a full context, in a request that quotes the markers.
    rig.world.script_when(When::cli(Cli::OpenCode).and("anchored summary"), [Step::text("A summary is no answer.")]);
    let cases = [
        (Step::http_error(401), FailureCode::KeyRefused),
        (Step::http_error(400), FailureCode::Agent),
        (Step::context_full(), FailureCode::ContextFull),
    ];
    for (index, (step, code)) in cases.into_iter().enumerate() {
        let turn = chat.turn(&rig.prompt(&format!("error{index}"), [step]));
        assert_eq!(turn.failure().code, code, "{turn:#?}");
        assert!(!turn.failure().hint.is_empty());
        assert_eq!(turn.text(), "", "an error is no answer");
        chat = rig.carry_on(chat, ASK);
    }
    assert_eq!(chat.turn(&rig.prompt("well", [Step::text("Well again.")])).finished().text(), "Well again.");
}

fn retries_show_and_double_nothing(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(ASK);
    // Gemini gives up when the other side hangs up, and retries only a stream that ends badly.
    let fault = if cli == Cli::Gemini { Step::stream_error("UNAVAILABLE") } else { Step::drop_stream() };
    let steps = [Step::text("First half, "), fault.first(1), Step::text("second half.")];
    assert_eq!(chat.turn(&rig.prompt("dropped", steps)).finished().text(), "First half, second half.");

    // Some agents retry for minutes, so it is enough that the user hears of the trouble meanwhile.
    for (status, code) in [(429, FailureCode::RateLimited), (503, FailureCode::Overloaded)] {
        chat.session.send(&rig.prompt(&format!("busy{status}"), [Step::http_error(status)]));
        let end = chat.until(|update| match update {
            Update::Event(Event::Error { .. }) => Some(None),
            Update::End(end) => Some(Some(end.clone())),
            _ => None,
        });
        match end.unwrap_or_else(|| chat.stop().end) {
            TurnEnd::Failed(failure) => assert_eq!(failure.code, code, "{failure:?}"),
            end => assert_eq!(end, TurnEnd::Cancelled),
        }
        chat = rig.carry_on(chat, ASK);
    }
}

fn a_crash_is_survived(cli: Cli) {
    let rig = Rig::new(cli);
    let mut chat = rig.start(ASK);
    chat.turn("Remember the word quince.").finished();
    chat.session.send(&rig.prompt("slow", [Step::text("So far, so good. "), Step::hang()]));
    chat.until_text();

    let is_agent = |command: &str| !command.starts_with("/bin/sh") && !command.contains("bwrap");
    rig.world.processes().iter().filter(|process| is_agent(&process.command)).for_each(|process| process.kill());

    assert_eq!(chat.finish().failure().code, FailureCode::Crashed);
    assert!(!chat.session.is_usable());
    rig.world.wait_until_gone("");
    rig.carry_on(chat, ASK).turn(&rig.prompt("after", [Step::text("Back.")])).finished();
    assert!(rig.world.last_request().mentions("quince"));
}
