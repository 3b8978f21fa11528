//! Reading traces, also while they are being written.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

use super::{FOLDER, TraceLine, VERSION, file_names, project_folder};
use crate::error::{Error, Result};

/// A reader that remembers how far it has got in each trace.
pub struct TraceReader {
    root: PathBuf,
    offsets: HashMap<String, u64>,
}

impl TraceReader {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_path_buf(), offsets: HashMap::new() }
    }

    /// Visits each whole line written since the last time, oldest call first. A line that cannot
    /// be understood arrives as an error, and does not stop the rest.
    pub fn read_new(
        &mut self,
        mut visit: impl FnMut(Result<TraceLine>) -> Result<()>,
    ) -> Result<()> {
        let unreadable = |cause| Error::io("read", FOLDER, &cause);
        let folder = match project_folder(&self.root).and_then(|project| project.open_dir(FOLDER)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            folder => folder.map_err(unreadable)?,
        };
        for name in file_names(&folder).map_err(unreadable)? {
            let offset = self.offsets.entry(name.clone()).or_default();
            let lines = match whole_lines(&folder, &name, offset) {
                // A newer call has just removed it.
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                lines => {
                    lines.map_err(|cause| Error::io("read", format!("{FOLDER}/{name}"), &cause))?
                }
            };
            lines.iter().try_for_each(|line| visit(parse(line, &name)))?;
        }
        Ok(())
    }
}

fn whole_lines(folder: &Dir, name: &str, offset: &mut u64) -> io::Result<Vec<Vec<u8>>> {
    let mut file = BufReader::new(folder.open(name)?);
    file.seek(SeekFrom::Start(*offset))?;
    let mut lines = Vec::new();
    loop {
        let mut line = Vec::new();
        file.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            return Ok(lines);
        }
        *offset += line.len() as u64;
        lines.push(line);
    }
}

fn parse(line: &[u8], name: &str) -> Result<TraceLine> {
    match serde_json::from_slice::<TraceLine>(line) {
        Ok(line) if line.version <= VERSION => Ok(line),
        Ok(_) => {
            Err(Error::new(format!("skipped a line of {FOLDER}/{name}: a newer grove wrote it")))
        }
        Err(cause) => Err(Error::new(format!("skipped a line of {FOLDER}/{name}: {cause}"))),
    }
}
