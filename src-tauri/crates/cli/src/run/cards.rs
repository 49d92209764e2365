//! Approvals and questions on a terminal.

use tercet_protocol::{Answers, Decision, Permission, Question, ToolKind};

use crate::terminal::{AMBER, BOLD, DIM, PLAIN, diff_style, line};
use crate::words;

/// A request that waits for the user's next line.
pub struct Card {
    pub request_id: String,
    agent: String,
    subject: Subject,
}

enum Subject {
    /// One that always asks cannot be allowed for the thread.
    Approval {
        always_asks: bool,
    },
    Questions {
        questions: Vec<Question>,
        answers: Answers,
    },
}

pub enum Response {
    Decision(Decision),
    Answers(Option<Answers>),
}

impl Card {
    pub fn approval(request_id: String, agent: String, permission: &Permission, caution: Option<&str>) -> Self {
        let action = &permission.action;
        line(AMBER, format!("{agent} needs your approval: ")).and(BOLD, &permission.tool_name).tell();
        if let Some(caution) = caution {
            line(AMBER, words::indented(caution)).tell();
        }
        if let Some(command) = &action.command {
            line(BOLD, words::indented(command)).tell();
            action.cwd.iter().for_each(|cwd| line(DIM, format!("    in {}", cwd.display())).tell());
        } else if action.edits.is_empty() && !matches!(action.kind, ToolKind::Read) {
            line(PLAIN, words::indented(&format!("{:#}", permission.args))).tell();
        }
        for path in action.paths.iter().filter(|path| action.edits.iter().all(|edit| edit.path != **path)) {
            line(BOLD, format!("    {}", words::path(path.display()))).tell();
        }
        for edit in &action.edits {
            let note = if edit.created { " (new)" } else { "" };
            line(BOLD, format!("    {}", words::path(edit.path.display()))).and(DIM, note).tell();
            edit.diff.lines().for_each(|text| line(diff_style(text), format!("    {text}")).tell());
        }
        Self { request_id, agent, subject: Subject::Approval { always_asks: caution.is_some() } }
    }

    pub fn questions(request_id: String, agent: String, questions: Vec<Question>) -> Self {
        Self { request_id, agent, subject: Subject::Questions { questions, answers: Vec::new() } }
    }

    /// Shows the next question, if any, and returns the words before the cursor.
    pub fn prompt(&self) -> &'static str {
        let (questions, answers) = match &self.subject {
            Subject::Approval { always_asks: true } => return "Allow? y = once, n [reason] = deny: ",
            Subject::Approval { .. } => return "Allow? y = once, a = in this thread, n [reason] = deny: ",
            Subject::Questions { questions, answers } => (questions, answers),
        };
        let Some(question) = questions.get(answers.len()) else { return "Press Enter to go on: " };
        line(AMBER, format!("{} asks: ", self.agent)).and(BOLD, &question.text).tell();
        for (number, option) in (1..).zip(&question.options) {
            let description = option.description.as_deref().unwrap_or_default();
            line(PLAIN, format!("    {number}. {}  ", option.label)).and(DIM, description).tell();
        }
        if question.multiple {
            "Numbers such as 1,3, your own words, or Enter to skip: "
        } else {
            "A number, your own words, or Enter to skip: "
        }
    }

    /// Takes a typed line, or the end of the input. Returns nothing while there is more to ask.
    pub fn take(&mut self, typed: Option<&str>) -> Option<Response> {
        match &mut self.subject {
            Subject::Approval { .. } => decision(typed.unwrap_or("n")).map(Response::Decision),
            Subject::Questions { questions, answers } => {
                let (Some(question), Some(typed)) =
                    (questions.get(answers.len()), typed.filter(|text| !text.is_empty()))
                else {
                    return Some(Response::Answers(None));
                };
                answers.push(answer(question, typed)?);
                (answers.len() == questions.len()).then(|| Response::Answers(Some(std::mem::take(answers))))
            }
        }
    }
}

fn decision(typed: &str) -> Option<Decision> {
    let (word, reason) = typed.split_once([' ', ',']).map_or((typed, None), |(word, rest)| (word, Some(rest.trim())));
    match (word.to_lowercase().as_str(), reason) {
        ("y" | "yes", None) => Some(Decision::Allow),
        ("a", None) => Some(Decision::AllowInThread),
        ("n" | "no", reason) => Some(Decision::Deny { reason: reason.map(String::from) }),
        _ => None,
    }
}

/// Nothing, for numbers that do not fit the question.
fn answer(question: &Question, typed: &str) -> Option<Vec<String>> {
    let numbers: Result<Vec<usize>, _> =
        typed.split([',', ' ']).filter(|part| !part.is_empty()).map(str::parse).collect();
    match numbers {
        Ok(numbers) if !question.options.is_empty() => {
            let fits = numbers.len() == 1 || (question.multiple && !numbers.is_empty());
            let label = |number: usize| Some(question.options.get(number.checked_sub(1)?)?.label.clone());
            fits.then(|| numbers.into_iter().map(label).collect())?
        }
        _ => Some(vec![typed.into()]),
    }
}
