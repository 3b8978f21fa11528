//! From the name by which an agent reads a file to the file itself, through links of every form.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;

use crate::config;
use crate::config::agents::{AGENTS, BLOCK_FILES};
use crate::error::{Error, Result};
use crate::host::lines;
use crate::host::markdown::{self, Block};
use crate::platform;
use crate::project::{RESTORE_LINKS, Tree};

#[derive(Debug, Default)]
pub struct LocatedFile {
    /// Where the file is, or will be, once links are followed.
    pub path: String,
    pub content: Option<Vec<u8>>,
    /// Without support for links, git checks one out as a file that holds its target's name.
    /// Grove follows that, and agents do not.
    pub is_behind_text_link: bool,
    blocks: OnceCell<BTreeMap<String, Block>>,
    imports: OnceCell<Vec<String>>,
}

impl LocatedFile {
    pub fn new(path: String, content: Option<Vec<u8>>) -> Self {
        Self { path, content, ..Self::default() }
    }

    pub fn bytes(&self) -> &[u8] {
        self.content.as_deref().unwrap_or_default()
    }

    /// Grove's blocks in an instruction file; none if its markers are broken.
    pub fn blocks(&self) -> &BTreeMap<String, Block> {
        self.blocks.get_or_init(|| markdown::blocks(self.bytes()).unwrap_or_default())
    }

    pub fn block(&self, name: &str) -> Option<&Block> {
        self.blocks().get(name)
    }

    /// The files that an instruction file brings in with `@`, from the project's root.
    pub fn imports(&self) -> &[String] {
        self.imports.get_or_init(|| {
            markdown::imports(self.bytes()).iter().filter_map(|to| beside(&self.path, to)).collect()
        })
    }
}

pub fn locate(tree: &Tree, name: &str) -> Result<LocatedFile> {
    let file = read(tree, name)?;
    let Some(target) = text_link_target(tree, &file) else { return Ok(file) };
    if !name.ends_with(".md") {
        let error = Error::new(format!("{name}: this is a link that was checked out as text"));
        return Err(error.hint(RESTORE_LINKS));
    }
    Ok(LocatedFile { is_behind_text_link: true, ..read(tree, &target)? })
}

fn read(tree: &Tree, name: &str) -> Result<LocatedFile> {
    let path = match tree.resolve(name) {
        Ok(path) => path,
        // One agent's file may be a link to another's, which grove has yet to create.
        Err(error) => match tree.link_target(name) {
            Some(target) if have_same_role(name, &target) => target,
            _ => return Err(error),
        },
    };
    if Path::new(&path).starts_with(config::FOLDER) {
        let error = Error::new(format!("{name}: this link leads into .grove"));
        return Err(error.hint("replace it with a file"));
    }
    let content = tree.read(&path)?;
    Ok(LocatedFile::new(path, content))
}

/// Whether both are instruction files, both are configs or both are skills in the agent table.
fn have_same_role(one: &str, other: &str) -> bool {
    let roles: [fn(&str) -> bool; 3] = [
        |path| BLOCK_FILES.contains(&path),
        |path| AGENTS.iter().any(|agent| agent.configs.contains(&path)),
        |path| AGENTS.iter().any(|agent| agent.skill == path),
    ];
    roles.iter().any(|has_role| has_role(one) && has_role(other))
}

/// The file of the same type that `file` names, if it holds nothing but that name.
fn text_link_target(tree: &Tree, file: &LocatedFile) -> Option<String> {
    const LONGEST_TARGET: usize = 255;
    let content = lines::body(file.content.as_ref()?).trim_ascii();
    if content.len() > LONGEST_TARGET || content.iter().any(u8::is_ascii_whitespace) {
        return None;
    }
    let target = beside(&file.path, str::from_utf8(content).ok()?)?;
    let is_alike = Path::new(&target).extension() == Path::new(&file.path).extension();
    if target == file.path || !is_alike || !(BLOCK_FILES.contains(&&*target) || tree.has(&target)) {
        return None;
    }
    Some(target)
}

/// What the `relative` path in a file at `path` means from the root; `None` outside the project.
pub fn beside(path: &str, relative: &str) -> Option<String> {
    use std::path::Component::{CurDir, Normal, ParentDir};
    let mut joined = Path::new(path).parent()?.to_path_buf();
    for part in Path::new(relative).components() {
        match part {
            CurDir => {}
            Normal(name) if !name.eq_ignore_ascii_case(".git") => joined.push(name),
            ParentDir if joined.pop() => {}
            _ => return None,
        }
    }
    Some(platform::slashed(&joined))
}
