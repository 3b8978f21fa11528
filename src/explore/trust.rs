//! Which projects may send code where.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::provider::Endpoint;
use crate::approvals::{Approvals, Subject};
use crate::error::{Error, Result};
use crate::platform;

/// A place off this machine that one project's code would go to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Destination {
    pub project: PathBuf,
    pub endpoint: String,
    /// Set where the endpoint relays this model's requests to yet another host.
    pub cloud_model: Option<String>,
}

impl Destination {
    pub fn host(root: &Path, endpoint: &Endpoint) -> Self {
        Self { project: root.to_path_buf(), endpoint: endpoint.to_string(), cloud_model: None }
    }

    pub fn cloud(root: &Path, endpoint: &Endpoint, model: &str) -> Self {
        Self { cloud_model: Some(model.to_owned()), ..Self::host(root, endpoint) }
    }

    pub fn require_approval(&self) -> Result<()> {
        if approvals_of(&self.project).is_ok_and(|approvals| approvals.has(&self.key())) {
            return Ok(());
        }
        Err(Error::new(format!("{self} is off this machine and not approved for this project"))
            .hint("if this project's code may go there, the user can run `grove-explore trust`"))
    }

    pub fn approve(&self) -> Result<()> {
        // Only the file's name counts. Its text tells a person what it stands for.
        let text = json!({
            "version": 1,
            "project": platform::slashed(&self.project),
            "endpoint": self.endpoint,
            "cloud_model": self.cloud_model,
        });
        approvals_of(&self.project)?.write(&self.key(), &text)
    }

    fn key(&self) -> String {
        json!([self.endpoint, self.cloud_model]).to_string()
    }
}

impl Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cloud_model {
            Some(model) => write!(f, "the cloud model {model} (through {})", self.endpoint),
            None => f.write_str(&self.endpoint),
        }
    }
}

/// Withdraws every approval of a project, and says whether there was any.
pub fn revoke(root: &Path) -> Result<bool> {
    approvals_of(root)?.revoke()
}

fn approvals_of(root: &Path) -> Result<Approvals> {
    Approvals::of(root, Subject::ModelServers)
}
