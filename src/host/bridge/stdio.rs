//! C's standard output, to which Lua's `print` and `io.write` go, and signals.

use std::io;

/// Writes out all that Lua has buffered, and reports whether any of it was lost.
pub fn flush() -> io::Result<()> {
    // SAFETY: a null stream means every open one; C locks each while it flushes.
    if unsafe { libc::fflush(std::ptr::null_mut()) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// Makes a closed pipe end the process quietly, as in `terrars run model.lua | head`.
pub fn stop_at_closed_pipe() {
    #[cfg(unix)]
    // SAFETY: this restores the default that Rust's runtime changed.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
    }
}

/// Makes a write to a closed pipe fail instead, as one to a worker that has died must.
pub fn survive_closed_pipe() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    }
}

/// Kills the group of processes that `leader` leads, if there is one.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn kill_group(leader: u32) {
    #[cfg(unix)]
    // SAFETY: this call touches no memory.
    unsafe {
        libc::killpg(leader as i32, libc::SIGKILL);
    }
}
