//! The entry point of a static build. Rust's own also prepares a message for stack overflows, in every thread, which
//! reads `/proc` and takes a twentieth of a small chart's time. Deep recursion grows its stack here, and needs none.

use std::process::ExitCode;

use libc::{c_char, c_int};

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
