//! A scratch project with a home folder of its own, and the `grove` program to run in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use grove::internals::{real_path, slashed};
use serde_json::Value;
use tempfile::TempDir;

pub const GROVE: &str = env!("CARGO_BIN_EXE_grove");
pub const MODES: [&str; 6] = ["mcp", "skill", "both", "mcp-llm", "team", "grammars"];
pub const CONFIG: &str = ".grove/config.json";

/// Every file with its bytes, every link with its target, and every folder with a trailing `/`.
pub type Files = BTreeMap<String, bstr::BString>;

pub struct Sandbox {
    _folder: TempDir,
    /// As grove will print it: on macOS and Windows, the temporary folder has a second name.
    real_folder: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir_all(folder.path().join("my projèct/.git")).unwrap();
        fs::create_dir(folder.path().join("home")).unwrap();
        Self { real_folder: real_path(folder.path()).unwrap(), _folder: folder }
    }

    /// A project with its own `CLAUDE.md`, `AGENTS.md` and `.mcp.json`.
    pub fn lived_in() -> Self {
        Self::new()
            .with("CLAUDE.md", include_str!("../../fixtures/lived-in/claude.md.in"))
            .with("AGENTS.md", include_str!("../../fixtures/lived-in/agents.md.in"))
            .with(".mcp.json", include_str!("../../fixtures/lived-in/mcp.json.in"))
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// After `grove init --as MODE`.
    pub fn in_mode(self, mode: &str) -> Self {
        self.ok(&format!("init --as {mode}"));
        self
    }

    /// Points the project at a port of the test's own that hangs up, so that `doctor` in `mcp-llm`
    /// never reaches a real model server at the default address.
    pub fn use_dead_model_server(&self) {
        let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        self.ok(&format!("config set explore.base_url http://{}/v1", server.local_addr().unwrap()));
        std::thread::spawn(move || server.incoming().for_each(drop));
    }

    pub fn root(&self) -> PathBuf {
        self.outside("my projèct")
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.real_folder.join(name)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}:\n{text}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Rewrites a JSON file the way a program would, in a formatting of its own.
    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = self.json(path);
        edit(&mut value);
        self.write(path, serde_json::to_string_pretty(&value).unwrap());
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        #[cfg(windows)]
        {
            use std::os::windows::fs::{symlink_dir, symlink_file};
            // Windows follows no `/` in a target, and must be told whether it is a folder.
            let (link, target) = (self.path(path), PathBuf::from_iter(target.as_ref()));
            let real = link.parent().unwrap().join(&target);
            let is_folder = real.is_dir() || !real.exists() && real.extension().is_none();
            if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }.unwrap();
        }
    }

    /// Does nothing on Windows, whose files have no mode.
    pub fn set_mode(&self, path: &str, mode: u32) {
        #[cfg(unix)]
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode))
            .unwrap();
        #[cfg(not(unix))]
        let _ = (path, mode);
    }

    #[cfg(unix)]
    pub fn mode(&self, path: &str) -> u32 {
        use std::os::unix::fs::PermissionsExt;
        self.path(path).metadata().unwrap().permissions().mode() & 0o777
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    pub fn files(&self) -> Files {
        files_in(&self.root())
    }

    /// Everything outside `.grove/`.
    pub fn host_files(&self) -> Files {
        self.files().into_iter().filter(|(path, _)| !path.starts_with(".grove/")).collect()
    }

    /// `program`, in the project, with the built programs first on `PATH` and no terminal.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().current_dir(self.root()).stdin(Stdio::null());
        command.env("PATH", path_starting_with(Path::new(GROVE).parent().unwrap()));
        let home = self.outside("home");
        command.env("HOME", &home);
        if cfg!(windows) {
            command.env("USERPROFILE", &home);
            command.env("LOCALAPPDATA", home.join(".cache"));
            command.env("APPDATA", home.join(".local").join("state"));
            // Without these, sockets, the search of PATH and temporary files fail.
            for name in ["SYSTEMROOT", "PATHEXT", "TEMP"] {
                command.envs(std::env::var_os(name).map(|value| (name, value)));
            }
        }
        command
    }

    /// Runs grove with `arguments`, which are split at spaces.
    pub fn grove(&self, arguments: &str) -> Run {
        Run::of(self.command(GROVE).args(arguments.split_whitespace()))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Run {
        self.grove(arguments).exits(0)
    }

    /// Asserts that a command exits with `code` and leaves the project exactly as it was.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, code: i32) -> Run {
        let before = self.files();
        let run = self.grove(arguments).exits(code);
        assert_eq!(self.files(), before, "grove {arguments}");
        run
    }

    /// The plan's changes, each as "action path resource".
    pub fn changes(&self, arguments: &str) -> Vec<String> {
        let plan = self.grove(&format!("plan --json {arguments}")).json();
        let line = |change: &Value| {
            ["action", "path", "resource"].map(|key| change[key].as_str().unwrap()).join(" ")
        };
        plan["projects"][0]["changes"]
            .as_array()
            .unwrap_or_else(|| panic!("{plan}"))
            .iter()
            .map(line)
            .collect()
    }

    #[track_caller]
    pub fn assert_converged(&self) {
        self.ok("plan --detailed-exitcode").says("No changes");
    }
}

/// The tests' own `PATH`, with `folder` in front.
pub fn path_starting_with(folder: &Path) -> std::ffi::OsString {
    let rest = std::env::var_os("PATH").unwrap();
    let folders = [folder.to_path_buf()].into_iter().chain(std::env::split_paths(&rest));
    std::env::join_paths(folders).unwrap()
}

pub fn files_in(root: &Path) -> Files {
    let walk = ignore::WalkBuilder::new(root)
        .standard_filters(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build();
    let describe = |entry: ignore::DirEntry| {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        let name = slashed(path.strip_prefix(root).unwrap());
        match fs::read_link(path) {
            Ok(target) => (name, format!("-> {}", slashed(&target)).into()),
            _ if kind.is_file() => (name, fs::read(path).unwrap().into()),
            _ => (name + "/", "".into()),
        }
    };
    walk.skip(1).map(Result::unwrap).map(describe).collect()
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("{cause}:\n{}", self.all()))
    }
}

/// Asserts that `after` is `before` with one stretch of bytes put in.
#[track_caller]
pub fn assert_one_insertion(before: &[u8], after: &[u8]) {
    let prefix = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let is_insertion = after.len() > before.len() && after[prefix..].ends_with(&before[prefix..]);
    assert!(is_insertion, "{:?}\nbecame\n{:?}", bstr::BStr::new(before), bstr::BStr::new(after));
}
