//! `grove serve`, spoken to as an agent would.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::common::{GROVE, Sandbox, files_in};

pub struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
    sent: u64,
}

impl Server {
    fn spawn(sandbox: &Sandbox, folder: &str) -> Self {
        let mut child = sandbox
            .command(GROVE)
            .args(["serve", folder])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child, sent: 0 }
    }

    pub fn start(sandbox: &Sandbox) -> Self {
        Self::spawn(sandbox, ".").initialized()
    }

    fn initialized(mut self) -> Self {
        let client = json!({"name": "test", "version": "0"});
        let reply = self.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        );
        assert_eq!(reply["result"]["serverInfo"]["name"], "grove");
        self.send(br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        self
    }

    fn send(&mut self, line: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params})
                .to_string()
                .as_bytes(),
        );
        loop {
            let mut line = String::new();
            self.replies.read_line(&mut line).unwrap();
            assert!(line.len() <= 16_000, "a message of {} bytes", line.len());
            let reply: Value = serde_json::from_str(&line).unwrap();
            if reply["id"] == self.sent {
                return reply;
            }
        }
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result =
            &self.request("tools/call", json!({"name": tool, "arguments": arguments}))["result"];
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn it_offers_the_seven_tools() {
    let tools =
        Server::start(&Sandbox::new()).request("tools/list", json!({}))["result"]["tools"].clone();
    insta::assert_snapshot!(serde_json::to_string_pretty(&tools).unwrap());
}

#[test]
fn each_tool_answers_as_the_cli_does() {
    let sandbox = Sandbox::new().with("a.py", "def f():\n    f(\n");
    let mut server = Server::start(&sandbox);
    let questions = [
        ("outline a.py", json!({"file": "a.py", "kind": null})),
        ("symbols . --name-contains F", json!({"dir": ".", "name": "F", "nameContains": true})),
        ("check a.py", json!({"file": "a.py"})),
        ("source a.py f", json!({"file": "a.py", "name": "f"})),
        ("callers f", json!({"name": "f"})),
        ("map .", json!({})),
        ("definition --at a.py:2:5", json!({"at": "a.py:2:5"})),
    ];
    for text in ["def f():\n    f()\n", "\ndef f(): f()\ng(]\n"] {
        sandbox.write("a.py", format!("{text}def f():\n    f()\n"));
        for (command, arguments) in questions.clone() {
            let answer = server.call(command.split(' ').next().unwrap(), arguments).unwrap();
            let run = sandbox.grove(command);
            // A result ends with the summary, which a command prints before its notes.
            let printed = run.all().replace("note: ", "");
            let (summary, rest): (Vec<_>, Vec<_>) =
                printed.lines().partition(|line| line.starts_with("also: "));
            assert_eq!(answer, [rest, summary].concat().join("\n"), "{command}");
        }
    }
}

fn large() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in 0..60 {
        let function =
            |number| format!("def function_{file}_{number}(a=\"\\\"é\"):\n    target()\n");
        sandbox.write(
            &format!("part{}/m{file}.py", file % 3),
            String::from_iter((0..20).map(function)),
        );
    }
    sandbox
}

#[test]
fn a_cut_result_leads_through_all_rows() {
    let sandbox = large();
    let mut server = Server::start(&sandbox);
    let (mut rows, mut offset) = (Vec::new(), Some(0));
    while let Some(from) = offset {
        let page = server.call("callers", json!({"name": "target", "offset": from})).unwrap();
        assert!(
            page.starts_with("part")
                && (from > 0 || page.contains("of 1200 calls") && page.contains("narrow with"))
        );
        rows.extend(page.lines().filter(|line| line.starts_with(' ')).map(str::to_owned));
        offset = page
            .split_once("offset=")
            .map(|(_, rest)| rest.split(',').next().unwrap().parse::<usize>().unwrap());
    }
    let whole = sandbox.ok("callers target").stdout;
    assert_eq!(rows, Vec::from_iter(whole.lines().filter(|line| line.starts_with(' '))));
}

#[test]
fn the_map_of_a_large_folder_covers_all_of_it() {
    let map = Server::start(&large()).call("map", json!({"dir": "."})).unwrap();
    assert!(map.contains("part0/m0.py (20)") && map.contains("part2/m59.py (20)"), "{map}");
    assert!(map.contains("1200 definitions in 60 files") && map.contains("offset=0"));
}

#[test]
fn small_files_give_way_to_their_folder_in_the_map() {
    let sandbox = large();
    (0..900).for_each(|file| {
        sandbox.write(&format!("locale/language_{file}/formats.py"), "DATE_FORMAT = 1\n")
    });
    let map = Server::start(&sandbox).call("map", json!({})).unwrap();
    assert!(map.starts_with("locale/ (") && map.contains("part2/m59.py (20)"), "{map}");
}

#[test]
fn a_long_definition_comes_in_pages() {
    let sandbox = Sandbox::new().with(
        "a.py",
        format!("def f():\n{}    x = '{}'\n", "    pass\n".repeat(3000), "\x01".repeat(20_000)),
    );
    let mut server = Server::start(&sandbox);
    assert!(
        server.call("source", json!({"id": "a.py#f"})).unwrap().contains("Continue with offset=")
    );
    assert!(
        server.call("source", json!({"id": "a.py#f", "offset": 3001})).unwrap().contains("x = '")
    );
}

#[test]
fn from_a_subfolder_it_searches_the_whole_project() {
    let sandbox = Sandbox::new().with("a.py", "x = 1\n").with("inner/b.py", "");
    let found =
        Server::spawn(&sandbox, "inner").initialized().call("definition", json!({"name": "x"}));
    assert_eq!(found.unwrap(), "python:../a.py#x@1 x = 1");
}

#[cfg(unix)]
#[test]
fn it_reads_nothing_outside_the_project() {
    let sandbox = crate::walk::hostile();
    let mut server = Server::start(&sandbox);
    let absolute = sandbox.outside("secret.py");
    for file in ["../secret.py", "../missing.py", "link.py", absolute.to_str().unwrap()] {
        let questions = [
            ("outline", json!({"file": file})),
            ("check", json!({"file": file})),
            ("source", json!({"id": format!("python:{file}#f@1")})),
            ("definition", json!({"at": format!("{file}:1:5")})),
            ("callers", json!({"name": "f", "dir": file})),
            ("map", json!({"dir": ".."})),
        ];
        for (tool, arguments) in questions {
            assert!(
                server.call(tool, arguments).unwrap_err().contains("outside the project"),
                "{tool} {file}"
            );
        }
    }
    assert!(server.call("symbols", json!({})).unwrap().contains("link.py is a link that leaves"));
}

#[test]
fn it_survives_malformed_requests() {
    let lines: [&[u8]; 6] = [
        b"not json",
        b"\xff\xfe",
        b"[]",
        b"{}",
        br#"{"jsonrpc":"2.0","id":"x","result":{}}"#,
        &[b'['; 100_000],
    ];
    let sandbox = Sandbox::new().with("a.py", "x = 1\n");
    let mut server = Server::spawn(&sandbox, ".");
    lines.iter().for_each(|line| server.send(line));
    let mut server = server.initialized();
    lines.iter().for_each(|line| server.send(line));
    assert!(server.request("nothing", json!({}))["error"].is_object());
    assert!(server.request("tools/call", json!({"name": "nothing"}))["error"].is_object());
    assert!(server.request("tools/call", json!({"name": 1}))["error"].is_object());
    let long = "x".repeat(100_000);
    for arguments in [
        json!({}),
        json!({"file": 1}),
        json!({"path": "a.py"}),
        json!({"file": "a\0"}),
        json!({"file": long}),
        json!({"file": "a.py", "offset": -1}),
    ] {
        server.call("outline", arguments).unwrap_err();
    }
    assert!(server.call("callers", json!({"name": long})).unwrap().starts_with("no calls"));
    assert_eq!(server.call("outline", json!({"file": "a.py"})).unwrap(), "a.py\n 1 x = 1");
}

/// Set `PROPTEST_CASES` for a longer run.
#[test]
fn no_damage_to_a_source_file_makes_a_tool_fail() {
    let fixtures = Vec::from_iter(files_in(Path::new("fixtures/languages")));
    let sandbox = Sandbox::new();
    let server = RefCell::new(Server::start(&sandbox));
    let piece =
        r#"[(){}\[\]<>"'`#@$:;,.*/\\é😀\n\r\t \u{feff}]{0,3}|#(if|else|define) |\.\.\.|A_API "#;
    let edits = proptest::collection::vec((any::<Index>(), 0..12usize, piece), 1..12);
    let config =
        Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&(any::<Index>(), edits), |(fixture, edits)| {
        let (file, text) = fixture.get(&fixtures);
        let mut text = text.to_string();
        for (at, length, piece) in &edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        sandbox.write(file, &text);
        let mut server = server.borrow_mut();
        let uses = server
            .call("symbols", json!({"dir": file, "refs": true}))
            .map_err(TestCaseError::fail)?;
        server.call("check", json!({"file": file})).map_err(TestCaseError::fail)?;
        let positions = uses
            .lines()
            .filter_map(|line| line.split(' ').nth(1))
            .filter(|word| !word.contains('@'));
        for position in positions.filter(|word| word.contains(':')).take(3) {
            let answer =
                server.call("definition", json!({"at": format!("{file}:{position}"), "dir": file}));
            prop_assert!(!answer.is_err_and(|error| error.contains("panic")));
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_page_says_when_the_rows_before_it_have_changed() {
    let sandbox = large();
    let mut server = Server::start(&sandbox);
    let first = server.call("callers", json!({"name": "target"})).unwrap();
    let offset: usize =
        first.split_once("offset=").unwrap().1.split(',').next().unwrap().parse().unwrap();
    let mut next = || server.call("callers", json!({"offset": offset, "name": "target"})).unwrap();
    sandbox.write("part2/m59.py", "x = 1\n");
    assert!(!next().contains("changed"));
    sandbox.write("part0/m0.py", "x = 1\n");
    assert!(next().contains("the files have changed since the page before"));
}

#[test]
fn a_cancelled_call_stops_working() {
    let sandbox = Sandbox::new();
    for file in 0..200 {
        sandbox.write(&format!("m{file:03}.py"), "def f(a):\n    return g(a)\n".repeat(1000));
    }
    let project = grove::internals::Project::at(&sandbox.root()).unwrap();
    let (flag, visited) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    let (raised, counted) = (Arc::clone(&flag), Arc::clone(&visited));
    let project = project.with_cancellation(flag).with_progress(move |_, _| {
        counted.fetch_add(1, Ordering::Relaxed);
        raised.store(true, Ordering::Relaxed);
    });
    let symbols = grove::internals::TOOLS.iter().find(|tool| tool.name == "symbols").unwrap();
    let error = (symbols.call)(&project, json!({"refs": true}), 16_000).unwrap_err();
    assert!(error.message.contains("cancelled") && visited.load(Ordering::Relaxed) < 200);

    // The server raises the flag. Had it not, these calls would take every turn and finish first.
    let mut server = Server::start(&sandbox);
    for id in 100..108 {
        let params = json!({"name": "symbols", "arguments": {}});
        let call = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
        let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}});
        server.send(format!("{call}\n{cancel}").as_bytes());
    }
    server.call("check", json!({"file": "m000.py"})).unwrap();
    drop(server);
    let cached: usize = files_in(&sandbox.outside("home")).values().map(|bytes| bytes.len()).sum();
    assert!(cached < 200 * 20_000, "{cached} bytes");
}
