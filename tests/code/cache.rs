//! The cache changes no answer.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::common::{GROVE, Run, Sandbox, files_in};

/// Files are only cached once they are older than a tick of the clock.
fn settle() {
    std::thread::sleep(Duration::from_millis(120));
}

fn cached_project() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..5 {
        sandbox.write(&format!("m{number}.py"), format!("def f{number}():\n    shared()\n"));
    }
    settle();
    sandbox.ok("map .");
    assert!(!segments(&sandbox).is_empty());
    sandbox
}

fn segments(sandbox: &Sandbox) -> Vec<PathBuf> {
    let entries = |folder: PathBuf| {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    entries(sandbox.outside("home/.cache/grove/stores")).flat_map(entries).collect()
}

#[test]
fn an_edit_a_rename_and_a_deletion_show_at_once() {
    let sandbox = cached_project();
    sandbox.replace("m0.py", "shared", "other");
    fs::rename(sandbox.path("m1.py"), sandbox.path("renamed.py")).unwrap();
    fs::remove_file(sandbox.path("m2.py")).unwrap();
    assert_eq!(sandbox.column("callers shared", "file"), ["m3.py", "m4.py", "renamed.py"]);
}

/// Only Unix tells when a file changed in a way that no program can set back.
#[cfg(unix)]
#[test]
fn an_edit_that_keeps_size_and_time_shows() {
    let sandbox = cached_project();
    let modified = fs::metadata(sandbox.path("m0.py")).unwrap().modified().unwrap();
    for round in 0..20 {
        sandbox.write("m0.py", format!("def {}():\n    shared()\n", ["g0", "h0"][round % 2]));
        fs::File::options()
            .write(true)
            .open(sandbox.path("m0.py"))
            .unwrap()
            .set_modified(modified)
            .unwrap();
        if round > 17 {
            settle();
        }
        assert_eq!(sandbox.column("symbols .", "name")[0], ["g0", "h0"][round % 2]);
    }
}

#[test]
fn a_question_about_one_name_does_not_hide_others() {
    let sandbox = Sandbox::new().with("a.py", "def a(): pass\n").with("b.py", "def B(): a()\n");
    settle();
    assert_eq!(sandbox.column("definition b", "file"), [""; 0]);
    assert_eq!(sandbox.column("symbols . --name b", "file"), ["b.py"]);
    assert_eq!(sandbox.column("definition a", "file"), ["a.py"]);
}

#[test]
fn a_skipped_file_is_noted_again_for_a_name_that_only_its_translation_spells() {
    let script = "var a=1;".repeat(4000);
    let component = format!("<template><my-button/></template>\n<script>{script}</script>\n");
    let sandbox = Sandbox::new().with("A.vue", component).with("b.js", "function MyButton() {}\n");
    settle();
    for _ in ["cold", "warm"] {
        sandbox.ok("definition MyButton").says("A.vue is minified");
    }
}

#[test]
fn damage_anywhere_changes_no_answer() {
    let sandbox = cached_project();
    let expected = sandbox.ok("map . --json").stdout;
    let originals: Vec<_> =
        segments(&sandbox).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    for (bytes, path) in &originals {
        for at in (0..bytes.len()).step_by(bytes.len() / 40 + 1).chain([bytes.len() - 1]) {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << (at % 8);
            for damaged in [&flipped[..], &bytes[..at]] {
                segments(&sandbox).iter().for_each(|path| fs::remove_file(path).unwrap());
                fs::write(path, damaged).unwrap();
                assert_eq!(sandbox.ok("map . --json").stdout, expected, "at {at}");
            }
        }
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_bypassed() {
    let sandbox = cached_project();
    let blocked = sandbox.path("m0.py");
    let run =
        Run::of(sandbox.command(GROVE).args(["map", "."]).env("XDG_CACHE_HOME", blocked)).exits(0);
    assert_eq!(run.all(), sandbox.ok("map .").all());
}

#[test]
fn processes_share_a_cache_and_keep_it_small() {
    let sandbox = cached_project();
    std::thread::scope(|scope| {
        for number in 0..3 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                for round in 0..10 {
                    let name = format!("f{number}_{round}");
                    sandbox.write(&format!("m{number}.py"), format!("def {name}(): pass\n"));
                    settle();
                    assert_eq!(sandbox.column(&format!("definition {name}"), "name"), [name]);
                }
            });
        }
    });
    assert!(segments(&sandbox).len() < 20);
}

/// Each question is asked with an empty cache, after a random few of the others, and after all.
#[test]
fn every_answer_is_the_same_with_an_empty_a_partial_and_a_full_cache() {
    let sandbox = Sandbox::new()
        .with("coefficient.jl", "area(r) = 2radius(r) + 1e3radius(r)\n")
        .with("digits.sh", "2fa() { :; }\n2fa\n")
        .with("broken.py", "def broken(:\n    x = [1, 2\n\ndef total():\n    radius()\n")
        .with("binary.py", b"def total():\0")
        .with("bundle.min.js", "function total(){radius()}")
        .with("notes.txt", "total(1) and radius\n");
    for (name, text) in files_in(Path::new("fixtures/languages")) {
        sandbox.write(&name, text);
    }
    settle();
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut pick = |count: usize| random.next_u32() as usize % count;
    let words = sandbox.ok("symbols . --refs --json").json();
    let words = words.as_array().unwrap();
    let mut questions: Vec<_> =
        ["map .", "symbols .", "callers radius", "callers 2fa", "definition total"]
            .map(String::from)
            .into();
    for round in 0..24 {
        let word = &words[pick(words.len())];
        let (name, file) = (word["name"].as_str().unwrap(), word["file"].as_str().unwrap());
        questions.push(match round % 6 {
            0 | 1 => format!("callers -- {name}"),
            2 => format!("definition -- {name}"),
            3 => format!("symbols . --name={}", name.to_uppercase()),
            4 => format!("map {file}"),
            _ => format!("definition --at {file}:{}:{}", word["line"], word["col"]),
        });
    }
    let ask = |question: &str, cache: &str| {
        let mut command = sandbox.command(GROVE);
        Run::of(command.args(question.split(' ')).env("XDG_CACHE_HOME", sandbox.outside(cache)))
            .all()
    };
    let with_empty: Vec<_> = questions
        .iter()
        .enumerate()
        .map(|(at, question)| ask(question, &format!("cache {at}")))
        .collect();
    assert!(with_empty[2].contains("2radius") && with_empty[3].contains("2:1"));
    for (question, expected) in questions.iter().zip(&with_empty) {
        let partial = format!("cache {}", 2 + pick(questions.len() - 2));
        assert_eq!(&ask(question, &partial), expected, "{question}, partial");
        assert_eq!(&ask(question, "cache 0"), expected, "{question}, full");
    }
}

#[cfg(unix)]
#[test]
fn a_scan_that_is_suspended_for_long_skips_nothing() {
    let sandbox = Sandbox::new();
    for file in 0..4 {
        sandbox.write(&format!("m{file}.py"), "def f(a):\n    return target(a)\n".repeat(6000));
    }
    settle();
    let mut command = sandbox.command(GROVE);
    command
        .args(["symbols", ".", "--limit", "0"])
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null());
    let mut scan = command.spawn().unwrap();
    let signal = |name: &str| Run::of(sandbox.command("kill").args([name, &scan.id().to_string()]));
    settle();
    signal("-STOP");
    // This is longer than a parse of one of these files may take.
    std::thread::sleep(Duration::from_secs(6));
    signal("-CONT");
    assert!(scan.wait().unwrap().success());
    sandbox.ok("symbols . --limit 0").says("of 24000 symbols").never_says("skipped");
}

#[test]
fn a_segment_that_is_truncated_during_a_question_is_a_miss() {
    let sandbox = Sandbox::new();
    for file in 0..300 {
        sandbox.write(&format!("m{file}.py"), format!("def f{file}():\n    shared()\n"));
    }
    settle();
    let expected = sandbox.ok("map .").all();
    let is_done = AtomicBool::new(false);
    let answers = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                for path in segments(&sandbox) {
                    let whole = fs::read(&path).unwrap_or_default();
                    let _ = fs::File::options().write(true).open(&path).map(|file| file.set_len(0));
                    let _ = fs::write(&path, whole);
                }
            }
        });
        let answers: Vec<_> = (0..20).map(|_| sandbox.grove("map .").all()).collect();
        is_done.store(true, Ordering::Relaxed);
        answers
    });
    answers.iter().for_each(|answer| assert_eq!(answer, &expected));
}

#[test]
fn the_locator_and_the_tools_share_one_parse_in_either_order() {
    let (ask, symbols) = (["grove-explore", "ask", "--no-model", "total"], ["symbols", "."]);
    for commands in [[&ask[..], &symbols], [&symbols, &ask]] {
        let sandbox =
            Sandbox::new().with("a.py", "def total(): pass\n").with("b.rs", "fn other() {}\n");
        settle();
        let parses = commands.map(|words| {
            let run = Run::of(sandbox.command(GROVE).args(words).env("GROVE_LOG", "debug"));
            run.exits(0).says("total@1").all().matches("parsed").count()
        });
        assert_eq!(parses, [2, 0]);
    }
}

#[test]
fn the_cache_takes_less_than_half_of_the_source() {
    let (sandbox, mut source) = (Sandbox::new(), 0);
    for (name, text) in
        files_in(Path::new("src/reconcile")).into_iter().filter(|(name, _)| name.ends_with(".rs"))
    {
        source += text.len() as u64;
        sandbox.write(&name, text);
    }
    settle();
    for command in ["callers new", "symbols .", "grove-explore ask --no-model plan"] {
        sandbox.ok(command);
    }
    let cache: u64 = segments(&sandbox).iter().map(|path| path.metadata().unwrap().len()).sum();
    assert!(cache > 0 && cache * 2 < source, "{cache} bytes for {source}");
}

fn logged(sandbox: &Sandbox, words: &str) -> String {
    let mut command = sandbox.command(GROVE);
    Run::of(command.args(words.split(' ')).env("GROVE_LOG", "debug")).exits(0).all()
}

#[rstest::rstest]
#[case::record(0, "a record in the cache is damaged")]
#[case::index(-1, "deleting a damaged part of the cache")]
fn the_log_tells_of_damage(#[case] at: isize, #[case] warning: &str) {
    let sandbox = cached_project();
    for path in segments(&sandbox) {
        let mut bytes = fs::read(&path).unwrap();
        let at = at.rem_euclid(bytes.len() as isize) as usize;
        bytes[at] ^= 1;
        fs::write(path, bytes).unwrap();
    }
    assert!(logged(&sandbox, "map .").contains(warning));
}

#[test]
fn the_log_tells_of_a_cached_refusal() {
    let sandbox = Sandbox::new().with("a.min.js", "f()");
    settle();
    sandbox.ok("symbols .");
    assert!(logged(&sandbox, "symbols .").contains(r#"skipped file="a.min.js""#));
}

#[test]
fn the_log_tells_once_of_a_parse_that_is_not_cached() {
    let sandbox = Sandbox::new().with("a.vue", "<script>function f() {}</script>\n");
    assert_eq!(logged(&sandbox, "outline a.vue").matches("parsed file=").count(), 1);
    assert_eq!(logged(&sandbox, "check a.vue").matches("checked file=").count(), 1);
}

#[test]
fn a_refused_file_is_parsed_once_in_a_question() {
    let calls = ("f(".repeat(100) + "\n").repeat(10_000);
    let sandbox = Sandbox::new().with("a.sql", calls + "; CREATE FUNCTION f() AS g();\n");
    assert_eq!(logged(&sandbox, "callers f").matches("gave up parsing").count(), 1);
}
