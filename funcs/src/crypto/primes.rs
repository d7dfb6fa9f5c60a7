//! The search for large primes, which is nearly all the work in an RSA key.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use chacha20::ChaCha20Rng;
use crypto_bigint::BoxedUint;
use crypto_primes::hazmat::{SetBits, SmallFactorsSieve, random_odd_integer};
use crypto_primes::{Flavor, is_prime};
use whelm_engine::spare_core;

/// A prime takes about forty tests, so more threads than this would mostly test candidates beyond it.
const MOST_THREADS: usize = 8;

static THREADS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS));

/// A random prime with its top two bits set, so that the product of two has twice as many bits.
///
/// Threads take turns at the numbers that survive a sieve, counting up from a random start, and apply the Baillie-PSW
/// test. The smallest prime wins, so the result depends on the stream alone.
pub(super) fn random_prime(stream: &mut ChaCha20Rng, bits: NonZeroU32) -> BoxedUint {
    loop {
        let start = random_odd_integer::<BoxedUint, _>(stream, bits, SetBits::TwoMsb);
        let sieve = start.and_then(|start| SmallFactorsSieve::new(start.get(), bits, false));
        if let Some(prime) = first_prime(sieve.expect("a boxed integer has room for any number of bits")) {
            return prime;
        }
    }
}

fn first_prime(candidates: impl Iterator<Item = BoxedUint> + Send + 'static) -> Option<BoxedUint> {
    let shared = Arc::new((Mutex::new(candidates), AtomicBool::new(false)));
    let search = move || {
        let (candidates, found) = &*shared;
        while !found.load(Ordering::Relaxed) {
            let candidate = candidates.lock().ok()?.next()?;
            if is_prime(Flavor::Any, &candidate) {
                found.store(true, Ordering::Relaxed);
                return Some(candidate);
            }
        }
        None
    };
    // Where no thread can be started, this one does all the work.
    let helpers: Vec<_> = (1..*THREADS).filter_map(|_| spare_core::spawn(search.clone()).ok()).collect();
    let own = search();
    helpers.into_iter().filter_map(|helper| helper.join().ok()?).chain(own).min()
}
