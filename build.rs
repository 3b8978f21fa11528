//! Names this build, so that it never reads cache records that other code wrote, and sizes the
//! stack on Windows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// Everything that decides what a record holds.
const INPUTS: [&str; 3] = ["src/code", "src/explore", "Cargo.lock"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for input in INPUTS.map(Path::new).into_iter().filter(|input| input.exists()) {
        println!("cargo::rerun-if-changed={}", input.display());
        hash(input, &mut hasher)?;
    }
    println!("cargo::rustc-env=GROVE_BUILD={:016x}", hasher.finish());
    enlarge_stack_on_windows();
    Ok(())
}

/// Windows gives the main thread 1 MiB, and the limits on nesting were set with more. Only the part
/// of a stack that is used takes memory.
fn enlarge_stack_on_windows() {
    const AS_ON_UNIX: usize = 8 << 20;
    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("-windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{AS_ON_UNIX}");
    } else if target.contains("-windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{AS_ON_UNIX}");
    }
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash(child, hasher))
}
