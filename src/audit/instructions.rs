//! The text that each agent reads at its start: whether all get the same, and get it once.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bstr::ByteSlice;

use super::instruction_files::telling_lines;
use super::survey::{ResourceDefinition, ResourceKey, Survey};
use super::table::{AuditCell, AuditRow, CellState};
use super::{AuditCheck, AuditFinding};
use crate::config::agents::{BLOCK_FILES, CLAUDE_MD};
use crate::config::shadowing;
use crate::project::Tree;
use crate::reconcile::Outlook;
use crate::team::rule_file::RuleScope;
use crate::team::{ResourceKind, generators};
use crate::text::{count, distinct};

/// `None` if no agent has any instructions.
pub fn row(survey: &Survey) -> Option<AuditRow> {
    let texts: Vec<BTreeSet<_>> = survey
        .instructions
        .iter()
        .map(|(_, files)| files.iter().flat_map(|file| &file.users_lines).collect())
        .collect();
    let support = |text: &&BTreeSet<_>| texts.iter().filter(|other| other == text).count();
    let reference = texts.iter().rev().filter(|text| !text.is_empty()).max_by_key(support)?;
    let mut cells = Vec::new();
    for ((agent, files), text) in survey.instructions.iter().zip(&texts) {
        let (state, fields) = match text {
            _ if text.is_empty() => (CellState::Missing, Vec::new()),
            _ if text == reference => (CellState::Same, Vec::new()),
            _ => (CellState::Different, vec!["text".into()]),
        };
        let paths = files.iter().map(|file| file.path.clone()).collect();
        cells.push(AuditCell { agent: agent.name, state, fields, paths });
    }
    let files = survey
        .instructions
        .iter()
        .flat_map(|(_, files)| files)
        .filter(|file| !file.users_lines.is_empty());
    let name = distinct(files.map(|file| &file.path[..])).join(", ");
    Some(AuditRow {
        kind: ResourceKind::Rule,
        name,
        declared: false,
        agents: cells,
        notes: Vec::new(),
    })
}

pub fn findings(tree: &Tree, survey: &Survey) -> Vec<AuditFinding> {
    let outlook = Outlook::now(tree);
    let mut findings = loaded_twice(survey);
    for (agent, files) in &survey.instructions {
        let reads = |name: &str| files.iter().any(|file| file.path == outlook.file(name).path);
        let has_text =
            |name: &str| !telling_lines(&outlook.file(name).bytes().to_str_lossy()).is_empty();
        let hidden = match outlook.rival_of(agent) {
            Some(rival) => Some((rival, agent.instructions)),
            None => shadowing::fallback(agent).map(|file| (agent.instructions, file)),
        };
        let is_lost = |name: &str| {
            let lines = telling_lines(&outlook.file(name).bytes().to_str_lossy());
            lines.iter().any(|line| files.iter().all(|file| !file.lines.contains(line)))
        };
        // Claude Code's own file is for Claude Code, so the others miss nothing that was meant for them.
        if let Some((first, second)) = hidden
            && second != CLAUDE_MD
            && has_text(second)
            && !reads(second)
            && is_lost(second)
        {
            findings.push(
                AuditCheck::Hidden.found(format!("{first} hides {second} from {}", agent.title)),
            );
        }
        if outlook.file(agent.instructions).is_behind_text_link {
            findings.push(
                AuditCheck::Invalid.found(format!(
                    "{} is a link that was checked out as text",
                    agent.instructions
                )),
            );
        }
    }
    for name in BLOCK_FILES.into_iter().rev() {
        let file = outlook.file(name);
        if file.path != name {
            findings.push(AuditCheck::Shared.found(format!("{name} links to {}", file.path)));
        } else if let Some(other) =
            file.imports().iter().find(|path| BLOCK_FILES.contains(&&path[..]))
        {
            findings.push(AuditCheck::Shared.found(format!("{name} imports {other}")));
        }
    }
    for path in distinct(BLOCK_FILES.iter().rev().map(|name| outlook.file(name).path.clone())) {
        if let Some(bytes) = &outlook.file(&path).content {
            let cause = generators::of_file(tree, ResourceKind::Rule, &path, bytes);
            findings.extend(cause.map(|cause| AuditCheck::Generated.found(cause)));
        }
    }
    findings
}

fn loaded_twice(survey: &Survey) -> Vec<AuditFinding> {
    let mut titles_by_repeat: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (agent, files) in &survey.instructions {
        let mut texts: Vec<_> = files.iter().map(|file| (&file.path, file.lines.clone())).collect();
        for (ResourceKey { name, .. }, item) in &survey.items {
            let mut scoped = Vec::new();
            for version in item.versions.iter().filter(|version| version.readers.contains(agent)) {
                match &version.definition {
                    _ if files.iter().any(|file| file.path == version.path) => {}
                    Ok(ResourceDefinition::Rule(rule)) if rule.scope == RuleScope::Always => {
                        texts.push((&version.path, telling_lines(&rule.body)));
                    }
                    Ok(ResourceDefinition::Rule(rule)) if rule.is_scoped() => {
                        scoped.push(&version.path[..])
                    }
                    _ => {}
                }
            }
            if scoped.len() > 1 {
                let repeat = format!("the rule {name} twice, from {}", scoped.join(" and "));
                titles_by_repeat.entry(repeat).or_default().push(agent.title);
            }
        }
        let (mut first_seen, mut shared) = (HashMap::new(), BTreeMap::<_, usize>::new());
        for (path, lines) in &texts {
            for line in lines {
                let first = *first_seen.entry(line).or_insert(*path);
                if first != *path {
                    *shared.entry((first, *path)).or_default() += 1;
                }
            }
        }
        for ((first, second), lines) in shared {
            let repeat = format!("{} twice, from {first} and {second}", count(lines, "line"));
            titles_by_repeat.entry(repeat).or_default().push(agent.title);
        }
    }
    let finding = |(repeat, titles): (String, Vec<&str>)| {
        let verb = if titles.len() == 1 { "loads" } else { "load" };
        AuditCheck::Twice.found(format!("{} {verb} {repeat}", titles.join(", ")))
    };
    titles_by_repeat.into_iter().map(finding).collect()
}
