//! What a project's agents have today, whoever wrote it: `audit` shows it, and `import` declares it.
//!
//! `survey` reads every agent's version of each server, rule and skill. `table` compares them, and
//! `import` turns those that agree into a request for the reconciler. Nothing here writes.

mod finding;
mod import;
mod instruction_files;
mod instructions;
pub mod render;
mod survey;
mod table;

use std::path::Path;

use serde::Serialize;

use crate::config::Config;
use crate::error::Result;
use crate::reconcile;
use finding::{AuditCheck, AuditFinding};
pub use import::{Choices, Dispute, Import};
use survey::Survey;
use table::AuditRow;

#[derive(Debug, Serialize)]
pub struct Audit {
    pub agents: Vec<&'static str>,
    pub resources: Vec<AuditRow>,
    /// The files that every agent reads at its start. They may differ on purpose, so they are no drift.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<AuditRow>,
    pub findings: Vec<AuditFinding>,
    /// Agents' files of kinds that grove does not manage.
    pub unmanaged: Vec<String>,
}

impl Audit {
    pub fn of(root: &Path) -> Result<Self> {
        let tree = reconcile::open(root)?;
        let (config, fault) = match Config::load(&tree) {
            Ok(config) => (config, None),
            Err(error) => (Config::default(), Some(error)),
        };
        let survey = Survey::take(&tree, &config)?;
        let mut findings = survey.findings.clone();
        findings.extend(fault.map(|error| AuditCheck::Invalid.found(error.message)));
        findings.extend(instructions::findings(&tree, &survey));
        findings.sort_by_key(|finding| finding.check);
        findings.dedup();
        Ok(Self {
            agents: survey.agents.iter().map(|agent| agent.name).collect(),
            resources: table::rows(&survey),
            instructions: instructions::row(&survey),
            findings,
            unmanaged: survey.unmanaged,
        })
    }

    pub fn drifted(&self) -> usize {
        self.resources.iter().filter(|row| row.has_drift()).count()
    }

    pub fn problems(&self) -> usize {
        self.findings.iter().filter(|finding| finding.check.is_problem()).count()
    }
}
