//! The search for large primes, which is nearly all the work in an RSA key.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use chacha20::ChaCha20Rng;
use crypto_bigint::BoxedUint;
use crypto_primes::hazmat::{MillerRabin, SetBits, SmallFactorsSieve, random_odd_integer};
use crypto_primes::{Flavor, is_prime};
use whelm_engine::spare_core;

/// A prime takes about forty tests, so more threads than this would mostly test candidates beyond it.
const MOST_THREADS: usize = 8;

static THREADS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS));

/// Two random primes with their top two bits set, so that their product has twice as many bits.
///
/// The Baillie-PSW test takes as long as seven candidates do, so it is kept for the two that look prime, side by side.
pub(super) fn random_primes(stream: &mut ChaCha20Rng, bits: NonZeroU32) -> (BoxedUint, BoxedUint) {
    let confirm = |candidate: BoxedUint| move || is_prime(Flavor::Any, &candidate);
    loop {
        let (p, q) = (probable_prime(stream, bits), probable_prime(stream, bits));
        let beside = spare_core::spawn(confirm(q.clone())).ok();
        if confirm(p.clone())() && beside.and_then(|helper| helper.join().ok()).unwrap_or_else(confirm(q.clone())) {
            return (p, q);
        }
    }
}

/// Threads take turns at the numbers that survive a sieve, counting up from a random start, and apply one round of
/// Miller-Rabin. The smallest to pass wins, so the result depends on the stream alone.
fn probable_prime(stream: &mut ChaCha20Rng, bits: NonZeroU32) -> BoxedUint {
    loop {
        let start = random_odd_integer::<BoxedUint, _>(stream, bits, SetBits::TwoMsb);
        let sieve = start.and_then(|start| SmallFactorsSieve::new(start.get(), bits, false));
        if let Some(prime) = first_to_pass(sieve.expect("a boxed integer has room for any number of bits")) {
            return prime;
        }
    }
}

fn first_to_pass(candidates: impl Iterator<Item = BoxedUint> + Send + 'static) -> Option<BoxedUint> {
    let shared = Arc::new((Mutex::new(candidates), AtomicBool::new(false)));
    let search = move || {
        let (candidates, found) = &*shared;
        while !found.load(Ordering::Relaxed) {
            let candidate = candidates.lock().ok()?.next()?;
            if MillerRabin::new(candidate.to_odd().into_option()?).test_base_two().is_probably_prime() {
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
