//! A skill: a folder with a `SKILL.md`, and whatever else that needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::ByteSlice;

use super::listing::ProjectFiles;
use super::rule;
use crate::config::folders::SKILL_MD;
use crate::error::{Error, Result};
use crate::host::front_matter::FrontMatter;
use crate::host::meaning::ContentHash;
use crate::host::{self, Fault, Parsed, meaning};
use crate::platform;
use crate::project::RelPath;

const MAX_BYTES: usize = 64 << 20;
const SECRET_FILES: [&str; 2] = [".envrc", ".netrc"];
const MAX_NAME_CHARS: usize = 64;
const MAX_DESCRIPTION_CHARS: usize = 1024;

#[derive(Debug, Clone)]
pub struct Skill {
    /// Where the folder is, once links are followed.
    pub source: RelPath,
    /// By their paths within the folder.
    pub files: BTreeMap<RelPath, SkillFile>,
}

#[derive(Debug, Clone)]
pub struct SkillFile {
    /// Where it is, once links are followed.
    pub source: RelPath,
    pub bytes: Arc<[u8]>,
    pub hash: ContentHash,
    /// `None` on a system that has no such flag.
    pub is_executable: Option<bool>,
}

impl SkillFile {
    /// `name` is its path within the skill.
    pub fn new(
        name: &str,
        source: RelPath,
        bytes: &Arc<[u8]>,
        is_executable: Option<bool>,
    ) -> Self {
        let mut bytes = Arc::clone(bytes);
        // Front matter is found by its line feeds, so a file that has none gets them in its copies.
        if name == SKILL_MD && !bytes.contains(&b'\n') {
            bytes = bytes.replace("\r", "\n").into();
        }
        Self { hash: file_hash(&bytes, rule::is_markdown(name)), source, bytes, is_executable }
    }
}

impl Skill {
    /// Reads the folder as it is. [`Self::validate`] says whether agents will take it.
    pub fn read(project: &ProjectFiles<'_>, source: &RelPath) -> Result<Self> {
        let (mut files, mut size) = (BTreeMap::new(), 0);
        for listed in project.files_in(source) {
            let listed = listed?;
            if !belongs_in_a_copy(&listed.name) {
                continue;
            }
            if !belongs_in_a_copy(listed.path.file_name()) {
                let error =
                    format!("{source}/{}: this link leads to a file of secrets", listed.name);
                return Err(Error::new(error).hint("remove the link"));
            }
            let Some((bytes, metadata)) = project.tree.read_with_metadata(&listed.path)? else {
                continue;
            };
            size += bytes.len();
            if size > MAX_BYTES {
                let error = Error::new(format!("{source}: a skill is limited to 64 MiB"));
                return Err(error.hint("move its large files out, or have git ignore them"));
            }
            let is_executable = platform::is_executable(&metadata);
            let file = SkillFile::new(&listed.name, listed.path, &bytes.into(), is_executable);
            files.insert(listed.name, file);
        }
        Ok(Self { source: source.clone(), files })
    }

    /// Checks what the strictest agents ask of a skill in a folder called `name`.
    pub fn validate(&self, name: &str) -> Result<()> {
        let Some((_, file)) = self.files.iter().find(|(path, _)| &***path == SKILL_MD) else {
            let error =
                Error::new(format!("{}: the skill has no {SKILL_MD} that git lists", self.source));
            return Err(error.hint("give its main file that name, with these capitals"));
        };
        check(&file.bytes, name).map_err(|fault| fault.locate(&file.source, &file.bytes))
    }

    /// The files that only one of the two has, or that differ.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let is_alike = |path: &RelPath| match (self.files.get(path), other.files.get(path)) {
            (Some(one), Some(two)) => {
                one.hash == two.hash && one.is_executable == two.is_executable
            }
            _ => false,
        };
        let only_theirs = other.files.keys().filter(|path| !self.files.contains_key(*path));
        let paths = self.files.keys().chain(only_theirs);
        paths.filter(|path| !is_alike(path)).map(ToString::to_string).collect()
    }
}

/// Markdown is compared by what it says, since formatters rewrite it. Any other file is exact.
pub fn file_hash(bytes: &[u8], is_markdown: bool) -> ContentHash {
    if is_markdown { meaning::of_markdown_file(bytes) } else { meaning::of_file(bytes) }
}

/// A file of secrets stays where it is, even if git does not ignore it.
pub(super) fn belongs_in_a_copy(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let is_sample =
        [".example", ".sample", ".template", ".dist"].iter().any(|end| name.ends_with(end));
    let is_secrets =
        name.ends_with(".env") || name.starts_with(".env.") || SECRET_FILES.contains(&&name[..]);
    !is_secrets || is_sample
}

/// The name in the front matter of a `SKILL.md`, if that has a description too, as every agent needs.
pub(super) fn stated_name(bytes: &[u8]) -> Option<String> {
    let front = FrontMatter::parse_leniently(host::utf8(bytes).ok()?).ok()?;
    front.text("description").and(front.text("name")).map(Into::into)
}

fn check(bytes: &[u8], folder: &str) -> Parsed<()> {
    let front = FrontMatter::parse(host::utf8(bytes)?).map_err(|f| f.or_merge_conflict(bytes))?;
    let at = |key: &str| front.get(key).map_or(0, |key| key.offset);
    let (Some(name), Some(description)) = (front.text("name"), front.text("description")) else {
        let key = if front.text("name").is_none() { "name" } else { "description" };
        let hint = format!(
            "start the file with the lines `---`, `name: {folder}`, `description: when to use it` and `---`"
        );
        return Err(Fault::new(
            at(key),
            format!("the skill has no `{key}`, so agents drop it"),
            hint,
        ));
    };
    let is_word = |word: &str| {
        !word.is_empty()
            && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    if name.len() > MAX_NAME_CHARS || !name.split('-').all(is_word) {
        let hint = "use up to 64 lower-case letters, digits and single hyphens, for its folder too";
        return Err(Fault::new(at("name"), "not every agent accepts this name of a skill", hint));
    }
    if name != folder {
        let cause = format!("the skill is named `{name}`, but its folder `{folder}`");
        return Err(Fault::new(at("name"), cause, "make the two the same, as some agents insist"));
    }
    if !(1..=MAX_DESCRIPTION_CHARS).contains(&description.trim().chars().count()) {
        let cause = "a description must have 1 to 1,024 characters, or agents drop the skill";
        return Err(Fault::new(at("description"), cause, "say in brief when to use the skill"));
    }
    Ok(())
}
