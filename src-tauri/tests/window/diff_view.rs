//! How the diff shows odd files, large changes and the user's choice of view.

use tercet_testkit::window::{App, Target, Theme, key};
use tercet_testkit::{Cli, Step, World, wait_until};

use crate::inspect::inspect;
use crate::panes::*;
use crate::support::*;

/// Has Claude run a script, and waits for the turn's diff.
fn run_as_agent(world: &World, app: &App, script: &str) {
    let program = world.outside().join("change");
    world.write_program(&program, &format!("#!/bin/sh\nset -e\n{script}\n"));
    app.choose_mode("Fix");
    app.send(&world.script("change", [Step::shell(program.to_str().unwrap()), Step::text("Done.")]));
    app.click(Target::button("Allow Y").within(APPROVAL));
    app.wait_for_outcome("finished");
    app.wait_for(Target::button("Revert all"));
}

/// Jumps to a file through the list, and waits until its part of the diff says `text`.
#[track_caller]
fn expect_in(app: &App, path: &str, text: &str) {
    app.click(Target::field("Filter files"));
    app.press(&[key::CONTROL, 'a']);
    app.type_in(Target::field("Filter files"), &format!("{path}{}", key::ENTER));
    app.wait_for(Target::named(&format!("[data-section='{path}']"), text));
}

#[test]
fn odd_kinds_of_file() {
    let world = World::offering(&[Cli::Claude]);
    let icons = concat!(env!("CARGO_MANIFEST_DIR"), "/icons");
    world.write(".gitignore", ".env\n");
    world.write(".env", "TOKEN=old-secret\n");
    world.write("before.txt", "moved as it is\n");
    world.write("crlf.txt", "one\ntwo\n");
    world.write("ending.txt", "last\n");
    world.write("gone.txt", "farewell\n");
    world.write("latin.txt", b"caf\xe9\n");
    world.write("logo.png", std::fs::read(format!("{icons}/32x32.png")).unwrap());
    world.write("minified.js", format!("{}old;\n", "a();".repeat(20_000)));
    world.write("run.sh", "true\n");
    world.commit_all("Start");
    let files = world.files();
    let app = open_in(&world, Theme::Dark);
    app.resize(1440, 860);

    let script = format!(
        r#"mv before.txt after.txt; rm gone.txt; chmod +x run.sh; ln -s run.sh link; cp {icons}/128x128.png logo.png
        printf 'one\r\ntwo\r\n' > crlf.txt; printf last > ending.txt; printf 'caf\351 noir\n' > latin.txt
        printf '\0\1\2' > data.bin; touch empty.txt; sed -i s/old/new/ minified.js .env; echo '{{}}' > package-lock.json
        printf '<img src=x onerror=alert(1)>\342\200\256\n' > markup.html"#
    );
    run_as_agent(&world, &app, &script);
    app.wait_for(line("two"));
    app.screenshot("diff-odd-files");
    app.click(Target::button("13 files").within(SIDE_COLUMN));

    expect_in(&app, "after.txt", "Renamed from before.txt");
    expect_in(&app, "crlf.txt", "Line endings changed from LF to CRLF");
    expect_in(&app, "data.bin", "Binary");
    expect_in(&app, "empty.txt", "An empty file.");
    expect_in(&app, "ending.txt", "No newline at the end");
    expect_in(&app, "gone.txt", "farewell");
    expect_in(&app, "latin.txt", "Not UTF-8");
    expect_in(&app, "link", "run.sh");
    expect_in(&app, "logo.png", "Before 32 × 32 After 128 × 128");
    inspect(&app, "diff-images");
    expect_in(&app, "markup.html", "<img src=x onerror=alert(1)>‹U+202E›");
    expect_in(&app, "minified.js", "more characters");
    app.wait_for(line("a();new;"));
    expect_in(&app, "run.sh", "Mode changed from 644 to 755");
    app.wait_for("[data-path='package-lock.json'] [aria-expanded=false]");

    assert!(!app.text(SIDE_COLUMN).contains(".env"));
    app.click(Target::button("1 ignored file"));
    app.click(Target::button(".env").within(DIFF));
    app.wait_for(line("TOKEN=new-secret"));
    assert!(app.texts(Target::button("Comment").within("[data-section='.env']")).is_empty());
    app.screenshot("diff-ignored");

    app.click(Target::button("Revert all"));
    app.click(Target::field(".env").within("dialog [aria-label='Ignored files']"));
    app.screenshot("diff-undo");
    app.click(Target::button("Undo 14 files").within(DIALOG));
    app.wait_until_gone(DIALOG);
    let mut expected = files;
    expected.insert(".env".into(), "TOKEN=new-secret\n".into());
    assert_eq!(world.files(), expected);
}

#[test]
fn views_context_and_the_editor() {
    let world = World::offering(&[Cli::Claude]);
    let (editor, opened) = (world.outside().join("editor"), world.outside().join("opened"));
    world.write_program(&editor, &format!("#!/bin/sh\necho \"$@\" > {}\n", opened.display()));
    let settings = serde_json::json!({"editor": format!("{} {{file}}:{{line}}", editor.display())});
    world.write(world.tercet_home().join("settings.json"), settings.to_string());
    world.write("steps.rs", (1..=120).map(|step| format!("let step_{step} = wait(30);\n")).collect::<String>());
    world.commit_all("Start");
    let app = open(&world);
    app.resize(1440, 860);
    run_as_agent(&world, &app, "sed -i -e '10s/^/    /' -e '90s/30/300/' steps.rs");

    assert_eq!(app.text(Target::named(".added .mark", "300")), "300");
    app.wait_for(Target::named("[style*=syntax-keyword]", "let").within(DIFF));
    app.click(Target::button("Show the last 20 of 73 unchanged lines"));
    app.wait_for(line("step_67 "));
    assert!(app.texts(line("step_66 ")).is_empty());

    app.click(line("wait(300)"));
    app.press(&['o']);
    let place = format!("{}:90\n", world.project().join("steps.rs").display());
    wait_until("the editor to open", || std::fs::read_to_string(&opened).is_ok_and(|text| text == place));

    app.choose("Diff view", "Hide whitespace changes");
    app.wait_until_gone(line("step_10 "));
    app.choose("Diff view", "Side by side");
    let top = |kind| format!("document.querySelector('.split .{kind}')?.getBoundingClientRect().top");
    app.wait_for_script(&format!("return {0} > 0 && {0} === {1}", top("removed"), top("added")));
    app.click(Target::named(".added .gutter", "90"));
    app.wait_for(Target::field("Comment on line 90"));
    inspect(&app, "side-by-side");
    app.press(&[key::ESCAPE]);

    world.write("own.txt", "my own\n");
    app.choose("Changes to show", "Uncommitted");
    app.wait_for(line("my own"));
    app.choose("Changes to show", "Thread");
    app.wait_for(line("wait(300)"));
    assert!(app.texts(line("my own")).is_empty());
}

#[test]
fn only_what_is_near_the_viewport_is_in_the_page() {
    let world = World::offering(&[Cli::Claude]);
    let app = open(&world);
    app.resize(1440, 860);
    let script = r#"for file in $(seq 1000 1999); do seq -f "let value_%g = read($file);" 100 > $file.rs; done
        seq -f 'let row_%g = 1;' 100000 > huge.rs"#;
    run_as_agent(&world, &app, script);
    let diff = format!("document.querySelector('{DIFF}')");
    let assert_bounded = || assert!(app.script::<u32>(&format!("return {diff}.querySelectorAll('code').length")) < 200);
    app.wait_for(line("read(1000)"));
    assert_bounded();

    app.click(Target::button("1,001 files").within(SIDE_COLUMN));
    expect_in(&app, "1500.rs", "let value_1 = read(1500);");
    type_keys(&app, "pj");
    app.wait_for(line("let value_1 = read(1499);"));
    assert_bounded();

    expect_in(&app, "huge.rs", "let row_1 = 1;");
    app.wait_for_script(&format!("{diff}.scrollTop = 1e9; return {diff}.innerText.includes('row_100000 ')"));
    assert_bounded();
}
