//! A Mersenne Twister that can be stored.
//!
//! The generator hides its state, but its next 624 outputs determine all later ones.
//! So those are what is stored, and a restored generator gives them out first.

use rand_mt::Mt;

const STATE_WORDS: usize = 624;

#[derive(Clone, Debug)]
pub struct Twister {
    /// The outputs that come before those of `rest`, last first.
    ahead: Vec<u32>,
    rest: Mt,
}

impl Twister {
    pub fn new(seed: u32) -> Self {
        Self { ahead: Vec::new(), rest: Mt::new(seed) }
    }

    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.ahead.pop().unwrap_or_else(|| self.rest.next_u32())
    }
}

impl From<Twister> for Vec<u32> {
    fn from(mut twister: Twister) -> Self {
        (0..STATE_WORDS).map(|_| twister.next_u32()).collect()
    }
}

impl TryFrom<Vec<u32>> for Twister {
    type Error = rand_mt::RecoverRngError;

    fn try_from(mut outputs: Vec<u32>) -> Result<Self, Self::Error> {
        let rest = Mt::recover(outputs.iter().copied())?;
        outputs.reverse();
        Ok(Self { ahead: outputs, rest })
    }
}
