//! The questions that are asked on a terminal.

use std::io::{self, BufRead, IsTerminal};

use clap::ValueEnum;
use console::Term;
use dialoguer::theme::ColorfulTheme;
use dialoguer::{MultiSelect, Select};

use crate::audit::{Choices, Dispute};
use crate::config::agents::{AGENTS, Agent};
use crate::config::{Mode, modules};
use crate::error::{Error, Result};
use crate::reconcile::report::Summary;
use crate::reconcile::{AgentChoice, Request};
use crate::text::{one_line, printable, some_of};

pub fn is_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Writes to the terminal that the questions are asked on, wherever standard output goes.
pub fn show(text: &str) -> Result<()> {
    Ok(Term::stderr().write_str(text)?)
}

/// Goes on only if the whole line is `y` or `yes`. Single keys would find a yes in "not yet".
pub fn confirm(question: &str) -> Result<()> {
    show(&format!("{} [y/N] ", printable(question)))?;
    let mut line = Vec::new();
    io::stdin().lock().read_until(b'\n', &mut line)?;
    if !line.ends_with(b"\n") {
        // The input was closed, which moves to no new line and finishes no answer.
        show("\n")?;
        return Err(declined());
    }
    match line.trim_ascii().to_ascii_lowercase().as_slice() {
        b"y" | b"yes" => Ok(()),
        _ => Err(declined()),
    }
}

/// Asks for the mode and the agents, unless the request has them.
pub fn choose_setup(request: &mut Request, detected: &[&Agent]) -> Result<()> {
    if request.mode.is_none() {
        let about = |mode: Mode| {
            mode.to_possible_value().and_then(|value| value.get_help().cloned()).unwrap_or_default()
        };
        let items = Mode::all().map(|mode| format!("{:9} {}", mode.name(), about(mode)));
        let chosen = ask(|theme| {
            Select::with_theme(theme).with_prompt("Mode").items(items).default(0).interact_opt()
        })?;
        request.mode = Mode::all().nth(chosen);
    }
    while request.agents.is_none() {
        let items = AGENTS.iter().map(|agent| (agent.name, detected.contains(&agent)));
        let prompt = "Agents (space picks, enter goes on)";
        let chosen = ask(|theme| {
            MultiSelect::with_theme(theme).with_prompt(prompt).items_checked(items).interact_opt()
        })?;
        if !chosen.is_empty() {
            request.agents =
                Some(AgentChoice::These(chosen.iter().map(|&at| &AGENTS[at]).collect()));
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum ConflictAnswer {
    Skip,
    Stop,
    Replace,
    Keep,
}

/// Asks about each file that is in conflict, and returns the request with the answers in it.
/// `None` leaves the project in conflict.
pub fn settle_conflicts(
    request: &Request,
    summary: &Summary,
    root: &str,
    is_one_of_many: bool,
) -> Result<Option<Request>> {
    let mut paths: Vec<_> = summary.conflicts().map(|change| &change.path).collect();
    paths.dedup();
    let is_copy = |path: &str| path.starts_with(modules::FOLDER);
    let is_edited =
        |path: &str| request.modules.keys().any(|name| *modules::copy_path(name) == *path);
    // Only a command that is about a module has anything to put in the place of its copy.
    if paths.iter().any(|path| is_copy(path) && !is_edited(path)) {
        return Ok(None);
    }
    let mut settled = Request { seen: None, ..request.clone() };
    for path in paths {
        let place = if root == "." { path.clone() } else { format!("{root}/{path}") };
        let prompt = format!("{} is in conflict", printable(&place));
        let mut answers = Vec::new();
        if is_one_of_many {
            answers.push((ConflictAnswer::Skip, "Skip this project, and go on with the others"));
        }
        answers.push((ConflictAnswer::Stop, "Stop, and write nothing"));
        answers.push((ConflictAnswer::Replace, "Replace the content, after a backup"));
        if !is_copy(path) {
            answers.push((ConflictAnswer::Keep, "Keep it for good: add the file to `ignore`"));
        }
        let items = answers.iter().map(|(_, text)| text);
        let chosen = ask(|theme| {
            Select::with_theme(theme).with_prompt(prompt).items(items).default(0).interact_opt()
        })?;
        match answers[chosen].0 {
            ConflictAnswer::Skip => return Ok(None),
            ConflictAnswer::Stop => return Err(declined()),
            ConflictAnswer::Replace => settled.force = true,
            ConflictAnswer::Keep => settled.keep.push(path.clone()),
        }
    }
    Ok(Some(settled))
}

/// Asks which version to take of each resource on which agents disagree.
pub fn settle_disputes(disputes: Vec<Dispute>, root: &str) -> Result<Choices> {
    let mut choices = Choices::new();
    for Dispute { key, fields, options } in disputes {
        let place = if root == "." { String::new() } else { format!("{root}: ") };
        let prompt = format!(
            "{place}Agents disagree on {} of the {} {}",
            some_of(&fields, 3),
            key.kind,
            key.name
        );
        let take = |paths: &Vec<String>| {
            format!("Take the one in {}; the others are backed up", paths.join(", "))
        };
        let items: Vec<_> = ["Leave it out".into()]
            .into_iter()
            .chain(options.iter().map(take))
            .map(|item| one_line(&item))
            .collect();
        let chosen = ask(|theme| {
            Select::with_theme(theme)
                .with_prompt(one_line(&prompt))
                .items(items)
                .default(0)
                .interact_opt()
        })?;
        if let Some(paths) = chosen.checked_sub(1).map(|index| &options[index]) {
            choices.insert(key, paths[0].clone());
        }
    }
    Ok(choices)
}

/// Escape declines.
fn ask<T>(question: impl FnOnce(&ColorfulTheme) -> dialoguer::Result<Option<T>>) -> Result<T> {
    // A prompt hides the cursor, and Ctrl-C would leave it hidden. Only the first call sets this.
    let _ = ctrlc::set_handler(|| interrupted());
    let answer = question(&ColorfulTheme::default());
    Term::stderr().show_cursor()?;
    match answer {
        Err(dialoguer::Error::IO(cause)) if cause.kind() == io::ErrorKind::Interrupted => {
            interrupted()
        }
        Err(dialoguer::Error::IO(cause)) => Err(cause.into()),
        Ok(answer) => answer.ok_or_else(declined),
    }
}

fn interrupted() -> ! {
    let _ = Term::stderr().show_cursor().and_then(|()| Term::stderr().write_line(""));
    std::process::exit(130)
}

fn declined() -> Error {
    Error::new("declined; nothing was written")
}
