//! How grove is built and installed: by cargo, and by the GitHub Action.

#[allow(dead_code, reason = "each test program uses a part of it")]
mod common;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

#[cfg(target_os = "linux")]
#[rstest::rstest]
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

/// The Rust code under `folder`, without its comments.
fn code_in(folder: &str) -> String {
    let walk = ignore::Walk::new(Path::new(REPOSITORY).join(folder)).flatten();
    let mut code = String::new();
    for file in walk.filter(|entry| entry.path().extension().is_some_and(|end| end == "rs")) {
        let text = fs::read_to_string(file.path()).unwrap();
        code.extend(text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")));
    }
    code
}

/// The compiler's own lint judges each target alone, so it would flag what only another one uses.
#[test]
fn no_dependency_is_unused() {
    let manifest: toml_edit::DocumentMut = read("Cargo.toml").parse().unwrap();
    let start_of_path = regex::Regex::new(r"(?m)(?:^|[^\w:])(\w+)::").unwrap();
    let crates_in = |code: String| -> BTreeSet<String> {
        start_of_path.captures_iter(&code).map(|path| path[1].to_owned()).collect()
    };
    let (in_product, in_tests) = (crates_in(code_in("src")), crates_in(code_in("tests")));

    let for_some_systems = manifest["target"].as_table().unwrap().iter().map(|(_, item)| item);
    let mut unused = Vec::new();
    for section in for_some_systems.chain([manifest.as_item()]) {
        for kind in ["dependencies", "dev-dependencies"] {
            let Some(table) = section.get(kind) else { continue };
            for (name, details) in table.as_table().unwrap() {
                let name_in_code = name.replace('-', "_");
                let may_serve_tests =
                    kind == "dev-dependencies" || details.get("optional").is_some();
                let is_used = in_product.contains(&name_in_code)
                    || (may_serve_tests && in_tests.contains(&name_in_code));
                if !is_used {
                    unused.push(name);
                }
            }
        }
    }
    assert!(unused.is_empty(), "remove these from Cargo.toml: {unused:?}");
}

#[test]
fn every_released_target_is_packed_and_downloaded() {
    let triple = regex::Regex::new(r"\b(x86_64|aarch64)(-[a-z]+){2,3}").unwrap();
    let targets_in = |path| -> BTreeSet<String> {
        triple.find_iter(&read(path)).map(|target| target.as_str().to_owned()).collect()
    };
    let released = targets_in(".github/workflows/release.yml");
    assert!(released.contains("x86_64-pc-windows-msvc"));
    assert_eq!(targets_in("packaging/pack.py"), released);
    assert_eq!(targets_in(".github/actions/grove-plan/download.sh"), released);
}

#[test]
fn the_action_saves_its_build_before_drift_can_fail_the_job() {
    let action = read(".github/actions/grove-plan/action.yml");
    let steps = [
        "/download.sh",
        "actions/cache/restore@",
        "/install.sh",
        "actions/cache/save@",
        "/plan.sh",
    ];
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

#[cfg(unix)]
mod the_actions_scripts {
    use rstest::rstest;

    use super::REPOSITORY;
    use super::common::{Run, Sandbox};

    const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
    const ARCHIVE: &str =
        concat!("grove-v", env!("CARGO_PKG_VERSION"), "-x86_64-unknown-linux-gnu");

    /// A job, with a release in a folder whose `grove` is this shell script.
    fn job_with_release(script: &str) -> Sandbox {
        let folder = format!("owner/grove/releases/download/{TAG}");
        let program = format!("{folder}/{ARCHIVE}/bin/grove");
        let job = Sandbox::new().with(&format!("../{program}"), format!("#!/bin/sh\n{script}\n"));
        job.set_mode(&format!("../{program}"), 0o755);
        let pack = format!(
            "tar czf {ARCHIVE}.tar.gz {ARCHIVE} && (sha256sum *.gz || shasum -a 256 *.gz) >SHA256SUMS"
        );
        Run::of(job.command("sh").args(["-c", &pack]).current_dir(job.outside(&folder))).exits(0);
        job
    }

    fn download(job: &Sandbox, reference: &str, processor: &str) -> Run {
        let mut step = job.command("bash");
        step.arg(format!("{REPOSITORY}/.github/actions/grove-plan/download.sh"));
        step.env("GITHUB_SERVER_URL", format!("file://{}", job.outside("").display()));
        step.envs([("GROVE_REPOSITORY", "owner/grove"), ("GROVE_REF", reference)]);
        step.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", processor)]);
        step.envs([("GITHUB_OUTPUT", job.path("output")), ("GITHUB_PATH", job.path("path"))]);
        Run::of(step.env("RUNNER_TEMP", job.root()))
    }

    #[test]
    fn a_released_binary_is_put_on_path() {
        let job = job_with_release("echo released");
        download(&job, TAG, "X64").exits(0);
        assert_eq!(job.read("output"), "found=true\n");
        let grove = format!("{}/grove", job.read("path").trim_end());
        Run::of(&mut job.command(grove)).says("released");
    }

    #[rstest]
    #[case("main", "X64", "true", "not used at the tag")]
    #[case("", "X64", "true", "not used at the tag")]
    #[case(TAG, "X86", "true", "no binary is released for Linux on X86")]
    #[case(TAG, "ARM64", "true", "could not be downloaded")]
    #[case(TAG, "X64", "exit 1", "does not start")]
    fn without_one_that_fits_grove_is_built(
        #[case] reference: &str,
        #[case] processor: &str,
        #[case] script: &str,
        #[case] cause: &str,
    ) {
        let job = job_with_release(script);
        download(&job, reference, processor).exits(0).says(cause);
        assert_eq!(job.read("output"), "found=false\n");
        assert!(!job.has("grove") && !job.has("path"));
    }

    #[test]
    fn an_archive_with_the_wrong_checksum_is_never_run() {
        let job = job_with_release("echo released");
        let sums = format!("{}  {ARCHIVE}.tar.gz\n", "0".repeat(64));
        job.write(&format!("../owner/grove/releases/download/{TAG}/SHA256SUMS"), sums);
        download(&job, TAG, "X64").exits(1).says("does not match").never_says("released");
        assert!(!job.has("grove"));
    }

    #[rstest]
    #[case::recent("echo rustc 1.120.0", false)]
    #[case::just_enough(concat!("echo rustc ", env!("CARGO_PKG_RUST_VERSION"), ".0"), false)]
    #[case::too_old("echo rustc 1.9.0", true)]
    #[case::absent("exit 1", true)]
    fn the_action_builds_with_its_own_toolchain(
        #[case] stable_rustc: &str,
        #[case] installs: bool,
    ) {
        let job = Sandbox::new().with("rust-toolchain.toml", "[toolchain]\nchannel = \"1.60\"\n");
        let rustup = format!("if [ $1 = run ]; then {stable_rustc}; else echo rustup \"$@\"; fi");
        let cargo = "echo \"cargo $1 with $RUSTUP_TOOLCHAIN, flags [$RUSTFLAGS], in $PWD\"";
        for (path, script) in [("bin/rustup", rustup.as_str()), ("bin/cargo", cargo)] {
            job.write(path, format!("#!/bin/sh\n{script}\n"));
            job.set_mode(path, 0o755);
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
}
