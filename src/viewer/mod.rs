//! The live viewer: what passes between the run and its page.
//!
//! The run draws only after the page has taken the last drawing, and never waits for it.
//! A process has one viewer, which outlives each reading of the model, so this state is global.

mod server;

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::render::Picture;

/// How often the model's file is checked for a change.
const FILE_CHECKS: Duration = Duration::from_millis(250);
/// The least time between two drawings.
const FRAME: Duration = Duration::from_millis(25);
const MAX_COMMANDS: usize = 256;

#[derive(Debug, Deserialize, Serialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub enum Command {
    Play,
    Pause,
    Step,
    Speed {
        speed: f64,
    },
    /// A point of a Map, as shares of its width and height.
    Inspect {
        picture: usize,
        at: [f64; 2],
    },
    Reset {
        seed: Option<i64>,
        set: Option<BTreeMap<String, String>>,
    },
}

struct Watch {
    path: PathBuf,
    modified: Option<SystemTime>,
    checked: Instant,
}

struct Shared {
    address: Option<String>,
    /// The latest state, as JSON, and its number.
    state: Option<Arc<str>>,
    version: u64,
    /// The number of times that the model has been read.
    reading: u64,
    is_wanted: bool,
    /// When the latest drawing started, and the earliest that the next may.
    drawing: Option<(Instant, Instant)>,
    commands: VecDeque<Command>,
    watch: Option<Watch>,
}

static SHARED: Mutex<Shared> = Mutex::new(Shared {
    address: None,
    state: None,
    version: 0,
    reading: 0,
    is_wanted: true,
    drawing: None,
    commands: VecDeque::new(),
    watch: None,
});

/// Signals a new command or a new state.
static CHANGED: Condvar = Condvar::new();

fn shared() -> MutexGuard<'static, Shared> {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_while(
    patience: Duration,
    is_early: impl FnMut(&mut Shared) -> bool,
) -> MutexGuard<'static, Shared> {
    CHANGED
        .wait_timeout_while(shared(), patience, is_early)
        .unwrap_or_else(PoisonError::into_inner)
        .0
}

fn modified(path: &std::path::Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// Serves the page, if it is not served yet. Gives its address, and whether that is new.
pub fn open() -> Result<(String, bool)> {
    let mut shared = shared();
    match &shared.address {
        Some(address) => Ok((address.clone(), false)),
        None => Ok((shared.address.insert(server::start()?).clone(), true)),
    }
}

/// Notes a new reading of the model. Saving its file, if it has one, resets the run.
pub fn begin_reading(path: PathBuf) {
    let mut shared = shared();
    shared.reading += 1;
    shared.watch = Some(Watch { modified: modified(&path), path, checked: Instant::now() });
}

/// Whether the page is ready for a new state. If it is, [`publish`] must follow.
pub fn is_watched() -> bool {
    let (mut shared, now) = (shared(), Instant::now());
    let is_due = shared.is_wanted && shared.drawing.is_none_or(|(_, next)| now >= next);
    if is_due {
        shared.drawing = Some((now, now));
    }
    is_due
}

pub fn publish(mut state: serde_json::Value, pictures: &[Picture]) -> Result<()> {
    let drawn =
        pictures.iter().map(|picture| Ok(picture.still()?.0)).collect::<Result<Vec<_>>>()?;
    let mut shared = shared();
    shared.version += 1;
    state["pictures"] = drawn.into();
    state["version"] = shared.version.into();
    state["reading"] = shared.reading.into();
    shared.state = Some(state.to_string().into());
    shared.is_wanted = false;

    // Drawing takes at most half of the run's time.
    let now = Instant::now();
    shared.drawing =
        shared.drawing.map(|(start, _)| (start, (now + (now - start)).max(start + FRAME)));
    CHANGED.notify_all();
    Ok(())
}

/// What the page, or a change of the model's file, asks for within some time.
pub fn next_command(patience: Duration) -> Option<Command> {
    let mut shared = wait_while(patience, |shared| shared.commands.is_empty());
    if let Some(watch) = shared.watch.as_mut().filter(|watch| watch.checked.elapsed() > FILE_CHECKS)
    {
        watch.checked = Instant::now();
        if modified(&watch.path).is_some_and(|now| Some(now) != watch.modified) {
            return Some(Command::Reset { seed: None, set: None });
        }
    }
    shared.commands.pop_front()
}

/// Gives false if the run is too busy to take it.
fn send(command: Command) -> bool {
    let mut shared = shared();
    let has_room = shared.commands.len() < MAX_COMMANDS;
    shared.commands.extend(has_room.then_some(command));
    CHANGED.notify_all();
    has_room
}

/// A state later than the one that the page has, if one comes soon.
fn state_after(version: u64) -> Option<Arc<str>> {
    shared().is_wanted = true;
    let shared = wait_while(Duration::from_secs(10), |shared| shared.version == version);
    shared.state.clone().filter(|_| shared.version != version)
}
