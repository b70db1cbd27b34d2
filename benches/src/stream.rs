//! An agent's random numbers as the manual defines them, so that a baseline can roll the same.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub struct Stream(Pcg32);

impl Stream {
    /// That of the agent with this spawn number, in a world whose seed is 0.
    pub fn of(agent: usize) -> Self {
        let agent = agent as u64;
        Self(Pcg32::new(xxhash_rust::xxh3::xxh3_64_with_seed(&agent.to_le_bytes(), 0), agent))
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + ((u128::from(self.0.next_u64()) * (high - low) as u128) >> 64) as i64
    }

    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 40) as f64 / f64::from(1 << 24)
    }
}
