//! Python's `random.Random`, so that a seed gives the same choices.

use num_bigint::BigUint;
use rand_mt::Mt;
use sha2::{Digest, Sha512};

use super::Value;
use crate::error::{Error, Result, fail};

/// Bytes from the operating system's secure source.
pub fn secure_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Error::new)?;
    Ok(bytes)
}

/// Seeded, or else drawing from the operating system.
pub struct Random(Option<Mt>);

impl Random {
    pub fn new(seed: Option<&Value>) -> Result<Self> {
        let Some(seed) = seed else { return Ok(Self(None)) };
        let number = match (seed, seed.as_big_int()) {
            (_, Some(number)) => number.magnitude().clone(),
            (Value::Str(_) | Value::Bytes(_), _) => {
                let bytes = seed.to_bytes()?;
                BigUint::from_bytes_be(&[&bytes[..], &Sha512::digest(&bytes)[..]].concat())
            }
            _ => return Err(seed.expected("an integer or a string as the seed")),
        };
        let mut key = number.to_u32_digits();
        key.resize(key.len().max(1), 0);
        Ok(Self(Some(Mt::new_with_key(key))))
    }

    /// The top `count` bits of the next word.
    fn bits(&mut self, count: u32) -> Result<u64> {
        let word = match &mut self.0 {
            Some(twister) => twister.next_u32(),
            None => u32::from_le_bytes(secure_bytes()?),
        };
        Ok((word >> (32 - count)).into())
    }

    /// A number from zero up to `bound`.
    pub fn below(&mut self, bound: usize) -> Result<usize> {
        let Some(width) = bound.checked_ilog2().map(|log| log + 1) else { fail!("there is nothing to choose from") };
        loop {
            let low = self.bits(width.min(32))?;
            let number = if width > 32 { low | self.bits(width - 32)? << 32 } else { low };
            if number < bound as u64 {
                return Ok(number as usize);
            }
        }
    }
}
