//! An audit for a terminal: one table, what the table cannot show, and one line that sums it up.

use std::fmt::Write;

use console::style;

use super::table::{AuditCell, AuditRow, CellState};
use super::{Audit, AuditCheck};
use crate::text::{count, one_line, some_of, table};

pub fn text(audit: &Audit) -> String {
    let mut out = String::new();
    if !audit.resources.is_empty() || audit.instructions.is_some() {
        let head = ["", ""].iter().chain(&audit.agents).map(|name| style(name).bold().to_string());
        let mut rows = vec![head.collect::<Vec<_>>()];
        let mut previous = None;
        for row in &audit.resources {
            let is_first = previous.replace(row.kind) != Some(row.kind);
            rows.push(cells(if is_first { format!("{}s", row.kind) } else { String::new() }, row));
        }
        rows.extend(audit.instructions.iter().map(|row| cells("instructions".into(), row)));
        let _ = writeln!(out, "{}", table(&rows));
    }
    let mut remarks = Vec::new();
    for finding in &audit.findings {
        let label = style(label(finding.check)).bold();
        let label = if finding.check.is_problem() { label.red() } else { label.cyan() };
        remarks.push([label.to_string(), one_line(&finding.message)]);
    }
    remarks.extend(
        audit.unmanaged.iter().map(|what| [style("not managed").dim().to_string(), what.clone()]),
    );
    if !remarks.is_empty() {
        let _ = writeln!(out, "{}", table(&remarks));
    }
    let _ = writeln!(out, "{}", style(verdict(audit)).bold());
    out
}

fn cells(kind: String, row: &AuditRow) -> Vec<String> {
    let name = style(one_line(&row.name));
    let name = if row.has_drift() { name.bold() } else { name };
    let mut cells = vec![kind, name.to_string()];
    cells.extend(row.agents.iter().map(cell));
    cells.push(style(one_line(&row.notes.join("; "))).yellow().to_string());
    cells
}

fn cell(cell: &AuditCell) -> String {
    let fields = one_line(&some_of(&cell.fields, 2));
    match cell.state {
        CellState::Same => style("same".into()).green(),
        CellState::Missing => style("missing".into()).red(),
        CellState::Different => style(format!("differs: {fields}")).yellow(),
        CellState::Off => style("off".into()).cyan(),
        CellState::OnRequest => style("on request".into()).cyan(),
        CellState::Unreadable => style("unreadable".into()).red(),
        CellState::NotWanted => style("-".into()).dim(),
    }
    .to_string()
}

fn label(check: AuditCheck) -> &'static str {
    match check {
        AuditCheck::Credential => "credential",
        AuditCheck::MachinePath => "machine path",
        AuditCheck::Invalid => "invalid",
        AuditCheck::Twice => "loaded twice",
        AuditCheck::Hidden => "hidden",
        AuditCheck::Generated => "generated",
        AuditCheck::Shared => "shared",
        AuditCheck::Ignored => "ignored",
    }
}

fn verdict(audit: &Audit) -> String {
    let (all, agents) = (audit.resources.len(), count(audit.agents.len(), "agent"));
    let drift = match (all, audit.drifted()) {
        (0, _) => "No servers, rules or skills were found in this project".to_owned(),
        (_, 0) => format!("No drift in {}, across {agents}", count(all, "resource")),
        (_, drifted) => {
            format!("Drift in {drifted} of {}, across {agents}", count(all, "resource"))
        }
    };
    match audit.problems() {
        0 => format!("{drift}."),
        problems => format!("{drift}; {} besides.", count(problems, "problem")),
    }
}
