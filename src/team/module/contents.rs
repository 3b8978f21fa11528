//! The servers, rules and skills in a module's files. It is pure.

use std::collections::{BTreeMap, HashSet};

use super::files::ModuleFiles;
use super::layout::{self, MANIFEST};
use crate::config::folders::SKILL_MD;
use crate::config::servers::{self, DeclaredServer};
use crate::config::{self, Name, RULES_KEY, modules};
use crate::error::{Error, Result};
use crate::project::{RelPath, folders_above};
use crate::team::names::{is_reserved, same_name};
use crate::team::skill::{self, SkillFile};
use crate::team::{ResourceId, ResourceKind, Rule, Skill, rule};
use crate::text::{nearest, some_of};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

#[derive(Debug)]
pub struct Module {
    pub name: Name,
    pub files: ModuleFiles,
    pub servers: BTreeMap<Name, DeclaredServer>,
    /// Their sources are the files of the project's copy, which need not be there yet.
    pub rules: BTreeMap<Name, Rule>,
    pub skills: BTreeMap<Name, Skill>,
    /// A sentence on each skill that is left out or that not every agent will take, and on files of Git LFS.
    pub remarks: Vec<String>,
}

impl Module {
    pub fn parse(name: &Name, files: ModuleFiles) -> Result<Self> {
        let home = modules::copy_path(name);
        let mut servers = None;
        if let Some(manifest) = files.get(MANIFEST) {
            servers = read_servers(&format!("{home}/{MANIFEST}"), &manifest.bytes)?;
        }
        let rules = read_rules(&home, &files)?;
        let (skills, mut flaws) = read_skills(&home, &files)?;
        if servers.is_none() && rules.is_empty() && skills.is_empty() {
            return Err(flaws.pop().map_or_else(layout::no_module, |(flaw, _)| flaw));
        }
        let remarks = flaws.iter().map(|(flaw, result)| format!("{}; {result}", flaw.message));
        let remarks = remarks.chain(remark_on_lfs(&home, &files)).collect();
        let (name, servers) = (name.clone(), servers.unwrap_or_default());
        Ok(Self { name, files, servers, rules, skills, remarks })
    }

    pub fn resources(&self) -> impl Iterator<Item = ResourceId> {
        let servers = self.servers.keys().map(|name| ResourceKind::Server.named(name));
        let rules = self.rules.keys().map(|name| ResourceKind::Rule.named(name));
        servers.chain(rules).chain(self.skills.keys().map(|name| ResourceKind::Skill.named(name)))
    }
}

/// Git LFS fills its files in with a filter, and a fetch runs none.
fn remark_on_lfs(home: &RelPath, files: &ModuleFiles) -> Option<String> {
    let pointers = files.iter().filter(|(_, file)| file.bytes.starts_with(LFS_POINTER));
    let paths: Vec<_> = pointers.map(|(path, _)| path.to_string()).collect();
    if paths.is_empty() {
        return None;
    }
    Some(format!(
        "{home} has only Git LFS's pointer for {}; to get the content, give a clone's folder as the source, without --ref",
        some_of(&paths, 3)
    ))
}

/// `None` if the file has no `servers`. Other keys, such as a description, are the authors' own.
fn read_servers(path: &str, bytes: &[u8]) -> Result<Option<BTreeMap<Name, DeclaredServer>>> {
    let whole = config::document(bytes).and_then(|document| {
        // Asking for the section finds any name that is in it twice.
        document.get(&[servers::KEY])?;
        document.get(&[])
    });
    let Some(whole) = whole.map_err(|fault| fault.locate(path, bytes))? else { return Ok(None) };
    for (key, _) in whole.value.as_object().into_iter().flatten() {
        if key != servers::KEY && nearest(key, [servers::KEY, "mcpServers"]).is_some() {
            let error = Error::new(format!("{path}: `{key}` is not read"));
            return Err(error.hint("call the key `servers`"));
        }
    }
    let Some(declared) = whole.value.get(servers::KEY) else { return Ok(None) };
    let parsed = servers::parse_all(declared);
    parsed.map(Some).map_err(|problem| config::locate_server_problem(path, bytes, &problem))
}

fn read_rules(home: &RelPath, files: &ModuleFiles) -> Result<BTreeMap<Name, Rule>> {
    let mut rules: BTreeMap<Name, Rule> = BTreeMap::new();
    let mut by_folded_name = BTreeMap::new();
    for (path, file) in files {
        let Some(within) = path.below(RULES_KEY) else { continue };
        let source = home.join(path);
        let name = rule::checked_name(rule::name_of(&within), &source)?;
        let rule = Rule::of(&source, &file.bytes, rule::form_by_ending(path))?;
        rule.refuse_on_request()?;
        if let Some(first) = by_folded_name.insert(name.to_lowercase(), source.clone()) {
            return Err(same_name("rules", &name, &first, &source));
        }
        rules.insert(name, rule);
    }
    Ok(rules)
}

/// What is wrong with a skill, and what follows from that.
type Flaw = (Error, &'static str);

/// Nobody can mend a stranger's skill, so a flaw in one does not cost the whole module.
fn read_skills(home: &RelPath, files: &ModuleFiles) -> Result<(BTreeMap<Name, Skill>, Vec<Flaw>)> {
    let folders: HashSet<_> = files.keys().filter_map(|path| layout::skill_folder(path)).collect();
    let mut by_folder: BTreeMap<RelPath, BTreeMap<_, _>> = BTreeMap::new();
    for (path, file) in files {
        // The outermost folder is the skill, and may have others in it as examples.
        if let Some(folder) = folders_above(path).find(|folder| folders.contains(folder))
            && let Some((folder, within)) = RelPath::exact(folder).zip(path.below(folder))
        {
            let file = SkillFile::new(&within, home.join(path), &file.bytes, file.is_executable);
            by_folder.entry(home.join(&folder)).or_default().insert(within, file);
        }
    }
    let (mut skills, mut flaws) = (BTreeMap::<Name, Skill>::new(), Vec::new());
    for (source, files) in by_folder {
        let skill = Skill { source, files };
        // Agents insist that a skill's folder has its name, so its copies go by the front matter.
        let stated = skill.files.get(SKILL_MD).and_then(|file| skill::stated_name(&file.bytes));
        let candidates = [stated.as_deref().unwrap_or_default(), skill.source.file_name()];
        let name = candidates.into_iter().find_map(Name::parse);
        let flaw = skill.validate(name.as_deref().unwrap_or_default()).err();
        match name {
            Some(name) if name.is_reserved() => {
                flaws.push((is_reserved(&skill.source), "it is left out"));
            }
            Some(name) if stated.is_some() => {
                if let Some(first) = skills.get(&name) {
                    return Err(same_name("skills", &name, &first.source, &skill.source));
                }
                flaws.extend(flaw.map(|flaw| (flaw, "it is copied for the agents that take it")));
                skills.insert(name, skill);
            }
            _ => flaws.extend(flaw.map(|flaw| (flaw, "it is left out"))),
        }
    }
    Ok((skills, flaws))
}
