use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tercet_protocol::*;

use super::block::Report;
use super::debate::{Debate, Next};
use super::point::{Position, Raised};

fn choice(agent: &str) -> AgentChoice {
    AgentChoice { agent: agent.into(), model: None }
}

fn debate(reviewers: usize, options: ReviewOptions) -> Debate {
    Debate::new(ReviewOptions { author: Some(choice("author")), ..options }, &vec![choice("reviewer"); reviewers], None)
}

fn raised(title: &str, line: u32, severity: FindingSeverity) -> Raised {
    let (file, title) = (Some("a.rs".into()), title.into());
    Raised { file, line: Some(line), misplaced: false, severity, title, reason: String::new(), fix: None }
}

fn high(title: &str, line: u32) -> Raised {
    raised(title, line, FindingSeverity::High)
}

fn says(stances: &[(u32, Stance)]) -> Vec<Position> {
    stances.iter().map(|(id, stance)| Position { id: *id, stance: *stance, reason: String::new() }).collect()
}

fn pass(debate: &mut Debate, reports: Vec<(Vec<Raised>, Vec<Position>)>) {
    for (index, (findings, verdicts)) in (0..).zip(reports) {
        debate.hear_reviewer(index, Ok(Report { findings, verdicts }));
    }
    debate.close_pass();
}

fn statuses(debate: &Debate) -> Vec<FindingStatus> {
    debate.points.iter().map(|point| point.finding.status).collect()
}

#[test]
fn a_fix_a_concession_and_a_point_disputed_for_three_rounds() {
    use FindingStatus::*;
    use Stance::*;
    let mut debate = debate(2, ReviewOptions::default());
    let first = vec![high("Retry-After has no upper bound", 24), high("A batch is stored twice", 51)];
    pass(
        &mut debate,
        vec![(first, vec![]), (vec![high("No upper bound on the delay", 25), high("Dates are ignored", 24)], vec![])],
    );
    assert_eq!(debate.points[0].finding.backers, [0, 1]);
    assert_eq!(debate.next(), Next::Author(choice("author"), vec![1, 2, 3]));

    debate.hear_author(&[1, 2, 3], &says(&[(1, Fix), (2, Rebut), (3, Rebut)]));
    // The second reviewer backs 1 and is silent on it, which is no approval.
    pass(&mut debate, vec![(vec![], says(&[(1, Verify), (2, Hold)])), (vec![], says(&[(2, Concede), (3, Concede)]))]);
    assert_eq!(statuses(&debate), [Disputed, Disputed, Withdrawn]);

    debate.hear_author(&[1, 2], &says(&[(1, Fix), (2, Rebut)]));
    pass(&mut debate, vec![(vec![], says(&[(1, Verify), (2, Hold)])), (vec![], says(&[(1, Verify)]))]);
    assert_eq!(statuses(&debate), [Verified, Unresolved, Withdrawn]);
    assert_eq!((debate.next(), debate.view().verdict), (Next::End, Some(ReviewVerdict::Findings)));

    debate.notice_reverts(["a.rs".to_owned()].into());
    assert_eq!(statuses(&debate), [Open, Unresolved, Withdrawn]);
}

#[test]
fn a_dismissal_outlasts_a_repeat_and_a_new_review() {
    let mut first = debate(1, ReviewOptions::default());
    pass(&mut first, vec![(vec![high("Sleeps after the last try", 5)], vec![])]);
    first.act(1, FindingAction::Dismiss).unwrap();
    let mut second = Debate::new(ReviewOptions::default(), &[choice("other")], Some(first));
    pass(&mut second, vec![(vec![high("Sleeps after the last try", 9)], vec![])]);
    assert_eq!(
        (statuses(&second), second.view().verdict),
        (vec![FindingStatus::Dismissed], Some(ReviewVerdict::Clean))
    );
}

#[test]
fn each_cap_ends_the_debate_after_the_reviewers_have_spoken() {
    let cases = [
        (ReviewOptions::default(), FindingSeverity::Low, "severity floor"),
        (ReviewOptions { rounds: Some(1), ..Default::default() }, FindingSeverity::High, "round cap"),
        (ReviewOptions { max_tokens: Some(100), ..Default::default() }, FindingSeverity::High, "token cap"),
        (ReviewOptions { max_cost_usd: Some(0.5), ..Default::default() }, FindingSeverity::High, "spend cap"),
    ];
    for (options, severity, ending) in cases {
        let mut debate = debate(1, options);
        let usage = Usage {
            tokens: Some(Tokens { input: 100, ..Default::default() }),
            cost_usd: Some(0.5),
            ..Default::default()
        };
        debate.usage.push(RoundUsage { round: 1, by: Speaker::Reviewer { index: 0 }, usage, duration_ms: 1 });
        pass(&mut debate, vec![(vec![raised("Odd", 1, severity)], vec![])]);
        assert!(debate.view().ending.unwrap().contains(ending));
        assert_eq!(debate.view().verdict, Some(ReviewVerdict::Findings));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn it_ends_loses_nothing_and_is_clean_only_by_every_word(
        reviewers in 1..4usize,
        rounds in 1..6u32,
        dice in prop::collection::vec(any::<u32>(), 64..256),
    ) {
        let mut dice = dice.into_iter().cycle();
        let mut roll = |sides: u32| dice.next().unwrap() % sides;
        let mut debate = debate(reviewers, ReviewOptions { rounds: Some(rounds), ..Default::default() });
        let (mut said, mut spoke, mut objected) = (Vec::new(), Vec::new(), false);
        let (mut steps, mut resumes) = (0, 0);
        loop {
            steps += 1;
            prop_assert!(steps <= 2 * rounds + 2 * resumes);
            match debate.next() {
                Next::Reviewers(due) => {
                    for index in due {
                        if roll(6) == 0 {
                            debate.hear_reviewer(index, Err(Failure::bad_input("failed", "retry")));
                            continue;
                        }
                        let mut report = Report::default();
                        for _ in 0..roll(4).saturating_sub(1) {
                            let severity = [FindingSeverity::Low, FindingSeverity::High][roll(2) as usize];
                            let finding = raised(["leak", "race", "panic"][roll(3) as usize], roll(20), severity);
                            said.push(format!("reason {}", said.len()));
                            report.findings.push(Raised { reason: said[said.len() - 1].clone(), ..finding });
                        }
                        for point in &debate.points {
                            let stance = [Stance::Verify, Stance::Verify, Stance::Concede, Stance::Hold][roll(4) as usize];
                            if point.in_question && roll(8) > 0 {
                                report.verdicts.extend(says(&[(point.finding.id, stance)]));
                            }
                        }
                        objected |= !report.findings.is_empty() || report.verdicts.iter().any(|v| v.stance == Stance::Hold);
                        spoke.push(index);
                        debate.hear_reviewer(index, Ok(report));
                    }
                    if roll(10) == 0 { debate.halt("crash") } else { debate.close_pass() }
                }
                Next::Author(_, ids) => {
                    let answers: Vec<_> = ids.iter().map(|id| (*id, [Stance::Fix, Stance::Rebut][roll(2) as usize])).collect();
                    debate.hear_author(&ids, &says(&answers));
                    (spoke, objected) = (Vec::new(), false);
                }
                Next::End if debate.view().verdict == Some(ReviewVerdict::Incomplete) && resumes < 3 => {
                    resumes += 1;
                    let reviewer = roll(reviewers as u32);
                    let step = [ReviewStep::Retry, ReviewStep::Drop { reviewer }, ReviewStep::Swap { reviewer, with: choice("new") }];
                    debate.resume(&step[roll(3) as usize]).ok();
                }
                Next::End => break,
            }
            debate = serde_json::from_str(&serde_json::to_string(&debate).unwrap()).unwrap();
        }

        let review = debate.view();
        prop_assert!(review.round <= rounds);
        let kept: Vec<_> = review.findings.iter().flat_map(|finding| &finding.exchange).map(|remark| &remark.text).collect();
        prop_assert!(said.iter().all(|reason| kept.contains(&reason)));
        if review.verdict != Some(ReviewVerdict::Incomplete) {
            prop_assert!((0..).zip(&review.reviewers).all(|(index, reviewer)| reviewer.dropped || spoke.contains(&index)));
            prop_assert!(review.reviewers.iter().any(|reviewer| !reviewer.dropped));
        }
        prop_assert!(!(objected && review.verdict == Some(ReviewVerdict::Clean)));
    }
}

#[test]
fn one_title_at_two_far_places_is_two_findings() {
    let mut debate = debate(2, ReviewOptions::default());
    pass(
        &mut debate,
        vec![(vec![high("Unchecked unwrap", 10)], vec![]), (vec![high("Unchecked unwrap", 200)], vec![])],
    );
    assert_eq!(debate.points.iter().map(|point| point.finding.line).collect::<Vec<_>>(), [Some(10), Some(200)]);
}

#[test]
fn a_dismissal_does_not_hide_a_graver_neighbour() {
    let mut first = debate(1, ReviewOptions::default());
    pass(&mut first, vec![(vec![raised("Missing null check on user", 10, FindingSeverity::Low)], vec![])]);
    first.act(1, FindingAction::Dismiss).unwrap();
    let mut second = Debate::new(ReviewOptions::default(), &[choice("other")], Some(first));
    pass(&mut second, vec![(vec![high("Missing auth check on user", 11)], vec![])]);
    assert_eq!(statuses(&second), [FindingStatus::Dismissed, FindingStatus::Open]);
}
