//! Findings about the project's files: drift, and content that is there but that no agent would see.

use std::path::Path;

use super::{Finding, Health};
use crate::config::settings::{self, value_at};
use crate::config::{Mode, modules};
use crate::reconcile::report::Action;
use crate::reconcile::{
    EffectiveSettings, GROOVE_CONFIG, Obstacle, ObstacleSubject, Plan, Severity,
};

pub fn examine(plan: &Plan) -> Vec<Finding> {
    let mut findings = drift(plan);
    findings.extend(plan.obstacles.iter().map(finding));
    let is_in_order = |finding: &Finding| {
        matches!(finding.check, "entry" | "hooks" | "leak")
            || matches!(finding.status, Health::Ok | Health::Info)
    };
    let has_block = !matches!(plan.summary.to, Some(Mode::Grammars | Mode::Team));
    if has_block && findings.iter().all(is_in_order) {
        findings.push(Finding::new("instructions", Health::Ok, "each agent finds the block"));
    }
    let ignored = plan.config.ignore();
    if !ignored.is_empty() {
        findings.push(Finding::new(
            "plan",
            Health::Info,
            format!("ignored, and so not checked: {}", ignored.join(", ")),
        ));
    }
    findings
}

fn drift(plan: &Plan) -> Vec<Finding> {
    let changes = plan.summary.changes.iter().map(|change| {
        let (state, fix) = match change.action {
            // A module's copy cannot be forced back without its source.
            Action::Conflict if change.path.starts_with(modules::FOLDER) => {
                ("is in conflict", "`grove plan` shows the ways out")
            }
            Action::Conflict => {
                ("is in conflict", "`grove plan` shows the ways out; one is `grove apply --force`")
            }
            _ => ("has a change pending", "run `grove apply`"),
        };
        let (path, _) = change.place();
        let resource = change.team.as_ref().map(|team| format!("the {} in ", team.resource));
        let message = format!("{}{path} {state}: {}", resource.unwrap_or_default(), change.reason);
        Finding::new("plan", Health::Broken, message).fix(fix)
    });
    // The files of one skill would each say the same.
    let mut changes: Vec<_> = changes.collect();
    changes.dedup_by(|one, other| one.message == other.message);
    let notices = plan.summary.notices.iter().chain(&plan.strays).map(|notice| {
        match plan.team.notices.contains(notice) {
            true => Finding::new("plan", Health::Info, notice),
            false => Finding::new("plan", Health::Warning, notice),
        }
    });
    if changes.is_empty() {
        changes.push(Finding::new("plan", Health::Ok, "the files match the declaration"));
    }
    changes.into_iter().chain(notices).collect()
}

fn finding(Obstacle { subject, severity, message, fix }: &Obstacle) -> Finding {
    let check = match subject {
        ObstacleSubject::Instructions => "instructions",
        ObstacleSubject::Entry => "entry",
        ObstacleSubject::Hooks => "hooks",
        ObstacleSubject::Leak => "leak",
        ObstacleSubject::File => "files",
    };
    let status = match severity {
        Severity::Note => Health::Info,
        Severity::Warning => Health::Warning,
        Severity::Broken => Health::Broken,
    };
    Finding::new(check, status, message).fix(fix)
}

pub fn removed_groove_keys(root: &Path) -> Vec<Finding> {
    let file =
        EffectiveSettings::load(root).map(|settings| settings.groove_file).unwrap_or_default();
    let is_set =
        |key: &&str| value_at(&file, &key.split('.').skip(1).collect::<Vec<_>>()).is_some();
    let finding = |reason| {
        Finding::new("groove", Health::Warning, format!("{GROOVE_CONFIG}: {reason}"))
            .fix("delete the key from that file")
    };
    settings::REMOVED
        .into_iter()
        .filter(is_set)
        .filter_map(settings::removed_reason)
        .map(finding)
        .collect()
}
