//! The live viewer: what passes between the run and its pages.
//!
//! The controls, the form and the printed output are kept here and not in Lua. So every tab shows
//! the same, they outlive each reading of the model, and they answer while an event is running.
//! A process has one viewer, so this state is global. A *reading* is one Lua state with the model
//! loaded in it. Each Reset, and each save of a file, starts a new one.
//!
//! The run draws only after a page has taken the last drawing, and never waits for it.

mod controls;
mod files;
mod form;
mod server;
mod shared;
mod transcript;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::render::Picture;
pub use controls::{Interruption, Orders, Reset};
pub use form::{Texts, Wishes};
use shared::{change, shared, wait_while};

/// The least time between two drawings.
const FRAME: Duration = Duration::from_millis(25);
/// How often the model's files, its output and the time that it has been busy are looked at.
const TICK: Duration = Duration::from_millis(100);

/// Serves the page, if it is not served yet, and lets it steer. Gives its address, and whether
/// that is new.
pub fn open() -> Result<(String, bool)> {
    change(|shared| {
        shared.controls.is_steering = true;
        if let Some(address) = &shared.address {
            return Ok((address.clone(), false));
        }
        let address = shared.address.insert(server::start()?).clone();
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(TICK);
                shared::tick();
            }
        });
        Ok((address, true))
    })
}

/// The line that gives the page's address in the terminal.
pub fn invitation(address: &str) -> String {
    format!("viewer at {address}\nCtrl-C leaves it")
}

pub fn is_open() -> bool {
    shared().address.is_some()
}

/// Stops the page from steering the run, until the next [`open`].
pub fn leave() {
    change(|shared| shared.controls.leave());
}

/// Notes a new reading of the model from `path`, and gives the values for it. They are the form's,
/// unless others are `given`.
pub fn begin_reading(path: Option<&Path>, given: Option<Texts>) -> Wishes {
    change(|shared| {
        shared.controls.restart();
        shared.files.restart(path);
        shared.transcript.restart();
        (shared.failure, shared.pointed) = (None, None);
        shared.form.apply(given)
    })
}

/// Makes saving a file reset the run. Outside a session it does nothing.
pub fn watch(path: &str) {
    shared().files.add(Path::new(path));
}

/// Gives the form its fields, which the pages see with the next scene.
pub fn show_parameters(parameters: serde_json::Value) {
    shared().form.parameters = parameters;
}

/// What the form would give to `--set`.
pub fn typed_values() -> Texts {
    shared().form.typed.clone()
}

/// Shows what is wrong with the form's values, by parameter. If a Reset was asked for, this lets
/// it go ahead or refuses it. Gives whether one is due.
pub fn judge(problems: Texts) -> bool {
    change(|shared| {
        let is_sound = shared.form.judge(problems) && !shared.files.is_script_missing();
        shared.controls.settle_reset(is_sound)
    })
}

/// Takes out of the form some parameters that the model does not have, and starts again.
pub fn forget(names: &[String]) {
    change(|shared| {
        shared.form.forget(names);
        shared.controls.ask_reset(Reset::Due);
    });
}

/// Whether a page is ready for a new scene. If it is, [`publish`] must follow.
pub fn is_watched() -> bool {
    let (mut shared, now) = (shared(), Instant::now());
    let is_due = shared.is_wanted && shared.drawing.is_none_or(|(_, next)| now >= next);
    if is_due {
        shared.drawing = Some((now, now));
    }
    is_due
}

/// Shows the run as it is now. `scene` is a JSON object, to which this adds the pictures.
pub fn publish(mut scene: serde_json::Value, pictures: &[Picture]) -> Result<()> {
    let drawn = pictures.iter().map(Picture::html).collect::<Result<Vec<_>>>()?;
    let has_started = scene["problem"].is_null();
    scene["pictures"] = drawn.into();
    let scene = scene.to_string().into();
    change(|shared| {
        shared.scene = Some((shared.version, scene));
        (shared.is_wanted, shared.controls.is_starting) = (false, false);
        if has_started {
            shared.files.forget_earlier();
        }

        // Drawing takes at most half of the run's time.
        let now = Instant::now();
        shared.drawing =
            shared.drawing.map(|(start, _)| (start, (now + (now - start)).max(start + FRAME)));
    });
    Ok(())
}

/// Shows what is under the pointer.
pub fn show_pointed(text: Option<String>) {
    if shared().pointed != text {
        change(|shared| shared.pointed = text);
    }
}

/// Shows why there is no run to steer.
pub fn show_failure(text: String) {
    change(|shared| {
        shared.controls.halt();
        (shared.failure, shared.controls.is_starting) = (Some(text), false);
    });
}

/// Adds to the output that the page shows.
pub fn echo(text: &[u8]) {
    shared().transcript.add(text);
}

pub fn warn(text: String) {
    change(|shared| shared.transcript.warn(text));
}

/// What the pages want of a run that is between steps, once they want something new or some time
/// has passed.
pub fn orders(patience: Duration) -> Orders {
    shared().controls.rest();
    wait_while(patience, |shared| !shared.controls.has_news()).controls.take_orders()
}

/// Stops Play, for a run that cannot go on.
pub fn halt() {
    change(|shared| shared.controls.halt());
}

/// What the pages want of a run that is part-way through a step.
pub fn interruption() -> Option<Interruption> {
    shared().controls.interruption()
}

/// Waits a little, for a run that was told to hold at some place in the model.
pub fn hold(place: String) {
    if shared().controls.hold(place) {
        change(|_| ());
    }
    drop(wait_while(TICK, |shared| shared.controls.interruption() == Some(Interruption::Hold)));
}
