//! The syntax errors that a language's grammar and its lint find, or else its scanner.

use tree_sitter::Node;

use super::report::SyntaxError;
use crate::code::extract::{text_of, visit_nodes};
use crate::code::{Skip, Source};

pub fn errors(source: &Source) -> Result<Vec<SyntaxError>, Skip> {
    if let Some(scan) = source.language.scanner {
        let errors = scan(&source.text).errors.into_iter();
        return Ok(errors.map(|(bytes, cause)| SyntaxError::new(bytes, cause)).collect());
    }
    let (tree, text) = (source.tree()?, source.text.as_str());
    let mut errors = Vec::new();
    visit_nodes(&tree, |node| {
        if (node.is_missing() || node.is_error()) && (source.language.is_false_error)(node, text) {
            return false;
        }
        if node.is_missing() {
            let missing = SyntaxError::new(node.byte_range(), node.kind());
            errors.push(SyntaxError { is_missing: true, ..missing });
        } else if node.is_error() || (node.has_error() && !has_error_in_a_child(node)) {
            let code = text_of(node, text).trim().lines().next().unwrap_or(node.kind());
            errors.push(SyntaxError::new(node.byte_range(), code));
        }
        node.has_error() && !node.is_error()
    });
    if let Some(lint) = source.language.lint {
        for (node, cause) in lint(&tree, text) {
            errors.push(SyntaxError::new(node.byte_range(), cause));
        }
    }
    Ok(errors)
}

fn has_error_in_a_child(node: Node) -> bool {
    node.children(&mut node.walk()).any(|child| child.has_error())
}
