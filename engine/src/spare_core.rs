//! Another core, for work that takes only milliseconds.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use whelm_support::stack;

/// How long the thread looks for more work before it sleeps. Waking it costs about as much as a small job.
const ALERT: Duration = Duration::from_micros(200);
/// How long it sleeps before it ends.
const ASLEEP: Duration = Duration::from_millis(100);

enum Worker {
    Absent,
    Awake,
    Asleep,
}

struct Backlog {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    worker: Worker,
}

static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { jobs: VecDeque::new(), worker: Worker::Absent });
static WAKE: Condvar = Condvar::new();
/// Can be watched without the lock.
static HAS_JOBS: AtomicBool = AtomicBool::new(false);

/// Has one thread, shared by the whole process, do `job` after those offered before it.
///
/// With only one core, it is never done. So nobody may wait for it to begin: offer work that whoever needs the result
/// would otherwise do.
pub fn offer(job: impl FnOnce() + Send + 'static) {
    let mut backlog = backlog();
    if let Worker::Absent = backlog.worker
        && (!placement::has_other_cores() || spawn(serve).is_err())
    {
        return;
    }
    backlog.jobs.push_back(Box::new(job));
    HAS_JOBS.store(true, Ordering::Relaxed);
    if let Worker::Asleep = std::mem::replace(&mut backlog.worker, Worker::Awake) {
        drop(backlog);
        WAKE.notify_one();
    }
}

fn backlog() -> MutexGuard<'static, Backlog> {
    BACKLOG.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve() {
    while let Some(job) = next_job() {
        job();
    }
}

fn next_job() -> Option<Box<dyn FnOnce() + Send>> {
    let idle_since = Instant::now();
    while !HAS_JOBS.load(Ordering::Relaxed) && idle_since.elapsed() < ALERT {
        // Yielding to a busy neighbour would hold up the end of the process for that one's whole turn.
        std::hint::spin_loop();
    }
    let mut backlog = backlog();
    if backlog.jobs.is_empty() {
        backlog.worker = Worker::Asleep;
        let woken = WAKE.wait_timeout_while(backlog, ASLEEP, |backlog| backlog.jobs.is_empty());
        backlog = woken.unwrap_or_else(PoisonError::into_inner).0;
    }
    let job = backlog.jobs.pop_front();
    HAS_JOBS.store(!backlog.jobs.is_empty(), Ordering::Relaxed);
    backlog.worker = if job.is_some() { Worker::Awake } else { Worker::Absent };
    job
}

/// Starts a thread on another core than the caller's.
///
/// Linux often queues a new thread behind its parent and moves it only milliseconds later, when a render is over.
/// Measured on two cores, a thread starts after 0.07 ms this way, and after 2 ms otherwise.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().stack_size(stack::SIZE).spawn(work).inspect(placement::move_off_this_core)
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the standard library cannot place a thread")]
mod placement {
    use std::os::unix::thread::JoinHandleExt;
    use std::thread::JoinHandle;

    use libc::cpu_set_t;

    const SIZE: usize = size_of::<cpu_set_t>();

    /// The cores that this thread may use, first without the one that it is on and then with it. None if that is all.
    fn cores() -> Option<[cpu_set_t; 2]> {
        // SAFETY: all zeros is a valid set, the call gets its true size, and the core's number is checked against that.
        unsafe {
            let mut all: cpu_set_t = std::mem::zeroed();
            let this_core = usize::try_from(libc::sched_getcpu()).ok().filter(|&core| core < 8 * SIZE)?;
            libc::sched_getaffinity(0, SIZE, &mut all);
            let mut others = all;
            libc::CPU_CLR(this_core, &mut others);
            (libc::CPU_COUNT(&others) > 0).then_some([others, all])
        }
    }

    pub fn has_other_cores() -> bool {
        cores().is_some()
    }

    /// It may come back, in case the other cores are busy.
    pub fn move_off_this_core<T>(handle: &JoinHandle<T>) {
        for allowed in cores().iter().flatten() {
            // SAFETY: the set has this size. The thread is neither joined nor detached while its handle is borrowed,
            // so its id is valid.
            unsafe { libc::pthread_setaffinity_np(handle.as_pthread_t() as libc::pthread_t, SIZE, allowed) };
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod placement {
    pub fn has_other_cores() -> bool {
        std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
    }

    pub fn move_off_this_core<T>(_: &std::thread::JoinHandle<T>) {}
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn jobs_are_done_in_order_whether_the_thread_is_awake_asleep_or_gone() {
        let (report, reports) = mpsc::channel();
        let pauses = [Duration::ZERO, Duration::ZERO, ASLEEP / 10, ASLEEP * 2, Duration::ZERO];
        for (number, pause) in pauses.into_iter().enumerate() {
            thread::sleep(pause);
            let report = report.clone();
            offer(move || report.send(number).unwrap());
        }
        drop(report);
        let expected = if placement::has_other_cores() { 0..pauses.len() } else { 0..0 };
        assert_eq!(Vec::from_iter(reports), Vec::from_iter(expected));
    }
}
