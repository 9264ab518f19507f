//! The parts of Lua 5.3 that LuaJIT lacks, or cannot compile.

use super::convert::Argument;

/// The C stream of a Lua file.
struct Stream(*mut libc::FILE);

impl Argument for Stream {
    type Raw = *mut libc::FILE;
    const C: &'static str = "void *";

    #[inline(always)]
    unsafe fn from_raw(raw: *mut libc::FILE) -> Self {
        Self(raw)
    }
}

super::natives! {
    /// C's `fmod`, which is exact.
    fn number_remainder(dividend: f64, divisor: f64) -> f64 {
        dividend % divisor
    }

    /// The next byte of an open file, which stays unread, or -1 at its end.
    fn file_peek(stream: Stream) -> i32 {
        // SAFETY: `lua/language/files.lua` passes only open files, for which LuaJIT gives the stream.
        unsafe { libc::ungetc(libc::fgetc(stream.0), stream.0) }
    }
}
