//! Finding the syntax errors that a grammar lets pass.

use tree_sitter::{Node, Tree};

use crate::code::extract::{text_of, visit_nodes};

/// Nodes, each with what is wrong there.
pub type Faults<'tree> = Vec<(Node<'tree>, &'static str)>;

/// A closing keyword with nothing to close reads as a name, in a node of this `kind` that starts
/// its line.
pub fn stray_closers<'tree>(
    tree: &'tree Tree,
    text: &str,
    kind: &str,
    closers: &[&str],
) -> Faults<'tree> {
    let mut faults = Vec::new();
    visit_nodes(tree, |node| {
        let starts_line =
            || text[..node.start_byte()].trim_end_matches([' ', '\t']).ends_with('\n');
        if node.kind() == kind && closers.contains(&text_of(node, text)) && starts_line() {
            faults.push((node, "this closes nothing"));
        }
        true
    });
    faults
}
