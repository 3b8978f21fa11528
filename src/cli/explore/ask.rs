//! `grove-explore ask`.

use std::io::{self, Read};
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;

use crate::cli::answer::project_with;
use crate::cli::shell;
use crate::code::Project;
use crate::error::{Error, Result};
use crate::explore::{self, Answer, MAX_QUESTION_BYTES};
use crate::runtime::block_on;
use crate::text::printable;

const EXAMPLES: &str = "\
Examples:
  grove-explore ask \"where are passwords hashed?\"
  grove-explore ask --no-model --json retry with backoff
  pytest 2>&1 | tail -40 | grove-explore ask -

If the model cannot be asked, the index's candidates are printed and the exit code is 1.";

/// Print the places that a question is about, best first
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Ask {
    /// A question, a bug report or a stack trace; `-` reads it from standard input
    #[arg(required = true)]
    question: Vec<String>,
    /// Answer from the index alone
    #[arg(long)]
    no_model: bool,
}

impl Ask {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        let question =
            if self.question == ["-"] { standard_input()? } else { self.question.join(" ") };
        let scan = ProgressBar::hidden();
        let project = project_with(&scan)?;
        let answer = match self.no_model {
            true => explore::ask_index(&project, &question),
            false => with_model(project, &question, &scan),
        };
        scan.finish_and_clear();
        let answer = answer?;
        answer.warnings.iter().for_each(|warning| shell::warn(warning));
        answer.skipped.iter().for_each(|sentence| shell::note(sentence));
        answer.failure().into_iter().for_each(shell::report);
        if json { shell::print_json(&answer) } else { shell::print(&answer.text(0)) }?;
        Ok(ExitCode::from(u8::from(answer.failure().is_some())))
    }
}

/// The spinner shows only on a terminal.
fn with_model(project: Project, question: &str, scan: &ProgressBar) -> Result<Answer> {
    let spinner = ProgressBar::new_spinner();
    let progress = |doing: &str| {
        scan.finish_and_clear();
        spinner.set_message(printable(doing).into_owned());
        spinner.enable_steady_tick(Duration::from_millis(120));
    };
    let answer = block_on(explore::ask(project, question, &progress));
    spinner.finish_and_clear();
    answer?
}

fn standard_input() -> Result<String> {
    let mut bytes = Vec::new();
    // One byte over the limit is enough to be refused.
    let mut input = io::stdin().take(MAX_QUESTION_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|cause| Error::io("read", "standard input", &cause))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
