//! A rule: a text for the model, which is always on or goes with certain files.

use super::listing::ProjectFiles;
use super::names;
use super::rule_file::{self, RuleFile, RuleScope};
use crate::config::Name;
use crate::config::agents::{self, Agent};
use crate::config::folders::{CURSOR_RULES, GITHUB_RULES, RuleForm};
use crate::error::{Error, Result};
use crate::host::front_matter::{FrontMatter, FrontValue};
use crate::host::meaning::ContentHash;
use crate::host::{self, Fault, Parsed, lines, markdown, meaning};
use crate::project::RelPath;

/// Keys with which other tools scope a rule. Passing over one would turn the rule on everywhere.
const OTHER_SCOPE_KEYS: [&str; 5] = ["globs", "applyTo", "fileMatchPattern", "path", "glob"];

#[derive(Debug, Clone)]
pub struct Rule {
    /// Where the file is, once links are followed.
    pub source: RelPath,
    pub scope: RuleScope,
    /// The text after the front matter, with `\n` for line ends.
    pub body: String,
    pub body_hash: ContentHash,
    /// The number of the body's first line in the source.
    pub first_line: usize,
    /// The agents that it is limited to.
    pub agents: Option<Vec<&'static Agent>>,
}

impl Rule {
    pub fn read(files: &ProjectFiles<'_>, source: &RelPath, form: RuleForm) -> Result<Self> {
        Self::of(source, &files.tree.read(source)?.unwrap_or_default(), form)
    }

    /// The rule that the file at `source` has, or will have.
    pub fn of(source: &RelPath, bytes: &[u8], form: RuleForm) -> Result<Self> {
        if bytes.len() > meaning::MAX_MARKDOWN_BYTES {
            let error = Error::new(format!("{source}: a rule is limited to 1 MiB"));
            return Err(error.hint("make it smaller, or make it a skill"));
        }
        if source.contains('`') {
            return Err(Error::new(format!("{source}: the path has a backtick")).hint("rename it"));
        }
        let text = host::utf8(bytes).map_err(|fault| fault.locate(source, bytes))?;
        let text = meaning::with_line_feeds(text.trim_start_matches('\u{feff}'));
        Self::parse(source, &text, form).map_err(|fault| fault.locate(source, text.as_bytes()))
    }

    fn parse(source: &RelPath, text: &str, form: RuleForm) -> Parsed<Self> {
        let RuleFile { scope, front, .. } = rule_file::decode(text, form)?;
        if form == RuleForm::Paths && scope == RuleScope::Always {
            refuse_lost_scope(text, &front)?;
        }
        let body = markdown::trimmed(&text[front.body..]);
        let start = text.len() - text[front.body..].trim_ascii_start().len();
        let start = lines::line_start(text.as_bytes(), start).max(front.body);
        check_body(body).map_err(|fault| Fault { offset: start + fault.offset, ..fault })?;
        Ok(Self {
            source: source.clone(),
            scope,
            body: body.into(),
            body_hash: meaning::of_markdown(body),
            first_line: text[..start].matches('\n').count() + 1,
            agents: limit(&front)?,
        })
    }

    /// An audit can show such a rule, but no source may be one.
    pub fn refuse_on_request(&self) -> Result<()> {
        if self.scope != RuleScope::OnRequest {
            return Ok(());
        }
        let cause = "the rule applies only on request, which not every agent can do";
        Err(Error::new(format!("{}:1:1: {cause}", self.source))
            .hint("give it globs, turn it on always, or list only the other files"))
    }

    pub fn is_for(&self, agent: &Agent) -> bool {
        self.agents.as_ref().is_none_or(|agents| agents.contains(&agent))
    }

    pub fn is_scoped(&self) -> bool {
        matches!(self.scope, RuleScope::Paths(_))
    }

    /// The same for each agent's file with this scope and text.
    pub fn file_hash(&self) -> ContentHash {
        self.scope.hash_with(&self.body_hash)
    }

    /// What goes between the markers: the text or, for a scoped rule, one line that leads to it.
    pub fn block(&self) -> String {
        let RuleScope::Paths(globs) = &self.scope else { return self.body.clone() };
        format!(
            "Before you work on files that match `{}`, read `{}`.",
            globs.join("` or `"),
            self.source
        )
    }
}

/// The form of a rule file that lies in no agent's folder.
pub fn form_by_ending(path: &str) -> RuleForm {
    let mut marked = [CURSOR_RULES, GITHUB_RULES].into_iter();
    marked
        .find(|folder| path.ends_with(folder.ending))
        .map_or(RuleForm::Paths, |folder| folder.form)
}

/// The name of the rule at this path within its folder: `web/React hooks.md` is `web-React-hooks`.
/// `None` unless it is a Markdown file with a letter or digit in its name.
pub fn name_of(path: &str) -> Option<Name> {
    let has_ending = |ending: &&str| {
        let tail = path.len().checked_sub(ending.len()).and_then(|at| path.get(at..));
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
    };
    let ending = [GITHUB_RULES.ending, ".md", ".mdc", ".markdown"].into_iter().find(has_ending)?;
    let stem = &path[..path.len() - ending.len()];
    let words = stem.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    Name::parse(words.join("-").trim_start_matches(['_', '-']))
}

/// The `name` that the file at `path` gives its rule, if a source may have it.
pub fn checked_name(name: Option<Name>, path: &RelPath) -> Result<Name> {
    match name {
        _ if !is_markdown(path) => {
            Err(Error::new(format!("{path}: a rule must be a Markdown file"))
                .hint("list a file that ends with .md, or a folder of them"))
        }
        Some(name) if name.is_reserved() => Err(names::is_reserved(path)),
        Some(name) => Ok(name),
        None => Err(Error::new(format!("{path}: no rule can be named after this file"))
            .hint("give it a short name of letters and digits")),
    }
}

pub fn is_markdown(path: &str) -> bool {
    let ending = path.rsplit('.').next().unwrap_or_default();
    ["md", "mdc", "markdown"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

fn refuse_lost_scope(text: &str, front: &FrontMatter) -> Parsed<()> {
    for key in front.keys.iter().filter(|key| key.value != FrontValue::Empty) {
        if OTHER_SCOPE_KEYS.contains(&&key.name[..]) || key.name.eq_ignore_ascii_case("paths") {
            let cause =
                format!("`{}` does not scope a rule here, so it would be always on", key.name);
            return Err(Fault::new(key.offset, cause, "call the key `paths`, or remove it"));
        }
    }
    let mut rest = text.trim_ascii_start();
    if let Some((_, after_comment)) = rest.strip_prefix("<!--").and_then(|c| c.split_once("-->")) {
        rest = after_comment.trim_ascii_start();
    }
    let is_late = |late: FrontMatter| late.get("paths").or(late.get("agents")).is_some();
    if rest.len() < text.len() && FrontMatter::parse_leniently(rest).is_ok_and(is_late) {
        let cause = "front matter counts only from the first line";
        return Err(Fault::new(text.len() - rest.len(), cause, "move it to the top of the file"));
    }
    Ok(())
}

/// The text must be able to stand between two markers.
fn check_body(body: &str) -> Parsed<()> {
    let bytes = body.as_bytes();
    if body.is_empty() {
        return Err(Fault::new(0, "the rule has no text", "write it, or remove the file"));
    }
    if let Some(marker) = markdown::markers(bytes).first() {
        let hint = "remove the line, or put it into a code block";
        return Err(Fault::new(
            marker.line.start,
            "a rule cannot have grove's markers in it",
            hint,
        ));
    }
    if let Some(fence) = markdown::unclosed_fence(bytes) {
        return Err(Fault::new(fence, "this code fence is never closed", "close the fence"));
    }
    match markdown::conflict_outside_code(bytes) {
        Some(at) => Err(Fault::new(
            at,
            "the rule has conflict markers from a merge",
            "resolve the conflict",
        )),
        None => Ok(()),
    }
}

fn limit(front: &FrontMatter) -> Parsed<Option<Vec<&'static Agent>>> {
    let Some(key) = front.get("agents") else { return Ok(None) };
    let names = match &key.value {
        FrontValue::List(names) if !names.is_empty() => names.clone(),
        FrontValue::Text(names) => names.split(',').map(|name| name.trim().into()).collect(),
        _ => {
            let hint = "write `agents: [claude-code, codex]`, or leave the key out to mean all";
            return Err(Fault::new(key.offset, "`agents` must be a list of agents' names", hint));
        }
    };
    let named = agents::named(&names);
    named
        .map(Some)
        .map_err(|error| Fault::new(key.offset, error.message, error.hint.unwrap_or_default()))
}
