//! What a call of a Rust macro gives, where its text makes that plain.

use tree_sitter::{Node, Tree};

use super::locals::{Binder, Binding, Local};
use super::lower::ReadAs;
use super::nodes::{At, field_text, key_of, text_of, visit_nodes};
use super::scope::{CodeForm, ScopeKind};
use super::table::Rule;
use super::walker::Walker;
use super::words::has_call;
use crate::code::Span;
use crate::code::semantics::{Expr, ExprId, ExprList};

/// Longer tokens are not parsed a second time.
const MAX_REPARSED_BYTES: usize = 2048;

impl<'a> Walker<'a> {
    /// Gives the macro around a template the result and the parameter that the template shows.
    pub(super) fn describe_macro(&mut self, rule: &Rule, at: At) -> Option<()> {
        let (index, body) = (self.scope.enclosing?, rule.body.first(at)?);
        if !self.wants_semantics() || body.byte_range().len() > MAX_REPARSED_BYTES {
            return None;
        }
        let mut code = text_of(body, self.text).as_bytes().to_vec();
        *code.first_mut()? = b'{';
        fill_in(body, body.start_byte(), &mut code);
        let tree = self.parse_in_brackets(body, &code)?;
        if defines_names(&tree) {
            return None;
        }
        let parameters = match rule.items.all(at)[..] {
            [only] if field_text(only, "type", self.text) == Some("expr") => {
                self.bind_macro_parameter(only, body)?
            }
            _ => ExprList::default(),
        };
        self.bind_locals_of(&tree);
        let value = self.lower_in_macro(expression_of(&tree)?);
        let shape = &mut self.facts.definitions[index as usize].shape;
        (shape.value, shape.type_parameters) = (value, parameters);
        Some(())
    }

    /// Like a type parameter, it stands for whatever a call gives.
    fn bind_macro_parameter(&mut self, parameter: Node, body: Node) -> Option<ExprList> {
        let name = field_text(parameter, "name", self.text)?;
        let value = self.add(Expr::TypeParameter { name, bounds: ExprList::default() });
        let scope: Span = body.byte_range().into();
        let binding =
            Binding { value, binder: Binder::TypeParameter, from: 0, scope, branch: scope };
        let declared_at = parameter.start_byte() as u32;
        self.locals.push(Local { name, declared_at, repeat: Span::default(), binding });
        Some(self.facts.semantics.add_list(&[value]))
    }

    /// All else that the walk finds is dropped, since the tokens themselves are walked next.
    fn bind_locals_of(&mut self, tree: &Tree) {
        let (scope, calls, words) = (self.scope, self.facts.calls.len(), self.words.len());
        let (trivia, variables) = (self.trivia.len(), self.variables.len());
        let prose = std::mem::take(&mut self.facts.semantics.prose);
        (self.scope.kind, self.scope.form) = (ScopeKind::Function, CodeForm::Parsed);
        self.walk(tree);
        self.facts.calls.truncate(calls);
        self.words.truncate(words);
        self.trivia.truncate(trivia);
        self.variables.truncate(variables);
        (self.scope, self.facts.semantics.prose) = (scope, prose);
    }

    /// Makes a lone expression the argument of the macro call whose tokens gave this tree.
    pub(super) fn pass_to_macro(&mut self, tokens: At, tree: &Tree) -> Option<()> {
        let (call, list) = (tokens.ancestors.last()?, expression_of(tree)?);
        // Tokens without a call are only parsed for some questions, and all must get one answer.
        if list.kind() != "array_expression"
            || list.named_child_count() != 1
            || !has_call(text_of(tokens.node, self.text))
        {
            return None;
        }
        let id = *self.lowered_calls.get(&key_of(*call))?;
        let Expr::Call { callee, .. } = self.facts.semantics.expr(id) else { return None };
        let argument = self.lower_in_macro(list.named_child(0)?);
        let arguments = self.facts.semantics.add_list(&[argument]);
        self.facts.semantics.replace(id, Expr::Call { callee, arguments });
        Some(())
    }

    pub(super) fn lower_as_array(&mut self, tokens: Node) -> Option<ExprId> {
        let code = text_of(tokens, self.text);
        if code.len() <= "[]".len() || code.len() > MAX_REPARSED_BYTES || code.starts_with('{') {
            return None;
        }
        let tree = self.parse_in_brackets(tokens, code.as_bytes())?;
        Some(self.lower_in_macro(expression_of(&tree)?))
    }

    fn lower_in_macro(&mut self, node: Node) -> ExprId {
        self.lower_at(At::alone(node, self.text), ReadAs::Value)
    }
}

/// The array or the block that tokens were parsed as.
fn expression_of(tree: &Tree) -> Option<Node<'_>> {
    tree.root_node().named_child(0)?.named_child(0)
}

/// Makes code of a template that starts at the byte `start`. Statements that repeat are there
/// once, and any other repetition becomes one name, which means nothing.
fn fill_in(template: Node, start: usize, code: &mut [u8]) {
    let mut pending = vec![template];
    while let Some(node) = pending.pop() {
        let text = &mut code[node.start_byte() - start..node.end_byte() - start];
        match node.kind() {
            "metavariable" => text[0] = b'_',
            "token_repetition" => {
                let close = text.iter().rposition(|byte| *byte == b')').unwrap_or(0);
                let open = text.iter().position(|byte| *byte == b'(').unwrap_or(0);
                if !text[..close].trim_ascii_end().ends_with(b";") {
                    text.fill(b'_');
                    continue;
                }
                text[..=open].fill(b' ');
                text[close..].fill(b' ');
            }
            _ => {}
        }
        pending.extend(node.named_children(&mut node.walk()));
    }
}

/// Whether a walk could add to the file's definitions or imports.
fn defines_names(tree: &Tree) -> bool {
    const KEYWORDS: &str =
        "fn struct enum union impl trait mod use const static type extern macro_rules! macro_rules";
    let mut is_found = false;
    visit_nodes(tree, |node| {
        is_found |= KEYWORDS.split(' ').any(|keyword| keyword == node.kind());
        !is_found
    });
    is_found
}
