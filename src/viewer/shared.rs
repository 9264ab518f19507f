//! The viewer's state under one lock, and the pages' side of it.

use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::controls::{self, Controls, Reset};
use super::files::Files;
use super::form::{Edit, Form};
use super::transcript::Transcript;

/// How long a page's request for a new state is kept waiting.
const LONG_POLL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Shared {
    pub address: Option<String>,
    /// Grows with each change that a page should see.
    pub version: u64,
    /// The run as it was last drawn, in JSON, and the version that brought it.
    pub scene: Option<(u64, Arc<str>)>,
    /// Whether a page has asked for a state since then.
    pub is_wanted: bool,
    /// When the latest drawing started, and the earliest that the next may.
    pub drawing: Option<(Instant, Instant)>,
    pub pointed: Option<String>,
    pub failure: Option<String>,
    pub controls: Controls,
    pub files: Files,
    pub form: Form,
    pub transcript: Transcript,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Command {
    Steer(controls::Command),
    Edit(Edit),
}

static SHARED: LazyLock<Mutex<Shared>> = LazyLock::new(Mutex::default);
/// Signals a new version.
static CHANGED: Condvar = Condvar::new();

pub(super) fn shared() -> MutexGuard<'static, Shared> {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a new version, and wakes all who wait.
pub(super) fn change<T>(make: impl FnOnce(&mut Shared) -> T) -> T {
    let mut shared = shared();
    shared.version += 1;
    CHANGED.notify_all();
    make(&mut shared)
}

pub(super) fn wait_while(
    patience: Duration,
    is_early: impl FnMut(&mut Shared) -> bool,
) -> MutexGuard<'static, Shared> {
    CHANGED
        .wait_timeout_while(shared(), patience, is_early)
        .unwrap_or_else(PoisonError::into_inner)
        .0
}

/// Looks for changes that come without a call: a saved file, new output, and time spent in one step.
pub(super) fn tick() {
    let mut shared = shared();
    let has_moved = shared.files.look();
    if has_moved && shared.files.is_saved() && !shared.files.is_script_missing() {
        shared.form.notice = None;
        shared.controls.ask_reset(Reset::Due);
    }
    let has_news = has_moved | shared.controls.tick() | shared.transcript.take_news();
    drop(shared);
    if has_news {
        change(|_| ());
    }
}

/// Gives the first version that shows the command's effect.
pub(super) fn obey(command: Command) -> u64 {
    change(|shared| {
        match command {
            Command::Steer(command) => shared.controls.obey(command),
            Command::Edit(edit) => shared.form.edit(edit),
        }
        shared.version
    })
}

/// A state later than the one that a page has, in JSON, if one comes soon. It leaves out a scene
/// that the page has, and the output before the position `printed`.
pub(super) fn state_after(version: u64, printed: u64) -> Option<String> {
    shared().is_wanted = true;
    let shared = wait_while(LONG_POLL, |shared| shared.version == version);
    if shared.version == version {
        return None;
    }
    let scene = shared.scene.clone().filter(|(since, _)| *since > version);
    let panel = json!({
        "version": shared.version,
        "controls": shared.controls.shown(),
        "form": shared.form,
        "output": shared.transcript.after(printed),
        "warnings": shared.transcript.warnings,
        "missing": shared.files.missing(),
        "pointed": shared.pointed,
        "failure": shared.failure,
    });
    drop(shared);
    let scene = scene.as_ref().map_or("null", |(_, scene)| scene);
    Some(format!(r#"{{"panel":{panel},"scene":{scene}}}"#))
}
