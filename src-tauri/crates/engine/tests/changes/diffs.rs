use tercet_protocol::ChangeKind::{Added, Deleted, Modified, Renamed};
use tercet_protocol::ContentKind::{Binary, Folder, Image, Symlink, Text};
use tercet_protocol::{FileDiff, LineKind};

use crate::rig::*;

const BEFORE: &str = r#"seq 30 > moved; seq 100 130 > 'with space'; printf 'a\0b' > binary; printf '\0old' > logo.png
    echo run > script; ln -s moved link; echo file > becomes-link; printf 'a\r\nb\r\n' > crlf; printf open > open
    printf 'caf\xe9\n' > latin; echo gone > gone; : > empty-gone; printf '\xff\xfea\0\n\0b\0\n\0' > wide; echo x > swap"#;
const AFTER: &str = r#"mv moved renamed; echo more >> renamed; mv 'with space' 'other "name"'; printf 'a\0c' > binary
    printf '\0new' > logo.png; chmod +x script; ln -sfn script link; ln -sf script becomes-link; printf 'a\r\nc\r\n' > crlf
    printf 'open\nstill' > open; printf 'th\xe9\n' > latin; rm gone empty-gone swap; : > empty-new; echo new > $'\xff\ttab'
    head -c 3000 /dev/urandom | cat binary - > noise; printf '\xff\xfea\0\n\0c\0\n\0' > wide; mkdir swap; echo y > 'swap/a b'"#;

fn texts(diff: &FileDiff) -> Vec<&str> {
    diff.hunks.iter().flat_map(|hunk| &hunk.lines).map(|line| line.text.as_str()).collect()
}

#[test]
fn every_kind_of_change_is_listed_and_shown() {
    let rig = Rig::new(BEFORE);
    let turn = rig.turn(&format!("{AFTER}; mkdir hollow; seq 3000 > long; echo x > Cargo.lock"));
    let file = |path: &str| turn.summary.files.iter().find(|file| file.path == path).unwrap();
    for (path, expected) in [
        ("renamed", (Renamed, Text, 1, 0)),
        ("binary", (Modified, Binary, 0, 0)),
        ("logo.png", (Modified, Image, 0, 0)),
        ("link", (Modified, Symlink, 1, 1)),
        ("gone", (Deleted, Text, 0, 1)),
        ("hollow", (Added, Folder, 0, 0)),
        ("wide", (Modified, Text, 1, 1)),
        ("\\xff\ttab", (Added, Text, 1, 0)),
    ] {
        assert_eq!((file(path).kind, file(path).content, file(path).added, file(path).removed), expected, "{path}");
    }
    assert_eq!(file("script").mode_change, Some(("644".into(), "755".into())));
    assert_eq!(["long", "Cargo.lock", "crlf"].map(|path| file(path).bulky), [true, true, false]);

    let diff = |path| rig.diff(&turn.scope, path);
    assert_eq!(diff("logo.png").old_image.unwrap(), "data:image/png;base64,AG9sZA==");
    assert_eq!([texts(&diff("crlf")), texts(&diff("wide"))], [["a", "b", "c"]; 2]);
    assert_eq!((texts(&diff("latin")), &diff("latin").notes), (vec!["café", "thé"], &vec!["Not UTF-8".to_owned()]));
    assert_eq!(
        diff("open").hunks[0].lines.iter().map(|line| line.no_newline).collect::<Vec<_>>(),
        [Some(true), None, Some(true)]
    );
    assert_eq!(diff("becomes-link").notes, ["Changed from a file to a link"]);
    assert_eq!(texts(&diff("\\xff\ttab")), ["new"]);
    rig.sh("rm renamed");
    assert_eq!(rig.tree.lines(Some(&turn.scope), "renamed", 30, 40).unwrap(), ["30", "more"]);
}

#[test]
fn git_applies_the_patch_both_ways() {
    for (init, project) in
        [("git init -q", "."), ("git init -q --object-format=sha256", "."), ("git init -q", "sub"), ("true", ".")]
    {
        let rig = Rig::new(&format!("{init}; mkdir -p {project}; cd {project}; {BEFORE}")).inside(project);
        let (before, turn) = (rig.state(), rig.turn(&format!("cd {project}; {AFTER}")));
        let after = rig.state();
        rig.write("../patch", rig.tree.patch(&turn.scope).unwrap());
        rig.undo(turns(&[&turn]));
        let apply = |flags| rig.sh(&format!("git -C {project} apply {flags} {}/patch", rig.root().display()));
        apply("");
        assert_eq!(rig.state(), after, "{init} {project}");
        apply("--reverse --exclude=*becomes-link --exclude=*swap*");
        assert_eq!(
            rig.read(format!("{project}/binary")).as_bytes(),
            before.iter().find(|(path, _)| path.ends_with("binary")).unwrap().1.1
        );
    }
}

#[test]
fn words_are_marked_and_hunks_have_headings() {
    let rig = Rig::new("(echo 'fn first() {'; seq -f '  %g' 9; echo '  let 😀 = old(1);') > a");
    let turn = rig.turn("sed -i s/old/newer/ a");
    let hunk = &rig.diff(&turn.scope, "a").hunks[0];
    assert_eq!((&*hunk.heading, hunk.old_start, hunk.new_start), ("fn first() {", 8, 8));
    assert_eq!([&hunk.lines[3].marks, &hunk.lines[4].marks], [&Some(vec![(11, 14)]), &Some(vec![(11, 16)])]);
}

#[test]
fn the_whitespace_switch_hides_lines_and_keeps_hunk_ids() {
    let rig = Rig::new("seq 40 | tee a endings");
    let turn = rig.turn(r"sed -i 's/^5$/  5/; s/^30$/\t30/; s/^31$/real/' a; sed -i 's/$/\r/' endings");
    let diffs = rig.tree.diffs(&turn.scope, &["a".into(), "endings".into()], true).unwrap();
    let [hunk] = &diffs[0].hunks[..] else { panic!("{diffs:?}") };
    let changed: Vec<_> =
        hunk.lines.iter().filter(|line| line.kind != LineKind::Context).map(|line| &*line.text).collect();
    assert_eq!((Some(hunk.id), changed), (rig.hunk(&turn.scope, "a", 1), vec!["31", "real"]));
    assert_eq!(diffs[1].notes, ["Line endings changed from LF to CRLF", "Only whitespace changed"]);
}

#[test]
fn a_minified_line_is_marked_where_it_changed() {
    let rig = Rig::new("");
    rig.write("a", format!("{0}old{0}", "é".repeat(3000)));
    let turn = rig.turn("sed -i s/old/newer/ a");
    let marks: Vec<_> = rig.diff(&turn.scope, "a").hunks.remove(0).lines.into_iter().map(|line| line.marks).collect();
    assert_eq!(marks, [Some(vec![(3000, 3003)]), Some(vec![(3000, 3005)])]);
}

#[test]
fn a_line_that_was_wrapped_in_a_block_is_paired_with_itself() {
    let rig = Rig::new("");
    rig.write("a", "send(batch);\n");
    let turn = rig.turn(r"printf 'if ready(batch) {\n    send(batch);\n}\n' > a");
    let marks: Vec<_> = rig.diff(&turn.scope, "a").hunks.remove(0).lines.into_iter().map(|line| line.marks).collect();
    assert_eq!(marks, [Some(vec![]), None, Some(vec![(0, 4)]), None]);
}
