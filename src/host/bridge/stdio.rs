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

/// Makes a closed pipe end the process quietly, as in `terrars doc | head`.
pub fn stop_at_closed_pipe() {
    #[cfg(unix)]
    // SAFETY: this restores the default that Rust's runtime changed.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
    }
}

/// What `poll` says of a write to a file descriptor.
#[cfg(unix)]
fn readiness(descriptor: libc::c_int) -> libc::c_short {
    let mut asked = libc::pollfd { fd: descriptor, events: libc::POLLOUT, revents: 0 };
    // SAFETY: the call writes to `asked` alone, and does not wait.
    unsafe { libc::poll(&mut asked, 1, 0) };
    asked.revents
}

/// Whether a write to standard output would have to wait for its reader.
#[cfg(unix)]
pub fn is_output_blocked() -> bool {
    readiness(libc::STDOUT_FILENO) == 0
}

/// Whether standard output or standard error is a pipe whose reader has gone.
pub fn is_unread() -> bool {
    #[cfg(unix)]
    return [libc::STDOUT_FILENO, libc::STDERR_FILENO]
        .into_iter()
        .any(|descriptor| readiness(descriptor) & (libc::POLLERR | libc::POLLHUP) != 0);
    #[cfg(not(unix))]
    false
}

/// Whether the process was started with a signal ignored, as `nohup` does.
#[cfg(unix)]
pub fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: with no new action, the call only fills in the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Ends the group of processes that `leader` leads, if there is one: at once, or else by asking.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn end_group(leader: u32, at_once: bool) {
    #[cfg(unix)]
    // SAFETY: this call touches no memory.
    unsafe {
        libc::killpg(leader as i32, if at_once { libc::SIGKILL } else { libc::SIGTERM });
    }
}
