//! Whether the program that agents will start is there, is this grove, and answers.
//!
//! Its name comes from the mode, never from a project's file, and it is started only once it is
//! known to be this installation's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use super::Finding;
use crate::config::Mode;
use crate::error::{Error, Result};
use crate::platform;
use crate::reconcile::{self, OwnServer};
use crate::runtime::block_on;

const PATIENCE: Duration = Duration::from_secs(10);
const REINSTALL: &str =
    "install grove's package again, or run `cargo install --locked --force --path .` in its source";

pub fn examine(root: &Path, mode: Mode, has_hooks: bool) -> Vec<Finding> {
    if mode == Mode::Grammars || (mode == Mode::Team && !has_hooks) {
        return Vec::new();
    }
    // With no server, the skill or a hook still has the agent run `grove`.
    let name = OwnServer::of(mode).unwrap_or(OwnServer::Structural).program();
    let program = find(name);
    let mut findings = vec![Finding::of(
        "program",
        program.clone().map(|path| format!("{name} on PATH is this one, {}", path.display())),
    )];
    let hooks_program = OwnServer::Structural.program();
    if has_hooks
        && name != hooks_program
        && let Err(error) = find(hooks_program)
    {
        findings.push(Finding::of("program", Err(error)));
    }
    if let (Ok(program), Some(_)) = (program, OwnServer::of(mode)) {
        let offered = list_tools(&program, root).map_err(|cause| {
            Error::new(format!("`{name} serve` did not complete an MCP handshake: {cause}"))
                .hint(REINSTALL)
        });
        findings.push(Finding::of("server", offered.and_then(|tools| compare(name, &tools, mode))));
    }
    findings
}

fn find(name: &str) -> Result<PathBuf> {
    let this_grove = platform::real_path(env::current_exe()?)?;
    let own = program_beside(&this_grove, name);
    if !own.is_file() {
        return Err(Error::new(format!(
            "{name} is not installed beside this grove, as {}",
            own.display()
        ))
        .hint(REINSTALL));
    }
    let line = platform::line_to_put_on_path(own.parent().unwrap_or(&own));
    let fix = format!("put this grove first, in your shell's profile: `{line}`");
    let found =
        which::which(name).map_err(|_| Error::new(format!("{name} is not on PATH")).hint(&fix))?;
    // `grove-explore` only starts the grove beside it, so an equal copy may still run another.
    let starts_this_grove = |real: PathBuf| {
        is_same_program(&program_beside(&real, OwnServer::Structural.program()), &this_grove)
    };
    let is_own = is_same_program(&found, &own)
        && (name != OwnServer::Explore.program()
            || platform::real_path(&found).is_ok_and(starts_this_grove));
    if !is_own {
        return Err(Error::new(format!(
            "{name} on PATH is {}, which is not this grove",
            found.display()
        ))
        .hint(fix));
    }
    Ok(own)
}

fn program_beside(other: &Path, name: &str) -> PathBuf {
    other.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// The same file through a link, or a copy of it.
fn is_same_program(one: &Path, other: &Path) -> bool {
    let size = |path: &Path| fs::metadata(path).map(|file| file.len()).ok();
    platform::real_path(one).ok() == platform::real_path(other).ok()
        || (size(one) == size(other) && fs::read(one).ok() == fs::read(other).ok())
}

fn list_tools(program: &Path, root: &Path) -> Result<BTreeSet<String>, Box<dyn std::error::Error>> {
    let client = json!({ "name": "grove doctor", "version": env!("CARGO_PKG_VERSION") });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let requests = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }),
    ];
    let replies = block_on(replies_to(&requests, program, root))??;
    let listing = replies.iter().find(|reply| reply["id"] == 2);
    let tools = listing.and_then(|reply| reply["result"]["tools"].as_array());
    let names = tools.ok_or("it listed no tools")?.iter().filter_map(|tool| tool["name"].as_str());
    Ok(names.map(str::to_owned).collect())
}

/// Grove's servers answer all that was piped in, and then exit.
async fn replies_to(
    requests: &[Value],
    program: &Path,
    root: &Path,
) -> Result<Vec<Value>, Box<dyn std::error::Error>> {
    let mut command = tokio::process::Command::new(program);
    command.arg("serve").current_dir(root).kill_on_drop(true);
    let mut server =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let lines: String = requests.iter().map(|request| format!("{request}\n")).collect();
    let sent = server.stdin.take().ok_or("it has no input")?.write_all(lines.as_bytes()).await;
    let output = tokio::time::timeout(PATIENCE, server.wait_with_output())
        .await
        .map_err(|_| format!("it was not done after {} seconds", PATIENCE.as_secs()))??;
    // A crash also breaks the pipe, and is the better explanation.
    if !output.status.success() {
        return Err(format!("it ended with {}", output.status).into());
    }
    sent?;
    let replies = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    Ok(replies.collect::<Result<_, _>>().map_err(|_| "it printed something that is not JSON")?)
}

fn compare(name: &str, offered: &BTreeSet<String>, mode: Mode) -> Result<String> {
    let named: BTreeSet<_> = reconcile::tools_named_by_block(mode).map(str::to_owned).collect();
    let list = |tools: &BTreeSet<String>| tools.iter().cloned().collect::<Vec<_>>().join(", ");
    if named == *offered {
        return Ok(format!("`{name} serve` offers what the block names: {}", list(offered)));
    }
    Err(Error::new(format!(
        "`{name} serve` offers [{}], but the block names [{}]",
        list(offered),
        list(&named)
    ))
    .hint(REINSTALL))
}
