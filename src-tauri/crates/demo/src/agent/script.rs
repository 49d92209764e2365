//! Chooses a script by what Tercet asks for, and plays Ask and Fix. Each looks at the files, so it claims nothing false.

use super::debate;
use super::turn::{Edit, Played, Turn, line_of};
use crate::sample::{STATS, TESTS};

const FAULT: &str = "return ordered[len(ordered) // 2]";

const FIX: Edit = Edit {
    path: STATS,
    old: "    ordered = sorted(amounts)
    return ordered[len(ordered) // 2]
",
    new: "    if not amounts:
        raise ValueError(\"there are no amounts\")
    ordered = sorted(amounts)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    return mean(ordered[middle - 1 : middle + 1])
",
};

const NEW_TESTS: Edit = Edit {
    path: TESTS,
    old: "100, 200]), 200)\n",
    new: "100, 200]), 200)

    def test_median_of_an_even_count(self):
        self.assertEqual(median([100, 400, 200, 900]), 300)

    def test_median_of_nothing(self):
        with self.assertRaises(ValueError):
            median([])
",
};

pub fn play(turn: &mut Turn, prompt: &str) -> Played {
    // What comes before this is a record of earlier messages.
    let prompt = prompt.rsplit("The user's new message follows.").next().unwrap_or(prompt);
    let wanted_block = prompt.rsplit_once("```json\n{\"").and_then(|(_, block)| block.split('"').next());
    match wanted_block {
        _ if prompt.trim_start().starts_with("Write a git commit message") => commit_message(turn, prompt),
        Some("findings") => debate::report(turn, prompt),
        Some("answers") => debate::answer(turn, prompt),
        Some("verdicts") => debate::judge(turn, prompt),
        _ if !prompt.to_lowercase().contains("median") => turn.say(
            "I am a script, not a model, and I know one subject. Ask me about the **median**, have me fix it in \
             Fix, or start a Review of the uncommitted changes.",
        ),
        _ if turn.read_only => explain(turn),
        _ => fix(turn),
    }
}

fn commit_message(turn: &Turn, patch: &str) -> Played {
    turn.say(if patch.contains(STATS) { "Correct the median" } else { "Make the shares of a bill add up" })
}

fn explain(turn: &mut Turn) -> Played {
    let stats = turn.read(STATS)?;
    turn.read(TESTS)?;
    let Some(line) = line_of(&stats, FAULT) else { return already_changed(turn) };
    turn.say(&format!(
        "Yes, two things, both at `{STATS}:{line}`.

| Amounts | Expected | `median` gives |
|---|---|---|
| 100, 200, 400, 900 | 300 | 400 |
| none | a clear error | `IndexError` |

With an even count it takes the upper of the two middle amounts, not their mean. The only test uses an odd count, \
so it passes.

I cannot change anything in Ask. Switch to **Fix**, and ask me to fix the median."
    ))
}

fn fix(turn: &mut Turn) -> Played {
    if !turn.read(STATS)?.contains(FAULT) {
        return already_changed(turn);
    }
    turn.say("`median` is wrong for an even count, and fails obscurely on an empty list. I will fix both.")?;
    if !turn.edit(&FIX)? {
        return turn.say("That edit did not go through, so I have left the project as it was.");
    }
    let tests =
        if turn.edit(&NEW_TESTS)? { "Two new tests cover both. I have not run them." } else { "I added no tests." };
    turn.say(&format!(
        "Done, in `{STATS}`:

- An even count now gives the mean of the two middle amounts.
- An empty list raises `ValueError`, as it does in `mean`.

{tests}"
    ))
}

fn already_changed(turn: &Turn) -> Played {
    turn.say("The fault that my script knows is no longer in `median`. Undo the turn that fixed it to play this again.")
}
