//! Lowering the nodes that have a rule of their own, such as literals and written types.

use tree_sitter::{Node, Point, Range};

use super::lexical;
use super::lower::ReadAs;
use super::nodes::{At, key_of, text_of};
use super::select::Selector;
use super::table::Rule;
use super::walker::Walker;
use crate::code::languages::rules::{ExprForm, Flag};
use crate::code::name::segments;
use crate::code::semantics::{Expr, ExprId, ExprList, Space};

/// A collection with more items than this holds unknown ones.
const MAX_ITEMS: usize = 16;
const MAX_ENTRIES: usize = 512;

impl<'a> Walker<'a> {
    pub(super) fn lower_form(
        &mut self,
        form: ExprForm,
        rule: &Rule,
        at: At,
        read_as: ReadAs,
    ) -> ExprId {
        // The parts of a type are types, even where the type itself is meant.
        let part = if read_as == ReadAs::Head { ReadAs::Type } else { read_as };
        let mut inner = |read_as| self.lower_any(&rule.name, at, read_as).unwrap_or_default();
        let expr = match form {
            ExprForm::Same => return inner(read_as),
            ExprForm::Cast => return inner(ReadAs::Type),
            ExprForm::Made => Expr::New { of: inner(ReadAs::Head), arguments: ExprList::default() },
            ExprForm::AsValue => return inner(ReadAs::Value),
            ExprForm::TypeOf => Expr::TypeOf(inner(part)),
            ExprForm::Implied => Expr::Implied {
                of: inner(part),
                methods: rule.text,
                arguments: self.lower_list(&rule.items, at, ReadAs::Value),
            },
            ExprForm::Item => {
                let of = inner(part);
                let index =
                    rule.value.first(at).and_then(|number| text_of(number, at.text).parse().ok());
                match (index, rule.text) {
                    (None, _) => Expr::Unknown,
                    (Some(index), "") => Expr::Item { of, index },
                    (Some(index), methods) => Expr::Indexed { of, index, methods },
                }
            }
            ExprForm::Applied | ExprForm::Collected => {
                let head = inner(ReadAs::Head);
                let arguments = if form == ExprForm::Collected {
                    let (item, _) = self.given_value(rule, at);
                    self.facts.semantics.add_list(&[item])
                } else {
                    self.lower_list(&rule.items, at, ReadAs::Type)
                };
                let applied = self.add(Expr::Applied { head, arguments });
                return self.named_as(applied, read_as);
            }
            ExprForm::All => Expr::All(self.lower_list(&rule.name, at, part)),
            ExprForm::Tuple if !rule.items.is_empty() => {
                match self.parameter_types(&rule.items, at) {
                    items if items.len() == 1 => return self.facts.semantics.list(items)[0],
                    items => Expr::Tuple(items),
                }
            }
            ExprForm::Tuple => match self.lower_few(&rule.name, at, part).as_deref() {
                Some([only]) => return *only,
                Some(items) => Expr::Tuple(self.facts.semantics.add_list(items)),
                None => Expr::Unknown,
            },
            ExprForm::Builtin => return self.lower_builtin(rule, at, part),
            ExprForm::Listed => {
                let array = rule.name.first(at).and_then(|tokens| self.lower_as_array(tokens));
                return array.unwrap_or_else(|| self.lower_builtin(rule, at, part));
            }
            ExprForm::Suffixed => {
                let number = text_of(at.node, self.text);
                let letters: &[char] =
                    if number.starts_with("0x") { &['i', 'u'] } else { &['i', 'u', 'f'] };
                let name = number.find(letters).map_or("", |start| &number[start..]);
                Expr::Builtin { name, arguments: ExprList::default() }
            }
            ExprForm::Function => {
                let parameters = self.parameter_types(&rule.items, at);
                let (result, _) = self.type_or_value(rule, at).unwrap_or_default();
                Expr::Function { parameters, result }
            }
            ExprForm::Record => self.lower_record(rule, at, part),
            ExprForm::Entry => return self.lower_entry(rule, at),
            ExprForm::Defined => return self.defined_at(rule.name.first(at), ExprId::UNKNOWN),
            ExprForm::Module => rule
                .name
                .first(at)
                .map_or(Expr::Unknown, |path| Expr::Module { path: text_of(path, self.text) }),
            ExprForm::Spelled => {
                let space = if rule.is(Flag::Callable) { Space::Callee } else { read_as.space() };
                let path =
                    self.lower_path(text_of(at.node, self.text), at.node.start_byte(), space);
                return self.named_as(path, read_as);
            }
            ExprForm::Embedded => {
                let code = rule.name.first(at);
                return code
                    .and_then(|code| self.lower_code(code.range(), read_as))
                    .unwrap_or_default();
            }
            ExprForm::Super => Expr::Super { byte: at.node.start_byte() as u32 },
            ExprForm::Unplaced => Expr::Unplaced,
            ExprForm::Nothing => Expr::Nothing,
            ExprForm::Opaque => Expr::Unknown,
        };
        self.add(expr)
    }

    /// `None` for a long list, which is data whose types matter to no call.
    fn lower_few(&mut self, selector: &Selector, at: At, read_as: ReadAs) -> Option<Vec<ExprId>> {
        let nodes = selector.at_most(MAX_ITEMS, at)?;
        Some(nodes.into_iter().map(|node| self.lower(node, at, read_as)).collect())
    }

    fn lower_builtin(&mut self, rule: &Rule, at: At, read_as: ReadAs) -> ExprId {
        let name = rule.text;
        if rule.items.is_empty() && rule.value.is_empty() {
            let plain = Expr::Builtin { name, arguments: ExprList::default() };
            return *self
                .plain_builtins
                .entry(name)
                .or_insert_with(|| self.facts.semantics.add(plain));
        }
        let arguments = if rule.items.is_empty() {
            let mut items = self.lower_few(&rule.value, at, read_as).unwrap_or_default();
            items.dedup();
            vec![self.facts.semantics.add_either(&items)]
        } else {
            self.lower_all(&rule.items, at, read_as)
        };
        let arguments = self.facts.semantics.add_list(&arguments);
        self.add(Expr::Builtin { name, arguments })
    }

    fn lower_record(&mut self, rule: &Rule, at: At, read_as: ReadAs) -> Expr<'a> {
        // Each of its methods asks for it again, as the meaning of `this`.
        let key = key_of(at.node);
        if let Some(known) = self.lowered_records.get(&key) {
            return *known;
        }
        let nodes = rule.name.at_most(MAX_ENTRIES, at).unwrap_or_default();
        let mut entries: Vec<_> =
            nodes.into_iter().map(|node| self.lower(node, at, read_as)).collect();
        entries.retain(|entry| *entry != ExprId::UNKNOWN);
        let record = Expr::Record(self.facts.semantics.add_list(&entries));
        self.lowered_records.insert(key, record);
        record
    }

    fn lower_entry(&mut self, rule: &Rule, at: At) -> ExprId {
        let Some(name) = self.table.names(&rule.name, at).pop() else { return ExprId::UNKNOWN };
        let value = match self.type_or_value(rule, at) {
            Some((value, _)) => value,
            None if rule.value.is_empty() && rule.types.is_empty() => ExprId::UNKNOWN,
            None => return ExprId::UNKNOWN,
        };
        let value = self.defined_at(Some(name.node), value);
        self.add(Expr::Entry { name: text_of(name.node, self.text), value })
    }

    /// Stands for the definition of the name at a node, which the walk may not have come to yet.
    fn defined_at(&mut self, name: Option<Node>, otherwise: ExprId) -> ExprId {
        let Some(name) = name else { return otherwise };
        let placeholder = self.add(Expr::Nothing);
        self.awaited_definitions.push((placeholder, name.start_byte() as u32, otherwise));
        placeholder
    }

    /// A path of names that is meant as if it stood at `byte`.
    pub(super) fn lower_path(&mut self, text: &'a str, byte: usize, space: Space) -> ExprId {
        let names: Vec<_> = segments(text).map(str::trim).take(MAX_ITEMS).collect();
        // A path that starts with a separator starts at the root of all namespaces.
        let mut path = if text.starts_with(['\\', ':']) {
            Some(self.add(Expr::Module { path: "" }))
        } else {
            None
        };
        for (position, name) in names.iter().enumerate() {
            let space = if position + 1 < names.len() { Space::Type } else { space };
            path = Some(match path {
                Some(of) => self.add(Expr::Member { of, name, space }),
                None => self.word_expr(name, byte, space),
            });
        }
        path.unwrap_or_default()
    }

    /// The type in a comment such as `# type: List[Order]` right after a node.
    pub(super) fn commented_type(&mut self, node: Node) -> Option<ExprId> {
        let marker = self.language.scoping.type_comment?;
        let after = self.text.get(node.end_byte()..)?.trim_start_matches([' ', '\t']);
        let rest = after.strip_prefix(marker)?.trim_start_matches(' ');
        let written = rest.split(['#', '\n']).next()?.trim_end();
        if !self.wants_semantics() || written.is_empty() || written.starts_with("ignore") {
            return None;
        }
        let start_byte = self.text.len() - rest.len();
        let end = node.end_position();
        let point = |byte: usize| Point { column: end.column + byte - node.end_byte(), ..end };
        let end_byte = start_byte + written.len();
        let (start_point, end_point) = (point(start_byte), point(end_byte));
        self.lower_code(Range { start_byte, end_byte, start_point, end_point }, ReadAs::Type)
    }

    /// Lowers a part of the text that the tree has as a string or a comment.
    fn lower_code(&mut self, range: Range, read_as: ReadAs) -> Option<ExprId> {
        let text = self.text.get(range.start_byte..range.end_byte)?;
        if text.chars().all(|c| lexical::is_word_char(c) || c == '.') {
            let path = self.lower_path(text, range.start_byte, read_as.space());
            return Some(self.named_as(path, read_as));
        }
        let tree = self.parse_part(range, text.as_bytes())?;
        let statement = tree.root_node().named_child(0)?;
        Some(self.lower(statement.named_child(0)?, At::alone(statement, self.text), read_as))
    }
}
