//! How grove is built and installed: by cargo, and by the GitHub Action.
#![cfg(unix)]

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use common::{Run, Sandbox};
use rstest::rstest;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

#[cfg(target_os = "linux")]
#[rstest]
fn the_programs_can_be_loaded_at_a_random_address(
    #[values(common::GROVE, env!("CARGO_BIN_EXE_grove-explore"))] program: &str,
) {
    use std::io::Read;

    const ELF_POSITION_INDEPENDENT: u16 = 3;
    let mut header = [0; 18];
    fs::File::open(program).unwrap().read_exact(&mut header).unwrap();
    assert_eq!(u16::from_ne_bytes([header[16], header[17]]), ELF_POSITION_INDEPENDENT);
}

/// `cargo install --git` searches the whole repository, and wants a name if it finds two packages.
#[test]
fn the_repository_holds_one_package() {
    let walk = ignore::WalkBuilder::new(REPOSITORY).require_git(false).build().flatten();
    let manifests: Vec<_> =
        walk.map(|entry| entry.into_path()).filter(|path| path.ends_with("Cargo.toml")).collect();
    assert_eq!(manifests, [Path::new(REPOSITORY).join("Cargo.toml")]);
}

#[rstest]
#[case::recent("echo rustc 1.120.0", false)]
#[case::just_enough(concat!("echo rustc ", env!("CARGO_PKG_RUST_VERSION"), ".0"), false)]
#[case::too_old("echo rustc 1.9.0", true)]
#[case::absent("exit 1", true)]
fn the_action_builds_with_its_own_toolchain(#[case] stable_rustc: &str, #[case] installs: bool) {
    let job = Sandbox::new().with("rust-toolchain.toml", "[toolchain]\nchannel = \"1.60\"\n");
    let rustup = format!("if [ $1 = run ]; then {stable_rustc}; else echo rustup \"$@\"; fi");
    let cargo = "echo \"cargo $1 with $RUSTUP_TOOLCHAIN, flags [$RUSTFLAGS], in $PWD\"";
    for (path, script) in [("bin/rustup", rustup.as_str()), ("bin/cargo", cargo)] {
        job.write(path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(job.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut install = job.command("bash");
    install.arg(format!("{REPOSITORY}/.github/actions/grove-plan/install.sh"));
    install.env("PATH", format!("{}:/usr/bin:/bin", job.path("bin").display()));
    install.envs([("RUSTUP_TOOLCHAIN", "1.60"), ("RUSTFLAGS", "-Dwarnings")]);
    let toolchain = if installs { env!("CARGO_PKG_RUST_VERSION") } else { "stable" };
    let run = Run::of(install.env("RUNNER_TEMP", job.outside("home")))
        .exits(0)
        .says(&format!("cargo install with {toolchain}, flags [], in {REPOSITORY}\n"));
    assert_eq!(run.stdout.contains(&format!("rustup toolchain install {toolchain}")), installs);
}

#[test]
fn the_action_saves_its_build_before_drift_can_fail_the_job() {
    let action = read(".github/actions/grove-plan/action.yml");
    let steps = ["actions/cache/restore@", "/install.sh", "actions/cache/save@", "/plan.sh"];
    assert!(steps.map(|step| action.find(step).unwrap()).is_sorted());
}

#[test]
fn nothing_runs_on_what_github_has_retired() {
    // Versions of GitHub's own actions up to these run on Node 20.
    let last_retired =
        [("checkout", 4), ("cache", 4), ("upload-artifact", 5), ("download-artifact", 6)];
    let action_version = regex::Regex::new(r"actions/([a-z-]+)[a-z/]*@v(\d+)").unwrap();
    let files = [
        "workflows/ci.yml",
        "workflows/release.yml",
        "actions/grove-plan/action.yml",
        "../docs/ci.md",
    ];
    for file in files {
        let text = read(&format!(".github/{file}"));
        for runner in ["ubuntu-20", "ubuntu-22", "macos-13", "macos-14"] {
            assert!(!text.contains(runner), "{file} uses {runner}");
        }
        for used in action_version.captures_iter(&text) {
            let version: u32 = used[2].parse().unwrap();
            let is_retired =
                last_retired.iter().any(|&(name, last)| name == &used[1] && version <= last);
            assert!(!is_retired, "{file} uses {}", &used[0]);
        }
    }
}
