//! What the projects of a report have in common, so that each change and each remark is read once.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::groups::{self, PlanEntry, ResourceChanges};
use crate::error::Error;
use crate::reconcile::report::{LeftOut, ProjectOutcome, ProjectReport, Report, Summary};
use crate::text::{count, some_of};

const MOST_PROJECTS_NAMED: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum PlanProblem<'a> {
    Failure(Error),
    Warning(&'a str),
}

/// Each distinct item of several lists, with the positions of the lists that have it.
pub fn shared<T: Clone + Eq + Hash>(
    lists: impl Iterator<Item = impl IntoIterator<Item = T>>,
) -> Vec<(T, Vec<usize>)> {
    let (mut items, mut positions) = (Vec::<(T, Vec<usize>)>::new(), HashMap::new());
    for (owner, list) in lists.enumerate() {
        for item in list {
            let position = *positions.entry(item.clone()).or_insert(items.len());
            if position == items.len() {
                items.push((item, Vec::new()));
            }
            if items[position].1.last() != Some(&owner) {
                items[position].1.push(owner);
            }
        }
    }
    items
}

/// "all 50 projects", "all but api, web" or "api, web", for the ascending positions in `chosen`.
pub fn some_of_all(names: &[&str], chosen: &[usize]) -> String {
    let others = names.len() - chosen.len();
    if others == 0 && names.len() > 2 {
        return format!("all {}", count(names.len(), "project"));
    }
    if chosen.len() > MOST_PROJECTS_NAMED && others <= MOST_PROJECTS_NAMED {
        let rest = (0..names.len()).filter(|index| chosen.binary_search(index).is_err());
        return format!(
            "all but {}",
            rest.map(|index| names[index]).collect::<Vec<_>>().join(", ")
        );
    }
    some_of(&chosen.iter().map(|&index| names[index]).collect::<Vec<_>>(), MOST_PROJECTS_NAMED)
}

pub fn names(report: &Report) -> Vec<&str> {
    report.projects.iter().map(|project| &project.root[..]).collect()
}

pub fn problems(report: &Report) -> Vec<(PlanProblem<'_>, Vec<usize>)> {
    shared(report.projects.iter().map(|project| match &project.outcome {
        ProjectOutcome::Failed { error, hint } => {
            vec![PlanProblem::Failure(Error { hint: hint.clone(), ..Error::new(error) })]
        }
        ProjectOutcome::Planned(summary) => {
            summary.warnings.iter().map(|text| PlanProblem::Warning(text)).collect()
        }
    }))
}

pub fn notices(report: &Report) -> Vec<(&String, Vec<usize>)> {
    shared(summaries(report).map(|summary| summary.into_iter().flat_map(|own| &own.notices)))
}

pub fn left_out(report: &Report) -> Vec<(String, Vec<usize>)> {
    let words = |LeftOut { kind, name, reason }: &LeftOut| format!("{kind} {name}: {reason}");
    shared(
        summaries(report)
            .map(|summary| summary.into_iter().flat_map(|own| &own.left_out).map(words)),
    )
}

fn summaries(report: &Report) -> impl Iterator<Item = Option<&Summary>> {
    report.projects.iter().map(ProjectReport::summary)
}

/// The entries of all projects, in the order of one project's. A change to a team's resource is the
/// same change wherever each project's agents need it.
pub fn entries(report: &Report) -> Vec<PlanEntry<'_>> {
    let (mut singles, mut single_at) = (Vec::new(), HashMap::new());
    let (mut groups, mut part_at) = (BTreeMap::new(), HashMap::new());
    for (project, summary) in summaries(report).enumerate() {
        for entry in groups::entries(summary.map_or(&[], |own| &own.changes), project) {
            match entry {
                PlanEntry::Single(change, _) => {
                    let words = (&change.reason, &change.diff, &change.backup);
                    let key = (&change.path, &change.resource, change.action, words);
                    let position = *single_at.entry(key).or_insert(singles.len());
                    if position == singles.len() {
                        singles.push((change, Vec::new()));
                    }
                    singles[position].1.push(project);
                }
                PlanEntry::Group(ResourceChanges { resource, source, highlights, parts }) => {
                    let empty = ResourceChanges {
                        resource,
                        source,
                        highlights: Vec::new(),
                        parts: Vec::new(),
                    };
                    let group = groups.entry((resource, source)).or_insert(empty);
                    for highlight in highlights {
                        if !group.highlights.contains(&highlight) {
                            group.highlights.push(highlight);
                        }
                    }
                    for part in parts {
                        let key = (resource, source, part.identity());
                        let position = *part_at.entry(key).or_insert(group.parts.len());
                        match group.parts.get_mut(position) {
                            Some(known) => known.absorb(part),
                            None => group.parts.push(part),
                        }
                    }
                }
            }
        }
    }
    let singles = singles.into_iter().map(|(change, projects)| PlanEntry::Single(change, projects));
    let mut entries: Vec<_> = singles.chain(groups.into_values().map(PlanEntry::Group)).collect();
    // The config records all the rest, so it comes last.
    entries.sort_by_key(
        |entry| matches!(entry, PlanEntry::Single(change, _) if change.resource == "config"),
    );
    entries
}
