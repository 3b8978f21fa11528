//! `source`: the text of definitions, and on request what they call and what calls them.

mod in_file;
mod related;
mod text;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Emit, Group, Question, Remarks, Row};
use crate::code::id::{Anchor, Id};
use crate::code::name::AskedName;
use crate::code::request::HttpRequest;
use crate::code::resolve::ranked;
use crate::code::snapshot::Snapshot;
use crate::code::{Gaps, Language, Project};
use crate::error::{Error, Result};
use crate::text::some_of;
use related::Related;
use text::{DefinitionText, MAX_CANDIDATES};

/// A longer line is split, so that a page can hold each part.
const MAX_LINE_BYTES: usize = 4000;
/// Text shows up to this many other definitions of a name, if they are this short on average.
const MAX_SHOWN_NAMESAKES: usize = 20;
const SHORT_BYTES: usize = 100;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowSource {
    /// A name such as save or User.save, FILE:LINE for the definition around that, or FILE:FIRST-LAST for just those lines
    pub name: Option<String>,
    /// Several names or ids
    #[serde(default)]
    pub names: Vec<String>,
    /// An id, such as python:app/models.py#User.save@12
    pub id: Option<String>,
    /// Look for the names in this file only
    pub file: Option<PathBuf>,
    /// Folder or glob to search (default: the project)
    pub dir: Option<PathBuf>,
    /// Also list what it calls and what calls it
    #[serde(default)]
    pub related: bool,
    /// Start each line with its number
    #[serde(default)]
    pub numbered: bool,
}

/// One question's search, which looks at the whole project only if it has to.
struct SourceSearch<'p> {
    question: &'p ShowSource,
    project: &'p Project,
    snapshot: OnceCell<Snapshot<'p>>,
    gaps: Gaps,
}

impl ShowSource {
    /// It fails only if none of the names is found. The others' faults are among the notes.
    pub fn find(&self, project: &Project) -> Result<(Vec<DefinitionText>, Remarks)> {
        let id = self.id.as_deref().unwrap_or_default();
        let names = self
            .name
            .iter()
            .take(usize::from(id.is_empty()))
            .chain(&self.names)
            .map(|name| (name.as_str(), false));
        let mut search = SourceSearch {
            question: self,
            project,
            snapshot: OnceCell::new(),
            gaps: Gaps::default(),
        };
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for (text, is_id) in
            [(id, true)].into_iter().chain(names).filter(|(text, _)| !text.is_empty())
        {
            match search.find(text, is_id) {
                Ok(one) => found.push(one),
                Err(fault) => faults.push(fault),
            }
        }
        if found.is_empty() {
            return Err(faults
                .into_iter()
                .next()
                .unwrap_or_else(|| Error::new("nothing to show").hint("give a name or an id")));
        }
        let notes = faults.iter().map(Error::in_one_line).chain(search.gaps.sentences());
        Ok((found, Remarks::of_notes(notes.collect())))
    }
}

impl<'p> SourceSearch<'p> {
    fn find(&mut self, text: &str, is_id: bool) -> Result<DefinitionText> {
        let name = AskedName::parse(text)?;
        let mut found = match (name.id, &self.question.file) {
            (Some(id), _) if !id.path.is_empty() => {
                in_file::find(self.project, Path::new(id.path), id.anchor, true)?
            }
            // A script without an extension has an id that only its `#` tells from a name.
            (None, _)
                if let Ok(id) = Id::parse(text)
                    && (is_id
                        || self
                            .project
                            .resolve(Path::new(id.path))
                            .is_ok_and(|path| path.is_file())) =>
            {
                in_file::find(self.project, Path::new(id.path), id.anchor, true)?
            }
            (None, _)
                if let Some((path, line)) = text.rsplit_once(':')
                    && let Ok(line) = line.parse() =>
            {
                in_file::around(self.project, Path::new(path), line)?
            }
            (None, _)
                if let Some((path, lines)) = text.rsplit_once(':')
                    && let Some((first, last)) = lines.split_once('-')
                    && let (Ok(first), Ok(last)) = (first.parse(), last.parse()) =>
            {
                return in_file::lines(self.project, Path::new(path), first..=last);
            }
            (_, Some(file)) => in_file::find(self.project, file, Anchor::parse(text), false)?,
            (_, None) => self.in_project(text)?,
        };
        if self.question.related {
            let (related, gaps) = Related::of(self.snapshot()?, &found.id)?;
            found.related = Some(related);
            self.gaps.merge(gaps);
        }
        Ok(found)
    }

    fn snapshot(&self) -> Result<&Snapshot<'p>> {
        if let Some(snapshot) = self.snapshot.get() {
            return Ok(snapshot);
        }
        let snapshot = Snapshot::take(self.project, self.project.root(), None)?;
        Ok(self.snapshot.get_or_init(|| snapshot))
    }

    fn in_project(&mut self, text: &str) -> Result<DefinitionText> {
        if self.project.resolve(Path::new(text)).is_ok_and(|path| path.is_file())
            && Language::of_name(text).is_some()
        {
            return Err(Error::new(format!("{text} is a file, and no definition"))
                .hint("give a name after it; `outline` lists them"));
        }
        let narrowed = self
            .question
            .dir
            .as_deref()
            .map(|dir| Snapshot::take(self.project, dir, None))
            .transpose()?;
        let snapshot = match &narrowed {
            Some(narrowed) => narrowed,
            None => self.snapshot()?,
        };
        let (meant, mut gaps) = super::routes::meant_by(snapshot, text)?;
        snapshot.drop_unrelated(&mut gaps, &meant);
        // Routes are in order already.
        let symbols = match HttpRequest::parse(text) {
            Some(_) => meant.into_iter().map(|id| snapshot.symbol(id)).collect(),
            None => ranked(snapshot, &meant, None),
        };
        let mut ids = symbols.into_iter().map(|symbol| symbol.id);
        let best = ids.next().unwrap_or_default();
        let id = Id::parse(&best)?;
        let found = in_file::find(self.project, Path::new(id.path), id.anchor, true)?;
        self.gaps.merge(gaps);
        Ok(DefinitionText { other_candidates: ids.collect(), ..found })
    }
}

#[derive(Serialize)]
pub struct Line(String);

impl Row for Line {
    fn text(&self) -> String {
        self.0.clone()
    }
}

impl Question for ShowSource {
    const NAME: &str = "source";
    const DESCRIPTION: &str = "Show me X. Gives the text of definitions with their decorators and doc comments, by name or id; \
        no file is needed. `related` adds the signatures of what each calls and of what calls it. Use it instead of reading a file.";
    const NARROW: &str = "ask for one of its members";
    type Row = Line;

    fn answer(&self, project: &Project, emit: Emit<Line>) -> Result<Remarks> {
        let (found, mut remarks) = self.find(project)?;
        let all = found.into_iter().flat_map(|best| with_short_namesakes(project, best));
        for DefinitionText { id, source, first_line, other_candidates, related } in all {
            let mut rows = Vec::new();
            for (line, number) in source.lines().zip(first_line..) {
                let line = if self.numbered { format!("{number} {line}") } else { line.to_owned() };
                let mut line = line.as_str();
                while line.len() > MAX_LINE_BYTES {
                    let (part, rest) = line.split_at(line.floor_char_boundary(MAX_LINE_BYTES));
                    rows.push(Line(part.to_owned()));
                    line = rest;
                }
                rows.push(Line(line.to_owned()));
            }
            rows.extend(related.iter().flat_map(Related::lines).map(Line));
            if Id::parse(&id).is_ok() {
                remarks.notes.extend(super::routes::handler_note(project, &id)?);
            }
            remarks.notes.extend(others_note(&id, &other_candidates));
            emit(Group::new(id, rows))?;
        }
        Ok(remarks)
    }

    fn unit(&self) -> &'static str {
        "line"
    }

    fn nothing(&self) -> String {
        "the definition is empty".into()
    }
}

/// The text of all the definitions of a name, if that is hardly longer than a list of their ids.
fn with_short_namesakes(project: &Project, best: DefinitionText) -> Vec<DefinitionText> {
    let (mut others, mut bytes) = (Vec::new(), 0);
    if best.related.is_some() || best.other_candidates.len() > MAX_SHOWN_NAMESAKES {
        return vec![best];
    }
    for id in &best.other_candidates {
        let found = Id::parse(id)
            .and_then(|id| in_file::find(project, Path::new(id.path), id.anchor, true));
        let Ok(other) = found else { return vec![best] };
        bytes += other.source.len();
        if bytes > SHORT_BYTES * best.other_candidates.len() {
            return vec![best];
        }
        others.push(other);
    }
    let all = [best].into_iter().chain(others);
    all.map(|found| DefinitionText { other_candidates: Vec::new(), ..found }).collect()
}

fn others_note(id: &str, others: &[String]) -> Option<String> {
    others.first()?;
    let path_of = |id| Id::parse(id).ok().map(|id| id.path);
    if others.iter().all(|other| path_of(other) == path_of(id)) {
        return Some(format!("also in this file: {}", in_file::anchors(others)));
    }
    Some(format!("also of this name: {}", some_of(others, MAX_CANDIDATES)))
}
