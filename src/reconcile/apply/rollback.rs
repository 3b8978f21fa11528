//! Undoing the steps of an apply that failed, without overwriting what anyone has written since.

use std::io;

use super::files;
use crate::error::Error;
use crate::project::Tree;

/// Within one file system none of these needs free space, so they work on a full disk.
#[derive(Debug, Clone)]
pub enum Undo<'a> {
    /// Takes a file that is still as grove `left` it back to the staged `copy`, or to nothing.
    Restore {
        path: String,
        left: Option<&'a [u8]>,
        copy: Option<String>,
    },
    /// A file that stays has grove's new content, so the record of it and the backups stay too.
    StopIfAnyFileStays,
    RemoveJournal(String),
    RemoveFolder(String),
    RemoveStaging(String),
    MakeFolder(String),
}

/// Undoes the steps that were done, last first, and adds to `error` what could not be undone.
pub fn after(mut error: Error, tree: &Tree, done: &[Undo<'_>]) -> Error {
    let remark = match undo_all(tree, done) {
        Ok(edited) if edited.is_empty() => return error,
        Ok(edited) => {
            format!("edited after grove wrote there, and so not put back: {}", edited.join(", "))
        }
        // What is left is as after a kill, with the intent still on record.
        Err(cause) => format!("undoing the changes so far failed too: {cause}"),
    };
    error.message += &format!("; {remark}");
    error.hint("every file is whole; run the command again to finish")
}

/// Returns the files that stay because they have been edited.
fn undo_all<'u>(tree: &Tree, done: &'u [Undo<'_>]) -> io::Result<Vec<&'u str>> {
    let dir = tree.dir();
    let mut edited = Vec::new();
    for undo in done.iter().rev() {
        match undo {
            Undo::Restore { path, left, copy } => {
                let is_as_left = tree.read(path).is_ok_and(|now| now.as_deref() == *left);
                match copy {
                    _ if !is_as_left => edited.push(&path[..]),
                    Some(copy) => files::rename(tree, copy, path)?,
                    None => files::remove(tree, path)?,
                }
            }
            Undo::StopIfAnyFileStays if edited.is_empty() => {}
            Undo::StopIfAnyFileStays => break,
            Undo::RemoveFolder(path) => match dir.remove_dir(path) {
                // Whatever is in it is newer than the folder, and not grove's to remove.
                Err(cause) if cause.kind() == io::ErrorKind::DirectoryNotEmpty => {}
                outcome => outcome?,
            },
            Undo::RemoveJournal(path) => dir.remove_file(path)?,
            Undo::RemoveStaging(path) => files::remove_staging(tree, path)?,
            Undo::MakeFolder(path) => dir.create_dir_all(path)?,
        }
    }
    Ok(edited)
}
