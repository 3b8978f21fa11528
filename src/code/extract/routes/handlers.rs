//! What a route says about its handler.

use tree_sitter::Node;

use super::reading::RouteReading;
use super::routers::Router;
use super::routing::WrittenPath;
use super::spelling::controller_class;
use crate::code::Call;
use crate::code::extract::lexical::is_word_char;
use crate::code::extract::nodes::text_of;
use crate::code::extract::walker::Walker;
use crate::code::facts::Spelling;
use crate::code::languages::rules::CallPart;
use crate::code::name::segments;
use crate::code::semantics::{Expr, ExprId, Space};

/// How many calls and lists may lie around a handler.
const MAX_WRAPPERS: usize = 4;
/// These methods give a handler that stands for their receiver.
const ADAPTERS: [&str; 2] = ["bind", "as_view"];

/// Both parts are empty for a function that is written in the route.
#[derive(Default)]
pub struct Handler<'a> {
    pub text: &'a str,
    pub link: Option<Call<'a>>,
}

impl<'a> Walker<'a> {
    /// `None` if the node cannot be a handler.
    pub(super) fn handler(
        &mut self,
        written: Node,
        router: &Router<'a>,
        reading: &RouteReading,
    ) -> Option<Handler<'a>> {
        let (mut node, mut text) = (written, "");
        for _ in 0..MAX_WRAPPERS {
            match self.part(node) {
                Some(CallPart::Lambda) => return Some(Handler::default()),
                Some(CallPart::Literal) if text.is_empty() => {
                    return self.spelt_handler(node, router, reading);
                }
                Some(CallPart::List) if text.is_empty() => {
                    let items = self.items(node);
                    if let [class, method] = items.positional[..]
                        && let Some(name) = self.literal(method)
                    {
                        let class = self.class_named(class)?;
                        return Some(self.action(class, name, method.start_byte() + 1));
                    }
                    let uses = items.keyed.iter().find(|(key, _)| self.unquoted(*key) == "uses");
                    node = uses.map(|(_, value)| *value).or(items.positional.last().copied())?;
                    continue;
                }
                _ => {}
            }
            if let Some(name) = self.reference(node) {
                if let Some(class) = name.strip_suffix("::class") {
                    return Some(self.action(class, "", node.start_byte()));
                }
                let text = if text.is_empty() { name } else { text };
                return Some(Handler { text, link: self.link_to(node, reading) });
            }
            let Some(call) = self.invocation(node) else { break };
            text = text_of(written, self.text);
            let arguments = self.arguments(&call).positional;
            node = match (call.receiver, &arguments[..]) {
                (Some(receiver), _) if ADAPTERS.contains(&call.name) => receiver,
                (_, [.., last]) if self.part(*last) == Some(CallPart::Lambda) => *last,
                (_, [only]) => *only,
                _ => break,
            };
        }
        if text.is_empty() { None } else { Some(Handler { text, link: None }) }
    }

    /// For `"orders#show"`, or `"show"` where the controller is known.
    fn spelt_handler(
        &mut self,
        node: Node,
        router: &Router<'a>,
        reading: &RouteReading,
    ) -> Option<Handler<'a>> {
        let (spelt, mark) = (self.literal(node)?, reading.framework.action_mark?);
        let (class, method) = spelt.split_once(mark).unwrap_or((router.controller, spelt));
        let byte = node.start_byte() + text_of(node, self.text).rfind(method).unwrap_or(0);
        let class = self.controller(class, router, reading.framework.infers_controllers);
        Some(self.action(class, method, byte))
    }

    /// `post "pay"` in a resource means that method, and `get "orders/late"` names both.
    pub(super) fn inferred_handler(
        &mut self,
        path: WrittenPath<'a>,
        router: &Router<'a>,
    ) -> Handler<'a> {
        let text = path.text.trim_start_matches('/');
        if !text.chars().all(|c| is_word_char(c) || c == '/') {
            return Handler::default();
        }
        let (class, method) = text.rsplit_once('/').unwrap_or((router.controller, text));
        let class = self.controller(class, router, true);
        self.action(class, method, path.byte + 1 + path.text.len() - method.len())
    }

    pub(super) fn controller(&self, name: &'a str, router: &Router, is_inferred: bool) -> &'a str {
        if !is_inferred || name.is_empty() {
            return name;
        }
        self.composed.keep(controller_class(router.module, name))
    }

    pub(super) fn class_named(&self, node: Node) -> Option<&'a str> {
        let name = self.literal(node).or_else(|| self.reference(node))?;
        Some(name.strip_suffix("::class").unwrap_or(name))
    }

    /// A method of a class, or without one the class itself.
    pub(super) fn action(&mut self, class: &'a str, method: &'a str, byte: usize) -> Handler<'a> {
        let Some(class_name) = segments(class).next_back() else {
            return Handler { text: method, link: None };
        };
        let head = self.lower_path(class, byte, Space::Type);
        if method.is_empty() {
            let byte = byte + class.len() - class_name.len();
            return Handler { text: class, link: Some(self.link(class_name, byte, head)) };
        }
        let of = self.add(Expr::Instance(head));
        let callee = self.add(Expr::Member { of, name: method, space: Space::Callee });
        let text = self.composed.keep(format!("{class}.{method}"));
        Handler { text, link: Some(self.link(method, byte, callee)) }
    }

    fn link_to(&mut self, node: Node, reading: &RouteReading) -> Option<Call<'a>> {
        let at = reading.at.inner(node);
        let found = self.table.names_in(at).pop()?;
        let (name, byte) = self.called_name(found.node);
        let callee = self.qualified_name(found, at, Space::Callee);
        Some(self.link(name, byte, callee))
    }

    pub(super) fn link(&mut self, name: &'a str, byte: usize, callee: ExprId) -> Call<'a> {
        let expr = self.call_of(callee);
        let place = self.lines.place(byte.min(self.text.len()));
        Call { name, place, enclosing: None, spelling: Spelling::Routed, expr }
    }

    /// In `metrics(store)` the argument is no handler, as it is in `logged(showOrder)`.
    pub(super) fn is_of_variable(&self, link: &Call) -> bool {
        let semantics = &self.facts.semantics;
        let Expr::Call { callee, .. } = semantics.expr(link.expr) else { return false };
        match semantics.expr(callee) {
            Expr::Local { value, .. } => !matches!(semantics.expr(value), Expr::Function { .. }),
            _ => false,
        }
    }
}
