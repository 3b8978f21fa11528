//! Kills, full disks and crowds. The library's own tests stop an apply after each of its steps;
//! the ignored ones here do it to the real program, at each system call, and need strace.

use rstest::rstest;

use crate::common::{GROVE, MODES, Run, Sandbox};
use crate::team::audit::drifted;

#[test]
fn fifteen_runs_at_once_lose_nothing() {
    let project = Sandbox::lived_in();
    std::thread::scope(|threads| {
        for mode in MODES.iter().cycle().take(15) {
            threads.spawn(|| project.ok(&format!("init --as {}", *mode)));
        }
    });
    project.assert_converged();
    project.ok("destroy --yes");
    assert_eq!(project.files(), Sandbox::lived_in().files());
}

#[test]
fn a_file_that_cannot_be_written_in_full_changes_nothing() {
    let project = Sandbox::lived_in().with("CLAUDE.md", "text\n".repeat(10_000));
    let before = project.files();
    let script = format!("trap '' XFSZ; ulimit -f 20; exec '{GROVE}' init");
    Run::of(project.command("sh").args(["-c", &script])).exits(1).says("cannot write CLAUDE.md");
    assert_eq!(project.files(), before);
}

fn start(from: Option<&str>) -> Sandbox {
    from.into_iter().fold(Sandbox::new().with("CLAUDE.md", "Mine.\n"), Sandbox::in_mode)
}

/// Runs `command` with `fault` at the `nth` use of `call`. `None` if it has fewer uses.
fn with_fault(
    project: &Sandbox,
    command: &str,
    call: &str,
    fault: &str,
    nth: usize,
) -> Option<Run> {
    let mut strace = project.command("strace");
    strace.args([
        "-o",
        "../trace",
        "-e",
        &format!("trace=?{call}"),
        "-e",
        &format!("inject=?{call}:{fault}:when={nth}"),
    ]);
    let run = Run::of(strace.arg(GROVE).args(command.split(' ')));
    let trace = project.read("../trace");
    (trace.contains("INJECTED") || trace.contains("killed by SIGKILL")).then_some(run)
}

#[rstest]
#[case::first_install(None, "init --as both")]
#[case::switch(Some("both"), "init --as mcp-llm")]
#[case::destroy(Some("both"), "destroy --yes")]
#[ignore = "needs strace"]
fn under_strace_every_kill_converges_and_every_full_disk_changes_nothing(
    #[case] from: Option<&str>,
    #[case] command: &str,
) {
    let (mut kills, mut failures) = (0, 0);
    for call in ["mkdirat", "chmod", "write", "fchmod", "fsync", "renameat", "unlinkat"] {
        for nth in 1.. {
            let project = start(from);
            if with_fault(&project, command, call, "signal=KILL", nth).is_none() {
                break;
            }
            kills += 1;
            let next = MODES[kills % MODES.len()];
            if kills % 3 > 0 {
                project.ok(&format!("init --as {next}"));
                assert_eq!(project.host_files(), start(Some(next)).host_files(), "{call} {nth}");
            }
            project.ok("destroy --yes");
            assert_eq!(project.files(), start(None).files(), "{call} {nth}");

            let project = start(from);
            if with_fault(&project, command, call, "error=ENOSPC", nth)
                .is_some_and(|run| run.stderr.contains("error: cannot"))
            {
                failures += 1;
                assert_eq!(project.files(), start(from).files(), "{call} {nth}");
            }
        }
    }
    assert!(kills > 30 && failures > 20, "{kills} kills, {failures} failures");
}

#[test]
#[ignore = "needs strace"]
fn under_strace_a_killed_import_converges_and_destroy_restores() {
    let mut kills = 0;
    for call in ["mkdirat", "renameat"] {
        for nth in 1.. {
            let project = drifted();
            if with_fault(&project, "import", call, "signal=KILL", nth).is_none() {
                break;
            }
            kills += 1;
            if kills % 2 == 0 {
                project.ok("import");
                project.assert_converged();
            }
            project.ok("destroy --yes");
            assert_eq!(project.host_files(), drifted().host_files(), "{call} {nth}");
        }
    }
    assert!(kills >= 10, "{kills} kills");
}

#[test]
#[ignore = "needs strace"]
fn under_strace_a_killed_apply_of_limits_converges_and_destroy_restores() {
    let own = || {
        Sandbox::new()
            .with(".claude/settings.json", r#"{"hooks": {"PreToolUse": []}}"#)
            .with(".codex/config.toml", "[agents]\n")
    };
    let mut kills = 0;
    for command in ["apply", "destroy --yes"] {
        for nth in 1.. {
            let project = own();
            project.ok("init --as team --agents claude-code,codex,qwen");
            project.ok(r#"config set limits {"maxAgents":3,"safety":{"tokenCeilingPerAgent":9}}"#);
            if command != "apply" {
                project.ok("apply");
            }
            if with_fault(&project, command, "renameat", "signal=KILL", nth).is_none() {
                break;
            }
            kills += 1;
            if kills % 2 == 0 {
                project.ok("apply --as team");
                project.assert_converged();
            }
            project.ok("destroy --yes");
            assert_eq!(project.host_files(), own().files(), "{command} {nth}");
        }
    }
    assert!(kills >= 8, "{kills} kills");
}

/// After a kill, a bare `apply` reaches the old state or the new one without the source, and the
/// same command reaches the new one.
#[rstest]
#[case::add(false, "module add platform ../module --ref v1")]
#[case::update(true, "module update platform --ref v2")]
#[case::remove(true, "module remove platform")]
#[ignore = "needs strace"]
fn under_strace_a_killed_change_of_a_module_converges(
    #[case] has_module: bool,
    #[case] command: &str,
) {
    let project = start(Some("team")).with_module();
    // The module adopts this file, and must leave it behind.
    project.write(
        ".claude/skills/release/SKILL.md",
        project.read("../module/skills/release/SKILL.md"),
    );
    if has_module {
        project.ok("module add platform ../module --ref v1");
    }
    let shell = |line: &str| Run::of(project.command("sh").args(["-c", line])).exits(0);
    shell("cp -a . ../saved");
    let before = project.files();
    project.ok(command);
    let (after, mut kills) = (project.files(), 0);
    for (call, is_repeated) in
        [("mkdirat", false), ("renameat", false), ("renameat", true), ("unlinkat", false)]
    {
        for nth in 1.. {
            shell("find . -mindepth 1 -delete && cp -a ../saved/. .");
            if with_fault(&project, command, call, "signal=KILL", nth).is_none() {
                break;
            }
            kills += 1;
            if is_repeated {
                project.ok(command);
            } else {
                shell("mv ../module ../gone && grove apply && mv ../gone ../module");
            }
            let files = project.files();
            assert!(
                files == after || (files == before && !is_repeated),
                "{call} {nth}: {files:#?}"
            );
        }
    }
    assert!(kills > 20, "{kills} kills");
}

#[rstest]
#[case::no_fsync("fsync:error=EINVAL")]
#[case::unsupported_fsync("fsync:error=EOPNOTSUPP")]
// Every rename out of the staging folder fails, and the one within the target's folder works.
#[case::other_mounts("renameat:error=EXDEV:when=1+2")]
#[ignore = "needs strace"]
fn under_strace_a_limited_file_system_works(#[case] fault: &str) {
    let project = start(None);
    for (command, expected) in [("init --as both", Some("both")), ("destroy --yes", None)] {
        let mut strace = project.command("strace");
        strace.args(["-o", "../trace", "-e", &format!("inject={fault}"), GROVE]);
        Run::of(strace.args(command.split(' '))).exits(0);
        assert!(project.read("../trace").contains("INJECTED"));
        assert_eq!(project.files(), start(expected).files());
    }
}
