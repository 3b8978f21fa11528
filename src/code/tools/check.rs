//! `check`: a file's syntax errors.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::{Emit, Group, Question, Remarks, Row};
use crate::code::Project;
use crate::code::extract::{LineIndex, text_of, visit_nodes};
use crate::code::source::excerpt;
use crate::error::Result;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Path of a source file
    pub file: PathBuf,
}

#[derive(Serialize)]
pub struct Fault {
    kind: &'static str,
    line: u32,
    col: u32,
    start_byte: usize,
    end_byte: usize,
    text: String,
}

impl Question for Check {
    const NAME: &str = "check";
    const DESCRIPTION: &str = "Report a file's syntax errors as `line:col`. Use it after an edit.";
    const NARROW: &str = "fix the first, which often causes the rest";
    type Row = Fault;

    fn answer(&self, project: &Project, emit: Emit<Fault>) -> Result<Remarks> {
        let source = project.read(&self.file)?;
        let tree = source.tree().map_err(|skip| skip.error(&source.path))?;
        let lines = LineIndex::of(&source.text);
        let fault = |node: Node, kind, text: &str| {
            let place = lines.place(node.start_byte());
            let (start_byte, end_byte) = (node.start_byte(), node.end_byte());
            Fault {
                kind,
                line: place.line,
                col: place.col,
                start_byte,
                end_byte,
                text: excerpt(text).into(),
            }
        };
        let mut faults = Vec::new();
        visit_nodes(&tree, |node| {
            let has_inner_fault = || node.children(&mut node.walk()).any(|child| child.has_error());
            if (node.is_missing() || node.is_error())
                && (source.language.excuses)(node, &source.text)
            {
                return false;
            }
            if node.is_missing() {
                faults.push(fault(node, "missing", node.kind()));
            } else if node.is_error() || (node.has_error() && !has_inner_fault()) {
                let text = text_of(node, &source.text).trim().lines().next().unwrap_or(node.kind());
                faults.push(fault(node, "error", text));
            }
            node.has_error() && !node.is_error()
        });
        let linted = source.language.lint.map(|lint| lint(&tree, &source.text)).unwrap_or_default();
        faults.extend(linted.into_iter().map(|(node, cause)| fault(node, "error", cause)));
        faults.sort_by_key(|fault| fault.start_byte);
        Group::unless_empty(&source.path, faults).map(emit).transpose()?;
        Ok(Remarks::default())
    }

    fn unit(&self) -> &'static str {
        "syntax error"
    }

    fn nothing(&self) -> String {
        format!("no syntax errors in {}", self.file.display())
    }
}

impl Row for Fault {
    fn text(&self) -> String {
        format!(" {}:{} {}: {}", self.line, self.col, self.kind, self.text)
    }
}
