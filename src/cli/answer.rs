//! Printing a structural tool's answer as it is found, with a progress bar for a long scan.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use super::shell;
use crate::code::Project;
use crate::code::tools::{Group, Lines, Question};
use crate::error::Result;
use crate::text::{count, printable};

/// A scan that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Args, Clone, Copy)]
pub struct Limit {
    /// Print at most N rows
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Limit {
    pub fn rows(self) -> Option<usize> {
        self.limit
    }
}

/// The current project, whose long scans show on `bar` if there is a terminal.
pub fn project_with(bar: &ProgressBar) -> Result<Project> {
    let project = Project::current()?;
    Ok(if io::stderr().is_terminal() {
        project.with_progress(show_progress(bar.clone()))
    } else {
        project
    })
}

/// Prints the answer, and returns how many rows it has.
pub fn ask<Q: Question>(question: &Q, json: bool, Limit { limit }: Limit) -> Result<usize> {
    let bar = ProgressBar::hidden();
    let project = project_with(&bar)?;
    let mut output = Output {
        out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
        items: 0,
        lines: Lines::default(),
    };
    let shares_terminal = io::stdout().is_terminal();
    let (limit, mut total) = (limit.unwrap_or(usize::MAX), 0);
    let remarks = question.answer(&project, &mut |mut group| {
        let room = limit.saturating_sub(total);
        total += group.rows.len();
        group.rows.truncate(room);
        if shares_terminal {
            return bar.suspend(|| {
                output.group::<Q>(&group, json).and_then(|()| Ok(output.out.flush()?))
            });
        }
        output.group::<Q>(&group, json)
    });
    bar.finish_and_clear();
    let remarks = remarks?;

    match (json, output.items) {
        (true, 0) => writeln!(output.out, "[]")?,
        (true, _) => writeln!(output.out, "\n]")?,
        (false, _) if total == 0 => writeln!(output.out, "{}", printable(&question.nothing()))?,
        (false, _) => {}
    }
    output.out.flush()?;
    if total > limit {
        shell::note(&format!("showing {limit} of {}", count(total, question.unit())));
    }
    remarks.notes.iter().for_each(|note| shell::note(note));
    match remarks.summary {
        Some(summary) if json => shell::note(&summary),
        Some(summary) => shell::print(&format!("{}\n", printable(&summary)))?,
        None => {}
    }
    Ok(total)
}

fn show_progress(bar: ProgressBar) -> impl Fn(u64, u64) {
    let start = Instant::now();
    move |done, total| {
        if start.elapsed() < PATIENCE {
            return;
        }
        if bar.length().is_none() {
            let template = "scanning {wide_bar} {bytes} of {total_bytes}, {eta} left";
            bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    }
}

struct Output {
    out: BufWriter<StdoutLock<'static>>,
    /// The length so far of the JSON array.
    items: usize,
    lines: Lines,
}

impl Output {
    fn group<Q: Question>(&mut self, group: &Group<Q::Row>, as_json: bool) -> Result<()> {
        if !as_json {
            return group.rows.iter().try_for_each(|row| {
                Ok(self.out.write_all(self.lines.next(group, row).as_bytes())?)
            });
        }
        if Q::IS_GROUPED && !group.rows.is_empty() {
            return self.item(group);
        }
        group.rows.iter().try_for_each(|row| self.item(row))
    }

    fn item(&mut self, item: &impl Serialize) -> Result<()> {
        self.out.write_all(if self.items == 0 { b"[\n" } else { b",\n" })?;
        self.items += 1;
        Ok(serde_json::to_writer(&mut self.out, item).map_err(io::Error::from)?)
    }
}
