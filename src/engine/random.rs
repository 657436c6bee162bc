//! Random numbers that depend only on their seed.
//!
//! Scripts rely on the same numbers in every release, so nothing here may change what it gives.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use md5::{Digest, Md5};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;

use super::number::Num;

#[derive(Clone)]
pub struct Generator(Pcg64);

impl Generator {
    /// The hash takes an int of any size, and sets seeds that are near each other far apart.
    pub fn new(seed: &Num) -> Generator {
        Generator(Pcg64::new(u128::from_be_bytes(Md5::digest(seed.to_string()).into()), 0))
    }

    /// One of `0..count`, each as likely: the top bits of the next word, until they are in range.
    pub fn index(&mut self, count: u64) -> u64 {
        loop {
            let drawn = self.0.next_u64().checked_shr((count - 1).leading_zeros()).unwrap_or(0);
            if drawn < count {
                return drawn;
            }
        }
    }

    /// The same for a whole `count` of any size above 0, with as many words as it takes.
    pub fn below(&mut self, count: &Num) -> Num {
        if let Num::Small(count) = *count {
            return Num::Small(self.index(count as u64) as i64);
        }
        let count = count.as_big();
        let bits = (&*count - 1_u8).bit_len();
        let words = bits.div_ceil(64);
        loop {
            let bytes: Vec<u8> = (0..words).flat_map(|_| self.0.next_u64().to_be_bytes()).collect();
            let drawn = IBig::from(UBig::from_be_bytes(&bytes) >> (64 * words - bits));
            if drawn < *count {
                return drawn.into();
            }
        }
    }

    /// By Fisher and Yates's method, from the back.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last as u64 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Pcg64, Rng};

    /// The values of the reference implementation's own check, for its state 42 and stream 54.
    #[test]
    fn the_generator_is_the_published_pcg64() {
        let mut generator = Pcg64::new(42, 54);
        let expected = [0x86b1_da1d_7206_2b68, 0x1304_aa46_c985_3d39, 0xa367_0e9e_0dd5_0358];
        assert_eq!(expected.map(|_| generator.next_u64()), expected);
    }
}
