//! Runs many releases on all cores.
//!
//! [`in_order`] spreads the work, and [`Shared`] holds what releases have in common, such as their charts.
//!
//! ```
//! use whelm_helm::batch::{Shared, in_order};
//!
//! let releases = [("a", "redis"), ("b", "nginx"), ("c", "redis")];
//! let charts = Shared::new(releases.iter().map(|(_, chart)| *chart));
//! let render = |(name, chart): &(&str, &'static str)| format!("{name}:{}", charts.take(chart, || chart.to_uppercase()));
//!
//! let mut printed = Vec::new();
//! in_order(&releases, None, |a, b| a.1 == b.1, render, |_, text| Ok::<_, ()>(printed.push(text)))?;
//! assert_eq!(printed, ["a:REDIS", "b:NGINX", "c:REDIS"]);
//! # Ok::<(), ()>(())
//! ```

use std::collections::VecDeque;
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use foldhash::HashMap;
use whelm_support::stack;

/// How many results each thread may be ahead of the one that is due. This bounds the memory.
const LOOK_AHEAD: usize = 16;
/// How many waiting jobs a thread looks through for one like its last.
const CHOICE: usize = 64;

/// Calls `work` for each job on `threads` threads, by default one for each core, and hands the results to `emit`
/// on this thread, in the order of the jobs. An error from `emit` stops the rest.
///
/// A thread prefers a job that is `alike` its last one, since the processor's caches still hold that one's chart.
pub fn in_order<'j, J: Sync, R: Send, E>(
    jobs: &'j [J],
    threads: Option<NonZeroUsize>,
    alike: impl Fn(&J, &J) -> bool + Sync,
    work: impl Fn(&'j J) -> R + Sync,
    mut emit: impl FnMut(&J, R) -> Result<(), E>,
) -> Result<(), E> {
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from).min(jobs.len());
    let (queue, queued) = mpsc::channel::<(&J, SyncSender<R>)>();
    let queued = Mutex::new((queued, VecDeque::new()));
    let next = |last: Option<&J>| {
        let (queued, waiting) = &mut *queued.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.extend(queued.try_iter());
        let preferred = last.and_then(|last| waiting.iter().take(CHOICE).position(|(job, _)| alike(last, job)));
        waiting.remove(preferred.unwrap_or(0)).or_else(|| queued.recv().ok())
    };
    let serve = || {
        let mut last = None;
        while let Some((job, reply)) = next(last) {
            last = Some(job);
            if reply.send(work(job)).is_err() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let start = |_: &usize| thread::Builder::new().stack_size(stack::SIZE).spawn_scoped(scope, serve).is_ok();
        let started = if threads > 1 { (0..threads).take_while(start).count() } else { 0 };
        if started == 0 {
            return jobs.iter().try_for_each(|job| emit(job, work(job)));
        }
        // Owning the queue closes it on the way out, which ends the threads.
        let mut requests = jobs.iter().map(move |job| {
            let (reply, result) = mpsc::sync_channel(1);
            let _ = queue.send((job, reply));
            (job, result)
        });
        let mut pending: VecDeque<_> = requests.by_ref().take(started * LOOK_AHEAD).collect();
        while let Some((job, result)) = pending.pop_front() {
            // Only a panic leaves a job without a result, and the scope passes that on.
            let Ok(result) = result.recv() else { break };
            pending.extend(requests.next());
            emit(job, result)?;
        }
        Ok(())
    })
}

/// Things that several jobs use. Each is made by the first job that needs it, and freed by the last.
pub struct Shared<K, V> {
    slots: Mutex<HashMap<K, Slot<V>>>,
}

struct Slot<V> {
    uses_left: usize,
    value: Arc<OnceLock<Arc<V>>>,
}

impl<K: Hash + Eq, V> Shared<K, V> {
    /// Expects one call of [`Self::take`] for each item of `uses`.
    pub fn new(uses: impl IntoIterator<Item = K>) -> Self {
        let mut slots = HashMap::default();
        for key in uses {
            slots.entry(key).or_insert_with(|| Slot { uses_left: 0, value: Arc::default() }).uses_left += 1;
        }
        Self { slots: Mutex::new(slots) }
    }

    /// The thing called `key`. If another thread is making it, this waits.
    pub fn take(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        self.count_use(key).unwrap_or_default().get_or_init(|| Arc::new(make())).clone()
    }

    fn count_use(&self, key: &K) -> Option<Arc<OnceLock<Arc<V>>>> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = slots.get_mut(key)?;
        slot.uses_left -= 1;
        if slot.uses_left > 0 { Some(slot.value.clone()) } else { slots.remove(key).map(|slot| slot.value) }
    }
}

/// One of several machines' parts of a list, written `2/5` and counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// This machine's jobs. They are consecutive, so the outputs of all shards, joined in order, are the list's.
    pub fn of<J>(self, jobs: &[J]) -> &[J] {
        let end_of = |shard: usize| (jobs.len() as u128 * shard as u128).div_ceil(self.count as u128) as usize;
        &jobs[end_of(self.index - 1)..end_of(self.index)]
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(index, count): (&str, &str)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or("expected I/N with I from 1 to N, such as 2/5")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn results_come_in_order_and_work_stays_near_them() {
        let (jobs, started, mut seen) = (Vec::from_iter(0..2000), AtomicUsize::new(0), Vec::new());
        let work = |job: &usize| (started.fetch_add(1, SeqCst), job * 2).1;
        let emit = |job: &usize, double| {
            assert!(started.load(SeqCst) <= job + 1 + 3 * LOOK_AHEAD);
            seen.push(double);
            if *job == 999 { Err("enough") } else { Ok(()) }
        };
        assert_eq!(in_order(&jobs, NonZeroUsize::new(3), |a, b| a % 5 == b % 5, work, emit), Err("enough"));
        assert_eq!(seen, Vec::from_iter((0..2000).step_by(2)));
        assert!(started.into_inner() <= 1000 + 3 * LOOK_AHEAD);
    }

    #[test]
    fn a_shared_thing_is_made_once_and_freed_after_its_last_use() {
        let shared = Shared::new(["a", "b", "a"]);
        let first = Arc::downgrade(&shared.take(&"a", || 1));
        assert_eq!(first.strong_count(), 1);
        assert_eq!(*shared.take(&"a", || 2), 1);
        assert_eq!(first.strong_count(), 0);
    }

    #[test]
    fn shards_cover_the_list_evenly() {
        for (length, count) in [(0, 3), (2, 5), (10, 3), (300, 7)] {
            let jobs = Vec::from_iter(0..length);
            let parts = Vec::from_iter((1..=count).map(|index| Shard { index, count }.of(&jobs)));
            assert_eq!(parts.concat(), jobs);
            assert!(parts.iter().all(|part| part.len().abs_diff(length / count) <= 1));
        }
        assert!(["0/2", "3/2", "1", "1/0", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
