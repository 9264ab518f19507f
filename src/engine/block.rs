//! The bytes of an engine object in a checkpoint or a `.trs` file.
//!
//! Each layout is written out by hand and documented in `docs/snapshots`, so a struct's fields can
//! change freely. Numbers are little-endian, and a list is a `u64` count and then its items.

use anyhow::{Context, Result};
use bytemuck::Pod;

const _: () = assert!(cfg!(target_endian = "little"), "blocks are copied as they lie in memory");

/// An object that a snapshot stores as one run of bytes.
pub trait Block: Sized {
    /// Its name in files, which never changes.
    const TAG: &'static str;
    const VERSION: u32 = 1;

    fn write(&self, into: &mut Writer) -> Result<()>;

    /// The bytes may be damaged, so this must check all that the object's methods rely on.
    fn read(from: &mut Reader) -> Result<Self>;
}

/// The bytes of a block so far.
#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn number<T: Pod>(&mut self, number: T) {
        self.0.extend_from_slice(bytemuck::bytes_of(&number));
    }

    pub fn list<T: Pod>(&mut self, items: &[T]) {
        self.number(items.len() as u64);
        self.0.extend_from_slice(bytemuck::cast_slice(items));
    }

    pub fn text(&mut self, text: &str) {
        self.list(text.as_bytes());
    }
}

/// The bytes of a block that are still to be read. Nothing larger than they are is allocated.
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    fn take(&mut self, length: Option<usize>) -> Result<&[u8]> {
        length.and_then(|length| self.0.split_off(..length)).context("it ends too early")
    }

    pub fn number<T: Pod>(&mut self) -> Result<T> {
        self.take(Some(size_of::<T>())).map(bytemuck::pod_read_unaligned)
    }

    pub fn list<T: Pod>(&mut self) -> Result<Vec<T>> {
        let count = usize::try_from(self.number::<u64>()?)?;
        let bytes = self.take(count.checked_mul(size_of::<T>()))?;
        let mut items = vec![T::zeroed(); count];
        bytemuck::cast_slice_mut(&mut items).copy_from_slice(bytes);
        Ok(items)
    }

    /// A number that may reach Lua, which keeps its own values in all NaNs but one.
    pub fn real(&mut self) -> Result<f64> {
        self.number().map(with_plain_nan)
    }

    /// A list of numbers that may reach Lua.
    pub fn reals(&mut self) -> Result<Vec<f64>> {
        Ok(self.list()?.into_iter().map(with_plain_nan).collect())
    }

    pub fn text(&mut self) -> Result<String> {
        Ok(String::from_utf8(self.list()?)?)
    }
}

pub fn with_plain_nan(number: f64) -> f64 {
    if number.is_nan() { f64::NAN } else { number }
}

impl Block for Vec<f64> {
    const TAG: &'static str = "numbers";

    fn write(&self, into: &mut Writer) -> Result<()> {
        into.list(self);
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        from.reals()
    }
}

impl Block for Vec<u32> {
    const TAG: &'static str = "indices";

    fn write(&self, into: &mut Writer) -> Result<()> {
        into.list(self);
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        from.list()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// LuaJIT keeps its pointers in NaNs, so a file must not choose the bits of one.
    #[test]
    fn any_nan_is_read_as_the_usual_one() {
        let (like_a_pointer, mut into) = (0xfffa_0000_1234_5678_u64, Writer::default());
        into.number(like_a_pointer);
        into.list(&[like_a_pointer, 1.5_f64.to_bits()]);

        let mut from = Reader(&into.0);
        let numbers = [vec![from.real().unwrap()], from.reals().unwrap()].concat();
        let bits: Vec<_> = numbers.into_iter().map(f64::to_bits).collect();
        assert_eq!(bits, [f64::NAN, f64::NAN, 1.5].map(f64::to_bits));
    }
}
