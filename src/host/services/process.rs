//! Other programs, waiting, stopping, and the small helpers that packages expect.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::mpsc;
use std::time::Duration;

use mlua::{BString, Lua};

use super::Services;
use crate::host::bridge::{interrupt, stdio};
use crate::host::lock::Lock;
use crate::host::monitor;
use crate::host::overlay::Overlay;
use crate::host::stop::{self, Cause};

/// How often a model that waits looks whether it should stop.
const CHECK_EVERY: Duration = Duration::from_millis(50);

/// Waits for something that may take any time, unless the run is stopped meanwhile.
fn wait_for<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    let (sender, result) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    loop {
        match result.recv_timeout(CHECK_EVERY) {
            Err(mpsc::RecvTimeoutError::Timeout) => stop::if_asked(),
            ended => return Ok(ended?),
        }
    }
}

fn shell(command: &OsStr) -> Command {
    let [program, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    let mut shell = Command::new(program);
    shell.arg(flag).arg(command);
    shell
}

/// The results of Lua's `os.execute`.
fn ending(status: ExitStatus) -> (Option<bool>, &'static str, Option<i32>) {
    #[cfg(unix)]
    if let Some(number) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return (None, "signal", Some(number));
    }
    (status.success().then_some(true), "exit", status.code())
}

fn add_stops(services: &Services) -> mlua::Result<()> {
    services.add_plain("deferStops", stop::defer)?;
    services.add_plain("leaveUninterrupted", |()| interrupt::disarm())?;
    services.add::<_, ()>("exit", |_, status| stop::now(Cause::Exit(status)))?;
    services.add::<_, ()>("stopAtCheckpoint", |_, ()| stop::now(Cause::Checkpoint))?;
    services.add("stopIfUnread", |_, ()| match stdio::is_unread() {
        true => stop::now(Cause::ClosedPipe),
        false => Ok(()),
    })?;
    services.add("lockCheckpoint", |_, path: PathBuf| {
        monitor::drop_at_exit(Lock::checkpoint(&path)?);
        Ok(())
    })
}

fn lines(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes).lines().map(str::to_owned).collect()
}

/// In an experiment, tells the overlay that the model is about to start a program. It may refuse.
fn announce(lua: &Lua, command: &str) -> anyhow::Result<()> {
    lua.app_data_mut::<Overlay>().map_or(Ok(()), |mut overlay| overlay.start_program(command))
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("announceProgram", |lua, command: BString| announce(lua, &command.to_string()))?;
    services.add("noteWarning", |lua, text: BString| {
        lua.app_data_mut::<Overlay>().into_iter().for_each(|mut run| run.warn(text.to_string()));
        Ok(())
    })?;
    services.add("runCommand", |lua, command: String| {
        announce(lua, &command)?;
        let output = wait_for(move || shell(command.as_ref()).output())??;
        Ok((lines(&output.stdout), lines(&output.stderr)))
    })?;
    // Unlike C's `system`, this leaves Ctrl-C working.
    services.add("execute", |_, command: OsString| {
        Ok(ending(wait_for(move || shell(&command).status())??))
    })?;
    add_stops(services)?;
    services.add("sleep", |_, seconds| {
        let length = Duration::try_from_secs_f64(seconds)?;
        wait_for(move || std::thread::sleep(length))
    })?;
    services.add("editDistance", |_, (a, b): (BString, BString)| {
        Ok(strsim::levenshtein(&a.to_string(), &b.to_string()))
    })
}
