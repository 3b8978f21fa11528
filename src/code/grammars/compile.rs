//! Building a trusted grammar into the cache, from a copy of the bytes that were hashed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use tracing::{debug, warn};
use xxhash_rust::xxh3::xxh3_64;

use super::contents::GrammarContents;
use super::includes;
use super::manifest::{self, DeclaredGrammar};
use crate::code::excerpt;
use crate::error::{Error, Result};
use crate::platform;

const COMPILERS: [&str; 3] = ["cc", "gcc", "clang"];
/// The GNU dialect has no trigraphs, which could hide an include.
const FLAGS: [&str; 5] = ["-shared", "-fPIC", "-O1", "-std=gnu11", "-w"];
const FAILURES: &str = "failures";

/// A compiled grammar, with all else that comes from its folder.
#[derive(Serialize, Deserialize)]
pub struct CompiledGrammar {
    pub library: PathBuf,
    checksum: u64,
    /// The path and the text of each file of the tags query.
    pub queries: Vec<(String, String)>,
}

/// The build from the cache, or else a new one. The contents must be trusted.
pub fn build(contents: &GrammarContents, grammar: &DeclaredGrammar) -> Result<CompiledGrammar> {
    let folder = cache_of(&contents.hash).ok_or_else(|| {
        Error::new("there is no cache folder to compile a grammar into").hint("set HOME")
    })?;
    let stem = format!("{}-{}-{}", grammar.name, env::consts::OS, env::consts::ARCH);
    let record = folder.join(format!("{stem}.json"));
    if let Some(build) = cached(&record) {
        return Ok(build);
    }
    let compiler = find_compiler(&contents.shown)?;
    let unwritable = |cause| Error::io("write", folder.display(), &cause);
    fs::create_dir_all(folder.join(FAILURES)).map_err(unwritable)?;
    // Of several processes one compiles, and the others find its result.
    let _lock = platform::lock_folder(&folder, fs::File::lock).map_err(unwritable)?;
    if let Some(build) = cached(&record) {
        return Ok(build);
    }
    // A failure is remembered, or every question would wait for the compiler again.
    let attempt = xxh3_64(format!("{stem} {compiler:?}").as_bytes());
    let failure = folder.join(FAILURES).join(format!("{attempt:016x}"));
    let failed = |cause: &str| {
        Error::new(format!("{} does not compile: {cause}", contents.shown))
            .hint("once that is mended, the user can run `grove trust` in a terminal")
    };
    if let Ok(cause) = fs::read_to_string(&failure) {
        return Err(failed(&cause));
    }

    let scratch = tempfile::tempdir_in(&folder).map_err(unwritable)?;
    let scratch_path = platform::real_path(scratch.path()).map_err(unwritable)?;
    let (copy, built) = (scratch_path.join("grammar"), scratch_path.join("library"));
    contents.copy_to(&copy)?;
    // The manifest that led here was read before the hash was taken, so only the copy's counts.
    let declared = manifest::read_in(&copy, &contents.shown)?;
    let grammar = (declared.iter().find(|copied| copied.name == grammar.name))
        .ok_or_else(|| failed("its manifest changed while it was read"))?;
    includes::files_compiled(&copy, &contents.shown, grammar)?;
    let queries = read_queries(&copy, &contents.shown, grammar)?;
    let units = includes::units(&copy, &contents.shown, grammar)?;
    let started = Instant::now();
    let output = Command::new(&compiler.program)
        .args(&compiler.arguments)
        .args(FLAGS)
        .arg(format!("-I./{}", grammar.source_folder))
        .args(units.iter().map(|unit| format!("./{unit}")))
        .arg("-o")
        .arg(&built)
        .current_dir(&copy)
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| Error::io("run", compiler.program.display(), &cause))?;
    debug!(folder = contents.shown, took = ?started.elapsed(), "compiled a grammar");
    if !output.status.success() || !built.is_file() {
        let said = String::from_utf8_lossy(&output.stderr);
        let line = said.lines().find(|line| line.contains("error")).or(said.lines().next());
        let silent = format!("{} built nothing ({})", compiler.program.display(), output.status);
        let cause = excerpt(line.unwrap_or(&silent));
        // A compiler that was interrupted has found no fault.
        if output.status.code().is_some() {
            let _ = fs::write(&failure, cause.as_bytes());
        }
        return Err(failed(&cause));
    }
    let library = folder.join(format!("{stem}{}", env::consts::DLL_SUFFIX));
    let checksum = xxh3_64(&fs::read(&built).map_err(unwritable)?);
    fs::rename(&built, &library).map_err(unwritable)?;
    let build = CompiledGrammar { library, checksum, queries };
    if let Err(cause) = fs::write(&record, serde_json::to_vec(&build).unwrap_or_default()) {
        warn!(?record, %cause, "cannot write the cache, so the grammar will be compiled again");
    }
    Ok(build)
}

pub fn forget_failures(hash: &str) {
    if let Some(folder) = cache_of(hash) {
        let _ = fs::remove_dir_all(folder.join(FAILURES));
    }
}

fn cache_of(hash: &str) -> Option<PathBuf> {
    Some(platform::cache_dir()?.join("parsers").join(hash))
}

/// Loading a damaged library would end the process, so it counts as missing.
fn cached(record: &Path) -> Option<CompiledGrammar> {
    let build: CompiledGrammar = serde_json::from_slice(&fs::read(record).ok()?).ok()?;
    if xxh3_64(&fs::read(&build.library).ok()?) == build.checksum { Some(build) } else { None }
}

fn read_queries(
    folder: &Path,
    shown: &str,
    grammar: &DeclaredGrammar,
) -> Result<Vec<(String, String)>> {
    let read = |path: &String| match fs::read_to_string(folder.join(path)) {
        Ok(text) => Ok((path.clone(), text.trim_start_matches('\u{feff}').to_owned())),
        Err(cause) => Err(Error::io("read", format!("{shown}/{path}"), &cause)
            .hint("write a tags query there, which tells what the definitions and calls are")),
    };
    grammar.queries.iter().map(read).collect()
}

#[derive(Debug)]
struct Compiler {
    program: PathBuf,
    arguments: Vec<String>,
}

fn find_compiler(shown: &str) -> Result<Compiler> {
    let chosen = shell_words::split(&env::var("CC").unwrap_or_default()).unwrap_or_default();
    let (names, arguments) = match chosen.split_first() {
        Some((name, arguments)) => (vec![name.as_str()], arguments.to_vec()),
        None => (COMPILERS.to_vec(), Vec::new()),
    };
    // A relative folder on the PATH would let the project supply the compiler.
    let mut found = names.iter().filter_map(|name| which::which_all(name).ok()).flatten();
    match found.find(|program| program.is_absolute()) {
        Some(program) => Ok(Compiler { program, arguments }),
        None => Err(Error::new(format!(
            "{shown} needs a C compiler, and none was found (tried {})",
            names.join(", ")
        ))
        .hint("install one, or name it in the variable CC")),
    }
}
