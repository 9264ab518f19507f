//! What the run has printed, and its warnings.

use serde::Serialize;

/// At least this many of the latest bytes are kept.
const KEPT: usize = 16 << 20;
/// The most bytes that go to a page at once.
const SENT: usize = 256 << 10;
const MAX_WARNINGS: usize = 100;

#[derive(Default)]
pub(super) struct Transcript {
    bytes: Vec<u8>,
    /// The position of the first of them. Positions never go back, even for a new reading.
    start: u64,
    /// The position at which this reading began.
    origin: u64,
    is_new: bool,
    pub warnings: Vec<String>,
}

/// The output that a page does not have yet.
#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Piece {
    text: String,
    /// The position after it.
    end: u64,
    /// Whether it replaces what the page has, and whether earlier output is then left out.
    replaces: bool,
    cut: bool,
}

impl Transcript {
    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    pub fn restart(&mut self) {
        // Without this gap, a page at the end of the old output would seem to be at the start of
        // the new.
        let origin = self.end() + 1;
        *self = Self { start: origin, origin, ..Self::default() };
    }

    pub fn add(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.is_new = true;
        if self.bytes.len() > 2 * KEPT {
            self.start += self.bytes.drain(..self.bytes.len() - KEPT).len() as u64;
        }
    }

    pub fn warn(&mut self, text: String) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(text),
            MAX_WARNINGS => self.warnings.push("The terminal has more warnings.".to_owned()),
            _ => {}
        }
    }

    /// Whether anything was printed since the last call.
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.is_new)
    }

    pub fn after(&self, position: u64) -> Piece {
        let earliest = self.start + self.bytes.len().saturating_sub(SENT) as u64;
        let replaces = !(earliest..=self.end()).contains(&position);
        let from = if replaces { earliest } else { position };
        let text = String::from_utf8_lossy(&self.bytes[(from - self.start) as usize..]).into();
        Piece { text, end: self.end(), replaces, cut: replaces && earliest > self.origin }
    }

    pub fn whole(&self) -> String {
        let cut =
            if self.start > self.origin { "(The terminal has earlier output.)\n" } else { "" };
        format!("{cut}{}", String::from_utf8_lossy(&self.bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gets_each_byte_once_and_starts_over_with_a_new_reading() {
        let mut transcript = Transcript::default();
        transcript.add(b"one");
        let first = transcript.after(0);
        transcript.add(b"two");
        let second = transcript.after(first.end);
        assert_eq!((second.text.as_str(), second.replaces), ("two", false));

        transcript.restart();
        let fresh = transcript.after(second.end);
        assert_eq!((fresh.text.as_str(), fresh.replaces, fresh.cut), ("", true, false));
        transcript.add(&vec![b'x'; SENT + 1]);
        let late = transcript.after(fresh.end);
        assert_eq!((late.text.len(), late.replaces, late.cut), (SENT, true, true));
        assert_eq!(transcript.whole().len(), SENT + 1);
    }
}
