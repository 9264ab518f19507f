//! The parts of Lua 5.3 that LuaJIT lacks, or cannot compile.

use super::convert::Argument;

const DIGITS: &[u8] = b"0123456789abcdefABCDEF";

/// Lua gives up on a longer numeral.
const LONGEST: usize = 200;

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

impl Stream {
    /// Reads the next byte if it is wanted, and leaves it unread if not.
    fn take(&mut self, is_wanted: impl Fn(u8) -> bool) -> Option<u8> {
        // SAFETY: `lua/language/files.lua` passes only open files, for which LuaJIT gives the stream.
        unsafe {
            let next = libc::fgetc(self.0);
            let wanted = u8::try_from(next).ok().filter(|&byte| is_wanted(byte));
            if wanted.is_none() {
                libc::ungetc(next, self.0);
            }
            wanted
        }
    }
}

/// A numeral that is being read.
struct Numeral {
    stream: Stream,
    bytes: Vec<u8>,
}

impl Numeral {
    /// Reads one of a set of bytes, if one comes next.
    fn accept(&mut self, set: &[u8]) -> bool {
        let has_room = self.bytes.len() <= LONGEST;
        let byte = self.stream.take(|byte| has_room && set.contains(&byte));
        self.bytes.extend(byte);
        byte.is_some()
    }

    /// Reads all of a set of bytes that come next, and tells whether there were any.
    fn accept_all(&mut self, set: &[u8]) -> bool {
        std::iter::from_fn(|| self.accept(set).then_some(())).count() > 0
    }

    /// The number that all the bytes spell, or NaN.
    fn value(mut self) -> f64 {
        let length = self.bytes.len();
        self.bytes.push(0);
        let (start, mut end) = (self.bytes.as_ptr().cast(), std::ptr::null_mut());
        // SAFETY: the bytes end in a zero. Rust's own parser lacks hexadecimal numerals.
        let value = unsafe { libc::strtod(start, &mut end) };
        let is_whole = (1..=LONGEST).contains(&length) && end.addr() - start.addr() == length;
        if is_whole { value } else { f64::NAN }
    }
}

super::natives! {
    /// C's `fmod`, which is exact.
    fn number_remainder(dividend: f64, divisor: f64) -> f64 {
        dividend % divisor
    }

    /// Reads the longest text that could start a numeral, and gives its number or else NaN.
    /// A word such as "nan" stays unread.
    fn file_number(stream: Stream) -> f64 {
        let mut numeral = Numeral { stream, bytes: Vec::with_capacity(32) };
        while numeral.stream.take(|byte| byte.is_ascii_whitespace() || byte == 0x0b).is_some() {}
        numeral.accept(b"+-");
        let has_zero = numeral.accept(b"0");
        let is_hex = has_zero && numeral.accept(b"xX");
        let (digits, marks) = if is_hex { (DIGITS, b"pP") } else { (&DIGITS[..10], b"eE") };
        let mut has_digits = numeral.accept_all(digits) || has_zero && !is_hex;
        has_digits |= numeral.accept(b".") && numeral.accept_all(digits);
        if has_digits && numeral.accept(marks) {
            numeral.accept(b"+-");
            numeral.accept_all(&DIGITS[..10]);
        }
        numeral.value()
    }
}
