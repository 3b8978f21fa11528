//! Generated trees, rules and configurations, in which grove must read what git lists.

use std::collections::BTreeSet;

use super::{CODE, Repository};
use crate::common::{GROVE, Run};

impl Repository {
    fn listed_by_git(&self) -> BTreeSet<String> {
        let output = self.git("ls-files -co --exclude-standard -z");
        let is_source = |path: &&str| path.to_lowercase().contains(".py");
        let paths = output.split('\0').filter(is_source);
        paths.filter(|path| self.sandbox.path(path).is_file()).map(str::to_owned).collect()
    }

    fn read_by_grove(&self) -> BTreeSet<String> {
        let rows = Run::of(self.command(GROVE).args(["symbols", "--json"])).exits(0).json();
        rows.as_array().unwrap().iter().map(|row| row["file"].as_str().unwrap().into()).collect()
    }
}

/// SplitMix64, so that a seed means the same case on every machine.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) as usize % limit
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn folder(&mut self) -> String {
        (0..self.below(4)).map(|_| format!("{}/", self.pick(FOLDERS))).collect()
    }

    fn pattern(&mut self) -> String {
        let (folder, file) = (self.pick(FOLDERS), self.pick(FILES));
        let body = match self.below(12) {
            0 => file.into(),
            1 => folder.into(),
            2 => format!("{folder}/{file}"),
            3 => format!("{folder}/{}", self.pick(GLOBS)),
            4 => format!("{folder}/**/{file}"),
            5 => format!("{}/{file}", self.pick(GLOBS)),
            6 => self.pick(&[folder, file]).to_uppercase(),
            7 => {
                let escape =
                    |c: char| if c.is_alphanumeric() { c.into() } else { format!("\\{c}") };
                self.pick(&[folder, file]).chars().map(escape).collect()
            }
            _ => self.pick(GLOBS).into(),
        };
        let start = self.pick(&["", "", "", "", "!", "!", "/", "!/", "**/", " "]);
        let end = self.pick(&["", "", "", "", "", "", "/", "/**", "  ", "\\ ", "\t"]);
        format!("{start}{body}{end}")
    }

    fn ignore_file(&mut self) -> String {
        let lines: Vec<_> = (0..=self.below(5)).map(|_| self.pattern()).collect();
        let line_end = self.pick(&["\n", "\n", "\r\n"]);
        let (start, end) = (self.pick(&["", "", "\u{feff}"]), self.pick(&[line_end, "", "\r"]));
        format!("{start}{}{end}", lines.join(line_end))
    }
}

// No two names differ in case alone, since some file systems could not hold both.
const FOLDERS: &[&str] = &["a", "b", "a.b", "Build", "{{x}}", "sp ace", "end ", ".dot", "é", "[c]"];
const FILES: &[&str] =
    &["a.py", "b.pyi", "Up.PY", "{a,b}.py", "#c.py", "!d.py", "$e.py", "x y.py", "*.py", "ü.py"];
const GLOBS: &[&str] = &[
    "*",
    "**",
    "*.py",
    "*.pyi",
    "?",
    "?.py",
    "??.py",
    "a*",
    "*b*",
    "[a-c].py*",
    "[!a]*.py",
    "[^b]",
    "[[:upper:]]*",
    "*.{py,pyi}",
    "{a,b}",
    "[a",
    "a\\",
    "***",
    ".*",
    "*/*",
    "",
];

/// Makes git read the ignore file `~/rules`, or seem to, in one of the ways that there are.
fn configure_excludes(repository: &mut Repository, dice: &mut Dice) {
    const SETTING: &str = "[core]\n\texcludesFile = ~/rules\n";
    let home = repository.sandbox.outside("home");
    let included = home.join("included").display().to_string();
    repository.sandbox.write("../home/rules", dice.ignore_file());
    repository.sandbox.write("../home/.config/git/ignore", dice.ignore_file());
    repository.sandbox.write("../home/xdg/git/ignore", dice.ignore_file());
    repository.sandbox.write("../home/included", SETTING);
    repository.append(".git/config", "[remote \"origin\"]\n\turl = host:work/x.git\n");
    match dice.below(14) {
        0 => repository.append(".git/config", SETTING),
        1 => repository.append(".git/config", "[core]\nexcludesfile = ../home/rules\n"),
        2 => repository.append(".git/config", "[core]\nexcludesfile =\n"),
        3 => repository.append("../home/.config/git/config", SETTING),
        4 => repository.variables.push(("XDG_CONFIG_HOME", format!("{}/xdg", home.display()))),
        5 => repository.variables.push(("GIT_CONFIG_GLOBAL", included)),
        6 => repository.variables.extend([
            ("GIT_CONFIG_SYSTEM", included),
            ("GIT_CONFIG_NOSYSTEM", dice.pick(&["0", "1"]).into()),
        ]),
        7 => repository.variables.extend([
            ("GIT_CONFIG_COUNT", "1".into()),
            ("GIT_CONFIG_KEY_0", "core.excludesFile".into()),
            ("GIT_CONFIG_VALUE_0", "~/rules".into()),
        ]),
        8 => repository
            .variables
            .push(("GIT_CONFIG_PARAMETERS", "'core.excludesFile'='~/rules' 'a.b'=".into())),
        9 => {
            repository.git("config extensions.worktreeConfig true");
            repository.append(".git/config.worktree", SETTING);
        }
        _ => {
            let section = dice.pick(&[
                "include",
                "includeIf \"gitdir:my projèct/\"",
                "includeIf \"gitdir:MY projèct/\"",
                "includeif \"gitdir/i:MY projèct/.git\"",
                "includeIf \"onbranch:work/\"",
                "includeIf \"onbranch:main\"",
                "includeIf \"hasconfig:remote.*.url:host:work/**\"",
                "includeIf \"hasconfig:remote.*.url:host:play/**\"",
            ]);
            repository.append("../home/.gitconfig", &format!("[{section}]\n\tpath = included\n"));
        }
    }
}

fn generated(seed: u64) -> Repository {
    let dice = &mut Dice(seed);
    let mut repository = Repository::new(dice.pick(&["", "", "--object-format=sha256"]));
    let write_files = |repository: &Repository, dice: &mut Dice, count: usize, rules: usize| {
        for _ in 0..count {
            repository.sandbox.write(&(dice.folder() + dice.pick(FILES)), CODE);
        }
        for _ in 0..rules {
            let folder = dice.pick(&["", "", "a/", "b/", "Build/", "a/b/"]);
            repository.sandbox.write(&format!("{folder}.gitignore"), dice.ignore_file());
        }
    };
    write_files(&repository, dice, 15, 2);
    repository.commit_all();
    match dice.below(8) {
        0 => repository.git("update-index --index-version 4"),
        1 => repository.git("update-index --split-index"),
        2 => repository.git("sparse-checkout set --cone --sparse-index a Build"),
        3 => repository.git("sparse-checkout set --no-cone /a/ /b/*.py"),
        4 => repository.git("rm -rq --cached --ignore-unmatch a"),
        _ => String::new(),
    };
    write_files(&repository, dice, 5, 0);
    if dice.one_in(2) && !repository.sandbox.has(".git/info/sparse-checkout") {
        repository.git(dice.pick(&["add --all", "add --all --intent-to-add"]));
    }
    write_files(&repository, dice, 40, 1);
    repository.sandbox.write(".git/info/exclude", dice.ignore_file());
    if dice.one_in(3) {
        repository.append(".git/config", "[core]\n\tignoreCase\n");
    }
    configure_excludes(&mut repository, dice);
    repository
}

/// `GROVE_TEST_SEEDS=5000` makes a long run.
#[test]
fn grove_reads_the_files_that_git_lists() {
    let seeds = std::env::var("GROVE_TEST_SEEDS").map_or(120, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let repository = generated(seed);
        let (read, listed) = (repository.read_by_grove(), repository.listed_by_git());
        let differences: Vec<_> = read.symmetric_difference(&listed).collect();
        let explanation = || {
            let mut git = repository.command("git");
            Run::of(git.args(["check-ignore", "-vn", "--no-index", "--"]).args(&differences)).all()
        };
        assert!(differences.is_empty(), "seed {seed}: {differences:?}\n{}", explanation());
    }
}
