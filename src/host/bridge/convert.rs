//! How values cross the bridge.
//!
//! Lua counts from one and Rust from zero, so indices shift here, once. Native
//! objects cross as tagged pointers, which are checked on every call.

use std::any::TypeId;
use std::ffi::{CStr, c_char, c_void};

use super::Native;
use crate::host::monitor;

/// A parameter of a native function.
pub(super) trait Argument {
    type Raw;
    const C: &'static str;

    /// # Safety
    ///
    /// A pointer must be null or point into a live object, as any that LuaJIT passes does.
    unsafe fn from_raw(raw: Self::Raw) -> Self;
}

/// The result of a native function.
pub(super) trait Output {
    type Raw;
    const C: &'static str;
    const CREATES: bool = false;

    fn into_raw(self) -> Self::Raw;
}

/// A position in a list. One that Lua gets wrong becomes too large to find anything.
#[derive(Clone, Copy, Debug)]
pub(super) struct Index(pub u32);

/// A new object, which lives until its Lua owner is collected.
pub(super) struct New<T>(pub T);

macro_rules! scalars {
    ($($type:ty as $raw:ty = $c:literal, $from:expr, $into:expr;)*) => {$(
        impl Argument for $type {
            type Raw = $raw;
            const C: &'static str = $c;

            #[inline(always)]
            unsafe fn from_raw(raw: $raw) -> Self {
                $from(raw)
            }
        }

        impl Output for $type {
            type Raw = $raw;
            const C: &'static str = $c;

            #[inline(always)]
            fn into_raw(self) -> $raw {
                $into(self)
            }
        }
    )*};
}

scalars! {
    f64 as f64 = "double", std::convert::identity, std::convert::identity;
    i32 as i32 = "int", std::convert::identity, std::convert::identity;
    bool as bool = "bool", std::convert::identity, std::convert::identity;
    u32 as i32 = "int", |count: i32| count.max(0) as u32, |count| count as i32;
    Index as i32 = "int", |raw| Index((raw as u32).wrapping_sub(1)), |index: Index| (index.0 as i32).wrapping_add(1);
}

impl Output for () {
    type Raw = ();
    const C: &'static str = "void";

    #[inline(always)]
    fn into_raw(self) {}
}

/// Lua gets zero for `None`.
impl Output for Option<Index> {
    type Raw = i32;
    const C: &'static str = "int";

    #[inline(always)]
    fn into_raw(self) -> i32 {
        self.map_or(0, Output::into_raw)
    }
}

/// An array of numbers that Lua owns, and reads without a call. Its first number says how many follow.
pub(super) struct Buffer(pub &'static mut [f64]);

impl Argument for Buffer {
    type Raw = *mut f64;
    const C: &'static str = "double *";

    #[inline(always)]
    unsafe fn from_raw(raw: *mut f64) -> Self {
        // SAFETY: the API makes these arrays with `native.buffer`, and keeps them where no model can reach.
        Self(unsafe { std::slice::from_raw_parts_mut(raw.add(1), *raw as usize) })
    }
}

/// A Lua string, up to its first zero byte.
impl Argument for &CStr {
    type Raw = *const c_char;
    const C: &'static str = "const char *";

    #[inline(always)]
    unsafe fn from_raw(raw: *const c_char) -> Self {
        // SAFETY: Lua ends each string with a zero, and holds it for the length of the call.
        if raw.is_null() { c"" } else { unsafe { CStr::from_ptr(raw) } }
    }
}

/// What every native object starts with.
#[repr(C)]
pub(super) struct Header {
    kind: TypeId,
    free: unsafe fn(*mut Header),
}

#[repr(C)]
struct Object<T> {
    header: Header,
    value: T,
}

pub(super) const HANDLE: &str = "struct handle *";

impl<T: 'static> Output for New<T> {
    type Raw = *mut Header;
    const C: &'static str = HANDLE;
    const CREATES: bool = true;

    #[inline(always)]
    fn into_raw(self) -> *mut Header {
        // SAFETY: `free` is stored only in the box that it takes apart.
        let free = |object: *mut Header| drop(unsafe { Box::from_raw(object.cast::<Object<T>>()) });
        let header = Header { kind: TypeId::of::<T>(), free };
        Box::into_raw(Box::new(Object { header, value: self.0 })).cast()
    }
}

/// Lua gets nil for `None`.
impl<T: 'static> Output for Option<New<T>> {
    type Raw = *mut Header;
    const C: &'static str = HANDLE;
    const CREATES: bool = true;

    #[inline(always)]
    fn into_raw(self) -> *mut Header {
        self.map_or(std::ptr::null_mut(), Output::into_raw)
    }
}

/// A new object whose type is only known at run time, or nil.
pub(super) struct NewAny(*mut Header);

impl<T: 'static> From<Option<T>> for NewAny {
    fn from(value: Option<T>) -> Self {
        Self(value.map(New).into_raw())
    }
}

impl Output for NewAny {
    type Raw = *mut Header;
    const C: &'static str = HANDLE;
    const CREATES: bool = true;

    fn into_raw(self) -> *mut Header {
        self.0
    }
}

/// An object of any type, for the length of one call.
pub(super) struct Opaque(*mut Header);

impl Opaque {
    pub fn address(&self) -> *mut Header {
        self.0
    }

    pub fn get<T: 'static>(&self) -> Option<&T> {
        // SAFETY: Lua holds the handle for the length of the call, and the tag proves its type.
        unsafe { (self.0.as_ref()?.kind == TypeId::of::<T>()).then(|| &*value(self.0)) }
    }
}

impl Argument for Opaque {
    type Raw = *mut Header;
    const C: &'static str = HANDLE;

    unsafe fn from_raw(raw: *mut Header) -> Self {
        Self(raw)
    }
}

/// The value behind a handle. A model that has overwritten a private field ends here.
#[inline(always)]
unsafe fn value<T: 'static>(handle: *mut Header) -> *mut T {
    // SAFETY: the tag proves that the pointer came from `New<T>`.
    unsafe {
        if handle.is_null() || (*handle).kind != TypeId::of::<T>() {
            damaged();
        }
        &raw mut (*handle.cast::<Object<T>>()).value
    }
}

#[cold]
fn damaged() -> ! {
    monitor::say("error: the model has changed a private field (a name that ends in '_')");
    monitor::exit(1)
}

impl<T: 'static> Argument for &T {
    type Raw = *mut Header;
    const C: &'static str = HANDLE;

    #[inline(always)]
    unsafe fn from_raw(raw: *mut Header) -> Self {
        // SAFETY: Lua holds the handle for the length of the call.
        unsafe { &*value(raw) }
    }
}

impl<T: 'static> Argument for &mut T {
    type Raw = *mut Header;
    const C: &'static str = HANDLE;

    #[inline(always)]
    unsafe fn from_raw(raw: *mut Header) -> Self {
        // SAFETY: as above, and no native function calls back into Lua.
        unsafe { &mut *value(raw) }
    }
}

unsafe extern "C" fn free(handle: *mut Header) {
    // SAFETY: LuaJIT calls this once, as the finaliser of a handle that is not null.
    unsafe { ((*handle).free)(handle) }
}

pub(super) const FREE: Native = Native {
    name: "free",
    address: free as *const c_void,
    result: "void",
    parameters: &[HANDLE],
    creates: false,
};
