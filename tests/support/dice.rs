//! Seeded random JSON.

use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::Value;

pub struct Dice {
    pub rng: StdRng,
}

impl Dice {
    pub fn seeded(seed: u64) -> Self {
        Self { rng: StdRng::seed_from_u64(seed) }
    }

    pub fn one<T: Clone>(&mut self, of: &[T]) -> T {
        of.choose(&mut self.rng).unwrap().clone()
    }

    pub fn maybe(&mut self, chance: f64, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.rng.random_bool(chance) { make(self) } else { Value::Null }
    }

    pub fn some(&mut self, most: usize, make: fn(&mut Self) -> Value) -> Vec<Value> {
        (0..self.rng.random_range(0..=most)).map(|_| make(self)).collect()
    }
}
