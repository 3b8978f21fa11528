//! The arguments of the structural tools, of `languages` and of `serve`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand, ValueHint};

use super::answer::{Limit, ask};
use super::shell::{note, print_json};
use crate::code::tools::{Callers, Check, FindDefinition, MapFolder, Outline, ShowSource, Symbols};
use crate::code::{Language, Project};
use crate::error::Result;
use crate::mcp::{self, ServedFolder, structural::Structural};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum ToolCommand {
    /// List a file's definitions
    #[command(
        after_help = "Examples:\n  grove outline src/app.py\n  grove outline src/lib.rs --kind function --json"
    )]
    Outline {
        file: PathBuf,
        /// Only this kind, such as function, class or constant
        #[arg(long)]
        kind: Option<String>,
        /// 0 for names, 1 for signatures, 2 for everything [default: 1]
        #[arg(long, value_name = "0|1|2")]
        detail: Option<u8>,
        #[command(flatten)]
        limit: Limit,
    },
    /// Find definitions across a folder
    #[command(
        after_help = "Examples:\n  grove symbols . --name User.save\n  grove symbols src --kind class --name-contains cache\n  grove symbols . --name MAX_SIZE --refs"
    )]
    Symbols {
        #[command(flatten)]
        search: Search,
        /// Also list uses: every use of the name, or without a name every call
        #[arg(long)]
        refs: bool,
    },
    /// Print the text of definitions
    #[command(
        after_help = "Examples:\n  grove source User.save checkout\n  grove source User.save --related\n  grove source src/app.py save\n  grove source 'python:src/app.py#User.save@12'"
    )]
    Source {
        /// Names, ids, FILE:LINE or FILE:FIRST-LAST; if the first of several is a file, the rest are looked for in it
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
        /// Also list what each calls and what calls it
        #[arg(long)]
        related: bool,
        /// The folder or quoted pattern to search [default: the project]
        #[arg(short, long)]
        dir: Option<PathBuf>,
        /// Start each line with its number
        #[arg(short, long)]
        numbered: bool,
        #[command(flatten)]
        limit: Limit,
    },
    /// Report a file's syntax errors, and exit with 1 if it has any
    #[command(after_help = "Examples:\n  grove check src/app.py")]
    Check {
        file: PathBuf,
        #[command(flatten)]
        limit: Limit,
    },
    /// List the calls of a definition, and account for every other use of its name
    #[command(
        after_help = "Examples:\n  grove callers Order.cancel\n  grove callers tokio::spawn -d src --limit 20\n  grove callers Order.cancel --rename\n  grove callers parse --depth 3\n  grove callers save --from checkout\n  grove callers --since main\n  grove callers --since main --tests"
    )]
    Callers {
        /// Names, which may be qualified, or ids
        #[arg(required_unless_present = "since", value_name = "NAME")]
        names: Vec<String>,
        /// Also list the callers' callers, to this depth, as a tree
        #[arg(long, value_name = "N")]
        depth: Option<u32>,
        /// Give only a chain of calls that leads there from this name, id or request
        #[arg(long, value_name = "NAME")]
        from: Option<String>,
        /// List each definition that differs from the merge base with this commit, with its callers
        #[arg(long, value_name = "REF", allow_hyphen_values = true)]
        since: Option<String>,
        /// List only the test files that likely run it, best first
        #[arg(long)]
        tests: bool,
        /// List every occurrence of the name, each with its role
        #[arg(long)]
        all: bool,
        /// List what a rename must or may change, and count the rest
        #[arg(long)]
        rename: bool,
        /// The folder, file or quoted pattern to search [default: .]
        #[arg(short, long)]
        dir: Option<PathBuf>,
        #[command(flatten)]
        limit: Limit,
    },
    /// List each file's definitions and what they call
    #[command(
        after_help = "Examples:\n  grove map src/net\n  grove map . --kind function --name-contains parse"
    )]
    Map(Search),
    /// Find where a name is defined, best first
    #[command(
        after_help = "Examples:\n  grove definition QuerySet.filter\n  grove definition --at src/app.py:42:17\n  grove definition Storage --implementations\n  grove definition checkout refund --calls"
    )]
    Definition {
        /// Names, ids, or requests such as 'POST /orders/7'
        #[arg(required_unless_present = "at", value_name = "NAME")]
        names: Vec<String>,
        /// The folder, file or quoted pattern to search [default: ., or with --at the project]
        #[arg(short, long)]
        dir: Option<PathBuf>,
        /// Resolve the name that is used at this position, counted from 1
        #[arg(long, value_name = "FILE:LINE:COL")]
        at: Option<String>,
        /// List its subtypes, or the methods that override it, instead
        #[arg(long)]
        implementations: bool,
        /// Also name what each calls
        #[arg(long, conflicts_with = "implementations")]
        calls: bool,
        /// Also name what those call, to this depth
        #[arg(long, value_name = "N", conflicts_with = "implementations")]
        depth: Option<u32>,
        #[command(flatten)]
        limit: Limit,
    },
    /// List the languages that the tools read
    #[command(after_help = "Examples:\n  grove languages --json")]
    Languages,
    /// Offer the seven tools to an agent, over MCP on standard input and output
    #[command(
        after_help = "Examples:\n  grove init --as mcp    register this command with your agents\n  grove serve ../app     serve another project"
    )]
    Serve {
        /// The folder to serve from; the home folder and / only if named here [default: .]
        #[arg(value_hint = ValueHint::DirPath)]
        dir: Option<OsString>,
    },
}

#[derive(Args)]
pub struct Search {
    /// The folder to search [default: .]
    dir: Option<PathBuf>,
    /// Only this kind, such as function, class or constant
    #[arg(long)]
    kind: Option<String>,
    /// Only this name, in any letter case; may be qualified
    #[arg(long)]
    name: Option<String>,
    /// Only names that contain PART, or else the value of --name
    #[arg(long, value_name = "PART")]
    name_contains: Option<Option<String>>,
    #[command(flatten)]
    limit: Limit,
}

impl Search {
    fn resolve(self) -> (MapFolder, Limit) {
        let name_contains = self.name_contains.is_some();
        let (name, dir) = match (self.name, self.name_contains.flatten(), self.dir) {
            // In `--name a --name-contains src` the flag has no value.
            (Some(name), dir, None) => (Some(name), dir.map(PathBuf::from)),
            (name, part, dir) => (part.or(name), dir),
        };
        (MapFolder { dir, kind: self.kind, name, name_contains }, self.limit)
    }
}

impl ToolCommand {
    pub fn run(self, json: bool) -> Result<ExitCode> {
        match self {
            Self::Outline { file, kind, detail, limit } => {
                _ = ask(&Outline { file, kind, detail }, json, limit)?
            }
            Self::Symbols { search, refs } => {
                let (MapFolder { dir, kind, name, name_contains }, limit) = search.resolve();
                ask(&Symbols { dir, kind, name, name_contains, refs }, json, limit)?;
            }
            Self::Source { names, dir, related, numbered, limit } => source(
                ShowSource { names, dir, related, numbered, ..ShowSource::default() },
                json,
                limit,
            )?,
            Self::Check { file, limit } => {
                let faults = ask(&Check { file }, json, limit)?;
                return Ok(ExitCode::from(u8::from(faults > 0)));
            }
            Self::Callers { names, depth, from, since, tests, all, rename, dir, limit } => {
                let (is_for_json, max_rows) = (json, limit.rows());
                ask(
                    &Callers {
                        name: None,
                        names,
                        dir,
                        all,
                        rename,
                        depth,
                        from,
                        since,
                        tests,
                        is_for_json,
                        max_rows,
                    },
                    json,
                    limit,
                )?;
            }
            Self::Map(search) => {
                let (question, limit) = search.resolve();
                ask(&question, json, limit)?;
            }
            Self::Definition { names, dir, at, implementations, calls, depth, limit } => {
                let question =
                    FindDefinition { name: None, names, dir, at, implementations, calls, depth };
                ask(&question, json, limit)?;
            }
            Self::Languages => super::grammars::languages(json)?,
            Self::Serve { dir } => {
                let folder = ServedFolder::choose("grove", dir.as_deref())?;
                mcp::serve(Structural::new(Project::at(&folder.path)?), folder)?
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn source(mut question: ShowSource, json: bool, limit: Limit) -> Result<()> {
    let is_file = |text: &str| {
        !text.contains('#') && Language::of_name(text).is_some() && text.contains('/')
            || Path::new(text).is_file()
    };
    if question.names.len() > 1 && is_file(&question.names[0]) {
        question.file = Some(question.names.remove(0).into());
    }
    if !json {
        return ask(&question, json, limit).map(drop);
    }
    let (found, remarks) = question.find(&Project::current()?)?;
    remarks.notes.iter().for_each(|text| note(text));
    if question.names.len() == 1 { print_json(&found[0]) } else { print_json(&found) }
}
