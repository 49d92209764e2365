use serde::Serialize;

/// One figure, beside its baseline from the same run.
#[derive(Serialize)]
pub struct Row {
    name: String,
    value: f64,
    unit: &'static str,
    baseline: Option<Baseline>,
    target: Option<Verdict>,
}

#[derive(Serialize)]
struct Baseline {
    name: &'static str,
    value: f64,
    /// Tercet's figure over the baseline's.
    ratio: f64,
}

#[derive(Serialize)]
struct Verdict {
    text: String,
    met: bool,
}

impl Row {
    pub fn new(name: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { name: name.into(), value, unit, baseline: None, target: None }
    }

    pub fn beside(self, name: &'static str, value: f64) -> Self {
        Self { baseline: Some(Baseline { name, value, ratio: self.value / value }), ..self }
    }

    pub fn under(self, limit: f64) -> Self {
        let (text, met) = (format!("under {limit} {}", self.unit), self.value < limit);
        Self { target: Some(Verdict { text, met }), ..self }
    }

    pub fn at_most_more(self, margin: f64) -> Self {
        let met = self.value <= self.baseline.as_ref().expect("a margin needs a baseline").value + margin;
        Self { target: Some(Verdict { text: format!("at most {margin} {} more", self.unit), met }), ..self }
    }

    pub fn at_most_times(self, factor: f64) -> Self {
        self.ratio_up_to(factor, format!("at most {factor}x"))
    }

    pub fn times_faster(self, factor: f64) -> Self {
        let text = format!("{factor}x {}", self.better());
        self.ratio_up_to(1.0 / factor, text)
    }

    fn better(&self) -> &'static str {
        if self.unit.ends_with('B') { "less" } else { "faster" }
    }

    fn ratio_up_to(self, limit: f64, text: String) -> Self {
        let met = self.baseline.as_ref().expect("a ratio needs a baseline").ratio <= limit;
        Self { target: Some(Verdict { text, met }), ..self }
    }

    fn cells(&self) -> [String; 6] {
        let amount = |value: f64| format!("{} {}", round(value), self.unit);
        let (baseline, target) = (self.baseline.as_ref(), self.target.as_ref());
        [
            Some(self.name.clone()),
            Some(amount(self.value)),
            baseline.map(|baseline| format!("{} ({})", amount(baseline.value), baseline.name)),
            baseline.map(|baseline| match baseline.ratio {
                ratio if ratio < 0.6 => format!("{}x {}", round(1.0 / ratio), self.better()),
                ratio => format!("{ratio:.2}x"),
            }),
            target.map(|target| target.text.clone()),
            target.map(|target| if target.met { "yes" } else { "NO" }.into()),
        ]
        .map(Option::unwrap_or_default)
    }
}

fn round(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 1.0);
    format!("{value:.decimals$}")
}

/// Markdown, lined up so that it also reads well in a terminal.
pub fn table(rows: &[Row]) -> String {
    let mut lines = vec![["What", "Tercet", "Baseline", "Ratio", "Target", "Met"].map(String::from)];
    lines.extend(rows.iter().map(Row::cells));
    let widths = std::array::from_fn(|column| lines.iter().map(|line| line[column].len()).max().unwrap_or(0));
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    let format = |line: &[String; 6]| {
        let cells: String = line.iter().zip(widths).map(|(cell, width)| format!(" {cell:width$} |")).collect();
        format!("|{cells}")
    };
    lines.iter().map(format).collect::<Vec<_>>().join("\n")
}
