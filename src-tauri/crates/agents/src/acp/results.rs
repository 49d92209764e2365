//! Finds a tool's output and exit code.

use serde::Deserialize;

/// The places where agents put a result that is not in the content.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct RawOutput {
    #[serde(alias = "stdout", alias = "output")]
    content: Option<String>,
    #[serde(alias = "stderr", alias = "error")]
    message: Option<String>,
    #[serde(alias = "exit")]
    exit_code: Option<i32>,
    metadata: Option<Exit>,
    contents: Vec<Exit>,
}

#[derive(Deserialize)]
struct Exit {
    #[serde(alias = "exitCode")]
    exit: Option<i32>,
}

impl RawOutput {
    pub fn text(&self) -> Option<String> {
        [&self.content, &self.message].into_iter().flatten().cloned().reduce(|output, errors| output + &errors)
    }

    /// A command's own output, without the lines that the agent adds, and its exit code.
    pub fn exit(&self, mut text: String) -> (String, Option<i32>) {
        if let Some((output, code)) = in_geminis_report(&text) {
            return (output.to_owned(), Some(code));
        }
        // Copilot's closing line.
        if let Some(start) = text.rfind("<shellId: ").filter(|&start| !text[start..].contains('\n')) {
            text.truncate(start);
        }
        let told = self.metadata.iter().chain(&self.contents).find_map(|exit| exit.exit);
        (text, self.exit_code.or(told))
    }
}

/// "Output: …", then lines for a failure's code, a signal and background processes, and last the process group.
fn in_geminis_report(text: &str) -> Option<(&str, i32)> {
    fn take_last<'a>(text: &mut &'a str, label: &str) -> Option<&'a str> {
        let (rest, last) = text.rsplit_once('\n')?;
        last.strip_prefix(label).inspect(|_| *text = rest)
    }
    let mut output = text.strip_prefix("Output: ")?;
    take_last(&mut output, "Process Group PGID: ")?;
    take_last(&mut output, "Background PIDs: ");
    let signal = take_last(&mut output, "Signal: ").and_then(|signal| signal.parse::<u8>().ok());
    let code = take_last(&mut output, "Exit Code: ").and_then(|code| code.parse().ok());
    let code = code.or(signal.map(|signal| 128 + i32::from(signal))).unwrap_or(0);
    Some((if output == "(empty)" { "" } else { output }, code))
}
