//! Stopping before the end: Ctrl-C, SIGTERM, a closed terminal or pipe, and `os.exit`.
//!
//! [`ask`] is the one way in, from any thread. What follows depends on what the process is doing:
//!
//! | It is | Then |
//! |---|---|
//! | A session of the REPL or the viewer | Ctrl-C only sets [`interrupted`], which the model's loops poll. |
//! | A run with checkpoints | The first request sets [`must_stop`], for the end of the event. |
//! | A run | The model is [interrupted](interrupt), and its results so far are kept. |
//! | An experiment | What [`before_exit`] was given runs. |

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::bridge::{interrupt, stdio};
use super::monitor::{self, Gauge};

/// The seconds after which a second Ctrl-C ends a session that has not answered the first.
const GRACE: f64 = 2.0;
/// Signals that are fewer seconds apart are one request: `timeout` sends each of its own twice.
const SAME_REQUEST_WITHIN: f64 = 0.25;
/// How long a model gets to reach a place where no picture is half updated.
const SAFE_PLACE_WITHIN: Duration = Duration::from_millis(100);
/// How long it has to hand over its pictures. Slurm kills a job 30 seconds after SIGTERM.
const ANSWER_WITHIN: Duration = Duration::from_secs(20);
const BETWEEN_NUDGES: Duration = Duration::from_micros(200);
/// How long a process that must leave at once may take to write what it has printed.
const FLUSH_WITHIN: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Signal(i32),
    /// Nobody reads standard output any more.
    ClosedPipe,
    /// A checkpoint holds the run.
    Checkpoint,
    /// The model has called `os.exit`.
    Exit(u8),
}

impl Cause {
    /// Shells report a signal as 128 and its number.
    fn status(self) -> u8 {
        match self {
            Self::Signal(number) => 128 + number as u8,
            Self::ClosedPipe => monitor::CLOSED_PIPE,
            Self::Checkpoint => 130,
            Self::Exit(status) => status,
        }
    }

    /// Why the run is unfinished, if it is.
    pub fn reason(self) -> Option<String> {
        let what = match self {
            Self::Exit(0) => return None,
            Self::Exit(status) => format!("ended by os.exit({status})"),
            Self::Signal(_) | Self::Checkpoint => "interrupted".to_owned(),
            Self::ClosedPipe => "stopped by a closed pipe".to_owned(),
        };
        Some(monitor::time().map_or(what.clone(), |now| format!("{what} at time {now}")))
    }

    /// Tells the person at the terminal, unless the model or the pipeline meant to stop.
    pub fn announce(self) {
        if let (Self::Signal(_), Some(reason)) = (self, self.reason()) {
            monitor::say(&reason);
        }
    }

    pub fn exit(self) -> ! {
        monitor::exit(self.status())
    }
}

/// Why the process is ending.
static CAUSE: OnceLock<Cause> = OnceLock::new();
/// When a session was interrupted, and when the latest request came, by [`monitor::clock`].
static INTERRUPTED: Gauge = Gauge::unset();
static ASKED: Gauge = Gauge::unset();
static DEFERS: AtomicBool = AtomicBool::new(false);
static MUST_STOP: AtomicBool = AtomicBool::new(false);
/// Whether a run has results to keep, and whether it is writing them.
static HAS_RESULTS: AtomicBool = AtomicBool::new(false);
static IS_WRITING: AtomicBool = AtomicBool::new(false);

type Task = Box<dyn FnOnce() -> anyhow::Result<()> + Send>;
static BEFORE_EXIT: Mutex<Option<Task>> = Mutex::new(None);

/// Starts to listen for signals. One that cannot be caught still ends the process.
pub(super) fn watch() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| drop(listen()));
}

#[cfg(unix)]
fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGPIPE, SIGXFSZ};
    // Once these are caught, the write that raises them fails instead.
    const OF_WRITES: [i32; 2] = [SIGPIPE, SIGXFSZ];
    let hang_up = (!stdio::is_ignored(SIGHUP)).then_some(SIGHUP);
    let caught = [SIGINT, SIGTERM].into_iter().chain(hang_up).chain(OF_WRITES);
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    thread::spawn(move || {
        let requests = signals.forever().filter(|number| !OF_WRITES.contains(number));
        requests.for_each(|number| ask(Cause::Signal(number)));
    });
    Ok(())
}

#[cfg(not(unix))]
fn listen() -> std::io::Result<()> {
    let latest = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    for number in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(number, latest.clone(), number as usize)?;
    }
    thread::spawn(move || {
        loop {
            match latest.swap(0, Relaxed) {
                0 => thread::sleep(SAFE_PLACE_WITHIN),
                number => ask(Cause::Signal(number as i32)),
            }
        }
    });
    Ok(())
}

/// Asks the model to stop, and returns at once. If a request is already being served, a further one
/// skips the checkpoint, and the next one skips the results.
pub fn ask(cause: Cause) {
    let now = monitor::clock();
    if monitor::is_session() && cause == Cause::Signal(SIGINT) && interrupted() < GRACE {
        return INTERRUPTED.set(INTERRUPTED.get().unwrap_or(now));
    }
    if ASKED.get().is_some_and(|then| now - then < SAME_REQUEST_WITHIN) {
        return;
    }
    ASKED.set(now);
    if DEFERS.load(Relaxed) && !MUST_STOP.swap(true, Relaxed) {
        let text = "stopping after this event; press Ctrl-C again to stop with no checkpoint";
        thread::spawn(|| monitor::say(text));
    } else if CAUSE.set(cause).is_ok() {
        thread::spawn(move || end(cause));
    } else {
        leave(cause);
    }
}

/// Serves a request, on a thread of its own. In a run, it interrupts the model until that writes its
/// results. In an experiment, it runs the task from [`before_exit`].
fn end(cause: Cause) {
    if HAS_RESULTS.load(Relaxed) {
        // What was printed is then safe, even if a kill comes before the model answers.
        thread::spawn(|| {
            thread::sleep(2 * SAFE_PLACE_WITHIN);
            monitor::flush();
        });
        let asked = Instant::now();
        while !IS_WRITING.load(Relaxed) {
            if asked.elapsed() > ANSWER_WITHIN {
                thread::spawn(|| {
                    monitor::say("error: the model does not answer; its pictures are lost")
                });
                thread::sleep(SAFE_PLACE_WITHIN);
                leave(cause);
            }
            interrupt::nudge(asked.elapsed() > SAFE_PLACE_WITHIN);
            thread::sleep(BETWEEN_NUDGES);
        }
        return;
    }
    let task = BEFORE_EXIT.lock().unwrap_or_else(PoisonError::into_inner).take();
    let Some(task) = task else { leave(cause) };
    cause.announce();
    if let Err(error) = task() {
        monitor::say(&format!("error: {error:#}"));
    }
    cause.exit()
}

/// Ends the process, even if its output is blocked.
fn leave(cause: Cause) -> ! {
    thread::spawn(move || {
        cause.announce();
        cause.exit()
    });
    thread::sleep(FLUSH_WITHIN);
    signal_hook::low_level::exit(cause.status().into())
}

/// Stops from the model's own thread, after keeping the results if there are any to keep.
pub(super) fn now(cause: Cause) -> ! {
    let cause = *CAUSE.get_or_init(|| cause);
    interrupt::take_over();
    cause.exit()
}

/// Stops now if that has been asked for. A service that waits must call this now and then, since a
/// [nudge](interrupt::nudge) only takes effect in Lua.
pub(super) fn if_asked() {
    if is_ending() {
        interrupt::take_over();
    }
}

/// Sets the function that keeps the results at a stop. It is called on the model's thread, wherever
/// the model is, and must end the process.
pub(super) fn keep_with(lua: &mlua::Lua, keep: impl Fn(Cause) + 'static) -> mlua::Result<()> {
    let last = lua.create_function(move |_, ()| {
        CAUSE.get().copied().into_iter().for_each(&keep);
        Ok(())
    })?;
    interrupt::arm(lua, last)?;
    HAS_RESULTS.store(true, Relaxed);
    Ok(())
}

/// The model is over and its results are being written, which only a second request cuts short.
pub fn writing_results() {
    interrupt::disarm();
    IS_WRITING.store(true, Relaxed);
}

/// Call this when a run turns into a session of the viewer, which keeps no results.
pub(super) fn keep_nothing() {
    interrupt::disarm();
    HAS_RESULTS.store(false, Relaxed);
}

/// Sets what an experiment does when it is stopped, in place of what was set before.
pub fn before_exit(task: impl FnOnce() -> anyhow::Result<()> + Send + 'static) {
    *BEFORE_EXIT.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(task));
}

pub fn is_ending() -> bool {
    CAUSE.get().is_some()
}

/// Sets whether the first request waits for the model to see [`must_stop`].
pub(super) fn defer(defers: bool) {
    DEFERS.store(defers, Relaxed);
}

pub(super) fn must_stop() -> bool {
    MUST_STOP.load(Relaxed)
}

/// The seconds since Ctrl-C in a session, or zero.
pub fn interrupted() -> f64 {
    INTERRUPTED.get().map_or(0.0, |then| (monitor::clock() - then).max(f64::MIN_POSITIVE))
}

pub(super) fn forget_interrupt() {
    INTERRUPTED.set(f64::NAN);
}
