//! How far an experiment has come: a bar in a terminal, and a line now and then in a log.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::host::monitor;

const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    started: Instant,
    first: usize,
    next_line: Duration,
}

impl Progress {
    pub fn new(done: usize, total: usize, unit: &'static str, quiet: bool) -> Self {
        let is_drawn = !quiet && std::io::stderr().is_terminal();
        let bar = if is_drawn { ProgressBar::no_length() } else { ProgressBar::hidden() };
        bar.set_length(total as u64);
        if let Ok(style) = ProgressStyle::with_template("{bar:30.green/dim} {wide_msg}") {
            bar.set_style(style.progress_chars("━╸─"));
        }
        monitor::adopt_bar(bar.clone());
        let mut progress =
            Self { bar, unit, started: Instant::now(), first: done, next_line: BETWEEN_LINES };
        progress.show(done, "");
        progress
    }

    pub fn show(&mut self, done: usize, remark: &str) {
        let (elapsed, total) = (self.started.elapsed(), self.bar.length().unwrap_or(0) as usize);
        let mut text = format!("{done} of {total} {}{remark}", self.unit);
        if done > self.first {
            let left =
                elapsed.mul_f64(total.saturating_sub(done) as f64 / (done - self.first) as f64);
            text += &format!(", about {} left", HumanDuration(left));
        }
        if self.bar.is_hidden() && elapsed >= self.next_line {
            self.next_line = elapsed + BETWEEN_LINES.max(elapsed / 10);
            monitor::note(&text);
        }
        self.bar.set_message(text);
        self.bar.set_position(done as u64);
    }

    /// Writes a line above the bar.
    pub fn note(&self, text: &str) {
        if self.bar.is_hidden() { monitor::note(text) } else { self.bar.println(text) }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        monitor::hide_progress();
    }
}
