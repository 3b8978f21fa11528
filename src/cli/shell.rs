//! What both programs do around every command: global flags, printing, and exit codes.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::{Args, Parser};
use console::style;
use serde::Serialize;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::text::printable;

static STARTED_IN: OnceLock<PathBuf> = OnceLock::new();

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    working_folder: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Global {
    /// Carries out `-C`.
    pub fn enter(&self) -> Result<()> {
        let Some(folder) = &self.working_folder else { return Ok(()) };
        if let Ok(start) = std::env::current_dir() {
            STARTED_IN.get_or_init(|| start);
        }
        std::env::set_current_dir(folder)
            .map_err(|cause| Error::io("enter", folder.display(), &cause))
    }
}

/// The folder that the user's shell is in, if `-C` was given.
pub fn folder_left_behind() -> Option<&'static Path> {
    STARTED_IN.get().map(PathBuf::as_path)
}

/// Parses the arguments, runs `command`, and turns its error into a message and exit code 1.
pub fn run<A: Parser>(
    words: Vec<OsString>,
    command: impl FnOnce(A) -> Result<ExitCode>,
) -> ExitCode {
    let arguments = match A::try_parse_from(words) {
        Ok(arguments) => arguments,
        // clap exits with 2 on a usage error, which here means that changes are pending.
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    start_log();
    match command(arguments) {
        Ok(code) => code,
        Err(error) if error.kind == ErrorKind::ClosedPipe => ExitCode::SUCCESS,
        Err(error) => {
            report(&error);
            ExitCode::FAILURE
        }
    }
}

/// `GROVE_LOG` names a level, and any other value means `debug`. Libraries stay silent, since they
/// log whole messages, which may hold secrets.
fn start_log() {
    let level = std::env::var("GROVE_LOG").unwrap_or_default();
    if level.is_empty() {
        return;
    }
    let level = level.parse().unwrap_or(LevelFilter::DEBUG);
    let lines = fmt::layer().with_writer(io::stderr).with_timer(fmt::time::uptime());
    tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target("grove", level))
        .init();
}

/// Prints an error and its hint to standard error.
pub fn report(error: &Error) {
    remark(style("error:").red(), &error.message);
    if let Some(hint) = &error.hint {
        remark(style("hint:").cyan(), hint);
    }
}

pub fn warn(message: &str) {
    remark(style("warning:").yellow(), message);
}

pub fn note(message: &str) {
    remark(style("note:").cyan(), message);
}

fn remark(label: console::StyledObject<&str>, message: &str) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(io::stderr(), "{} {}", label.bold().for_stderr(), printable(message));
}

/// Writes finished text to standard output. Unlike `print!`, a closed pipe is no panic.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

/// For commands whose exit code must say what they found even when the reader has gone away.
pub fn despite_closed_pipe(printed: Result<()>) -> Result<()> {
    printed.or_else(|error| if error.kind == ErrorKind::ClosedPipe { Ok(()) } else { Err(error) })
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from)?;
    out.write_all(b"\n")?;
    Ok(out.flush()?)
}
