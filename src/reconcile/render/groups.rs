//! The changes of a plan, gathered by resource, so that a text for many files is read once.

use std::collections::{BTreeMap, BTreeSet};

use crate::config::FOLDER;
use crate::reconcile::report::{Action, Change, TeamChange};
use crate::team::ResourceId;
use crate::text::{count, distinct, some_of};

const MOST_FILES_NAMED: usize = 8;

pub enum PlanEntry<'a> {
    /// A change to something of grove's own, with the positions in the report of the projects that get it.
    Single(&'a Change, Vec<usize>),
    Group(ResourceChanges<'a>),
}

/// All changes to one of the team's resources.
pub struct ResourceChanges<'a> {
    pub resource: &'a ResourceId,
    pub source: Option<&'a str>,
    pub highlights: Vec<&'a str>,
    pub parts: Vec<AlikeChanges<'a>>,
}

/// Those of them that do the same, each in its own place.
pub struct AlikeChanges<'a> {
    pub action: Action,
    pub diffs: Vec<String>,
    pub projects: Vec<usize>,
    changes: Vec<&'a Change>,
}

/// One project's changes: grove's own, and then the team's resources by kind and name.
pub fn entries(changes: &[Change], project: usize) -> Vec<PlanEntry<'_>> {
    let mut by_resource: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut entries = Vec::new();
    for change in changes {
        match &change.team {
            Some(team) => by_resource.entry(&team.resource).or_default().push((change, team)),
            None => entries.push(PlanEntry::Single(change, vec![project])),
        }
    }
    entries.extend(
        by_resource
            .into_iter()
            .map(|(resource, changes)| PlanEntry::Group(group(resource, &changes, project))),
    );
    entries
}

fn group<'a>(
    resource: &'a ResourceId,
    changes: &[(&'a Change, &'a TeamChange)],
    project: usize,
) -> ResourceChanges<'a> {
    let mut parts: Vec<AlikeChanges<'_>> = Vec::new();
    for &(change, team) in changes {
        let (_, file) = change.place();
        let diff = match file {
            Some(file) if !team.gist.is_empty() => format!("{file}:\n{}", team.gist),
            _ => team.gist.clone(),
        };
        // A skill's files differ, and still make one part. Each of its conflicts has its own ways out.
        let fits = |part: &AlikeChanges<'_>| {
            part.action == change.action
                && part.changes[0].reason == change.reason
                && (file.is_some() || part.diffs.first().map_or("", |own| own) == diff)
        };
        let part = match parts.iter().position(fits) {
            Some(index) => &mut parts[index],
            None => parts.push_mut(AlikeChanges {
                action: change.action,
                diffs: Vec::new(),
                projects: vec![project],
                changes: Vec::new(),
            }),
        };
        part.changes.push(change);
        if !diff.is_empty() && !part.diffs.contains(&diff) {
            part.diffs.push(diff);
        }
    }
    parts.sort_by_key(|part| part.action != Action::Adopt);
    let highlights =
        distinct(changes.iter().flat_map(|(_, team)| &team.highlights).map(|text| &text[..]));
    let source = changes.iter().find_map(|(_, team)| team.source.as_deref());
    ResourceChanges { resource, source, highlights, parts }
}

impl PlanEntry<'_> {
    /// What must stay longest when a plan is cut short: a conflict, and then a highlight.
    pub fn urgency(&self) -> (bool, bool) {
        match self {
            Self::Single(change, _) => (change.action == Action::Conflict, false),
            Self::Group(group) => {
                (group.action() == Action::Conflict, !group.highlights.is_empty())
            }
        }
    }
}

impl ResourceChanges<'_> {
    pub fn action(&self) -> Action {
        let has = |action| self.parts.iter().any(|part| part.action == action);
        match (has(Action::Create), has(Action::Delete)) {
            _ if has(Action::Conflict) => Action::Conflict,
            _ if has(Action::Update) => Action::Update,
            (true, true) => Action::Update,
            (true, false) => Action::Create,
            (false, true) => Action::Delete,
            (false, false) => self.parts[0].action,
        }
    }

    pub fn projects(&self) -> Vec<usize> {
        let all: BTreeSet<_> = self.parts.iter().flat_map(|part| &part.projects).copied().collect();
        all.into_iter().collect()
    }

    pub fn places(&self) -> Vec<&str> {
        distinct(self.parts.iter().flat_map(|part| &part.changes).map(|change| change.place().0))
    }

    pub fn reasons(&self) -> Vec<&str> {
        distinct(self.parts.iter().map(|part| &part.changes[0].reason[..]))
    }
}

impl<'a> AlikeChanges<'a> {
    /// The same for two projects' parts that do the same, wherever they do it.
    pub fn identity(&self) -> (Action, &'a str, Vec<String>, Vec<&'a str>) {
        (self.action, &self.changes[0].reason, self.diffs.clone(), self.files())
    }

    /// Takes in another project's part of the same identity.
    pub fn absorb(&mut self, other: Self) {
        self.projects.extend(other.projects);
        self.projects.dedup();
        self.changes.extend(other.changes);
    }

    /// The files within a skill.
    fn files(&self) -> Vec<&'a str> {
        let files: BTreeSet<_> =
            self.changes.iter().filter_map(|change| change.place().1).collect();
        files.into_iter().collect()
    }

    /// "in AGENTS.md, CLAUDE.md", or "2 files in .claude/skills/release: SKILL.md, bump.sh".
    pub fn whereabouts(&self) -> String {
        let places = distinct(self.changes.iter().map(|change| change.place().0)).join(", ");
        let files = self.files();
        match files.len() {
            0 => format!("in {places}"),
            number if matches!(self.action, Action::Adopt | Action::Forget) => {
                format!("{} in {places}", count(number, "file"))
            }
            number => format!(
                "{} in {places}: {}",
                count(number, "file"),
                some_of(&files, MOST_FILES_NAMED)
            ),
        }
    }

    /// The reason, unless the heading says it all, and where the backups go.
    pub fn comments(&self) -> Vec<String> {
        let first = self.changes[0];
        let is_plain = first.action == Action::Adopt || first.reason.ends_with("is declared");
        let mut comments = if is_plain { Vec::new() } else { vec![first.reason.clone()] };
        let backups: BTreeSet<_> =
            self.changes.iter().filter_map(|change| change.backup.as_deref()).collect();
        match &Vec::from_iter(backups)[..] {
            [] => {}
            [only] => comments.push(format!("the file is first saved as {only}")),
            many => comments.push(format!(
                "{} are first saved under {FOLDER}/backups/",
                count(many.len(), "file")
            )),
        }
        comments
    }

    pub fn ways_out(&self) -> Vec<String> {
        let ways =
            distinct(self.changes.iter().flat_map(|change| &change.ways_out).map(|way| &way[..]));
        ways.into_iter().map(Into::into).collect()
    }
}
