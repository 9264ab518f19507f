//! What the person at the terminal sees of a run: progress, notes and its end.
//!
//! Progress and Ctrl-C each have a thread of their own. Neither needs the model
//! to pause, so both work inside a compiled loop, and neither can change a result.
//! They belong to the process, so this state is global.

use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, Once};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::bridge::stdio;

/// How long the terminal must have been quiet before the bar appears.
const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 10_000;

/// A number that one thread writes and another reads.
struct Gauge(AtomicU64);

impl Gauge {
    const fn unset() -> Self {
        Self(AtomicU64::new(f64::NAN.to_bits()))
    }

    fn set(&self, value: f64) {
        self.0.store(value.to_bits(), Relaxed);
    }

    fn get(&self) -> Option<f64> {
        Some(f64::from_bits(self.0.load(Relaxed))).filter(|value| value.is_finite())
    }
}

static NOW: Gauge = Gauge::unset();
static FROM: Gauge = Gauge::unset();
static UNTIL: Gauge = Gauge::unset();

/// Whether Ctrl-C asks the model to stop, instead of ending the process.
static IS_SESSION: AtomicBool = AtomicBool::new(false);
/// When it asked, by [`clock`].
static INTERRUPTED: Gauge = Gauge::unset();
/// The seconds after which a second Ctrl-C ends a session that has not answered the first.
const GRACE: f64 = 2.0;

/// Whether Ctrl-C and SIGTERM end the process at once, with no checkpoint.
static STOPS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// Whether one of them is waiting for a checkpoint.
static MUST_STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

struct Console {
    quiet: bool,
    bar: Option<ProgressBar>,
    last_output: Option<Instant>,
    /// The line that tells how to repeat a run that was given no seed.
    seed_line: Option<String>,
    farewell: Option<&'static str>,
    /// What must be dropped although the process ends without unwinding.
    leftovers: Vec<Box<dyn Send>>,
}

static CONSOLE: Mutex<Console> = Mutex::new(Console {
    quiet: false,
    bar: None,
    last_output: None,
    seed_line: None,
    farewell: None,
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

    fn say(&mut self, text: &str) {
        self.hide_progress();
        // Keeps the two streams in order when they share a file. `exit` reports a failure.
        let _ = stdio::flush();
        let _ = writeln!(anstream::stderr(), "{text}");
    }

    fn draw(&mut self, started: Instant) {
        if self.last_output.unwrap_or(started).elapsed() < PATIENCE {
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

/// Starts to watch a run. `chosen_seed` is a seed that nobody asked for.
pub fn start(quiet: bool, chosen_seed: Option<i64>) {
    let mut state = console();
    state.quiet = quiet;
    state.seed_line =
        chosen_seed.map(|seed| format!("seed {seed}; repeat this run with --seed {seed}"));

    catch_ctrl_c();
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

/// Starts an experiment or its worker, which show no clock. `farewell` is said after Ctrl-C.
pub fn start_batch(quiet: bool, farewell: Option<&'static str>) {
    let mut state = console();
    (state.quiet, state.farewell) = (quiet, farewell);
    catch_ctrl_c();
}

/// Makes another bar give way to messages.
pub fn adopt_bar(bar: ProgressBar) {
    console().bar = Some(bar);
}

/// Starts a session of the REPL or the viewer, which shows no progress and outlives Ctrl-C.
pub fn start_session() {
    IS_SESSION.store(true, Relaxed);
    console().seed_line = None;
    catch_ctrl_c();
}

fn catch_ctrl_c() {
    static CAUGHT: Once = Once::new();
    let handle = || {
        if IS_SESSION.load(Relaxed) && interrupted() < GRACE {
            return INTERRUPTED.set(INTERRUPTED.get().unwrap_or_else(clock));
        }
        if !STOPS_AT_ONCE.load(Relaxed) && !MUST_STOP.swap(true, Relaxed) {
            return say("stopping after this event; press Ctrl-C again to stop with no checkpoint");
        }
        let plain = console().farewell.unwrap_or("interrupted").to_owned();
        say(&NOW.get().map_or(plain, |now| format!("interrupted at time {now}")));
        exit(130);
    };
    // If it cannot be caught, Ctrl-C still ends the process.
    CAUGHT.call_once(|| drop(ctrlc::set_handler(handle)));
}

/// Sets whether Ctrl-C and SIGTERM wait for the model to see [`must_stop`].
pub fn defer_stops(defers: bool) -> std::io::Result<()> {
    use signal_hook::{consts::SIGTERM, flag};
    static CAUGHT: AtomicBool = AtomicBool::new(false);
    STOPS_AT_ONCE.store(!defers, Relaxed);
    if !CAUGHT.swap(true, Relaxed) {
        flag::register_conditional_default(SIGTERM, STOPS_AT_ONCE.clone())?;
        flag::register(SIGTERM, MUST_STOP.clone())?;
    }
    Ok(())
}

pub fn must_stop() -> bool {
    MUST_STOP.load(Relaxed)
}

/// Seconds, from some fixed moment.
pub fn clock() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// The seconds since Ctrl-C in a session, or zero.
pub fn interrupted() -> f64 {
    INTERRUPTED.get().map_or(0.0, |then| (clock() - then).max(f64::MIN_POSITIVE))
}

pub fn forget_interrupt() {
    INTERRUPTED.set(f64::NAN);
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
    if let Err(error) = stdio::flush() {
        console.say(&format!("error: cannot write the model's output: {error}"));
        status = status.max(1);
    }
    if let Some(line) =
        console.seed_line.take().filter(|_| status != 2 && (status != 0 || !console.quiet))
    {
        console.say(&line);
    }
    console.leftovers.clear();
    std::process::exit(status.into())
}
