//! Links release builds on Linux statically and at a fixed address, which takes a quarter off a small chart's time.
//!
//! `-C target-feature=+crt-static` would do this, but without `--target` it also reaches procedural macros, which
//! cannot be static, and `cargo install` does not read the project's flags. Set `WHELM_LINK=dynamic` to opt out.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

/// The shared libraries that Rust asks for, and the archives that stand in for each.
const STAND_INS: &[(&str, &[&str])] =
    &[("libgcc_s.so", &["libgcc_eh.a"]), ("libm.so", &["libm.a"]), ("libc.so", &["libc.a", "libgcc_eh.a", "libgcc.a"])];

/// The functions of glibc that `src/process/static_glibc.rs` stands in for.
const WRAPPED: &[&str] = &["_dl_get_origin", "getaddrinfo", "getpwuid_r"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=WHELM_LINK");
    println!("cargo::rustc-check-cfg=cfg(static_glibc)");
    let setting = |name| env::var(name).unwrap_or_default();
    let is_native = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    if !is_native || setting("PROFILE") != "release" || setting("WHELM_LINK") == "dynamic" {
        return Ok(());
    }
    // Only since glibc 2.34, which has no libpthread.so, can a static program resolve names by itself.
    let Some(scripts) = linker_scripts().filter(|_| find("libpthread.so").is_none()) else { return Ok(()) };
    let folder = PathBuf::from(setting("OUT_DIR"));
    scripts.into_iter().try_for_each(|(name, script)| fs::write(folder.join(name), script))?;
    let layout = folder.join("layout.ld");
    fs::write(&layout, layout_script())?;
    for flag in [&format!("-L{}", folder.display()), "-static", "-no-pie", &format!("-T{}", layout.display())] {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    WRAPPED.iter().for_each(|name| println!("cargo::rustc-link-arg-bins=-Wl,--wrap={name}"));
    println!("cargo::rustc-cfg=static_glibc");
    Ok(())
}

/// Puts the functions that a render runs side by side, and their jump tables too, so that it faults in far fewer pages
/// of the program. A name that no longer exists does no harm.
fn layout_script() -> String {
    let sections = |kind: &str| -> String {
        let pattern = |name: &str| match name {
            member if member.ends_with(".o") => format!("*.a:{member}({kind}*)\n"),
            // Copies of one function from several crates get a number each.
            symbol => format!("*({kind}*.{symbol} {kind}*.{symbol}.*)\n"),
        };
        include_str!("link/hot-functions.txt").lines().map(pattern).collect()
    };
    let (code, tables) = (sections(".text"), sections(".rodata"));
    format!(
        "SECTIONS {{ .text.hot : {{ *crt*.o(.text*) *(.iplt) {code} }} }} INSERT BEFORE .text;\n\
         SECTIONS {{ .rodata.hot : {{ *(.rodata.cst* .rodata.str*) {tables} }} }} INSERT BEFORE .rodata;\n"
    )
}

/// None if an archive is not installed.
fn linker_scripts() -> Option<Vec<(&'static str, String)>> {
    let script = |archives: &[&str]| {
        let paths: Option<Vec<_>> = archives.iter().map(|name| Some(format!("\"{}\"", find(name)?))).collect();
        Some(format!("GROUP({})\n", paths?.join(" ")))
    };
    STAND_INS.iter().map(|&(name, archives)| Some((name, script(archives)?))).collect()
}

fn find(library: &str) -> Option<String> {
    let answer = Command::new("cc").arg(format!("-print-file-name={library}")).output().ok()?;
    String::from_utf8(answer.stdout).ok().map(|path| path.trim().to_owned()).filter(|path| path.starts_with('/'))
}
