//! Memory and start-up on Linux.
#![allow(unsafe_code, reason = "measured in docs/performance.md")]

mod allocator;
#[cfg(all(static_glibc, not(test)))]
mod static_glibc;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

/// Call this first, before any other thread runs.
pub fn prepare() {
    // By default, glibc gives each large buffer back to the kernel, and the next release faults it in again.
    #[cfg(target_env = "gnu")]
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 32 << 20), (libc::M_TRIM_THRESHOLD, 64 << 20)] {
        // SAFETY: it takes only numbers, and no other thread is allocating.
        unsafe { libc::mallopt(setting, bytes) };
    }
}

/// Starts the spare core for one render, and has it do what this thread would soon stop for.
pub fn warm_up() {
    // A second arena would cost more to map than that core spends in `malloc`.
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes only numbers, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
    allocator::keep_to_small_pages();
    whelm_engine::spare_core::offer(|| {
        // Its answer is kept for `memchr`, and takes several `cpuid`, which a virtual machine has to emulate.
        #[cfg(target_arch = "x86_64")]
        let _ = is_x86_feature_detected!("avx2");
    });
}

/// Lowers the memory that this process may take, for work that does not count its own.
pub fn limit_memory(bytes: libc::rlim_t) {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls get a valid `rlimit`, and keep no pointer to it.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_DATA, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_cur.min(bytes);
            libc::setrlimit(libc::RLIMIT_DATA, &limit);
        }
    }
}
