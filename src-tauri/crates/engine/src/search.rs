//! Search over a project's titles, messages and findings.

use regex::{Regex, RegexBuilder};
use tercet_history::{Found, Passage};
use tercet_protocol::{Failure, HitSource, Mode, SearchHit};

use crate::Project;
use crate::digest::{RunDigest, TurnDigest};

const MAX_HITS: usize = 100;
const MAX_QUERY_CHARS: usize = 500;
const RUNS_IN_ONE_WRITE: usize = 2000;
const CHARS_BEFORE: usize = 40;
const CHARS_AFTER: usize = 120;

impl Project {
    /// Titles first, then the latest messages and findings that hold every word of `text`. No character is an operator.
    pub fn search(&self, text: &str) -> Result<Vec<SearchHit>, Failure> {
        let words: Vec<&str> = text
            .split(|character: char| character.is_whitespace() || character == '\0')
            .filter(|word| !word.is_empty())
            .collect();
        let too_long =
            || Failure::bad_input(format!("A search has at most {MAX_QUERY_CHARS} characters."), "Use a few words.");
        if text.chars().count() > MAX_QUERY_CHARS {
            return Err(too_long());
        }
        let finder = |word: &&str| RegexBuilder::new(&regex::escape(word)).case_insensitive(true).build();
        let finders: Vec<Regex> = words.iter().map(finder).collect::<Result<_, _>>().map_err(|_| too_long())?;
        let Some(longest) = finders.iter().max_by_key(|finder| finder.as_str().len()) else { return Ok(Vec::new()) };
        let phrase = words.iter().map(|word| regex::escape(word)).collect::<Vec<_>>().join(r"\s+");
        let phrase = RegexBuilder::new(&phrase).case_insensitive(true).build().map_err(|_| too_long())?;
        let excerpt = |text: &str| excerpt(text, if phrase.is_match(text) { &phrase } else { longest });
        self.index_new_runs()?;

        let matches = |text: &str| finders.iter().all(|finder| finder.is_match(text));
        let titled = self.history().threads(&self.id)?.into_iter().filter(|thread| matches(&thread.title));
        let mut hits: Vec<SearchHit> = titled
            .take(MAX_HITS / 2)
            .map(|thread| SearchHit {
                excerpt: excerpt(&thread.title),
                thread_id: thread.id,
                title: thread.title,
                run_id: None,
                source: HitSource::Title,
                agent: None,
                at: thread.updated_at,
            })
            .collect();
        let mut found = self.history().search(&self.id, &words, matches, MAX_HITS - hits.len())?;
        // An import adds old messages late.
        found.sort_by_key(|found| std::cmp::Reverse(found.passage.at));
        for Found { thread_id, title, run_id, passage } in found {
            let Passage { source, agent, at, text } = passage;
            let hit = SearchHit { thread_id, title, run_id: Some(run_id), source, agent, at, excerpt: excerpt(&text) };
            // A title repeats its first message, and each step of a review its findings.
            match hits.iter_mut().find(|seen| (&seen.thread_id, &seen.excerpt) == (&hit.thread_id, &hit.excerpt)) {
                Some(seen) if seen.source == HitSource::Title => *seen = hit,
                Some(seen) if seen.source == HitSource::Finding && source == HitSource::Finding => {}
                _ => hits.push(hit),
            }
        }
        Ok(hits)
    }

    /// Indexing waits until it is needed, so that it never slows a run.
    pub(crate) fn index_new_runs(&self) -> Result<(), Failure> {
        for runs in self.history().unindexed_runs(&self.id)?.chunks(RUNS_IN_ONE_WRITE) {
            let read = |run: &String| {
                let digest = RunDigest::of(self.history().events(run)?);
                let passage = |source, agent, at, text| Passage { source, agent, at, text };
                let mut passages = vec![passage(HitSource::Prompt, None, digest.at, digest.message())];
                let replies = digest
                    .turns
                    .iter()
                    .map(|turn| passage(HitSource::Reply, Some(turn.agent.clone()), turn.at, prose(turn, digest.mode)));
                passages.extend(replies.filter(|reply| !reply.text.is_empty()));
                if digest.mode == Mode::Review {
                    let latest = digest.turns.last().map_or(digest.at, |turn| turn.at);
                    passages.extend(
                        self.finding_texts(run)?
                            .into_iter()
                            .map(|text| passage(HitSource::Finding, None, latest, text)),
                    );
                }
                Ok((run.clone(), digest.outcome.is_some(), passages))
            };
            self.history().index(&runs.iter().map(read).collect::<Result<Vec<_>, Failure>>()?)?;
        }
        Ok(())
    }
}

/// In a review, a reply ends with a block of findings, which are indexed as such.
fn prose(turn: &TurnDigest, mode: Mode) -> String {
    let mut text = turn.text();
    let block = text.rfind("```json").or(text.starts_with('{').then_some(0)).filter(|_| mode == Mode::Review);
    text.truncate(block.unwrap_or(text.len()));
    text
}

fn excerpt(text: &str, finder: &Regex) -> (String, String, String) {
    let (start, end) = finder.find(text).map_or((0, 0), |found| (found.start(), found.end()));
    let from = text[..start].char_indices().nth_back(CHARS_BEFORE).map_or(0, |(at, _)| at);
    let to = text[end..].char_indices().nth(CHARS_AFTER).map_or(text.len(), |(at, _)| end + at);
    let flat = |part: &str| part.replace(char::is_whitespace, " ");
    let (lead, trail) = (if from > 0 { "…" } else { "" }, if to < text.len() { "…" } else { "" });
    (format!("{lead}{}", flat(&text[from..start])), flat(&text[start..end]), format!("{}{trail}", flat(&text[end..to])))
}
