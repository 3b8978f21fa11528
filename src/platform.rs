//! Everything that differs between operating systems. No other module of the library has a `cfg`
//! for one. `bin/grove-explore.rs` has its own, since it does not link the library.

mod heap;

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

pub use heap::{
    block_size, grow_heaps_in_large_steps, prefer_huge_pages_in_heap, release_free_memory,
};

/// The absolute path with every link resolved, spelt so that it starts with its folder's.
///
/// Windows answers with `\\?\` in front, which users and git do not expect. That is dropped however
/// long the path is, or a deep file would seem to lie outside its project. The standard library
/// puts it back for each call that needs it.
pub fn real_path(path: impl AsRef<Path>) -> std::io::Result<PathBuf> {
    let real = std::fs::canonicalize(path)?;
    if cfg!(windows)
        && let Some(plain) = real.to_str().and_then(without_verbatim_prefix)
        // Without the prefix, a name such as `nul` or `a.` would stand for something else.
        && std::path::absolute(&plain).is_ok_and(|meant| meant.as_os_str() == plain.as_str())
    {
        return Ok(plain.into());
    }
    Ok(real)
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    if let Some(share) = rest.strip_prefix(r"UNC\") {
        return Some(format!(r"\\{share}"));
    }
    if rest.get(1..3) == Some(r":\") { Some(rest.to_owned()) } else { None }
}

/// The user's home folder, with links resolved so that it compares with the working folder.
pub fn home_dir() -> Option<PathBuf> {
    std::env::home_dir().and_then(|home| real_path(home).ok())
}

/// A regular file in the home folder, if it is there and can be read.
pub fn read_in_home(path: &str) -> Option<Vec<u8>> {
    let path = std::env::home_dir()?.join(path);
    if path.is_file() { std::fs::read(path).ok() } else { None }
}

/// Grove's folder for disposable data: `~/.cache/grove` by default.
pub fn cache_dir() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("grove"))
}

/// Grove's folder for what the user decided outside any project: `~/.local/state/grove` by default.
pub fn state_dir() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("grove"))
}

/// A path as ids, records and output spell it: with `/` on every system.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// The way from one existing folder to another, or its whole path if that is on another drive.
pub fn way_between(from: &Path, to: &Path) -> std::io::Result<PathBuf> {
    let (from, to) = (real_path(from)?, real_path(to)?);
    for (levels, above) in from.ancestors().enumerate() {
        if let Ok(below) = to.strip_prefix(above) {
            let start = if levels == 0 { vec!["."] } else { vec![".."; levels] };
            return Ok(start.into_iter().map(AsRef::as_ref).chain(below).collect());
        }
    }
    Ok(to)
}

/// A temporary folder that no other user can read. On Windows, each user has a place for those.
pub fn private_temp_folder(prefix: &str) -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir()
}

/// Locks the whole of `folder` with `lock`, such as `File::lock`, leaving nothing behind in it.
pub fn lock_folder(
    folder: &Path,
    lock: fn(&std::fs::File) -> std::io::Result<()>,
) -> std::io::Result<std::fs::File> {
    let locked = |file: std::fs::File| lock(&file).map(|()| file);
    std::fs::File::open(folder).and_then(locked).or_else(|_| {
        // Windows and NFS lock only files that are open for writing, so one stands in for the folder.
        let locks = state_dir().unwrap_or_else(std::env::temp_dir).join("locks");
        std::fs::create_dir_all(&locks)?;
        let name = blake3::hash(folder.as_os_str().as_encoded_bytes()).to_hex();
        std::fs::File::create(locks.join(name.as_str())).and_then(locked)
    })
}

/// Makes the renames in `folder` survive a power cut. NTFS journals them by itself.
pub fn sync_folder(folder: &Path) -> std::io::Result<()> {
    if cfg!(unix) { sync_file(&std::fs::File::open(folder)?) } else { Ok(()) }
}

/// Flushes a file to its disk. Shared folders of virtual machines and some network and FUSE file
/// systems cannot, which is no reason to refuse them.
pub fn sync_file(file: &std::fs::File) -> std::io::Result<()> {
    use std::io::ErrorKind::{InvalidInput, Unsupported};
    /// `ENOTTY` and `ENOTSUP`, with which macOS refuses a full flush.
    const MACOS_REFUSALS: [Option<i32>; 2] = [Some(25), Some(45)];
    match file.sync_all() {
        Err(cause) if matches!(cause.kind(), InvalidInput | Unsupported) => Ok(()),
        Err(cause)
            if cfg!(target_os = "macos") && MACOS_REFUSALS.contains(&cause.raw_os_error()) =>
        {
            Ok(())
        }
        outcome => outcome,
    }
}

/// Whether looking at `path` failed because its folder is a file. Windows only says "not found".
pub fn is_under_a_file(path: &Path, cause: &std::io::Error) -> bool {
    cause.kind() == std::io::ErrorKind::NotADirectory
        || (cfg!(windows) && path.parent().is_some_and(Path::is_file))
}

/// Whether the file has another name too. The standard library cannot tell on Windows.
pub fn is_hard_linked(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1);
    #[cfg(not(unix))]
    {
        let _ = path;
        false
    }
}

/// Leaves a file or folder readable by its owner alone. On Windows it inherits its folder's rights.
pub fn make_private(path: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = if path.is_dir() { 0o700 } else { 0o600 };
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode))?;
    }
    #[cfg(not(unix))]
    let _ = path;
    Ok(())
}

/// Gives `file` the permissions of the file that it will replace and, where allowed, its owner and
/// extended attributes, which hold any access control list.
pub fn copy_access(file: &std::fs::File, path: &Path) -> std::io::Result<()> {
    let original = path.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone may pass it to a group of their own.
        let _ = fchown(file, Some(original.uid()), Some(original.gid()))
            .or_else(|_| fchown(file, None, Some(original.gid())));
        for name in xattr::list(path).into_iter().flatten() {
            if let Ok(Some(value)) = xattr::get(path, &name) {
                let _ = xattr::FileExt::set_xattr(file, &name, &value);
            }
        }
    }
    file.set_permissions(original.permissions())
}

/// Replaces or removes the file at `path` by calling `change`, even if it is read-only. Unix asks
/// only the folder for that, but Windows refuses while the file has the flag.
pub fn despite_read_only(
    path: &Path,
    change: impl Fn() -> std::io::Result<()>,
) -> std::io::Result<()> {
    match change() {
        Err(refusal) if cfg!(windows) => retry_as_writable(path, refusal, change),
        outcome => outcome,
    }
}

fn retry_as_writable(
    path: &Path,
    refusal: std::io::Error,
    change: impl Fn() -> std::io::Result<()>,
) -> std::io::Result<()> {
    let original = match path.symlink_metadata() {
        Ok(file) if file.is_file() && file.permissions().readonly() => file.permissions(),
        _ => return Err(refusal),
    };
    let mut writable = original.clone();
    #[expect(clippy::permissions_set_readonly_false, reason = "on Windows it grants no rights")]
    writable.set_readonly(false);
    std::fs::set_permissions(path, writable)?;
    change().inspect_err(|_| drop(std::fs::set_permissions(path, original)))
}

/// The line for a shell's profile that puts `folder` first on `PATH`.
pub fn line_to_put_on_path(folder: &Path) -> String {
    let folder = folder.display();
    if cfg!(windows) {
        format!("$env:PATH = \"{folder};$env:PATH\"")
    } else {
        format!("export PATH=\"{folder}:$PATH\"")
    }
}

/// When a file's content or metadata last changed, in nanoseconds since 1970, and a number that
/// changes when another file takes its place. Unix keeps a time that no program can set back.
pub fn last_change(metadata: &std::fs::Metadata) -> (i128, u64) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let seconds = i128::from(metadata.ctime());
        (seconds * 1_000_000_000 + i128::from(metadata.ctime_nsec()), metadata.ino())
    }
    #[cfg(not(unix))]
    {
        let nanos = |time: std::io::Result<std::time::SystemTime>| {
            time.ok()?.duration_since(std::time::UNIX_EPOCH).ok().map(|since| since.as_nanos())
        };
        let created = nanos(metadata.created()).unwrap_or(0);
        (nanos(metadata.modified()).map_or(i128::MAX, |time| time as i128), created as u64)
    }
}

/// Whether a file may be a script. Windows has no flag for it, so there any file may.
pub fn may_be_script(metadata: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    return metadata.is_file();
}

/// Whether a file can be run; `None` on Windows, which has no flag for it.
pub fn is_executable(metadata: &std::fs::Metadata) -> Option<bool> {
    executable_flag(may_be_script(metadata))
}

/// What [`is_executable`] will say of a file that is meant to be so, or not.
pub fn executable_flag(is_executable: bool) -> Option<bool> {
    if cfg!(unix) { Some(is_executable) } else { None }
}

/// Lets those run a file who can read it, or nobody.
pub fn set_executable(file: &std::fs::File, is_executable: bool) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = file.metadata()?.permissions().mode();
        let wanted = if is_executable { mode | (mode & 0o444) >> 2 } else { mode & !0o111 };
        if wanted != mode {
            file.set_permissions(std::fs::Permissions::from_mode(wanted))?;
        }
    }
    #[cfg(not(unix))]
    let _ = (file, is_executable);
    Ok(())
}

/// Reads at `offset`, safely beside other threads that read the same file.
pub fn read_at(file: &std::fs::File, buffer: &mut [u8], offset: u64) -> std::io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

/// Loads a library. A symbol that it lacks is an error now, and not a crash when it is first used.
///
/// # Safety
///
/// The library's initialisers run, so its code must be trusted.
pub unsafe fn load_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    #[cfg(unix)]
    {
        use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
        // SAFETY: The caller vouches for the library's code.
        unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
    }
    #[cfg(not(unix))]
    // SAFETY: The caller vouches for the library's code.
    unsafe {
        libloading::Library::new(path)
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind::PermissionDenied;

    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(r"\\?\C:\app", Some(r"C:\app"))]
    #[case(r"\\?\UNC\server\share\app", Some(r"\\server\share\app"))]
    #[case(r"\\?\Volume{1}\app", None)]
    fn a_long_path_is_spelt_like_its_folder(#[case] real: &str, #[case] plain: Option<&str>) {
        for below in [String::new(), r"\folder".repeat(60)] {
            let expected = plain.map(|plain| format!("{plain}{below}"));
            assert_eq!(without_verbatim_prefix(&format!("{real}{below}")), expected);
        }
    }

    #[rstest]
    fn a_read_only_file_is_removed_or_keeps_its_flag(#[values(true, false)] is_in_use: bool) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mut permissions =
            std::fs::File::create(&path).unwrap().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).unwrap();
        let is_read_only = || path.metadata().unwrap().permissions().readonly();
        let remove_as_windows_does = || {
            if is_in_use || is_read_only() {
                return Err(PermissionDenied.into());
            }
            std::fs::remove_file(&path)
        };
        let outcome = retry_as_writable(&path, PermissionDenied.into(), remove_as_windows_does);
        assert_eq!(outcome.is_err(), is_in_use);
        assert!(if is_in_use { is_read_only() } else { !path.exists() });
    }
}
