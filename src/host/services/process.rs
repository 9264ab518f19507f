//! Other programs, waiting, and the small helpers that packages expect.

use std::process::Command;
use std::time::Duration;

use mlua::BString;

use super::Services;

fn lines(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes).lines().map(str::to_owned).collect()
}

pub(super) fn add(services: &Services) -> mlua::Result<()> {
    services.add("runCommand", |_, command: String| {
        let [shell, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
        let output = Command::new(shell).args([flag, &command]).output()?;
        Ok((lines(&output.stdout), lines(&output.stderr)))
    })?;
    services.add("deferStops", |_, defers| Ok(crate::host::monitor::defer_stops(defers)?))?;
    services.add("sleep", |_, seconds| {
        std::thread::sleep(Duration::try_from_secs_f64(seconds)?);
        Ok(())
    })?;
    services.add("editDistance", |_, (a, b): (BString, BString)| {
        Ok(strsim::levenshtein(&a.to_string(), &b.to_string()))
    })
}
