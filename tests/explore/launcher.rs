//! `grove-explore` is a small program that starts `grove`, and a user cannot tell.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::common::{Run, Sandbox};
use crate::support::EXPLORE;

#[test]
fn it_holds_none_of_groves_code() {
    assert!(fs::metadata(EXPLORE).unwrap().len() < 10 << 20);
}

#[test]
fn it_goes_by_its_own_name_and_has_its_own_commands() {
    let project = Sandbox::new();
    let run = |argument| Run::of(project.command(EXPLORE).arg(argument));
    let version = run("--version").exits(0).stdout;
    assert_eq!(version, concat!("grove-explore ", env!("CARGO_PKG_VERSION"), "\n"));
    run("plan").exits(1).says("Usage: grove-explore [OPTIONS] <COMMAND>");
}

#[test]
fn a_link_to_it_needs_no_grove_beside_it_or_on_path() {
    let project = Sandbox::new();
    let link = format!("locate{EXE_SUFFIX}");
    project.link(&link, EXPLORE);
    Run::of(project.command(project.path(&link)).arg("--version").env("PATH", "")).exits(0);
}

#[test]
fn alone_it_names_what_is_missing_and_takes_no_grove_from_path() {
    let project = Sandbox::new();
    let alone = project.outside(&format!("grove-explore{EXE_SUFFIX}"));
    // A file that this process wrote may still be open in another test's child, and then cannot start.
    Run::of(project.command("cp").arg(EXPLORE).arg(&alone)).exits(0);
    Run::of(project.command(alone).arg("--version"))
        .exits(1)
        .says(project.outside("grove").to_str().unwrap())
        .says("install the two together");
}

#[test]
fn killing_it_ends_the_server() {
    let project = Sandbox::new();
    let mut command = project.command(EXPLORE);
    let mut server =
        command.arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    // The input stays open to the end, since closing it would stop any server.
    let (mut input, mut output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
    writeln!(input, r#"{{"jsonrpc": "2.0", "id": 1, "method": "ping"}}"#).unwrap();
    output.read_exact(&mut [0]).unwrap();

    server.kill().unwrap();
    server.wait().unwrap();
    let (closed, has_closed) = mpsc::channel();
    std::thread::spawn(move || closed.send(output.read_to_end(&mut Vec::new()).is_ok()));
    assert_eq!(has_closed.recv_timeout(Duration::from_secs(30)), Ok(true));
}
