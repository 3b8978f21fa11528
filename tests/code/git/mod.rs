//! Which files grove reads in real git repositories.

mod generated;
mod since;

use std::fs;
use std::process::Command;

use grove::internals::{PathStatus, status_of};
use rstest::rstest;

use crate::common::{GROVE, Run, Sandbox};

const CODE: &str = "def f(): pass\n";

/// A real repository, and the variables that both git and grove are run with.
struct Repository {
    sandbox: Sandbox,
    variables: Vec<(&'static str, String)>,
}

impl Repository {
    fn new(init_options: &str) -> Self {
        let variables = vec![("GIT_CONFIG_SYSTEM", "/dev/null".into())];
        let repository = Self { sandbox: Sandbox::new(), variables };
        repository.git(&format!("init -q -b work/main --template= {init_options}"));
        repository
    }

    fn with_code(self, paths: &[&str]) -> Self {
        for path in paths {
            self.sandbox.write(path, CODE);
        }
        self
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.sandbox.command(program);
        command.envs(self.variables.iter().cloned());
        command
    }

    #[track_caller]
    fn git(&self, arguments: &str) -> String {
        let mut git = self.command("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.test"]);
        Run::of(git.args(arguments.split_whitespace())).exits(0).stdout
    }

    fn commit_all(&self) {
        self.git("add --all --force");
        self.git("commit -q --allow-empty -m all");
    }

    fn append(&self, path: &str, text: &str) {
        let old = fs::read_to_string(self.sandbox.path(path)).unwrap_or_default();
        self.sandbox.write(path, old + text);
    }
}

#[test]
fn a_tracked_file_is_read_though_a_rule_matches_it() {
    let repository = Repository::new("").with_code(&["src/build/steps.py"]);
    repository.commit_all();
    let sandbox = repository.with_code(&["src/build/made.py"]).sandbox.with(".gitignore", "build/");
    assert_eq!(sandbox.column("symbols", "file"), ["src/build/steps.py"]);
}

#[test]
fn a_linked_worktree_is_read_only_from_within() {
    let repository = Repository::new("").with_code(&["a.py"]);
    repository.commit_all();
    repository.git("worktree add -q .agent/trees/x");
    let sandbox = repository.with_code(&[".agent/trees/x/mine.py"]).sandbox;
    sandbox.write(".git/info/exclude", "mine.py\n");
    assert_eq!(sandbox.column("symbols", "file"), ["a.py"]);
    assert_eq!(sandbox.column("-C .agent/trees/x symbols", "file"), ["a.py"]);
    assert_eq!(sandbox.column("-C .. symbols", "file"), ["my projèct/a.py"]);

    fs::rename(sandbox.root(), sandbox.outside("moved")).unwrap();
    fs::create_dir(sandbox.root()).unwrap();
    assert_eq!(sandbox.column("-C ../moved symbols", "file"), ["a.py"]);
}

#[test]
fn submodules_and_nested_clones_are_read_by_their_own_rules() {
    let library = Repository::new("").with_code(&["lib.py", "kept_gen.py"]);
    library.sandbox.write(".gitignore", "*_gen.py\n");
    library.commit_all();
    let repository = Repository::new("");
    for arguments in ["submodule add -q", "clone -q"] {
        let folder = if arguments == "clone -q" { "clone" } else { "vendor/module" };
        let mut git = repository.command("git");
        git.args(["-c", "protocol.file.allow=always"]).args(arguments.split(' '));
        Run::of(git.arg(library.sandbox.root()).arg(folder)).exits(0);
        repository.sandbox.write(&format!("{folder}/made_gen.py"), CODE);
    }
    repository.sandbox.write(".gitignore", "vendor/\nlib.py\n");
    assert_eq!(
        repository.sandbox.column("symbols", "file"),
        ["clone/kept_gen.py", "clone/lib.py", "vendor/module/kept_gen.py", "vendor/module/lib.py"]
    );
}

#[rstest]
#[case(".gitignore", "local.py\nscratch/\n")]
#[case(".gitignore", "local.py\nscratch/*\n!scratch/.gitkeep\n")]
#[case(".gitignore", "local.py\n/scratch/**\n")]
#[case("scratch/.gitignore", "local.py\n*\n!.gitignore\n")]
fn an_ignored_folder_that_one_works_in_is_read(#[case] path: &str, #[case] rules: &str) {
    let repository = Repository::new("").with_code(&["scratch/in/a.py", "scratch/in/local.py"]);
    let sandbox = repository.sandbox.with(path, rules);
    assert!(sandbox.column("symbols", "file").is_empty());
    assert_eq!(sandbox.column("-C scratch symbols", "file"), ["in/a.py"]);
    assert_eq!(sandbox.column("symbols scratch/in", "file"), ["scratch/in/a.py"]);
}

#[rstest]
fn an_allow_list_holds_in_the_folder_that_one_works_in(
    #[values("*\n!*.py\n", "*\n!*/\n!*.py\n")] rules: &str,
) {
    let sandbox = Repository::new("").with_code(&["app/a.py", "app/b.pyi"]).sandbox;
    assert_eq!(sandbox.with(".gitignore", rules).column("-C app symbols", "file"), ["a.py"]);
}

#[rstest]
fn what_a_sparse_checkout_lacks_is_known(
    #[values("--cone --sparse-index src", "--cone --no-sparse-index src", "--no-cone /src/")]
    options: &str,
) {
    let repository = Repository::new("").with_code(&["src/a.py", "far/deep/b.py", "far/c.toml"]);
    repository.sandbox.write(".gitignore", "*.log\nlocal.py\n");
    repository.commit_all();
    repository.git(&format!("sparse-checkout set {options}"));
    let sandbox = repository.with_code(&["src/local.py"]).sandbox;
    for (path, status) in [
        ("src/a.py", PathStatus::Tracked),
        ("far/c.toml", PathStatus::NotCheckedOut),
        ("far/other.toml", PathStatus::Untracked),
        ("far/deep/x.log", PathStatus::Ignored),
    ] {
        assert_eq!(status_of(&sandbox.root(), path).unwrap(), status, "{path}");
    }
    assert_eq!(sandbox.column("symbols", "file"), ["src/a.py"]);
    assert_eq!(crate::walk::skipped(&sandbox, "."), ["far NotCheckedOut"]);
}

#[test]
fn a_repository_at_home_counts_only_where_it_tracks_files() {
    let mut repository = Repository::new("").with_code(&["bin/a.py"]);
    repository.commit_all();
    repository.sandbox.write(".gitignore", "*\n!*/\n!*.sh\n");
    repository.variables.push(("HOME", repository.sandbox.root().display().to_string()));
    let repository = repository.with_code(&["bin/local.py", "work/b.py"]);
    let symbols = |folder| Run::of(repository.command(GROVE).args(["-C", folder, "symbols"]));
    symbols("bin").says("a.py").never_says("local.py");
    symbols("work").says("b.py");
}

#[test]
fn a_branch_in_a_reftable_selects_an_include() {
    let mut repository = Repository::new("");
    fs::remove_dir_all(repository.sandbox.path(".git")).unwrap();
    // A git that is too old for reftables disregards this.
    repository.variables.push(("GIT_DEFAULT_REF_FORMAT", "reftable".into()));
    repository.git("init -q -b work");
    let sandbox = repository.with_code(&["a.py", "local.py"]).sandbox;
    sandbox.write("../home/.gitconfig", "[includeIf \"onbranch:work\"]\npath = included\n");
    sandbox.write("../home/included", "[core]\nexcludesFile = ~/rules\n");
    assert_eq!(sandbox.with("../home/rules", "local.py").column("symbols", "file"), ["a.py"]);
}

#[test]
fn an_exported_archive_still_has_ignored_paths() {
    let sandbox = Sandbox::new().with(".gitignore", ".codex/\n");
    fs::remove_dir(sandbox.path(".git")).unwrap();
    assert_eq!(status_of(&sandbox.root(), ".codex/config.toml").unwrap(), PathStatus::Ignored);
    assert_eq!(status_of(&sandbox.root(), ".mcp.json").unwrap(), PathStatus::Untracked);
}

#[test]
fn no_command_of_the_repositorys_configuration_is_run() {
    let repository = Repository::new("").with_code(&["src/a.py", "far/b.py"]);
    repository.sandbox.write(".gitattributes", "* filter=x diff=x\n");
    repository.sandbox.write("far/.gitignore", "local.py\n");
    repository.commit_all();
    repository.git("sparse-checkout set --cone --sparse-index src");
    let mark = repository.sandbox.outside("ran");
    let command = format!("touch {}", mark.display());
    repository.append(
        ".git/config",
        &format!(
            "[core]\nfsmonitor = {command}\npager = {command}\n\
             [filter \"x\"]\nclean = {command}\nsmudge = {command}\n\
             [diff \"x\"]\ntextconv = {command}\n"
        ),
    );
    // Only git itself can say what the folder and its ignore file hold.
    let sandbox = repository.with_code(&["far/local.py"]).sandbox;
    assert_eq!(sandbox.column("symbols", "file"), ["src/a.py"]);
    assert!(!mark.exists());
}

#[rstest]
#[case(".git/index", "not an index")]
#[case(".git/index", "")]
#[case(".git/config", "[core\n")]
#[case("../home/included", "[core\n")]
#[case("../home/.gitconfig", "[core]\n= 1\n")]
fn a_broken_file_of_gits_is_an_error(#[case] path: &str, #[case] content: &str) {
    let sandbox = Repository::new("").with_code(&["a.py"]).sandbox;
    let sandbox =
        sandbox.with("../home/.gitconfig", "[include]\npath = included\n").with(path, content);
    sandbox.grove("symbols").exits(1).says(path.trim_start_matches("../")).says("hint:");
}

#[test]
fn a_broken_nested_repository_is_skipped_and_named() {
    let repository = Repository::new("").with_code(&["a.py", "clone/b.py", "copied/c.py"]);
    repository.git("init -q clone");
    let sandbox = repository.sandbox.with("clone/.git/index", "broken");
    sandbox.write("copied/.git", "gitdir: ../gone\n");
    assert_eq!(sandbox.column("symbols", "file"), ["a.py", "copied/c.py"]);
    assert_eq!(
        crate::walk::skipped(&sandbox, "."),
        ["clone UnknownToGit", "copied/.git UnknownToGit"]
    );
}

#[rstest]
fn a_cut_index_loses_no_file_and_no_damage_causes_a_panic(
    #[values("--index-version 2", "--index-version 4", "--split-index")] form: &str,
) {
    let repository = Repository::new("").with_code(&["a.py", "b/c.py"]);
    repository.commit_all();
    repository.git(&format!("update-index --untracked-cache {form}"));
    repository.git("status");
    let sandbox = repository.sandbox;
    let index = fs::read(sandbox.path(".git/index")).unwrap();
    for at in 0..index.len() {
        sandbox.write(".git/index", &index[..at]);
        assert_ne!(status_of(&sandbox.root(), "b/c.py"), Ok(PathStatus::Untracked), "cut at {at}");
        let mut flipped = index.clone();
        flipped[at] ^= 0xff;
        sandbox.write(".git/index", flipped);
        let _ = status_of(&sandbox.root(), "a.py");
    }
}
