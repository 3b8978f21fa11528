//! Reading the nodes of a syntax tree, whatever its language.

use tree_sitter::{Node, Tree};

/// A node with the nodes around it and the file's text, which is all that a selector needs.
#[derive(Clone, Copy)]
pub struct At<'a, 'tree> {
    pub node: Node<'tree>,
    /// Outermost first. Asking a node for its parent costs a descent from the root.
    pub ancestors: &'a [Node<'tree>],
    pub text: &'a str,
}

impl<'a, 'tree> At<'a, 'tree> {
    /// A node whose ancestors are not known.
    pub fn alone(node: Node<'tree>, text: &'a str) -> Self {
        Self { node, ancestors: &[], text }
    }

    pub fn inner(self, node: Node<'tree>) -> Self {
        Self::alone(node, self.text)
    }

    pub fn parent(self) -> Option<Self> {
        let (node, ancestors) = self.ancestors.split_last()?;
        Some(Self { node: *node, ancestors, text: self.text })
    }

    /// The nodes around this one, innermost first.
    pub fn outward(self) -> impl Iterator<Item = Self> {
        (0..self.ancestors.len()).rev().map(move |depth| Self {
            node: self.ancestors[depth],
            ancestors: &self.ancestors[..depth],
            text: self.text,
        })
    }
}

/// A node's start, end and kind. Unlike its address, this is its own among several trees.
pub type NodeKey = (u32, u32, u16);

pub fn key_of(node: Node) -> NodeKey {
    (node.start_byte() as u32, node.end_byte() as u32, node.kind_id())
}

pub fn text_of<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

pub fn field_text<'a>(node: Node, field: &str, text: &'a str) -> Option<&'a str> {
    Some(text_of(node.child_by_field_name(field)?, text))
}

/// Visits nodes in file order. `visit` tells whether to go into a node.
pub fn visit_nodes<'tree>(tree: &'tree Tree, mut visit: impl FnMut(Node<'tree>) -> bool) {
    let mut cursor = tree.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}
