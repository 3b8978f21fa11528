//! A plan as people and programs see it. Text and Markdown are rendered from the value that JSON prints.

use serde::Serialize;

use crate::config::Mode;
use crate::error::Error;
use crate::project::RelPath;
use crate::team::{ResourceId, ResourceKind};

#[derive(Debug, Serialize)]
pub struct Report {
    format_version: u32,
    pub projects: Vec<ProjectReport>,
}

#[derive(Debug, Serialize)]
pub struct ProjectReport {
    pub root: String,
    /// The folder as text output names it; `None` for the working folder.
    #[serde(skip)]
    pub place: Option<String>,
    #[serde(flatten)]
    pub outcome: ProjectOutcome,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum ProjectOutcome {
    Planned(Summary),
    Failed {
        error: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        hint: Option<String>,
    },
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Summary {
    /// The declared mode; none in a new project.
    pub from: Option<Mode>,
    /// None when destroying.
    pub to: Option<Mode>,
    pub agents: Vec<&'static str>,
    pub changes: Vec<Change>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub applied: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Change {
    pub path: String,
    pub resource: String,
    pub action: Action,
    pub reason: String,
    /// A unified diff of grove's own fragment, with nothing of the file around it.
    pub diff: String,
    /// For a conflict.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ways_out: Vec<String>,
    /// Where the file is saved first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backup: Option<String>,
    /// The change only re-creates, in this clone, a file that git ignores.
    #[serde(skip)]
    pub is_local: bool,
    #[serde(flatten)]
    pub team: Option<TeamChange>,
}

/// What a change has besides, if it is to one of the team's resources.
#[derive(Debug, Clone, Serialize)]
pub struct TeamChange {
    #[serde(flatten)]
    pub resource: ResourceId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<RelPath>,
    /// What a reviewer must not overlook, such as a new command.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<String>,
    /// The diff in no agent's spelling, so that a plan can show it once for all of them.
    #[serde(skip)]
    pub gist: String,
}

/// Something that `import` found, and does not declare.
#[derive(Debug, Clone, Serialize)]
pub struct LeftOut {
    pub kind: ResourceKind,
    pub name: String,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Delete,
    /// Put on record what is already as wanted.
    Adopt,
    /// Take off the record what is already gone.
    Forget,
    Conflict,
}

/// How a project stands, from the least to the most in need of attention.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    UpToDate,
    Applied,
    Pending,
    Conflict,
    Failed,
}

impl Report {
    pub fn new(projects: Vec<ProjectReport>) -> Self {
        Self { format_version: 1, projects }
    }

    pub fn status(&self) -> Status {
        self.projects.iter().map(ProjectReport::status).max().unwrap_or(Status::UpToDate)
    }
}

impl ProjectReport {
    pub fn new(root: String, place: Option<String>, summary: Result<Summary, Error>) -> Self {
        let failed =
            |error: Error| ProjectOutcome::Failed { error: error.message, hint: error.hint };
        Self { root, place, outcome: summary.map_or_else(failed, ProjectOutcome::Planned) }
    }

    pub fn summary(&self) -> Option<&Summary> {
        match &self.outcome {
            ProjectOutcome::Failed { .. } => None,
            ProjectOutcome::Planned(summary) => Some(summary),
        }
    }

    pub fn status(&self) -> Status {
        match &self.outcome {
            ProjectOutcome::Failed { .. } => Status::Failed,
            ProjectOutcome::Planned(summary) => summary.status(),
        }
    }
}

impl Summary {
    pub fn status(&self) -> Status {
        match self {
            _ if self.changes.is_empty() => Status::UpToDate,
            _ if self.conflicts().next().is_some() => Status::Conflict,
            Self { applied: true, .. } => Status::Applied,
            _ => Status::Pending,
        }
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.action == Action::Conflict)
    }

    /// For review, where a checkout's lack of an ignored file is not drift.
    pub fn without_local_changes(mut self) -> Self {
        for change in self.changes.extract_if(.., |change| change.is_local) {
            let (path, _) = change.place();
            let notice = format!(
                "{path} is absent and ignored by git, which is not drift; `grove apply` creates it here"
            );
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
        self
    }
}

impl Change {
    pub fn new(
        path: &str,
        resource: &str,
        action: Action,
        reason: impl Into<String>,
        diff: String,
    ) -> Self {
        let (path, resource, reason) = (path.into(), resource.into(), reason.into());
        Self {
            path,
            resource,
            action,
            reason,
            diff,
            ways_out: Vec::new(),
            backup: None,
            is_local: false,
            team: None,
        }
    }

    /// The file, or the copy of a team's skill and the file within it.
    pub fn place(&self) -> (&str, Option<&str>) {
        if let Some(TeamChange { resource: ResourceId { kind: ResourceKind::Skill, name }, .. }) =
            &self.team
            && let Some((_, file)) = self.path.split_once(&format!("skills/{name}/"))
        {
            return (&self.path[..self.path.len() - file.len() - 1], Some(file));
        }
        (&self.path, None)
    }
}
