//! Play, Pause, Step and Reset: what the pages have asked of the run, and how far it has got.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

/// How long Pause waits for a step to end, before it holds the run part-way through.
const HOLD_AFTER: Duration = Duration::from_secs(1);
/// How long a step lasts before the page says that the run is busy.
const NOTICEABLE: Duration = Duration::from_millis(400);

/// A point of a Map, as shares of its width and height.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct MapPoint {
    picture: u32,
    at: [f64; 2],
}

#[derive(Debug, Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub(super) enum Command {
    Play,
    Pause,
    Step,
    Reset,
    /// Steps a second; zero for as fast as the model goes.
    Speed {
        speed: u32,
    },
    Point {
        spot: Option<MapPoint>,
    },
    Follow {
        spot: MapPoint,
    },
    Unfollow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reset {
    /// The run has yet to check the form's values.
    Asked,
    Due,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Interruption {
    Hold,
    #[serde(untagged)]
    Reset(Reset),
}

/// What the run should do. `lua/explore/viewer.lua` describes the fields.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Orders {
    playing: bool,
    speed: Option<u32>,
    steps: u32,
    pub reset: Option<Reset>,
    pointed: Option<MapPoint>,
    follow: Option<MapPoint>,
    unfollow: bool,
}

#[derive(Default)]
pub(super) struct Controls {
    orders: Orders,
    is_new: bool,
    /// False while the run is at the REPL's prompt.
    pub is_steering: bool,
    /// Whether this reading of the model has yet to be drawn.
    pub is_starting: bool,
    /// Since when the run has been in one step, and how many whole seconds of that the page has shown.
    busy_since: Option<Instant>,
    busy_for: Option<u64>,
    /// When a Pause came that the run has not taken yet.
    paused_at: Option<Instant>,
    /// Where in the model the run is held.
    held_at: Option<String>,
}

impl Controls {
    pub fn obey(&mut self, command: Command) {
        self.is_new = true;
        match command {
            Command::Speed { speed } => self.orders.speed = Some(speed),
            _ if !self.is_steering => {}
            Command::Play => {
                self.release();
                self.orders.playing = true;
            }
            // A held run first finishes the step that it is in.
            Command::Step => {
                let steps = self.orders.steps.saturating_add(self.held_at.is_none().into());
                self.release();
                (self.orders.playing, self.orders.steps) = (false, steps);
            }
            Command::Pause => {
                self.halt();
                self.paused_at.get_or_insert_with(Instant::now);
            }
            Command::Reset => self.ask_reset(Reset::Asked),
            Command::Point { spot } => self.orders.pointed = spot,
            Command::Follow { spot } => self.orders.follow = Some(spot),
            Command::Unfollow => (self.orders.follow, self.orders.unfollow) = (None, true),
        }
    }

    fn release(&mut self) {
        self.paused_at = None;
        if self.held_at.take().is_some() {
            self.busy_since = Some(Instant::now());
        }
    }

    pub fn halt(&mut self) {
        (self.orders.playing, self.orders.steps) = (false, 0);
    }

    pub fn leave(&mut self) {
        self.halt();
        self.release();
        (self.is_steering, self.busy_since) = (false, None);
    }

    pub fn ask_reset(&mut self, reset: Reset) {
        self.halt();
        (self.orders.reset, self.is_new) = (self.orders.reset.max(Some(reset)), true);
    }

    /// Lets a Reset that was asked for go ahead, or refuses it. Gives whether one is due.
    pub fn settle_reset(&mut self, is_sound: bool) -> bool {
        if self.orders.reset == Some(Reset::Asked) {
            self.orders.reset = is_sound.then_some(Reset::Due);
        }
        self.orders.reset.is_some()
    }

    /// Notes that the model has been read again. Any command that came after the Reset still holds.
    pub fn restart(&mut self) {
        self.release();
        (self.orders.reset, self.orders.follow, self.is_starting) = (None, None, true);
        self.busy_since = self.is_steering.then(Instant::now);
    }

    /// Notes that the run is between steps.
    pub fn rest(&mut self) {
        self.release();
        self.busy_since = None;
    }

    pub fn has_news(&self) -> bool {
        self.is_new || self.orders.steps > 0
    }

    /// The orders, with at most one of the steps that are waiting.
    pub fn take_orders(&mut self) -> Orders {
        let taken = Orders { steps: self.orders.steps.min(1), ..self.orders.clone() };
        self.orders.steps -= taken.steps;
        (self.orders.follow, self.orders.unfollow, self.is_new) = (None, false, false);
        (self.paused_at, self.busy_since) = (None, Some(Instant::now()));
        taken
    }

    pub fn interruption(&self) -> Option<Interruption> {
        let must_hold = self.paused_at.is_some_and(|then| then.elapsed() > HOLD_AFTER);
        let reset = self.orders.reset.filter(|_| self.is_steering);
        reset.map(Interruption::Reset).or(must_hold.then_some(Interruption::Hold))
    }

    /// Notes where the run is held, unless it has just been released. Gives whether that changed
    /// anything.
    pub fn hold(&mut self, place: String) -> bool {
        self.paused_at.is_some() && self.held_at.replace(place).is_none()
    }

    /// Gives whether the time for which the run has been busy must be shown anew.
    pub fn tick(&mut self) -> bool {
        let busy = self.busy_since.filter(|_| self.held_at.is_none()).map(|then| then.elapsed());
        let seconds = busy.filter(|busy| *busy > NOTICEABLE).map(|busy| busy.as_secs());
        std::mem::replace(&mut self.busy_for, seconds) != seconds
    }

    pub fn shown(&self) -> serde_json::Value {
        json!({
            "playing": self.orders.playing,
            "speed": self.orders.speed,
            "steering": self.is_steering,
            "starting": self.is_starting,
            "busy": self.busy_for.filter(|_| self.held_at.is_none()),
            "held": self.held_at,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(commands: impl IntoIterator<Item = Command>) -> Controls {
        let mut controls = Controls { is_steering: true, ..Controls::default() };
        commands.into_iter().for_each(|command| controls.obey(command));
        controls
    }

    #[test]
    fn a_reset_drops_the_steps_before_it_and_keeps_those_after() {
        let mut controls = after([Command::Step, Command::Step, Command::Reset, Command::Step]);
        assert!(controls.settle_reset(true));
        controls.restart();
        assert_eq!([(); 2].map(|()| controls.take_orders().steps), [1, 0]);
    }

    #[test]
    fn only_a_reset_from_the_page_can_be_refused() {
        let mut controls = after([Command::Reset]);
        assert!(!controls.settle_reset(false));
        controls.ask_reset(Reset::Due);
        controls.obey(Command::Reset);
        assert!(controls.settle_reset(false));
    }
}
