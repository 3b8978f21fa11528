//! Whether one agent finds a block in the files that it reads, and finds it once.

use std::rc::Rc;

use super::Obstacle;
use super::ObstacleSubject::Instructions;
use super::Severity::{Broken, Note, Warning};
use crate::config::agents::{AGENTS_MD, Agent, ContextFiles};
use crate::host::markdown::OWN_BLOCK;
use crate::project::RESTORE_LINKS;
use crate::reconcile::locate::LocatedFile;
use crate::reconcile::outlook::Outlook;

/// `home` is the file in which the agent is meant to find the block of this name.
pub fn obstacles(outlook: &Outlook<'_>, agent: &Agent, home: &str, block: &str) -> Vec<Obstacle> {
    let what = called(block);
    let mut first = outlook.first_files(agent);
    first.extend(agent.personal_files.iter().map(|&name| name.to_owned()));
    let copies = copies_from(outlook, agent, block, &first);
    if copies.is_empty() {
        return vec![missing(outlook, agent, home, &what)];
    }
    let mut found = Vec::new();
    found.extend(past_limit(outlook, agent, &copies[0], block));
    let title = agent.title;
    let named = outlook.context_files(agent);
    if agent.context_files == ContextFiles::Extended
        && !named.is_empty()
        && copies_from(outlook, agent, block, &named).is_empty()
    {
        let message = format!(
            "older versions of {title} miss {what} in {home}: {}",
            reads_only(agent, &named)
        );
        found.push(Instructions.obstacle(Warning, message, add_to_setting(home)));
    }
    let perhaps = agent.may_read.iter().map(|&name| name.to_owned());
    let possible =
        copies_from(outlook, agent, block, &first.into_iter().chain(perhaps).collect::<Vec<_>>());
    let (severity, verb, copies) =
        if copies.len() > 1 { (Warning, "reads", copies) } else { (Note, "may read", possible) };
    if copies.len() > 1 {
        let paths: Vec<_> = copies.iter().map(|file| &file.path[..]).collect();
        let message = format!("{title} {verb} {what} more than once, in {}", paths.join(" and "));
        let fix =
            format!("keep your instructions in {AGENTS_MD}, and make the other files links to it");
        found.push(Instructions.obstacle(severity, message, fix));
    }
    found
}

fn called(block: &str) -> String {
    if block == OWN_BLOCK { "the block".into() } else { format!("the rule {block}") }
}

/// The files with the block that the agent comes to from `names`.
fn copies_from(
    outlook: &Outlook<'_>,
    agent: &Agent,
    block: &str,
    names: &[String],
) -> Vec<Rc<LocatedFile>> {
    let readable = names.iter().filter(|name| !outlook.file(name).is_behind_text_link);
    let mut copies: Vec<Rc<LocatedFile>> = Vec::new();
    for file in outlook.with_imports(agent, readable.cloned().collect()) {
        let is_merged =
            agent.merges_identical_files && copies.iter().any(|copy| copy.content == file.content);
        if !is_merged && !file.is_behind_text_link && file.block(block).is_some() {
            copies.push(file);
        }
    }
    copies
}

fn missing(outlook: &Outlook<'_>, agent: &Agent, home: &str, what: &str) -> Obstacle {
    let (title, file, named) = (agent.title, outlook.file(home), outlook.context_files(agent));
    let (message, fix) = if let Some(rival) = outlook.rival_of(agent) {
        (
            format!("{rival} hides {what}: {title} reads it instead of {home}"),
            format!("merge the two, with `(echo; cat {rival}) >> {home} && rm {rival}`"),
        )
    } else if file.is_behind_text_link {
        let target = &file.path;
        let mut fix = RESTORE_LINKS.to_owned();
        if agent.follows_imports {
            fix += &format!(", or replace it in git with a file that says `@{target}`");
        }
        (
            format!(
                "{home} is a link that was checked out as text, so {title} misses {what} in {target}"
            ),
            fix,
        )
    } else if !named.is_empty() && !named.iter().any(|name| name == home) {
        (
            format!("{title} misses {what} in {home}: {}", reads_only(agent, &named)),
            add_to_setting(home),
        )
    } else {
        (
            format!("{home} does not lead {title} to {what}"),
            "check that the files which it imports are checked out, and are not links as text"
                .into(),
        )
    };
    Instructions.obstacle(Broken, message, fix)
}

fn reads_only(agent: &Agent, named: &[String]) -> String {
    format!("`context.fileName` in {} names only {}", agent.configs[0], named.join(", "))
}

fn add_to_setting(home: &str) -> String {
    format!("add \"{home}\" to that list")
}

fn past_limit(
    outlook: &Outlook<'_>,
    agent: &Agent,
    file: &LocatedFile,
    block: &str,
) -> Option<Obstacle> {
    let (usual, key) = agent.instruction_limit?;
    let set = outlook.setting(agent.configs[0], &[key]).and_then(|value| value.as_u64());
    let limit = set.unwrap_or(usual as u64);
    if file.block(block)?.lines.end as u64 <= limit {
        return None;
    }
    let (path, title, config) = (&file.path, agent.title, agent.configs[0]);
    let message =
        format!("{} in {path} lies past the {} KiB limit of {title}", called(block), limit >> 10);
    let fix = format!(
        "move the block to the top of {path}, where grove will keep it, or raise `{key}` in {config}"
    );
    Some(Instructions.obstacle(Broken, message, fix))
}
