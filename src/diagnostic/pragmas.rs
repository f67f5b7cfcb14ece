//! What `#pragma clang diagnostic` makes of a warning at a place. A back end that reads IR has not seen the pragmas.

use super::Location;
use super::render::Level;
use crate::syntax::lexer::Lexer;
use crate::syntax::literal::unquote;
use std::collections::HashMap;

/// The levels that pragmas have given to groups of warnings, oldest first.
type Levels = Vec<(String, Level)>;

/// The lines of a file that one state of the pragmas covers, from the first with code to the last.
struct Stretch {
    first_line: u32,
    last_line: u32,
    /// An index into [`Pragmas::states`].
    state: usize,
}

#[derive(Default)]
pub struct Pragmas {
    states: Vec<Levels>,
    stretches: HashMap<String, Vec<Stretch>>,
}

impl Pragmas {
    /// Reads the preprocessor's output, where each pragma has a line to itself.
    pub fn read(text: &[u8]) -> Self {
        let mut pragmas = Self { states: vec![Levels::new()], stretches: HashMap::new() };
        let (mut file, mut number, mut state, mut pushed) = (String::new(), 1u32, 0, Vec::new());
        let mut is_new_stretch = true;
        for line in text.split(|&byte| byte == b'\n') {
            let words: Vec<_> = Lexer::new(line).take(5).map(|token| token.of(line)).collect();
            let string = |word: &[u8]| String::from_utf8_lossy(&unquote(word)).into_owned();
            match words[..] {
                [b"#", b"pragma", b"clang" | b"GCC", b"diagnostic", command] => {
                    let level = match command {
                        b"ignored" => Some(Level::Ignored),
                        b"warning" => Some(Level::Warning),
                        b"error" | b"fatal" => Some(Level::Error),
                        _ => None,
                    };
                    if command == b"push" {
                        pushed.push(state);
                    } else if command == b"pop" {
                        state = pushed.pop().unwrap_or(state);
                    } else if let (Some(level), Some(group)) = (level, Lexer::new(line).nth(5)) {
                        let mut levels = pragmas.states[state].clone();
                        levels.push((string(group.of(line)), level));
                        state = pragmas.states.len();
                        pragmas.states.push(levels);
                    }
                    is_new_stretch = true;
                }
                [b"#", next, name, ..] if next[0].is_ascii_digit() => {
                    (file, number) = (string(name), String::from_utf8_lossy(next).parse().unwrap_or(0));
                    is_new_stretch = true;
                    continue;
                }
                [] => {}
                _ => {
                    let stretches = pragmas.stretches.entry(file.clone()).or_default();
                    match stretches.last_mut() {
                        Some(last) if !is_new_stretch => last.last_line = number,
                        _ => stretches.push(Stretch { first_line: number, last_line: number, state }),
                    }
                    is_new_stretch = false;
                }
            }
            number = number.saturating_add(1);
        }
        pragmas
    }

    /// Whether any pragma is about a warning's option.
    pub fn mention(&self, option: &str) -> bool {
        self.states.iter().filter_map(|levels| levels.last()).any(|(group, _)| covers(group, option))
    }

    /// The level that a pragma gives a warning's option on a line. A macro may put several states on one line; the
    /// first with something to say counts.
    pub fn level(&self, at: &Location, option: &str) -> Option<Level> {
        for stretch in self.stretches.get(&at.file)? {
            if (stretch.first_line..=stretch.last_line).contains(&at.line)
                && let Some((_, level)) = self.states[stretch.state].iter().rfind(|(group, _)| covers(group, option))
            {
                return Some(*level);
            }
        }
        None
    }
}

/// `-Wpass-failed=transform-warning` is of the group `-Wpass-failed`.
fn covers(group: &str, option: &str) -> bool {
    group == "-Weverything" || group.split('=').next() == option.split('=').next()
}
