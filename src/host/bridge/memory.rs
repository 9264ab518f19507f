//! The allocator of Rust and of Lua, and the end of a run that is out of memory.
//!
//! mimalloc keeps tables of one size together, on huge pages, which shortens every walk over
//! cells or agents. Lua is refused memory somewhat before the system would refuse or kill us,
//! which leaves enough to show the modeller's line.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use libmimalloc_sys::{mi_free, mi_malloc, mi_realloc};
use mimalloc::MiMalloc;
use mlua::Lua;

/// Rust's smaller blocks are not counted.
const LARGE: usize = 1 << 16;
/// What Lua may take after each refusal, to report it.
const RESERVE: usize = 32 << 20;

/// The bytes in Rust's large blocks, and in Lua's blocks, which only one thread changes.
static NATIVE: AtomicUsize = AtomicUsize::new(0);
static LUA: AtomicUsize = AtomicUsize::new(0);
/// The bytes past which Lua is refused memory.
static ALLOWANCE: AtomicUsize = AtomicUsize::new(usize::MAX);

/// A block that is never used, and is freed when the system refuses memory, so that the error can be
/// reported. That may happen before the allowance is reached, because a limit on the address space
/// also counts code, stacks and gaps.
static HELD_BACK: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

/// The least of the machine's memory, this process's limits and its control groups'.
#[cfg(unix)]
fn cap() -> Option<usize> {
    let limit = |resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the call writes to `limit` alone.
        (unsafe { libc::getrlimit(resource, &mut limit) } == 0).then_some(limit.rlim_cur as usize)
    };
    // SAFETY: the call touches no memory.
    let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE]
        .map(|name| unsafe { libc::sysconf(name) } as usize);
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let files = groups.lines().flat_map(|line| {
        let (path, root, name) = match (line.strip_prefix("0::"), line.split_once(":memory:")) {
            (Some(path), _) => (path, "", "memory.max"),
            (_, other) => (other.map_or("", |parts| parts.1), "/memory", "memory.limit_in_bytes"),
        };
        let above = std::path::Path::new(path).ancestors().filter(|group| group.has_root());
        above.map(move |group| format!("/sys/fs/cgroup{root}{}/{name}", group.display()))
    });
    let granted = files.map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok());
    [limit(libc::RLIMIT_AS), limit(libc::RLIMIT_DATA), pages.checked_mul(size)]
        .into_iter()
        .chain(granted)
        .flatten()
        .min()
}

#[cfg(not(unix))]
fn cap() -> Option<usize> {
    None
}

/// How many bytes a model may use.
static BUDGET: LazyLock<usize> = LazyLock::new(|| cap().map_or(usize::MAX / 2, |cap| cap / 4 * 3));

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    /// The state for which this thread is doing a service.
    static CALLER: Cell<Option<NonNull<Lua>>> = const { Cell::new(None) };
}

/// A line for that message, which names the loop of the model that LuaJIT compiled last.
static LATEST_LOOP: Mutex<String> = Mutex::new(String::new());

/// Notes the likely culprit, should memory run out where no line is known.
pub fn suspect(place: &str) {
    LATEST_LOOP.lock().into_iter().for_each(|mut latest| *latest = format!(" --> {place}\n"));
}

/// Does a service. Should that run out of memory, the message names the model's line.
pub fn serving<T>(lua: &Lua, serve: impl FnOnce() -> T) -> T {
    struct Restore(Option<NonNull<Lua>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CALLER.set(self.0);
        }
    }
    let _outer = Restore(CALLER.replace(Some(lua.into())));
    serve()
}

/// Reports that Rust is out of memory, and ends the process. It waits for no lock, since the caller
/// could hold any.
#[cold]
fn exhausted() -> ! {
    // SAFETY: the call reads the text alone.
    let say = |text: &str| unsafe { libc::write(2, text.as_ptr().cast(), text.len() as _) };
    let _ = super::stdio::flush();
    say("error: out of memory\n");
    // SAFETY: `serving` borrows the state for as long as it is in `CALLER`.
    if let Some(lua) = CALLER.take().map(|lua| unsafe { lua.as_ref() }) {
        let place = |frame: &mlua::debug::Debug| {
            Some(format!(
                " --> {}:{}\n",
                frame.source().source?.strip_prefix('@')?,
                frame.current_line()?
            ))
        };
        say(&(0..)
            .map_while(|level| lua.inspect_stack(level, place))
            .flatten()
            .next()
            .unwrap_or_default());
    } else if let Ok(place) = LATEST_LOOP.try_lock() {
        say(&place);
    }
    // SAFETY: this ends the process.
    unsafe { libc::_exit(1) }
}

#[inline(always)]
fn counted(block: *mut u8, old: usize, new: usize) -> *mut u8 {
    if old.max(new) >= LARGE {
        let [old, new] = [old, new].map(|size| if size >= LARGE { size } else { 0 });
        NATIVE.fetch_add(new.wrapping_sub(old), Relaxed);
        // Linux grants more memory than it has, and would later kill the process without a message.
        if new > old && in_use() / 5 * 4 > ALLOWANCE.load(Relaxed) {
            exhausted();
        }
    }
    if block.is_null() { exhausted() } else { block }
}

// SAFETY: every call goes on to mimalloc unchanged.
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { MiMalloc.alloc(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { MiMalloc.alloc_zeroed(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(unsafe { MiMalloc.realloc(block, layout, size) }, layout.size(), size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(counted(block, layout.size(), 0), layout) }
    }
}

/// Lua's allocator.
unsafe extern "C" fn for_lua(
    _: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    let used = LUA.load(Relaxed).wrapping_add(new).wrapping_sub(old);
    if new == 0 {
        LUA.store(used, Relaxed);
        // SAFETY: each of Lua's blocks came from mimalloc, here or through `Counting`.
        unsafe { mi_free(block) };
        return std::ptr::null_mut();
    }
    if new > old && used.wrapping_add(NATIVE.load(Relaxed)) > ALLOWANCE.load(Relaxed) {
        ALLOWANCE.store(ALLOWANCE.load(Relaxed).max(in_use()).saturating_add(RESERVE), Relaxed);
        return std::ptr::null_mut();
    }
    // SAFETY: as above.
    let moved = unsafe { if block.is_null() { mi_malloc(new) } else { mi_realloc(block, new) } };
    if moved.is_null() {
        // SAFETY: the block is null or came from `malloc`, and the swap lets only this call have it.
        unsafe { libc::free(HELD_BACK.swap(std::ptr::null_mut(), Relaxed)) };
    } else {
        LUA.store(used, Relaxed);
    }
    moved
}

fn in_use() -> usize {
    LUA.load(Relaxed).wrapping_add(NATIVE.load(Relaxed))
}

/// Gives a new state the allocator that can refuse. That of mlua aborts instead, and is slower.
pub(super) fn adopt(lua: &Lua) -> mlua::Result<()> {
    ALLOWANCE.store(*BUDGET, Relaxed);
    if HELD_BACK.load(Relaxed).is_null() {
        // SAFETY: the call touches no memory of ours.
        HELD_BACK.store(unsafe { libc::malloc((*BUDGET / 8).min(3 * RESERVE)) }, Relaxed);
    }
    // SAFETY: the new allocator takes the old one's blocks, and the stack is left alone.
    unsafe {
        lua.exec_raw((), |state| {
            use mlua::ffi::{LUA_GCCOUNT, LUA_GCCOUNTB, lua_gc, lua_setallocf};
            let held = (lua_gc(state, LUA_GCCOUNT, 0) << 10) + lua_gc(state, LUA_GCCOUNTB, 0);
            LUA.fetch_add(held as usize, Relaxed);
            lua_setallocf(state, for_lua, std::ptr::null_mut());
        })
    }
}

super::natives! {
    fn memory_budget() -> f64 {
        *BUDGET as f64
    }

    fn memory_in_use() -> f64 {
        in_use() as f64
    }
}
