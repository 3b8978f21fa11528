//! `callers`: the calls of a definition, and an account of every other occurrence of its name.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Emit, Group, Question, Remarks, Row, cell_note};
use crate::code::Project;
use crate::code::name::Name;
use crate::code::resolve::{Asked, Targets};
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::uses::{self, Certainty, Role, Tally, Use, Uses};
use crate::error::{Error, Result};
use crate::text::count;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Callers {
    /// A name such as save, User.save or tokio::spawn, or an id
    pub name: String,
    /// Folder to search (default: the project)
    pub dir: Option<PathBuf>,
    /// List every occurrence of the name with its role, as for a rename
    #[serde(default)]
    pub all: bool,
    /// The surest rows do not come first.
    #[serde(skip)]
    pub in_path_order: bool,
}

#[derive(Serialize)]
pub struct Site {
    file: String,
    line: u32,
    col: u32,
    /// In a notebook, the number of the cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    in_function: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    certainty: Option<Certainty>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
}

impl Question for Callers {
    const NAME: &str = "callers";
    const DESCRIPTION: &str = "List the calls of a function, method, class or macro, as \
        `line:col [caller] code` under each file. Imports, renames and receivers' types are resolved; \
        a row that cannot be is marked (possible) or (textual). The last line counts every other \
        occurrence of the name.";
    const NARROW: &str = "narrow with dir or a qualified name";
    type Row = Site;

    fn answer(&self, project: &Project, emit: Emit<Site>) -> Result<Remarks> {
        let name = Name::parse(&self.name)?;
        let snapshot =
            Snapshot::take(project, project.folder_or_default(self.dir.as_deref()), None)?;
        let mut asked = Asked::find(&snapshot, &name)?;
        if let (Some(id), []) = (name.id, &asked.definitions[..]) {
            return Err(Error::new(format!("{} has no definition {}", id.path, id.anchor))
                .hint("`definition` gives the ids of a name"));
        }
        let targets = Targets::new(&snapshot, &name, &asked.definitions);
        let uses = uses::find(&snapshot, &targets, self.all, &mut asked.gaps)?;
        let mut remarks = Remarks::of(&asked.gaps);
        remarks.summary = if self.all { passed_over(&snapshot) } else { summary(uses.tally) };
        if targets.is_empty() && !name.qualifiers.is_empty() {
            let suggestions = asked.suggestions(&snapshot, &self.name);
            if targets.is_misspelt() || uses.files.is_empty() && !suggestions.is_empty() {
                let nearest = if suggestions.is_empty() {
                    String::new()
                } else {
                    format!("; the nearest names are {}", suggestions.join(", "))
                };
                remarks.summary = Some(format!(
                    "the project does not define {}{nearest}{}",
                    self.name,
                    remarks.summary.map(|rest| format!("\n{rest}")).unwrap_or_default()
                ));
            }
        }
        let has_several = || are_several(&snapshot, &asked.definitions);
        for group in self.groups(&snapshot, uses, has_several) {
            emit(group)?;
        }
        Ok(remarks)
    }

    fn unit(&self) -> &'static str {
        if self.all { "occurrence" } else { "call" }
    }

    fn nothing(&self) -> String {
        format!("no {}s of {}", self.unit(), self.name)
    }
}

impl Callers {
    /// `has_several` tells whether the name means definitions that a reader must tell apart.
    fn groups(
        &self,
        snapshot: &Snapshot,
        uses: Uses,
        has_several: impl Fn() -> bool,
    ) -> Vec<Group<Site>> {
        let is_by_path = self.in_path_order || self.all;
        let has_sections = !is_by_path && has_several();
        let mut ids = FxHashMap::default();
        let mut rows = Vec::new();
        for file in uses.files {
            for found in file.uses {
                let target = found.target.map(|target| {
                    ids.entry(target)
                        .or_insert_with(|| {
                            (snapshot.symbol(target).id, section_of(snapshot, target))
                        })
                        .clone()
                });
                let (target, section) = target.unzip();
                let section = if has_sections {
                    section.unwrap_or_else(|| "calls that could not be resolved:".into())
                } else {
                    String::new()
                };
                rows.push((section, self.site(&file.file.path, found, target)));
            }
        }
        if !is_by_path {
            rows.sort_by(|(a, a_site), (b, b_site)| {
                (a_site.certainty, a).cmp(&(b_site.certainty, b))
            });
        }
        let mut groups: Vec<Group<Site>> = Vec::new();
        for (section, site) in rows {
            match groups.last_mut() {
                Some(last) if last.section == section && last.heading == site.file => {
                    last.rows.push(site)
                }
                _ => groups.push(Group { section, heading: site.file.clone(), rows: vec![site] }),
            }
        }
        groups
    }

    fn site(&self, file: &str, found: Use, target: Option<String>) -> Site {
        let is_text = found.certainty == Some(Certainty::Textual) || found.role == Role::Text;
        Site {
            file: file.to_owned(),
            line: found.place.line,
            col: found.place.col,
            cell: found.cell,
            in_function: found.in_function,
            text: found.text,
            source: if is_text { "textual" } else { "structural" },
            certainty: found.certainty,
            target,
            role: if self.all { Some(found.role) } else { None },
        }
    }
}

/// Overloads share a section, and so do a type and its constructors.
fn section_of(snapshot: &Snapshot, mut id: DefId) -> String {
    let definition = snapshot.definition(id);
    if let (true, Some(index)) =
        (definition.shape.is(Mark::Constructor) && definition.owner.is_none(), definition.enclosing)
    {
        id.index = index;
    }
    let qualified = snapshot.facts(id.file).qualified(snapshot.definition(id));
    format!("calls of {}#{qualified}:", snapshot.layout.file(id.file).path)
}

fn are_several(snapshot: &Snapshot, definitions: &[DefId]) -> bool {
    let has_body = |id: &&DefId| {
        !snapshot.definition(**id).shape.is(Mark::Declaration)
            || snapshot.definition(**id).enclosing.is_some()
    };
    let mut sections = definitions.iter().filter(has_body).map(|id| section_of(snapshot, *id));
    let first = sections.next();
    sections.any(|section| Some(section) != first)
}

fn summary(tally: Tally) -> Option<String> {
    let parts = [
        (tally.other_calls, format!("{} of other definitions", count(tally.other_calls, "call"))),
        (
            tally.overriding_calls,
            format!("{} of overriding methods", count(tally.overriding_calls, "call")),
        ),
        (tally.definitions, count(tally.definitions, "definition")),
        (tally.other_uses, count(tally.other_uses, "other use")),
        (tally.unparsed, format!("{} in files that are not parsed", tally.unparsed)),
        (tally.prose, format!("{} in comments, strings or prose", tally.prose)),
    ];
    let parts: Vec<_> =
        parts.into_iter().filter(|(number, _)| *number > 0).map(|(_, part)| part).collect();
    if parts.is_empty() {
        None
    } else {
        Some(format!("also: {}; --all lists them", parts.join(", ")))
    }
}

fn passed_over(snapshot: &Snapshot) -> Option<String> {
    match snapshot.layout.sources.credentials.len() {
        0 => None,
        1 => Some("passed over 1 file that usually holds credentials".into()),
        files => Some(format!("passed over {files} files that usually hold credentials")),
    }
}

impl Row for Site {
    fn text(&self) -> String {
        let mut text = format!(" {}:{}", self.line, self.col);
        if let Some(role) = self.role {
            text += &format!(" {}", format!("{role:?}").to_lowercase());
        }
        if let Some(function) = &self.in_function {
            text += &format!(" [{function}]");
        }
        if let Some(line) = &self.text {
            text.extend([" ", line]);
        }
        text += &cell_note(self.cell);
        match self.certainty {
            Some(Certainty::Possible) => text + " (possible)",
            Some(Certainty::Textual) => text + " (textual)",
            _ => text,
        }
    }
}
