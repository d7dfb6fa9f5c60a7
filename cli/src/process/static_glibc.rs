//! What a static build does in place of Rust's and glibc's own start-up.
//!
//! `build.rs` has the linker send each call of `NAME` to `__wrap_NAME`, and of `__real_NAME` to the original.

use std::process::ExitCode;
use std::sync::Once;

use libc::{addrinfo, c_char, c_int, passwd, size_t, uid_t};

/// Rust's entry point also prepares a message for stack overflows, in every thread, which reads `/proc` and takes a
/// twentieth of a small chart's time. Deep recursion grows its stack here, and needs none.
// SAFETY: with `no_main`, nothing else has this name. glibc hands the arguments to the standard library by itself.
#[unsafe(no_mangle)]
extern "C" fn main(_: c_int, _: *const *const c_char) -> c_int {
    // The rest is what Rust's entry point does too.
    // SAFETY: the calls take numbers and a static string, and no other thread runs yet.
    unsafe {
        // A closed pipe is an error to handle, not a signal.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // Otherwise a file opened later could take the place of a closed standard stream.
        for stream in 0..3 {
            if libc::fcntl(stream, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
    let status = crate::main();
    std::process::exit((0..=u8::MAX).find(|&code| ExitCode::from(code) == status).map_or(1, c_int::from))
}

/// glibc reads `/proc/self/exe` at start-up, only to expand `$ORIGIN` in the names of libraries. None is ever loaded,
/// so this gives glibc's own mark for "unknown".
// SAFETY: only the linker's `--wrap` refers to this name.
#[unsafe(no_mangle)]
extern "C" fn __wrap__dl_get_origin() -> *const c_char {
    std::ptr::without_provenance(usize::MAX)
}

/// A static glibc would load the system's name service modules, which belong to whichever glibc is installed now.
/// This keeps it to its built-in sources, which are also those of Go's own resolver.
fn keep_to_built_in_name_sources() {
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
    }
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        for (database, sources) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
            // SAFETY: the declaration is that of <nss.h>, and both strings are static and end in NUL. No lookup is
            // running, since each waits for `DONE`.
            unsafe { __nss_configure_lookup(database.as_ptr(), sources.as_ptr()) };
        }
    });
}

/// Settles the sources before a lookup, and not at start-up, since that reads `/etc/nsswitch.conf`.
macro_rules! name_lookup {
    ($wrapper:ident, $original:ident($($argument:ident: $type:ty),*)) => {
        // SAFETY: only the linker's `--wrap` refers to this name.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $wrapper($($argument: $type),*) -> c_int {
            unsafe extern "C" {
                fn $original($($argument: $type),*) -> c_int;
            }
            keep_to_built_in_name_sources();
            // SAFETY: the declaration is that of POSIX, and the caller meant these arguments for the original.
            unsafe { $original($($argument),*) }
        }
    };
}

name_lookup!(
    __wrap_getaddrinfo,
    __real_getaddrinfo(host: *const c_char, service: *const c_char, hints: *const addrinfo, found: *mut *mut addrinfo)
);
name_lookup!(
    __wrap_getpwuid_r,
    __real_getpwuid_r(user: uid_t, entry: *mut passwd, buffer: *mut c_char, size: size_t, found: *mut *mut passwd)
);
