//! The primes in order, sieved a stretch at a time.

use crate::runtime::limits::{Halt, poll};

/// How many numbers are sieved at once, at most: few enough to stay in the processor's cache.
const LONGEST_STRETCH: u64 = 1 << 17;

#[derive(Default)]
pub struct Sieve {
    /// Every number below this has been sieved.
    reached: u64,
    /// The primes of the latest stretch that are yet to be given, last first.
    waiting: Vec<u64>,
    /// The primes found that are small enough to be a least factor in some later stretch.
    factors: Vec<u64>,
}

impl Sieve {
    pub fn next_prime(&mut self) -> Result<u64, Halt> {
        loop {
            if let Some(prime) = self.waiting.pop() {
                return Ok(prime);
            }
            poll()?;
            self.sieve_stretch();
        }
    }

    /// A stretch ends at twice its start or before, so all its least factors are known.
    fn sieve_stretch(&mut self) {
        const LARGEST_FACTOR: u64 = 1 << 24;
        let start = self.reached.max(2);
        self.reached = start + start.min(LONGEST_STRETCH);
        let mut is_prime = vec![true; (self.reached - start) as usize];
        for &factor in self.factors.iter().take_while(|&&factor| factor * factor < self.reached) {
            let first = (start.next_multiple_of(factor) - start) as usize;
            is_prime.iter_mut().skip(first).step_by(factor as usize).for_each(|it| *it = false);
        }
        let found = (start..self.reached).filter(|n| is_prime[(n - start) as usize]);
        self.waiting.extend(found.rev());
        self.factors.extend(self.waiting.iter().rev().take_while(|&&p| p < LARGEST_FACTOR));
    }
}
