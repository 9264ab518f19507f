//! Stops a running model for good, and runs a last function on its thread. The model's loops need
//! no checks for this, so it costs nothing until it is used.
//!
//! [`arm`] sets a function aside on a coroutine of its own. Each [`nudge`] sends the model's
//! thread a signal, and one of two things makes that function run:
//!
//! - In the interpreter, a hook that the signal has set. This is how LuaJIT's own command stops.
//! - Compiled code runs no hooks. If the signal finds the thread in such code, it holds no lock
//!   and is inside no allocation, so the handler runs the function there and then.
//!
//! The function ends the process. The compiled code's registers are never needed again, and no
//! `pcall` of the model can catch the stop.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};

use mlua::ffi::{self, lua_Debug, lua_State};
use mlua::{Function, Lua};

use crate::host::embedded::INTERNAL;

/// The coroutine that holds the function; null once that has started, or is no longer wanted.
static SPARE: AtomicPtr<lua_State> = AtomicPtr::new(null_mut());
/// Whether the model may be stopped anywhere, even in the middle of the API's own work.
static IS_URGENT: AtomicBool = AtomicBool::new(false);

/// Wraps the last function. If the model was stopped in compiled code, LuaJIT still believes that it
/// is there, and would mishandle an error. Leaving a compiled loop corrects that, so this runs one first.
const PRELUDE: &str = "local last = ... return function() for _ = 1, 1e5 do end last() end";

/// Sets `last` aside. It must end the process, and the state must run on the calling thread and
/// live until [`disarm`].
pub fn arm(lua: &Lua, last: Function) -> mlua::Result<()> {
    let body: Function = lua.load(PRELUDE).set_name(format!("={INTERNAL}interrupt")).call(last)?;
    let spare = lua.create_thread(body)?;
    lua.set_named_registry_value("interrupt", &spare)?;
    #[cfg(unix)]
    signal::listen();
    SPARE.store(spare.to_pointer().cast_mut().cast(), SeqCst);
    Ok(())
}

pub fn disarm() {
    SPARE.store(null_mut(), SeqCst);
}

/// Runs the function that was set aside, if one is waiting. Only for the model's own thread.
pub(in crate::host) fn take_over() {
    let spare = SPARE.swap(null_mut(), SeqCst);
    if spare.is_null() {
        return;
    }
    // SAFETY: the registry keeps the coroutine, which has not started. The collector is stopped,
    // since it cannot see what compiled code holds in registers.
    unsafe {
        ffi::lua_sethook(spare, None, 0, 0);
        ffi::lua_gc(spare, ffi::LUA_GCSTOP, 0);
        ffi::lua_resume(spare, null_mut(), 0, &mut 0);
    }
    // The function has failed, and there is no way back into the model.
    crate::host::monitor::exit(1)
}

/// Runs the last function from the interpreter. Unless the stop is urgent, it does so only in the
/// model's own code or in the loop over events, where no Chart or Map is half updated.
unsafe extern "C-unwind" fn hook(state: *mut lua_State, frame: *mut lua_Debug) {
    // SAFETY: LuaJIT gives a hook its frame, and "S" fills in the source.
    let source = unsafe {
        ffi::lua_getinfo(state, c"S".as_ptr(), frame);
        CStr::from_ptr((*frame).source).to_bytes()
    };
    let module = source.strip_prefix(b"=").and_then(|name| name.strip_prefix(INTERNAL.as_bytes()));
    if IS_URGENT.load(SeqCst) || module.is_none_or(|module| module == b"time.schedule") {
        take_over();
    }
}

fn set_hook() {
    let spare = SPARE.load(SeqCst);
    if !spare.is_null() {
        // SAFETY: LuaJIT allows this call at any moment. Its hooks hold for all coroutines.
        unsafe { ffi::lua_sethook(spare, Some(hook), ffi::LUA_MASKCOUNT, 1) };
    }
}

/// Tries once, from any thread, to make the function run. The model may be in a call that cannot
/// be left, so the caller tries again and again. Only an urgent nudge leaves compiled code.
pub fn nudge(is_urgent: bool) {
    IS_URGENT.store(is_urgent, SeqCst);
    if !SPARE.load(SeqCst).is_null() {
        #[cfg(unix)]
        signal::send();
        #[cfg(not(unix))]
        set_hook();
    }
}

#[cfg(unix)]
mod signal {
    use std::ffi::{c_int, c_void};
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    /// No other part of the process uses this signal.
    const NUDGE: c_int = libc::SIGURG;
    static MODELS_THREAD: AtomicUsize = AtomicUsize::new(0);

    /// The instruction at which the signal found the thread.
    #[allow(unreachable_code, unused_variables, unused_unsafe)]
    unsafe fn address(context: *const libc::ucontext_t) -> Option<usize> {
        // SAFETY: the system gives a handler a valid context.
        unsafe {
            #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
            return Some((*context).uc_mcontext.gregs[libc::REG_RIP as usize] as usize);
            #[cfg(all(target_os = "linux", target_arch = "aarch64"))]
            return Some((*context).uc_mcontext.pc as usize);
            #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
            return Some((*(*context).uc_mcontext).__ss.__pc as usize);
        }
        None
    }

    /// Whether code belongs to the program or to a library. All other code is LuaJIT's making.
    fn is_linked(address: usize) -> bool {
        // SAFETY: the call reads the list of libraries, and writes to the description alone.
        unsafe { libc::dladdr(address as *const c_void, &mut std::mem::zeroed()) != 0 }
    }

    extern "C" fn handle(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
        // A static build knows no address, not even this function's.
        let is_compiled = |address| !is_linked(address) && is_linked(handle as *const () as usize);
        // SAFETY: the third argument of a handler is its context.
        if super::IS_URGENT.load(SeqCst)
            && unsafe { address(context.cast()) }.is_some_and(is_compiled)
        {
            super::take_over();
        }
        super::set_hook();
    }

    /// The signal also ends a wait for input, since the handler does not ask for a restart.
    pub fn listen() {
        // SAFETY: the handler has the signature that SA_SIGINFO asks for.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            (action.sa_sigaction, action.sa_flags) =
                (handle as *const () as usize, libc::SA_SIGINFO);
            libc::sigaction(NUDGE, &action, std::ptr::null_mut());
            MODELS_THREAD.store(libc::pthread_self() as usize, SeqCst);
        }
    }

    pub fn send() {
        // C drops its buffer if a write that waits for a slow reader is cut short.
        if !crate::host::bridge::stdio::is_output_blocked() {
            // SAFETY: the thread lives as long as its state is armed.
            unsafe { libc::pthread_kill(MODELS_THREAD.load(SeqCst) as libc::pthread_t, NUDGE) };
        }
    }
}
