//! Reads the YAML of `-fsave-optimization-record`.

use yaml_rust2::{Yaml, YamlLoader};

/// The passes whose remarks are read. The vectoriser gives no name where it explains a loop that has a hint.
pub const PASSES: &str = "^(loop-(vectorize|unroll|unroll-and-jam|distribute|idiom)|licm|transform-warning)?$";

/// A file as debug information names it, a line and a column.
pub type Position = (String, u32, u32);

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Passed,
    Missed,
    /// It gives a reason for another remark.
    Analysis,
}

pub struct Remark {
    pub outcome: Outcome,
    pub pass: String,
    pub name: String,
    /// The symbol of the function that the code is in by then.
    pub function: String,
    /// For the vectoriser always the start of the loop, also where it points at an instruction.
    pub position: Position,
    /// The pieces of the message, each with its key.
    pieces: Vec<(String, String)>,
}

impl Remark {
    pub fn message(&self) -> String {
        // The record does not mark the pieces that are only for tools. They come last.
        let shown = self.pieces.iter().take_while(|piece| piece.0 != "FromBlock" && piece.0 != "ToBlock");
        let text: String = shown.map(|piece| piece.1.as_str()).collect();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.pieces.iter().find(|piece| piece.0 == key).map(|piece| piece.1.as_str())
    }
}

fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

fn read_one(document: &str) -> Option<Remark> {
    let (tag, body) = document.split_once('\n')?;
    let fields = YamlLoader::load_from_str(body).ok()?.pop()?;
    let piece = |piece: &Yaml| piece.as_hash()?.front().and_then(|(key, value)| text(key).zip(text(value)));
    let number = |key: &str| fields["DebugLoc"][key].as_i64().unwrap_or(0) as u32;
    Some(Remark {
        outcome: match tag.trim() {
            "Passed" => Outcome::Passed,
            "Missed" | "Failure" => Outcome::Missed,
            _ => Outcome::Analysis,
        },
        pass: text(&fields["Pass"]).unwrap_or_default(),
        name: text(&fields["Name"])?,
        function: text(&fields["Function"])?,
        position: (text(&fields["DebugLoc"]["File"]).unwrap_or_default(), number("Line"), number("Column")),
        pieces: fields["Args"].as_vec()?.iter().filter_map(piece).collect(),
    })
}

pub fn read(record: &str) -> Vec<Remark> {
    let mut all: Vec<_> = format!("\n{record}").split("\n--- !").filter_map(read_one).collect();
    // Distribution gives its reason after its verdict, with no name.
    for index in 1..all.len() {
        if all[index - 1].pass == "loop-distribute"
            && all[index].pass.is_empty()
            && all[index].position == all[index - 1].position
            && all[index - 1].outcome == Outcome::Missed
        {
            all[index].pass = all[index - 1].pass.clone();
        }
    }
    // The vectoriser gives its reasons first, and then its verdict at the start of the loop.
    for index in (1..all.len()).rev() {
        let (earlier, later) = all.split_at_mut(index);
        let (reason, next) = (&mut earlier[index - 1], &later[0]);
        let is_reason = reason.outcome == Outcome::Analysis && reason.function == next.function;
        if is_reason && next.pass == "loop-vectorize" && matches!(reason.pass.as_str(), "" | "loop-vectorize") {
            (reason.pass, reason.position) = (next.pass.clone(), next.position.clone());
        }
    }
    all
}
