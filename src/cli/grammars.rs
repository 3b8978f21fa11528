//! `grove trust` and `grove languages`.

use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;

use super::{prompts, shell};
use crate::approvals::{Approvals, Subject};
use crate::code::LANGUAGES;
use crate::code::grammars::{FOLDER, GrammarFolder, Grammars};
use crate::error::{Error, Result};
use crate::project;
use crate::text::printable;

const EXAMPLES: &str = "\
Examples:
  cp -r ../tree-sitter-elm .grove/grammars/elm
  grove trust
  grove trust --revoke";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Trust {
    /// Withdraw the trust in every grammar of this project
    #[arg(long)]
    revoke: bool,
}

impl Trust {
    pub fn run(self, as_json: bool) -> Result<ExitCode> {
        let root = project::current_root()?;
        if self.revoke {
            revoke(&root, as_json)?;
            return Ok(ExitCode::SUCCESS);
        }
        let folders = Grammars::of(&root).folders;
        if folders.is_empty() {
            return Err(Error::new(format!("{} has no grammars to trust", root.display()))
                .hint(format!("copy a tree-sitter grammar's folder to {FOLDER}/NAME")));
        }
        // No flag or variable stands in for the answer, since an agent could pass that too.
        if !prompts::is_terminal() {
            return Err(Error::new("`grove trust` asks on a terminal, and there is none")
                .hint("the user can run it in a terminal; there is no other way"));
        }
        let (mut ready, mut faults) = (Vec::new(), 0);
        let mut fail = |error: Error| {
            shell::report(&error);
            faults += 1;
        };
        for folder in &folders {
            if let Err(error) = ask_about(folder, &root) {
                fail(error);
                continue;
            }
            for grammar in folder.declared.iter().flatten() {
                prompts::show(&format!("Building {}…\n", grammar.name))?;
                match folder.language(grammar) {
                    Ok(language) => ready.push(language.name),
                    Err(error) => fail(error),
                }
            }
        }
        if as_json {
            shell::print_json(&json!({ "ready": ready }))?;
        } else if !ready.is_empty() {
            shell::print(&format!("The tools now read {}.\n", ready.join(", ")))?;
        }
        Ok(ExitCode::from(u8::from(faults > 0)))
    }
}

fn ask_about(folder: &GrammarFolder, root: &Path) -> Result<()> {
    let review = folder.review()?;
    if !review.is_trusted {
        let file_types = folder.declared.iter().flatten().flat_map(|grammar| &grammar.file_types);
        let mut lines = vec![
            format!("{} in {}", folder.path, root.display()),
            format!("  reads     {}", extensions(file_types)),
            format!("  hash      {}", review.hash),
        ];
        lines.extend(review.sources.iter().map(|source| format!("  compiles  {source}")));
        for line in lines {
            prompts::show(&format!("{}\n", printable(&line.replace('\n', " "))))?;
        }
        prompts::show(
            "This is C code. It will run with your rights whenever grove reads such a file.\n",
        )?;
        prompts::confirm("Compile and run it?")?;
    }
    folder.trust(&review)
}

fn revoke(root: &Path, as_json: bool) -> Result<()> {
    let revoked = Approvals::of(root, Subject::Grammars)?.revoke()?;
    if as_json {
        return shell::print_json(&json!({ "revoked": revoked }));
    }
    let text =
        if revoked { "No longer trusting the grammars of" } else { "No grammar was trusted in" };
    shell::print(&printable(&format!("{text} {}.\n", root.display())))
}

/// Lists the compiled-in languages, and then the project's own.
pub fn languages(as_json: bool) -> Result<()> {
    let (mut rows, mut text) = (Vec::new(), String::new());
    for language in LANGUAGES {
        rows.push(json!({ "name": language.name, "extensions": language.extensions }));
        text += &format!("{:11} {}\n", language.name, extensions(language.extensions));
    }
    for folder in Grammars::of(&project::current_root()?).folders {
        if let Err(error) = &folder.declared {
            shell::warn(&error.in_one_line());
        }
        for grammar in folder.declared.iter().flatten() {
            let (name, fault) = match folder.language(grammar) {
                Ok(language) => (language.name, None),
                Err(error) => (grammar.name.as_str(), Some(error.in_one_line())),
            };
            let state = fault.clone().unwrap_or_else(|| format!("from {}", folder.path));
            text += &format!("{name:11} {}  ({state})\n", extensions(&grammar.file_types));
            rows.push(json!({
                "name": name,
                "extensions": grammar.file_types,
                "folder": folder.path,
                "error": fault,
            }));
        }
    }
    if as_json { shell::print_json(&rows) } else { shell::print(&printable(&text)) }
}

fn extensions(file_types: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let dotted = file_types.into_iter().map(|file_type| format!(".{}", file_type.as_ref()));
    Vec::from_iter(dotted).join(" ")
}
