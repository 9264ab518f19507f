//! Random generators, and the uniform draws that everything else is built on.
//!
//! The default is xoshiro256++, which gives the same numbers on every platform.
//! The alternative replays TerraME's Mersenne Twister streams. All draws below serve both.

use std::convert::Infallible;

use anyhow::{Result, bail};
use rand::{Rng, SeedableRng, TryRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::block::{Block, Reader, Writer};
use super::twister::Twister;

/// The largest size of a seed. Lua's numbers hold whole values exactly up to here.
pub const MAX_SEED: i64 = 1 << 53;

/// A stream of random bits.
#[derive(Clone, Debug)]
pub enum Generator {
    Xoshiro(Xoshiro256PlusPlus),
    /// A TerraME stream, with the master from which it was copied.
    Twister {
        stream: Box<Twister>,
        master: Option<Box<Twister>>,
    },
}

impl Generator {
    /// The default generator.
    pub fn new(seed: u64) -> Self {
        Self::Xoshiro(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The stream behind TerraME's `number` and `integer`. It uses 32 bits of the seed.
    pub fn terrame(seed: u64) -> Self {
        let mut master = Box::new(Twister::new(seed as u32));
        master.next_u32();
        Self::Twister { stream: master.clone(), master: Some(master) }
    }

    /// The stream that TerraME would give to a new distribution: its master, one output on.
    /// `None` means that distributions share this generator.
    pub fn fork(&mut self) -> Option<Self> {
        let Self::Twister { master: Some(master), .. } = self else { return None };
        master.next_u32();
        Some(Self::Twister { stream: master.clone(), master: None })
    }

    /// A number in [0, 1).
    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        match self {
            Self::Xoshiro(stream) => (stream.next_u64() >> 11) as i64 as f64 / (1u64 << 53) as f64,
            Self::Twister { stream, .. } => f64::from(stream.next_u32()) / (1u64 << 32) as f64,
        }
    }

    /// A whole number from `low` to `high`, both included.
    #[inline]
    pub fn integer(&mut self, low: f64, high: f64) -> f64 {
        let offset = (self.unit() * (high - low + 1.0)) as u64;
        (low + offset as f64).min(high)
    }

    /// A position in a list of `count` items.
    #[inline]
    pub fn index(&mut self, count: usize) -> usize {
        // Signed, since x86 converts those in one step.
        ((self.unit() * count as i64 as f64) as i64 as usize).min(count.saturating_sub(1))
    }

    /// Puts `items` in random order (Fisher-Yates, from the end).
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

impl Block for Generator {
    const TAG: &'static str = "generator";

    fn write(&self, into: &mut Writer) -> Result<()> {
        match self {
            Self::Xoshiro(stream) => {
                // The crate shows the four words of its state to serde alone.
                let words: [u64; 4] = postcard::from_bytes(&postcard::to_stdvec(stream)?)?;
                into.number(0_u8);
                into.number(words);
            }
            Self::Twister { stream, master } => {
                into.number(1 + u8::from(master.is_some()));
                for twister in [stream].into_iter().chain(master) {
                    into.list(&Vec::from(Twister::clone(twister)));
                }
            }
        }
        Ok(())
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let kind = from.number::<u8>()?;
        let mut twister = || anyhow::Ok(Box::new(Twister::try_from(from.list()?)?));
        Ok(match kind {
            0 => Self::Xoshiro(Xoshiro256PlusPlus::from_seed(from.number()?)),
            1 => Self::Twister { stream: twister()?, master: None },
            2 => Self::Twister { stream: twister()?, master: Some(twister()?) },
            _ => bail!("its kind is unknown"),
        })
    }
}

impl TryRng for Generator {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(match self {
            Self::Xoshiro(stream) => stream.next_u32(),
            Self::Twister { stream, .. } => stream.next_u32(),
        })
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(match self {
            Self::Xoshiro(stream) => stream.next_u64(),
            Self::Twister { stream, .. } => {
                u64::from(stream.next_u32()) << 32 | u64::from(stream.next_u32())
            }
        })
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand::rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first outputs of MT19937 from its reference seed, 5489.
    const REFERENCE: [u32; 4] = [3_499_211_612, 581_869_302, 3_890_346_734, 3_586_334_585];

    #[test]
    fn each_terrame_stream_starts_one_output_after_the_last() {
        let mut main = Generator::terrame(5489);
        assert_eq!(main.next_u32(), REFERENCE[1]);
        assert_eq!(main.fork().unwrap().next_u32(), REFERENCE[2]);
        assert_eq!(main.fork().unwrap().next_u32(), REFERENCE[3]);
        assert_eq!(main.unit(), f64::from(REFERENCE[2]) / 4_294_967_296.0);
    }

    #[test]
    fn a_stored_generator_goes_on_with_the_same_draws() {
        for mut generator in [Generator::new(7), Generator::terrame(7)] {
            generator.unit();
            let mut stored = Writer::default();
            generator.write(&mut stored).unwrap();
            let mut copy = Generator::read(&mut Reader(&stored.0)).unwrap();
            assert!((0..2000).all(|_| copy.unit() == generator.unit()));
            let forked = |generator: &mut Generator| generator.fork().map(|mut fork| fork.unit());
            assert_eq!(forked(&mut copy), forked(&mut generator));
        }
    }

    #[test]
    fn the_default_generator_is_shared() {
        assert!(Generator::new(1).fork().is_none());
    }

    #[test]
    fn integers_cover_their_range_evenly() {
        let mut generator = Generator::new(1);
        let mut counts = [0; 5];
        for _ in 0..50_000 {
            counts[(generator.integer(-2.0, 2.0) + 2.0) as usize] += 1;
        }
        assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    }

    #[test]
    fn every_order_is_equally_likely() {
        let mut generator = Generator::new(2);
        let mut counts = std::collections::BTreeMap::new();
        for _ in 0..12_000 {
            let mut items = [1, 2, 3];
            generator.shuffle(&mut items);
            *counts.entry(items).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 6);
        assert!(counts.values().all(|count| (1_820..2_180).contains(count)), "{counts:?}");
    }
}
