//! What is shown of one name.

use std::fmt;

pub struct Entry {
    pub name: String,
    pub signature: String,
    pub meaning: String,
    /// The bundled header that has it.
    pub header: Option<String>,
    /// Empty if there is none.
    pub example: String,
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let header = self.header.as_ref().map_or_else(String::new, |header| format!("  <{header}>"));
        writeln!(out, "{}{header}", self.signature)?;
        if !self.meaning.is_empty() {
            writeln!(out, "    {}", self.meaning)?;
        }
        if !self.example.is_empty() {
            writeln!(out, "    example: {}", self.example)?;
        }
        Ok(())
    }
}
