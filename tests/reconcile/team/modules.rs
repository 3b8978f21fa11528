//! Modules: adding, updating and removing them, and sources that must be refused.

use std::io::{Read, Write};
use std::net::TcpListener;

use rstest::rstest;
use serde_json::json;

use super::{API, SCRIPT, STYLE, db, skill};
use crate::common::{CONFIG, Sandbox};
#[cfg(unix)]
use crate::terminal::{DOWN, answer, exit_code, start};

const COPY: &str = ".grove/modules/platform";

impl Sandbox {
    /// With a repository beside the project. Its tag `v2` changes a rule and a server, drops a rule,
    /// and turns a file of a skill into a folder.
    pub fn with_module(self) -> Self {
        let project = self
            .with("../module/README.md", "About.\n")
            .with("../module/module.json", json!({"servers": {"db": db()}}).to_string())
            .with("../module/rules/style.md", STYLE)
            .with("../module/rules/web/api.md", API)
            .with("../module/skills/release/SKILL.md", skill("release"))
            .with("../module/skills/release/run.sh", SCRIPT)
            .with("../module/skills/release/notes", "One.\n");
        project.set_mode("../module/skills/release/run.sh", 0o755);
        project.in_module(
            "git init -q -b main && git add -A && git commit -qm 1 && git tag -a v1 -m 1",
        );
        project.replace("../module/rules/style.md", "things", "everything");
        project.replace("../module/module.json", "read-only", "read-write");
        project.in_module("rm -r rules/web skills/release/notes");
        project.write("../module/skills/release/notes/two.txt", "Two.\n");
        project.in_module("git add -A && git commit -qm 2 && git tag v2");
        project
    }

    pub fn module_url(&self) -> String {
        format!("file://{}", self.outside("module").display())
    }

    fn in_module(&self, line: &str) -> String {
        self.sh(&format!("cd ../module && {line}")).exits(0).stdout.trim().into()
    }

    fn at_v1(self) -> Self {
        self.ok(&format!("module add platform {} --ref v1", self.module_url()));
        self
    }
}

fn project() -> Sandbox {
    let project = Sandbox::lived_in().with_module();
    project.ok("init --as team --agents claude-code,codex,cursor");
    project
}

#[test]
fn a_module_is_added_updated_and_removed_and_needs_its_source_only_for_that() {
    let project = project();
    let (before, url) = (project.files(), project.module_url());
    project
        .refuses(&format!("module add platform {url} --ref v1 --dry-run"), 0)
        .says("> new command: db-mcp");
    let project = project.at_v1();
    let pin = project.ok("module list --json").json()["projects"][0]["modules"][0].clone();
    assert_eq!(pin["commit"], project.in_module("git rev-parse v1^{commit}"));
    assert_eq!((&pin["source"], &pin["copy"]), (&json!(url), &json!("intact")));
    #[cfg(unix)]
    assert!(project.is_executable(".claude/skills/release/run.sh"));
    assert!(project.has(".cursor/rules/web-api.mdc"));
    assert!(!project.has(&format!("{COPY}/README.md")));
    project.refuses("module update platform", 0).says("No changes");

    project.ok("module update platform --ref v2").says("> changed command: db-mcp --read-write");
    assert!(project.read("AGENTS.md").contains("Name everything"));
    assert!(project.has(".agents/skills/release/notes/two.txt") && !project.has(".cursor/rules"));

    project.remove("../module");
    project.assert_converged();
    project.remove(".cursor");
    project.ok("apply");
    project
        .grove("doctor")
        .says("the files match")
        .says("the server db needs the variable DB_TOKEN");
    project.ok("import --dry-run").says("No changes");
    project.refuses("module update --all", 1).says("cannot fetch");
    project.ok("module remove platform");
    assert_eq!(project.files(), before);
}

#[test]
fn a_folder_is_taken_as_it_is_and_found_again_from_the_project() {
    let project = Sandbox::new()
        .with("../platform/web/rules/style.md", STYLE)
        .with("../platform/web/.gitignore", "*.log\n")
        .with("../platform/web/skills/ship/SKILL.md", skill("ship"))
        .with("../platform/web/skills/ship/run.log", "noise")
        .with("../platform/web/skills/ship/.env", "KEY=1")
        .with("deep/x", "");
    project.ok("-C deep module add web ../../platform --path web");
    assert_eq!(project.json(CONFIG)["modules"]["web"]["source"], "../platform");
    assert!(project.files().keys().all(|path| !path.ends_with(".log") && !path.ends_with(".env")));
    project.replace("../platform/web/rules/style.md", "things", "everything");
    project.assert_converged();
    project.ok("module update --all");
    assert!(project.read("CLAUDE.md").contains("Name everything"));
    project.refuses("module add web ../platform/web", 1).says("is there already");
}

#[test]
fn a_ref_may_be_a_branch_or_a_part_of_a_commits_id() {
    let project = project();
    let first = project.in_module("git rev-parse v1^{commit}");
    project.ok(&format!("module add platform ../module --ref {}", &first[..9]));
    assert_eq!(project.json(CONFIG)["modules"]["platform"]["commit"], first);
    project.ok("module update platform --ref main").says("Name everything");
}

#[test]
fn a_changed_copy_is_a_conflict_but_other_line_ends_are_not() {
    let project = project().at_v1();
    let rule = format!("{COPY}/rules/style.md");
    project.write(&rule, STYLE.replace('\n', "\r\n"));
    project.assert_converged();
    project.write(&rule, "Mine.\n");
    for command in ["apply", "apply --force", "module update platform", "module remove platform"] {
        project.refuses(command, 3).says("no longer has the hash");
    }
    project.ok("module update platform --force");
    assert_eq!((project.read(&rule), project.backups()), (STYLE.into(), vec!["Mine.\n".into()]));

    project.link(&format!("{COPY}/rules/python"), "style.md");
    project.refuses("plan", 1).says("rules/python is a link").says("move what was added out");

    project.remove(COPY);
    project.refuses("plan", 3).says("its copy is missing").never_says("delete in");
    project.ok("module update platform");
    project.assert_converged();
}

#[test]
fn the_projects_own_resource_wins_and_two_modules_may_not_clash() {
    let project = project()
        .at_v1()
        .with("own/style.md", "Ours.\n")
        .with("../other/rules/Style.md", "Theirs.\n");
    project.refuses("module add other ../other", 1).says("other and platform both have a rule");
    project.ok("config set rules own");
    project.ok("apply").says("own rule style wins over the one in the module platform");
    assert!(project.files_with("Name things").is_empty());
    project.ok("module add other ../other");
}

#[test]
fn destroy_takes_a_modules_content_out_and_keeps_it_declared() {
    let project = project().at_v1();
    let applied = project.files();
    project.remove("../module");
    project.ok("destroy --yes");
    assert_eq!(project.host_files(), Sandbox::lived_in().host_files());
    project.ok("apply --as team");
    assert_eq!(project.files(), applied);
}

#[test]
fn removal_makes_no_backup_of_copies_that_lie_among_sources() {
    let project = project().with(".agents/skills/own/SKILL.md", skill("own"));
    project.ok("config set skills .agents/skills");
    let before = project.applied();
    let files = before.files();
    let project = before.at_v1();
    project.ok("module remove platform");
    assert_eq!(project.files(), files);
}

#[test]
fn removal_leaves_what_the_project_had_before() {
    let project = Sandbox::new()
        .with("../module/module.json", r#"{"servers": {"db": {"command": "db"}}}"#)
        .with("../module/skills/ship/SKILL.md", skill("ship"))
        .with(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#)
        .with(".claude/skills/ship/SKILL.md", skill("ship"));
    project.ok("init --as team --agents claude-code,codex");
    let before = project.files();
    project.ok("module add platform ../module").says("2 adopted");
    project.ok("module remove platform");
    assert_eq!(project.files(), before);
}

#[test]
fn the_copy_cannot_be_its_own_source() {
    let project = project().with(&format!("{COPY}/rules/mine.md"), STYLE);
    for source in [COPY, ".grove --path modules/platform"] {
        project.refuses(&format!("module add platform {source}"), 1).says("cannot be the source");
    }
}

#[test]
fn a_source_may_lie_in_an_ignored_folder() {
    let project = project()
        .with(".gitignore", "node_modules\n*.log\n")
        .with("node_modules/@acme/agents/skills/ship/SKILL.md", skill("ship"))
        .with("node_modules/@acme/agents/skills/ship/run.log", "noise");
    project.ok("module add acme node_modules/@acme/agents");
    assert!(
        project.has(".claude/skills/ship/SKILL.md") && !project.has(".claude/skills/ship/run.log")
    );
}

#[test]
fn a_pointer_of_git_lfs_is_pointed_out() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n";
    let project = project().with("../module/skills/release/logo.png", pointer);
    project.ok("module add platform ../module").says("LFS's pointer for skills/release/logo.png");
}

#[test]
fn a_repository_of_skills_works_with_its_flaws_named() {
    let long = format!("---\nname: wordy\ndescription: {}\n---\nText.\n", "word ".repeat(300));
    let project = Sandbox::new()
        .with("../skills/skills/.curated/review/SKILL.md", skill("acme-review"))
        .with("../skills/skills/.curated/review/rules/one.md", STYLE)
        .with("../skills/skills/wordy/SKILL.md", long)
        .with("../skills/skills/bare/SKILL.md", "No front matter.\n")
        .with("../skills/skills/all.zip", "PK");
    project.link("../skills/CLAUDE.md", "AGENTS.md");
    project.ok("module add public ../skills").says("1,024 characters").says("it is left out");
    assert!(
        project.has(".claude/skills/acme-review/rules/one.md")
            && project.has(".claude/skills/wordy")
    );
    assert!(
        !project.has(".claude/skills/bare") && !project.has(".grove/modules/public/skills/all.zip")
    );
    project.ok("module remove public");
    project.ok("module add one ../skills --path skills/.curated/review");
    assert_eq!(project.files_with("Name things"), [".claude/skills/acme-review/rules/one.md"]);
}

#[test]
fn files_that_the_project_ignores_are_pointed_out() {
    let project = project().with(".gitignore", "*.sh\n");
    project
        .ok("module add platform ../module")
        .says("git ignores 1 file in .grove/modules/platform");
}

#[test]
fn files_that_the_modules_own_gitignore_would_keep_from_a_commit_are_pointed_out() {
    let project = project()
        .with("../module/skills/release/.gitignore", "dist/\n")
        .with("../module/skills/release/dist/main.js", "run()\n");
    project.in_module("git add -Af && git commit -qm 3");
    project.ok("module add platform ../module").says("git ignores 1 file").says("dist/main.js");
}

#[rstest]
fn a_password_in_a_mistyped_or_misplaced_url_is_not_shown(
    #[values(
        "add platform https//me:s3cret@git.example/a",
        "add platform s3cret@git.example/a",
        "update platform https://me:s3cret@git.example/a"
    )]
    words: &str,
) {
    Sandbox::new().refuses(&format!("module {words}"), 1).says("hint:").never_says("s3cret");
}

#[cfg(unix)]
#[test]
fn a_fetched_repository_is_private_and_gone_before_any_question() {
    let project = project().at_v1();
    // Git runs this in the scratch repository, in place of the program that serves a fetch.
    project.write(
        "../spy",
        "#!/bin/sh\nls -ld . > \"$0.saw\"\npwd > \"$0.at\"\nexec git upload-pack \"$@\"\n",
    );
    project.set_mode("../spy", 0o755);
    let url = project.module_url();
    project.write(
        "../home/.gitconfig",
        format!(
            "[remote \"{url}\"]\nurl = {url}\nuploadpack = {}\n",
            project.outside("spy").display()
        ),
    );
    for words in ["update platform".into(), format!("add platform {url}")] {
        let mut session = start(&project, &format!("module {words} --ref v2"));
        session.exp_string("[y/N]").unwrap();
        assert!(project.read("../spy.saw").starts_with("drwx------"));
        assert!(!project.has(project.read("../spy.at").trim()));
    }
}

#[cfg(unix)]
#[test]
fn a_terminal_offers_to_replace_a_changed_copy_only_where_that_can_be_done() {
    let project = project().at_v1().with(&format!("{COPY}/rules/style.md"), "Mine.\n");
    assert_eq!(exit_code(start(&project, "apply")), 3);
    let mut session = start(&project, "module update platform");
    answer(&mut session, "is in conflict", DOWN);
    answer(&mut session, "[y/N]", "y");
    assert_eq!((exit_code(session), project.backups()), (0, vec!["Mine.\n".into()]));
}

#[rstest]
#[case::unreachable("", "file:///nowhere/at/all", "cannot fetch")]
#[case::no_folder("", "../nowhere", "cannot open the module's source")]
#[case::file("", "../module/README.md", "README.md is a file")]
#[case::ref_of_a_plain_folder("", "../module/skills/release --ref v1", "is no git repository")]
#[case::unknown_ref("", "URL --ref v9", "no branch, tag or commit `v9`")]
#[case::unknown_commit("", "URL --ref abcdef12", "no branch, tag or commit")]
#[case::ref_as_option("", "URL --ref=--upload-pack=x", "not the name of a branch")]
#[case::source_as_option("", "-- --upload-pack=touch", "read it as an option")]
#[case::source_as_command("", "ext::touch", "could run a command")]
#[case::no_module("", "EITHER --path rules", "this is no module")]
#[case::no_such_path("", "EITHER --path docs", "no folder docs")]
#[case::climbing_path("", "EITHER --path ../home", "climbs out")]
#[case::link("ln -s ../README.md rules/a.md", "EITHER", "rules/a.md is a link")]
#[case::linked_part("mv skills s && ln -s s skills", "EITHER", "skills is a link")]
#[case::linked_path("ln -s . here", "EITHER --path here", "link")]
#[case::letter_case("cp rules/style.md rules/STYLE.md", "EITHER", "one file on macOS")]
#[case::large_file("truncate -s 17M skills/release/big", "EITHER", "16 MiB")]
#[case::large("for n in 1 2 3 4 5; do truncate -s 13M skills/release/$n; done", "EITHER", "64 MiB")]
#[case::broken_manifest("echo '{' > module.json", "EITHER", "module.json:")]
#[case::other_key("echo '{\"mcpServers\": {}}' > module.json", "EITHER", "call the key `servers`")]
fn a_bad_source_is_refused_and_changes_nothing(
    #[case] setup: &str,
    #[case] words: &str,
    #[case] cause: &str,
) {
    let project = project();
    if !setup.is_empty() {
        project.in_module(&format!("{setup} && git add -A && git commit -qm 3"));
    }
    for either in ["URL", "../module"] {
        let words = words.replace("EITHER", either).replace("URL", &project.module_url());
        project.refuses(&format!("module add platform {words}"), 1).says(cause).says("hint:");
    }
}

#[test]
fn a_commit_with_a_path_that_climbs_out_is_refused() {
    let project = project();
    project.in_module(
        "tree() { printf '040000 tree %s\\t%s\\n' $1 $2 | git mktree; } && \
         git tag odd $(git commit-tree -m 3 $(tree $(tree $(git rev-parse HEAD:rules) ..) rules))",
    );
    project
        .refuses(&format!("module add platform {} --ref odd", project.module_url()), 1)
        .says("climbs out");
}

#[test]
fn a_source_that_came_with_a_clone_is_checked_too() {
    let project = project().at_v1();
    for source in ["ext::sh -c s3cret", "https://me:s3cret@git.example/a"] {
        project.edit_json(CONFIG, |config| config["modules"]["platform"]["source"] = source.into());
        project.refuses("module update platform", 1).says("config.json:").never_says("s3cret");
    }
}

/// Serves the module's repository as plain files, to those who log in as `me:s3cret`. Returns its address.
fn private_server(project: &Sandbox) -> String {
    project.in_module("git update-server-info");
    let (server, folder) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), project.outside("module/.git"));
    let address = server.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten() {
            let mut buffer = [0; 8192];
            let length = stream.read(&mut buffer).unwrap_or(0);
            let request = String::from_utf8_lossy(&buffer[..length]);
            let path = request.split([' ', '?']).nth(1).unwrap_or_default().trim_start_matches('/');
            let (status, body) = match std::fs::read(folder.join(path)) {
                _ if !request.contains("Basic bWU6czNjcmV0") => {
                    ("401 No\r\nWWW-Authenticate: Basic", vec![])
                }
                Ok(body) => ("200 OK", body),
                Err(_) => ("404 No", vec![]),
            };
            let head = format!(
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    address
}

#[test]
fn credentials_in_a_url_are_used_but_never_stored_shown_or_waited_for() {
    let project = project();
    let address = private_server(&project);
    for login in ["me:wr0ng", "wr0ng"] {
        project
            .refuses(&format!("module add platform http://{login}@{address}/"), 1)
            .never_says("wr0ng");
    }
    project.ok(&format!("module add platform http://me:s3cret@{address}/")).never_says("s3cret");
    assert_eq!(project.json(CONFIG)["modules"]["platform"]["source"], format!("http://{address}/"));
    project.sh("grep -r s3cret .grove").exits(1);

    project.write("../ask", "#!/bin/sh\ntouch \"$0.asked\"\n");
    project.set_mode("../ask", 0o755);
    let ask = project.outside("ask");
    project
        .sh(&format!("GIT_ASKPASS={} grove module update platform", ask.display()))
        .exits(1)
        .says("may not ask");
    assert!(!project.has("../ask.asked"));
    project.write(
        "../home/.gitconfig",
        format!("[url \"http://t0ken@{address}/\"]\ninsteadOf = http://{address}/\n"),
    );
    project.refuses("module update platform", 1).never_says("t0ken");
}
