//! What the person at the terminal sees of a run: progress, notes and its end.
//!
//! Progress has a thread of its own. It does not need the model to pause, so it works inside
//! a compiled loop, and cannot change a result. It belongs to the process, so this state is global.

use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::bridge::stdio;
use super::stop;

/// The status that shells report for a process whose output nobody reads.
pub const CLOSED_PIPE: u8 = 141;

/// How long the terminal must have been quiet before the bar appears.
const QUIET_BEFORE_BAR: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 10_000;

/// A number that one thread writes and another reads. NaN means that it is unset.
pub(super) struct Gauge(AtomicU64);

impl Gauge {
    pub const fn unset() -> Self {
        Self(AtomicU64::new(f64::NAN.to_bits()))
    }

    pub fn set(&self, value: f64) {
        self.0.store(value.to_bits(), Relaxed);
    }

    pub fn get(&self) -> Option<f64> {
        Some(f64::from_bits(self.0.load(Relaxed))).filter(|value| value.is_finite())
    }
}

static NOW: Gauge = Gauge::unset();
static FROM: Gauge = Gauge::unset();
static UNTIL: Gauge = Gauge::unset();

/// Whether Ctrl-C asks the model to stop, instead of ending the process.
static IS_SESSION: AtomicBool = AtomicBool::new(false);

struct Console {
    quiet: bool,
    bar: Option<ProgressBar>,
    last_output: Option<Instant>,
    /// The line that tells how to repeat a run that was given no seed.
    seed_line: Option<String>,
    /// Why some of what the model wrote could not be written out.
    failed_flush: Option<std::io::Error>,
    /// What must be dropped although the process ends without unwinding.
    leftovers: Vec<Box<dyn Send>>,
}

static CONSOLE: Mutex<Console> = Mutex::new(Console {
    quiet: false,
    bar: None,
    last_output: None,
    seed_line: None,
    failed_flush: None,
    leftovers: Vec::new(),
});

fn console() -> std::sync::MutexGuard<'static, Console> {
    CONSOLE.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

impl Console {
    fn hide_progress(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        self.last_output = Some(Instant::now());
    }

    /// Writes out C's buffers. C reports a failure only once, so it is kept until the process ends.
    fn flush(&mut self) {
        if let Err(error) = stdio::flush() {
            self.failed_flush.get_or_insert(error);
        }
    }

    fn say(&mut self, text: &str) {
        self.hide_progress();
        // Keeps the two streams in order when they share a file.
        self.flush();
        let _ = writeln!(anstream::stderr(), "{text}");
    }

    fn draw(&mut self, started: Instant) {
        if self.last_output.unwrap_or(started).elapsed() < QUIET_BEFORE_BAR {
            return;
        }
        let bar =
            self.bar.get_or_insert_with(|| ProgressBar::new(STEPS).with_elapsed(started.elapsed()));
        let (template, message) = match (NOW.get(), FROM.get(), UNTIL.get()) {
            (Some(now), Some(from), Some(until)) if until > from => {
                bar.set_position(((now - from) / (until - from) * STEPS as f64) as u64);
                let message = format!("time {} of {}", now as f32, until as f32);
                ("{bar:30.green/dim} {msg}, {elapsed} so far, about {eta} left", message)
            }
            (Some(now), ..) => {
                ("{spinner} {msg}, {elapsed} so far", format!("time {}", now as f32))
            }
            _ => ("{spinner} {msg}, {elapsed} so far", "running".to_owned()),
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("━╸─"));
        }
        bar.set_message(message);
        bar.tick();
    }
}

/// Starts to watch a run. `chosen_seed` is the seed if the user gave none, to be shown at the end.
pub fn start(quiet: bool, chosen_seed: Option<i64>) {
    let mut state = console();
    state.quiet = quiet;
    state.seed_line =
        chosen_seed.map(|seed| format!("seed {seed}; repeat this run with --seed {seed}"));

    stop::watch();
    if !quiet && std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        let started = Instant::now();
        std::thread::spawn(move || {
            while !IS_SESSION.load(Relaxed) {
                console().draw(started);
                std::thread::sleep(REDRAW);
            }
        });
    }
}

/// Starts an experiment or its worker, which show no clock.
pub fn start_batch(quiet: bool) {
    console().quiet = quiet;
    stop::watch();
}

/// Registers an experiment's progress bar, so that it is cleared before each message.
pub fn adopt_bar(bar: ProgressBar) {
    console().bar = Some(bar);
}

/// Starts a session of the REPL or the viewer, which shows no progress and outlives Ctrl-C.
pub fn start_session() {
    IS_SESSION.store(true, Relaxed);
    console().seed_line = None;
    stop::keep_nothing();
    stop::watch();
}

pub(super) fn is_session() -> bool {
    IS_SESSION.load(Relaxed)
}

/// Seconds, from some fixed moment.
pub fn clock() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// Records the simulation time; NaN when no Timer runs.
pub fn set_time(now: f64) {
    NOW.set(now);
}

/// Records the times between which the current run goes.
pub fn set_span(from: f64, until: f64) {
    FROM.set(from);
    UNTIL.set(until);
}

/// The simulation time, while a Timer runs.
pub fn time() -> Option<f64> {
    NOW.get()
}

/// The model has set a seed, so the one that was chosen for it would not repeat the run.
pub fn model_set_seed(seed: i64) {
    if let Some(line) = &mut console().seed_line {
        *line = format!("seed {seed}, set by the model");
    }
}

/// Clears the bar, so that the model can print.
pub fn hide_progress() {
    console().hide_progress();
}

/// Writes a line to standard error.
pub fn say(text: &str) {
    console().say(text);
}

/// Writes a line to standard error, unless the run is quiet.
pub fn note(text: &str) {
    let mut console = console();
    if !console.quiet {
        console.say(text);
    }
}

/// Writes out all that the model has printed or written. A failure is reported at the end.
pub fn flush() {
    console().flush();
}

/// Like [`flush`], but gives the first failure since the last call.
pub fn finish_output() -> std::io::Result<()> {
    let mut console = console();
    console.flush();
    console.failed_flush.take().map_or(Ok(()), Err)
}

/// Keeps something, such as a temporary folder, until the process ends in any way.
pub fn drop_at_exit(leftover: impl Send + 'static) {
    console().leftovers.push(Box::new(leftover));
}

/// Drops now what was kept for the end.
pub fn clean_up() {
    console().leftovers.clear();
}

/// Ends the process. It does not free the model's memory, which can take longer than the run.
pub fn exit(mut status: u8) -> ! {
    let mut console = console();
    console.hide_progress();
    console.flush();
    match console.failed_flush.take() {
        Some(error) if error.kind() == ErrorKind::BrokenPipe && stdio::is_unread() => {
            status = if status == 0 { CLOSED_PIPE } else { status };
        }
        Some(error) => {
            console.say(&format!("error: cannot write the model's output: {error}"));
            status = status.max(1);
        }
        None => {}
    }
    let is_wanted = ![2, CLOSED_PIPE].contains(&status) && (status != 0 || !console.quiet);
    if let Some(line) = console.seed_line.take().filter(|_| is_wanted) {
        console.say(&line);
    }
    console.leftovers.clear();
    std::process::exit(status.into())
}
