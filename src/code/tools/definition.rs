//! `definition`: where a name is defined, best first.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call_tree::{CallNode, CallTree};
use super::called::Called;
use super::implementations::{self, Implementer};
use super::{Emit, Group, Question, Remarks, Row, cell_note};
use crate::code::extract::{Depth, Word};
use crate::code::name::{AskedName, segments};
use crate::code::request::HttpRequest;
use crate::code::resolve::{
    AskedDefinitions, Meaning, Resolver, UnresolvedUse, in_order_of_rank, ranked, serving,
};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::uses::Certainty;
use crate::code::{Gaps, Id, Kind, Place, Project, Symbol};
use crate::error::{Error, Result};

const UNKNOWN_PREFIX: &str = "possible, since only the end of the path fits; no route fits better";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindDefinition {
    /// A name such as save, User.save or tokio::spawn, or an id
    pub name: Option<String>,
    /// Several names or ids, instead of `name`
    #[serde(default)]
    pub names: Vec<String>,
    /// Folder, file or glob to search (default: the project)
    pub dir: Option<PathBuf>,
    /// A use of a name as FILE:LINE:COL, counted from 1, instead of `name`
    pub at: Option<String>,
    /// List its subtypes, or the methods that override it, instead
    #[serde(default)]
    pub implementations: bool,
    /// Also name what each calls
    #[serde(default)]
    pub calls: bool,
    /// With calls: also what those call, to this depth
    pub depth: Option<u32>,
}

#[derive(Serialize)]
pub struct Candidate {
    #[serde(flatten)]
    symbol: Symbol,
    /// Whether the use at a position means it.
    #[serde(skip_serializing_if = "Option::is_none")]
    certainty: Option<Certainty>,
    #[serde(flatten)]
    callees: Option<Called>,
    /// In a tree of calls, it is 1 for what was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
    /// What text shows in place of the id and the signature.
    #[serde(skip)]
    brief: Option<String>,
}

impl Question for FindDefinition {
    const NAME: &str = "definition";
    const DESCRIPTION: &str = "Where is X defined? Gives `id signature`, best first. `at` resolves one use; where it cannot, \
        the rows are marked (possible). `implementations`: what implements or extends X or `X<Arg>`, indirectly too. `calls`: the names \
        that X calls, without its text; with `depth`, a whole feature. A name such as `POST /orders/7` gives the route, its handler and what that calls.";
    const NARROW: &str = "narrow with dir, a qualified name or at";
    type Row = Candidate;

    fn answer(&self, project: &Project, emit: Emit<Candidate>) -> Result<Remarks> {
        if self.depth == Some(0) || self.depth.is_some() && self.implementations {
            return Err(Error::new("depth starts at 1, and is for calls")
                .hint("give 3 to follow a feature"));
        }
        let mut names: Vec<_> = self.name.iter().chain(&self.names).cloned().collect();
        if let Some(at) = self.at.as_deref() {
            let (candidates, remarks) = self.at_position(project, at)?;
            if !self.implementations && !self.wants_calls() {
                Group::unless_empty("", candidates).map(emit).transpose()?;
                return Ok(remarks);
            }
            let resolved =
                candidates.into_iter().find(|it| it.certainty == Some(Certainty::Resolved));
            names = Vec::from_iter(resolved.map(|found| found.symbol.id));
        }
        if names.is_empty() {
            return Err(Error::new("nothing to look for")
                .hint("give a name, or the position of a use that resolves"));
        }
        let snapshot =
            Snapshot::take(project, project.folder_or_default(self.dir.as_deref()), None)?;
        let (mut gaps, mut summary) = (Gaps::default(), Vec::new());
        for text in &names {
            let groups = if self.implementations {
                let found = match implementations::find(&snapshot, text, &mut gaps) {
                    Err(fault) if names.len() > 1 && !project.cancellation.is_requested() => {
                        summary.push(fault.in_one_line());
                        continue;
                    }
                    found => found?,
                };
                summary.extend(found.summary);
                Group::runs(found.rows.into_iter().map(|Implementer { symbol, folder, text }| {
                    let row = Candidate { brief: Some(text), ..Candidate::of(symbol) };
                    (found.heading.clone(), folder, row)
                }))
            } else {
                let rows = self.by_name(&snapshot, text, &mut gaps, &mut summary)?;
                Vec::from_iter(Group::unless_empty("", rows))
            };
            if groups.is_empty() && names.len() > 1 {
                summary.push(format!("nothing for {text}"));
            }
            groups.into_iter().try_for_each(&mut *emit)?;
        }
        Ok(Remarks::of(&gaps).ending_in(summary))
    }

    fn unit(&self) -> &'static str {
        "definition"
    }

    fn nothing(&self) -> String {
        match (self.at.as_deref(), self.name.iter().chain(&self.names).next()) {
            _ if self.implementations => "nothing in the project is known to implement it".into(),
            (None, Some(name)) => {
                format!("no definition of {name}; `symbols` can match a part of a name")
            }
            _ => "the name is not defined in this project".into(),
        }
    }
}

impl FindDefinition {
    fn wants_calls(&self) -> bool {
        self.calls || self.depth.is_some()
    }

    fn by_name(
        &self,
        snapshot: &Snapshot,
        text: &str,
        gaps: &mut Gaps,
        summary: &mut Vec<String>,
    ) -> Result<Vec<Candidate>> {
        let name = AskedName::parse(text)?;
        if let Some(request) = HttpRequest::parse(text) {
            return self.by_request(snapshot, &request, gaps, summary);
        }
        let mut asked = AskedDefinitions::find(snapshot, &name)?;
        if asked.definitions.is_empty() {
            summary.extend(asked.nearest_names(snapshot, text));
        }
        if !self.wants_calls() {
            gaps.merge(asked.gaps);
            return Ok(candidates(ranked(snapshot, &asked.definitions, None), None));
        }
        let roots = in_order_of_rank(snapshot, &asked.definitions, None);
        let rows = self.with_calls(snapshot, &roots, &mut asked.gaps, summary)?;
        snapshot.drop_unrelated(&mut asked.gaps, &asked.definitions);
        gaps.merge(asked.gaps);
        Ok(rows)
    }

    /// Each route and then its handlers. The row that has its code also says what that calls.
    fn by_request(
        &self,
        snapshot: &Snapshot,
        request: &HttpRequest,
        gaps: &mut Gaps,
        summary: &mut Vec<String>,
    ) -> Result<Vec<Candidate>> {
        let (found, unread) = serving(snapshot, request)?;
        gaps.merge(unread);
        let mut rows = Vec::new();
        for serving in found {
            if !serving.is_certain && !summary.iter().any(|line| line == UNKNOWN_PREFIX) {
                summary.push(UNKNOWN_PREFIX.into());
            }
            let certainty = if serving.is_certain { None } else { Some(Certainty::Possible) };
            let code = serving.code();
            let mut tree = self.with_calls(snapshot, &[code], gaps, summary)?.into_iter();
            // The handler's row says what the route's signature would.
            let is_unresolved = serving.handlers.is_empty()
                && serving.route.kind == Kind::Route
                && serving.route.signature.contains(" => ");
            let brief = serving.handlers.first().map(|_| without_language(&serving.route.id));
            rows.push(Candidate { certainty, brief, ..Candidate::of(serving.route) });
            for handler in serving.handlers {
                let brief = Some(snapshot.short_id(handler));
                rows.push(Candidate {
                    certainty,
                    brief,
                    ..Candidate::of(snapshot.symbol(handler))
                });
            }
            if let (Some(last), Some(root)) = (rows.last_mut(), tree.next()) {
                (last.callees, last.depth) = (root.callees, root.depth);
            }
            if let Some(called) = rows.last_mut().and_then(|row| row.callees.as_mut())
                && self.depth.is_none()
            {
                called.add_delegate(snapshot, code);
                if is_unresolved && called.is_empty() {
                    called.text =
                        "\n its handler is not resolved; `source` shows where that comes from"
                            .into();
                }
            }
            rows.extend(tree);
        }
        Ok(rows)
    }

    fn with_calls(
        &self,
        snapshot: &Snapshot,
        roots: &[DefId],
        gaps: &mut Gaps,
        summary: &mut Vec<String>,
    ) -> Result<Vec<Candidate>> {
        let tree = CallTree::of(snapshot, roots, self.depth.unwrap_or(1), gaps)?;
        summary.extend(tree.summary);
        let (mut rows, mut last_file) = (Vec::new(), None);
        for CallNode { function, callees, depth, is_possible } in tree.nodes {
            let mut id = snapshot.short_id(function);
            if self.depth.is_some() && last_file.replace(function.file) == Some(function.file) {
                id.drain(..id.find('#').unwrap_or(0));
            }
            rows.push(Candidate {
                symbol: snapshot.symbol(function),
                certainty: if is_possible { Some(Certainty::Possible) } else { None },
                callees: Some(Called::new(snapshot, function, &callees)),
                depth: self.depth.and(Some(depth)),
                brief: Some(id),
            });
        }
        Ok(rows)
    }

    fn at_position(&self, project: &Project, at: &str) -> Result<(Vec<Candidate>, Remarks)> {
        let (path, line, col) = position(at)?;
        let file = project.file(path)?;
        let source = file.read(project).map_err(|skip| skip.error(&file.path))?;
        let touches = |word: &str, place: Place| {
            place.line == line && (place.col..=place.col + word.len() as u32).contains(&col)
        };
        let details =
            source.extract(Depth::Uses(&touches)).map_err(|skip| skip.error(&file.path))?;
        let is_name = |word: &&Word| !word.is_keyword(&details.facts.semantics);
        let word = details.words.iter().rfind(is_name).ok_or_else(|| {
            Error::new(format!("there is no name at {}:{line}:{col}", file.path))
                .hint("lines and columns start at 1, and columns count bytes")
        })?;

        let root = project.root_for(file.absolute.parent().unwrap_or(&file.absolute));
        let snapshot = Snapshot::take(project, self.dir.as_deref().unwrap_or(&root), Some(&file))?;
        let id = snapshot
            .layout
            .source_at(&file.absolute)
            .ok_or_else(|| Error::new(format!("{} is no source file", file.path)))?;
        let mut remarks = Remarks::of(&snapshot.gaps());
        let found = match Resolver::with_facts(&snapshot, id, &details.facts)
            .meaning_at(&details, word)
        {
            Meaning::Defined { symbols, is_certain: true } => {
                candidates(symbols, Some(Certainty::Resolved))
            }
            Meaning::Defined { symbols, .. } => candidates(symbols, Some(Certainty::Possible)),
            Meaning::Outside(path) => {
                remarks
                    .notes
                    .insert(0, format!("{} comes from outside the project: {path}", word.name));
                Vec::new()
            }
            Meaning::Unknown { has_receiver } => {
                let (namesakes, gaps) = snapshot
                    .all_definitions(segments(word.name).next_back().unwrap_or(word.name))?;
                let symbols = ranked(
                    &snapshot,
                    &namesakes,
                    Some(UnresolvedUse { file: id, byte: word.place.byte, has_receiver }),
                );
                remarks = Remarks::of(&gaps);
                if !symbols.is_empty() {
                    remarks.notes.insert(0, "the use could not be resolved, so these only share the name, nearest first".into());
                }
                candidates(symbols, Some(Certainty::Possible))
            }
        };
        Ok((found, remarks))
    }
}

fn without_language(id: &str) -> String {
    Id::parse(id).map_or(id.to_owned(), |id| Id { language: None, ..id }.to_string())
}

fn candidates(symbols: Vec<Symbol>, certainty: Option<Certainty>) -> Vec<Candidate> {
    symbols.into_iter().map(|symbol| Candidate { certainty, ..Candidate::of(symbol) }).collect()
}

impl Candidate {
    fn of(symbol: Symbol) -> Self {
        Self { symbol, certainty: None, callees: None, depth: None, brief: None }
    }
}

fn position(text: &str) -> Result<(&Path, u32, u32)> {
    let mut parts = text.trim().rsplitn(3, ':');
    let mut number = || parts.next()?.parse().ok().filter(|number| *number > 0);
    match (number(), number(), parts.next()) {
        (Some(col), Some(line), Some(file)) => Ok((Path::new(file), line, col)),
        _ => Err(Error::new(format!("`{text}` is not a position"))
            .hint("give FILE:LINE:COL, counted from 1")),
    }
}

impl Row for Candidate {
    fn text(&self) -> String {
        let doubt = Certainty::mark(self.certainty);
        let cell = cell_note(self.symbol.cell);
        let callees = self.callees.as_ref().map_or("", |called| &called.text);
        match &self.brief {
            Some(brief) => format!("{brief}{cell}{doubt}{callees}"),
            None => format!("{} {}{cell}{doubt}{callees}", self.symbol.id, self.symbol.signature),
        }
    }
}
