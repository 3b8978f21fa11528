//! Single words: the uses of a name, and the calls in code that has no tree.

use tree_sitter::{Node, Point, Range, Tree};

use super::lower::ReadAs;
use super::nodes::{At, text_of};
use super::scope::CodeForm;
use super::table::Rule;
use super::walker::Walker;
use super::{Depth, Word, lexical, parse};
use crate::code::Call;
use crate::code::facts::Spelling;
use crate::code::languages::rules::{NodeAction, RuleRole};
use crate::code::semantics::{Expr, ExprId, Space};

/// Each level of macros within macros parses its text once more.
const MAX_MACRO_DEPTH: usize = 6;
/// How many nodes may lie between a name and the path that ends in it.
const MAX_PATH_WRAPPERS: usize = 2;

impl<'a> Walker<'a> {
    /// `at` is the word's node, where it has one.
    pub(super) fn word(&mut self, name: &'a str, start: usize, at: Option<At>) {
        if !self.has_room(0) {
            return;
        }
        let (place, enclosing, form) =
            (self.lines.place(start), self.scope.enclosing, self.scope.form);
        match self.depth {
            Depth::Words => self.words.push(Word { name, place, enclosing, expr: ExprId::UNKNOWN }),
            Depth::Uses(is_wanted) if is_wanted(name, place) => {
                let expr = match at {
                    Some(at) if form == CodeForm::Parsed => self.use_of(at),
                    _ => self.spelt_path(name, start, Space::Value),
                };
                self.words.push(Word { name, place, enclosing, expr });
            }
            _ => {}
        }
        if form == CodeForm::Parsed
            || !lexical::is_call_shaped(self.text, start, start + name.len())
        {
            return;
        }
        let mut call =
            Call { name, place, enclosing, spelling: Spelling::Textual, expr: ExprId::UNKNOWN };
        if form == CodeForm::Tokens {
            let is_macro = self.text[start + name.len()..].starts_with('!');
            let callee =
                self.spelt_path(name, start, if is_macro { Space::Macro } else { Space::Callee });
            (call.spelling, call.expr) = (Spelling::Named, self.call_of(callee));
        }
        self.facts.calls.push(call);
    }

    /// A keyword may be spelt like a method, as `delete` is, and stands for no definition.
    pub(super) fn keyword(&mut self, at: At) {
        let Depth::Uses(is_wanted) = self.depth else { return };
        let is_sound = at.ancestors.last().is_some_and(|parent| !parent.has_error());
        if at.node.is_named() || !is_sound || self.scope.form != CodeForm::Parsed {
            return;
        }
        let (name, place) = (text_of(at.node, self.text), self.lines.place(at.node.start_byte()));
        if is_name(name) && is_wanted(name, place) {
            let expr = self.add(Expr::Nothing);
            self.words.push(Word { name, place, enclosing: self.scope.enclosing, expr });
        }
    }

    /// What a word means: as the end of a path if it is one, and else by itself.
    fn use_of(&mut self, word: At) -> ExprId {
        let read_as = if word.node.kind().contains("type") { ReadAs::Head } else { ReadAs::Value };
        for at in word.outward().take(MAX_PATH_WRAPPERS) {
            let is_path =
                |rule: &Rule| matches!(rule.action, NodeAction::Through) && !rule.owner.is_empty();
            if self.table.rule(RuleRole::Naming, at).is_some_and(is_path)
                && self.table.names_in(at).last().is_some_and(|last| last.node == word.node)
            {
                return self.lower_at(at, read_as);
            }
        }
        if lexical::follows_accessor(self.text, word.node.start_byte(), self.language.accessors) {
            return self.spelt_path(
                text_of(word.node, self.text),
                word.node.start_byte(),
                Space::Value,
            );
        }
        let lowered = self.lower_at(word, read_as);
        match self.facts.semantics.expr(lowered) {
            // In `{ save }` the word is the entry's value as well as its key.
            Expr::Entry { name, .. } => self.word_expr(name, word.node.start_byte(), Space::Value),
            _ => lowered,
        }
    }

    /// A name with the qualifiers that can be read off the text before it.
    pub(super) fn spelt_path(&mut self, name: &'a str, start: usize, space: Space) -> ExprId {
        if !self.wants_semantics() {
            return ExprId::UNKNOWN;
        }
        let mut path = None;
        for qualifier in lexical::qualifiers(self.text, start, self.language.accessors) {
            let space = match (qualifier.is_called, qualifier.is_scope) {
                (true, _) => Space::Callee,
                (false, true) => Space::Type,
                (false, false) => Space::Value,
            };
            let named = self.name_after(path, qualifier.name, start, space);
            path = Some(if qualifier.is_called { self.call_of(named) } else { named });
        }
        self.name_after(path, name, start, space)
    }

    fn name_after(
        &mut self,
        path: Option<ExprId>,
        name: &'a str,
        byte: usize,
        space: Space,
    ) -> ExprId {
        match path {
            _ if name.is_empty() => ExprId::UNKNOWN,
            Some(of) => self.add(Expr::Member { of, name, space }),
            None => self.word_expr(name, byte, space),
        }
    }

    /// A call whose arguments are not known.
    pub(super) fn call_of(&mut self, callee: ExprId) -> ExprId {
        let any = self.add(Expr::Unplaced);
        let arguments = self.facts.semantics.add_list(&[any]);
        self.add(Expr::Call { callee, arguments })
    }

    pub(super) fn unparsed_text(&mut self, node: Node) {
        self.scope.form = CodeForm::Unparsed;
        for (offset, name) in
            lexical::tokens(text_of(node, self.text)).filter(|(_, token)| is_name(token))
        {
            self.word(name, node.start_byte() + offset, None);
        }
    }

    /// Notes the words that the parser did not get to see, such as those of a dropped `#else`.
    pub fn hidden_words(&mut self, simplified: &[u8]) {
        self.scope.form = CodeForm::Unparsed;
        let mut at = 0;
        while let Some(same) = simplified[at..]
            .iter()
            .zip(&self.text.as_bytes()[at..])
            .position(|(seen, real)| seen != real)
        {
            let start = at + same;
            let token = match self.text.get(start..).and_then(|rest| lexical::tokens(rest).next()) {
                Some((0, token)) => token,
                _ => "",
            };
            if simplified[start] != b'_' && is_name(token) {
                self.scope.enclosing = self.facts.enclosing_at(start as u32);
                self.word(token, start, None);
            }
            at = start + token.len().max(1);
        }
    }

    /// Walks the tokens of a macro call as code if they parse as such, and tells whether they are
    /// dealt with.
    pub(super) fn macro_body(&mut self, rule: &Rule, at: At) -> bool {
        let before = self.text.get(..at.node.start_byte()).unwrap_or_default();
        if before.ends_with('#') || before.ends_with("#!") {
            return true;
        }
        if self.scope.form == CodeForm::Parsed {
            self.scope.form = CodeForm::Tokens;
        }
        // Deeper groups are only tried as the branches of a `cfg_if!`, or as calls of other macros.
        let is_body =
            before.trim_end().ends_with(['!', ']']) || before.trim_end().ends_with("else");
        let nesting = at.ancestors.iter().rev().take(MAX_MACRO_DEPTH);
        let depth = self.macro_depth
            + nesting.take_while(|outer| outer.kind_id() == at.node.kind_id()).count();
        if self.scope.form != CodeForm::Tokens || !is_body || depth >= MAX_MACRO_DEPTH {
            return false;
        }
        let Some(tree) =
            self.parse_as_items(rule, at).or_else(|| self.parse_as_expressions(at.node))
        else {
            return false;
        };
        let outer = std::mem::replace(&mut self.macro_depth, depth + 1);
        self.scope.form = CodeForm::Parsed;
        self.pass_to_macro(at, &tree);
        self.walk(&tree);
        self.macro_depth = outer;
        true
    }

    fn parse_as_items(&self, rule: &Rule, at: At) -> Option<Tree> {
        rule.name.first(at)?;
        let Range { start_byte, end_byte, start_point, end_point } = at.node.range();
        let inside = Range {
            start_byte: start_byte + 1,
            end_byte: end_byte.saturating_sub(1).max(start_byte + 1),
            start_point: Point { column: start_point.column + 1, ..start_point },
            end_point: Point { column: end_point.column.saturating_sub(1), ..end_point },
        };
        let code = self.text.get(inside.start_byte..inside.end_byte)?;
        match without_directives(code) {
            Some(items) => self.parse_part(inside, &items),
            None => self.parse_part(inside, code.as_bytes()),
        }
    }

    fn parse_as_expressions(&self, tokens: Node) -> Option<Tree> {
        let code = text_of(tokens, self.text);
        if !self.wants_semantics() || !has_call(code) && !self.is_detailed() {
            return None;
        }
        self.parse_in_brackets(tokens, code.as_bytes())
    }

    /// The parser sees the brackets as those of an array, or of a block if they are braces.
    pub(super) fn parse_in_brackets(&self, tokens: Node, code: &[u8]) -> Option<Tree> {
        let [open, inside @ .., _] = code else { return None };
        let (open, close) = if *open == b'{' { (b"{", b"};") } else { (b"[", b"];") };
        let mut range = tokens.range();
        range.end_byte += 1;
        range.end_point.column += 1;
        self.parse_part(range, &[open, inside, close].concat())
    }

    /// Parses `code` as if it stood at `range`. It is `None` unless that has no error.
    pub(super) fn parse_part(&self, range: Range, code: &[u8]) -> Option<Tree> {
        let tree = parse::parse(&self.table.grammar, code, Some(range), self.cancellation).ok()?;
        if tree.root_node().has_error() { None } else { Some(tree) }
    }
}

/// By custom, a line that starts with `@` speaks to the macro itself, and is no part of the items
/// around it. It is `None` if there is no such line.
fn without_directives(code: &str) -> Option<Vec<u8>> {
    let is_directive = |line: &str| line.trim_start().starts_with('@') && !line.contains('(');
    if !code.contains('@') || !code.lines().any(is_directive) {
        return None;
    }
    let mut items = Vec::with_capacity(code.len());
    for line in code.split_inclusive('\n') {
        let blank = |byte: u8| if byte == b'\n' { byte } else { b' ' };
        if is_directive(line) {
            items.extend(line.bytes().map(blank));
        } else {
            items.extend(line.bytes());
        }
    }
    Some(items)
}

/// Whether there may be a call between the outermost brackets.
pub(super) fn has_call(tokens: &str) -> bool {
    tokens.get(1..).is_some_and(|inside| inside.contains('('))
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}
