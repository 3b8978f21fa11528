//! Finding a name for a function that has none: that of what holds it, or else the first string of
//! the call that takes it.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::invocation::Invocation;
use super::lexical::is_word_char;
use super::nodes::{At, text_of};
use super::unnamed::{HeldFunction, UnnamedDefinition};
use super::walker::Walker;
use crate::code::languages::rules::CallPart;
use crate::code::semantics::Mark;
use crate::code::{Kind, Span};

/// How many nodes may lie between a function and what names it.
const MAX_STEPS: usize = 8;
/// The most characters of a string that go into a name.
const MAX_TITLE: usize = 120;

/// These run their function at once to work out a value, so it is a part of the code around it.
const COMPUTING: &str = "map flatMap flat_map filter reject select find findIndex detect some every \
    each forEach each_with_object reduce inject fold sort sorted sort_by order group_by sum then catch \
    finally replace replaceAll gsub gsub! sub sub! scan fetch open chdir glob getOrElse getOrPut \
    computeIfAbsent compute merge map_or map_or_else unwrap_or_else GetOrAdd AddOrUpdate Replace \
    preg_replace_callback array_map array_filter defaultdict Promise setTimeout setInterval";
/// In `it.skip("…")` it is the receiver that says what the function is.
const MODIFIERS: &str = "skip only each todo concurrent serial parallel failing fixme skipIf runIf";
/// These give back a function that stands for the one which they take.
const WRAPPING: &str = "useCallback useEffectEvent memo forwardRef debounce throttle HandlerFunc";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn spans_lines(node: Node) -> bool {
    node.start_position().row < node.end_position().row
}

impl<'a> Walker<'a> {
    /// `block` is the one around the function.
    pub(super) fn name_lambda(&mut self, lambda: At, block: Span) {
        self.mark_holding_value(lambda.node);
        let (mut inner, mut wrapper) = (lambda, None);
        for _ in 0..MAX_STEPS {
            let Some(outer) = inner.parent() else { return };
            let is_entry = || {
                let around = outer.parent().and_then(|around| self.part(around.node));
                matches!(around, Some(CallPart::List | CallPart::Record))
            };
            match self.part(outer.node) {
                Some(CallPart::Holder) => {
                    return self.name_by_holder(lambda.node, outer, wrapper, block);
                }
                Some(CallPart::Keyword) if is_entry() => {
                    return self.name_by_holder(lambda.node, outer, wrapper, Span::default());
                }
                Some(CallPart::Carrier | CallPart::Keyword) => {}
                _ => {
                    let Some(call) = self.invocation(outer.node) else { return };
                    if lambda.node.start_byte() < call.name_start
                        || is_among(COMPUTING, call.name)
                        || self.name_by_string(lambda.node, &call, outer)
                    {
                        return;
                    }
                    wrapper = Some(call.name);
                }
            }
            inner = outer;
        }
    }

    /// Makes the constant or the field around a function the caller of what that calls.
    fn mark_holding_value(&mut self, lambda: Node) {
        let Some(index) = self.scope.enclosing.map(|index| index as usize) else { return };
        let header_end = lambda.start_byte() + self.lambda_header(lambda).len();
        let is_long = spans_lines(lambda);
        let value = &mut self.facts.definitions[index];
        if value.kind.is_value() {
            value.shape.mark(Mark::HoldsFunction);
            if is_long && let Some(header) = self.headers.get_mut(index) {
                header.own.end = header.own.end.min(header_end as u32);
            }
        }
    }

    /// Whether the node is a definition already.
    fn is_defining(&self, holder: Node) -> bool {
        let around = self.facts.outward(self.scope.enclosing).next();
        around.is_some_and(|around| around.place.byte as usize >= holder.start_byte())
    }

    /// Tells whether the function needs no other name.
    fn name_by_string(&mut self, lambda: Node, call: &Invocation<'a, '_>, at: At) -> bool {
        let arguments = self.arguments(call).positional;
        let mut before = arguments.iter().take_while(|it| it.start_byte() < lambda.start_byte());
        let Some((string, title)) = before.find_map(|it| Some((it, self.literal(*it)?))) else {
            return false;
        };
        let start = self.own_start(call);
        let is_held = at.parent().is_some_and(|outer| {
            matches!(self.part(outer.node), Some(CallPart::Holder | CallPart::Keyword))
                && self.is_defining(outer.node)
        });
        if is_held && start == call.node.start_byte() || self.is_defining(call.node) {
            return true;
        }
        let mut callee = call.name;
        if let Some(receiver) = call.receiver
            && is_among(MODIFIERS, callee)
        {
            let path = text_of(receiver, self.text).rsplit(|c| !is_word_char(c));
            callee = path.into_iter().find(|name| !is_among(MODIFIERS, name)).unwrap_or(callee);
        }
        let title = title[..title.floor_char_boundary(MAX_TITLE * 8)].split_whitespace();
        let title: String = Vec::from_iter(title).join(" ").chars().take(MAX_TITLE).collect();
        if title.is_empty() || !callee.starts_with(is_word_char) {
            return false;
        }
        let name = self.composed.keep(format!("{callee} \"{title}\""));
        let span = (start..call.node.end_byte()).into();
        let function = UnnamedDefinition::new(name, Kind::Function, string.start_byte(), span);
        self.unnamed.push(UnnamedDefinition { detail: self.lambda_header(lambda), ..function });
        true
    }

    /// A function of one line is read with the code around it, and a name would only be in the way.
    fn name_by_holder(&mut self, lambda: Node, holder: At, wrapper: Option<&str>, block: Span) {
        let Some(node) = self.part_rule(holder).and_then(|(_, rule)| rule.name.first(holder))
        else {
            return;
        };
        if !spans_lines(lambda) || self.is_defining(holder.node) {
            return;
        }
        let (name, byte) = match self.table.names_from(node, holder).as_slice() {
            [name] if self.part(node).is_none() => self.called_name(name.node),
            _ => (self.unquoted(node), node.start_byte()),
        };
        if name.is_empty() || name == "_" || !name.chars().all(is_word_char) {
            return;
        }
        // As in an object of JavaScript, an entry is a method.
        let is_entry = self.part(holder.node) == Some(CallPart::Keyword);
        let kind = if is_entry { Kind::Method } else { Kind::Function };
        let function = UnnamedDefinition::new(name, kind, byte, holder.node.byte_range().into());
        let function = UnnamedDefinition { detail: self.lambda_header(lambda), ..function };
        let is_function = wrapper.is_none_or(|wrapper| is_among(WRAPPING, wrapper));
        self.held.push(HeldFunction {
            function,
            called_within: if is_function { None } else { Some(block) },
        });
    }

    /// The calls must be in file order.
    pub(super) fn settle_held(&mut self) {
        let mut called = FxHashMap::<&str, Vec<u32>>::default();
        if self.held.iter().any(|held| held.called_within.is_some()) {
            for call in &self.facts.calls {
                let before = self.text.get(..call.place.byte as usize).unwrap_or_default();
                if !self.language.accessors.iter().any(|accessor| before.ends_with(accessor)) {
                    called.entry(call.name).or_default().push(call.place.byte);
                }
            }
        }
        for HeldFunction { function, called_within } in std::mem::take(&mut self.held) {
            let is_called = |block: Span| {
                let bytes = called.get(function.name).map_or(&[][..], Vec::as_slice);
                let next = bytes.get(bytes.partition_point(|byte| *byte < function.span.end));
                next.is_some_and(|byte| block.contains(*byte))
            };
            if called_within.is_none_or(is_called) {
                self.unnamed.push(function);
            }
        }
    }
}
