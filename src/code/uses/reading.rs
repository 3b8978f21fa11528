//! Judging each occurrence of a name in one parsed file.

use super::{
    Certainty, Extent, FileUses, Names, Role, Search, Use, caller_name, occurrences, shown_line,
};
use crate::code::extract::{LineIndex, Word};
use crate::code::facts::Spelling;
use crate::code::layout::FileId;
use crate::code::name::segments;
use crate::code::resolve::{Resolver, UseVerdict};
use crate::code::semantics::Expr;
use crate::code::snapshot::DefId;
use crate::code::translation::Origins;
use crate::code::{Call, Facts, Place};

/// In Ruby, Elixir and Julia, `save!` is another name than `save`.
pub(super) const NAME_MARKS: [char; 2] = ['!', '?'];

/// One file while it is being searched.
pub(super) struct Reading<'r, 's> {
    pub search: &'r Search<'s, 'r>,
    pub id: FileId,
    pub text: &'r str,
    /// Which parts are code, in a file that also holds other things.
    pub origins: Option<&'r Origins>,
    pub facts: &'r Facts<'r>,
    /// The words with the name, if the file has been parsed for them.
    pub words: &'r [Word<'r>],
    /// Some occurrence could only be judged by its word.
    pub needs_words: bool,
    pub resolver: Resolver<'r>,
    /// The route whose handler is being judged.
    pub route: Option<u32>,
    pub found: FileUses<'s>,
}

impl Reading<'_, '_> {
    /// Returns, in order, the bytes at which a call has accounted for the name.
    pub fn calls(&mut self, names: &Names, own_names: &Names) -> Vec<u32> {
        let targets = self.search.targets;
        let mut accounted = Vec::new();
        for call in &self.facts.calls {
            if call.spelling == Spelling::Bare && !self.may_be_bare_call(call) {
                continue;
            }
            self.route = if call.spelling == Spelling::Routed { call.enclosing } else { None };
            // A shell function's qualifiers are part of its name.
            let is_spelt_so = call.name.ends_with(targets.name)
                && (call.spelling != Spelling::Implicit || self.facts.named(call.name).is_empty())
                && segments(call.name).next_back() == Some(targets.name);
            if is_spelt_so {
                accounted.push(call.place.byte + (call.name.len() - targets.name.len()) as u32);
            } else if !self.may_call_by_another_name(call, |name| {
                names.contains(name) || own_names.contains(name)
            }) {
                continue;
            }
            if call.spelling == Spelling::Textual {
                if is_spelt_so && !targets.is_misspelt() {
                    self.add(call.place, Role::Call, Some(Certainty::Textual), None);
                } else if is_spelt_so {
                    self.add_elsewhere(call.place, UseVerdict::Elsewhere);
                }
                continue;
            }
            if is_spelt_so && self.resolver.names_removed(targets, call) {
                self.add_stale(call.place, Role::Call);
                continue;
            }
            match self.resolver.judge_call(targets, call) {
                UseVerdict::Resolved(target) => {
                    self.add(call.place, Role::Call, Some(Certainty::Resolved), target)
                }
                UseVerdict::Possible => {
                    self.add(call.place, Role::Call, Some(Certainty::Possible), None);
                    if self.search.extent == Extent::All {
                        let receiver = self.origin_of_receiver(call);
                        self.found.uses.last_mut().expect("it was just added").receiver = receiver;
                    }
                }
                verdict if is_spelt_so => self.add_elsewhere(call.place, verdict),
                _ => {}
            }
        }
        self.route = None;
        accounted
    }

    /// The line where the variable that a call is made on gets its value, by which a reader can
    /// often tell what grove cannot.
    fn origin_of_receiver(&self, call: &Call) -> Option<(u32, String)> {
        let semantics = &self.facts.semantics;
        let Expr::Call { callee, .. } = semantics.expr(call.expr) else { return None };
        let Expr::Member { of, .. } = semantics.expr(callee) else { return None };
        let byte = match semantics.expr(of) {
            Expr::Local { declared_at, .. } => declared_at,
            _ => {
                // The signature of a function that gives the receiver may name its type.
                let (named, is_called) = match semantics.expr(of) {
                    Expr::Call { callee, .. } => (callee, true),
                    _ => (of, false),
                };
                let namesakes = self.facts.named(semantics.final_name(named)?).iter();
                let places = namesakes
                    .map(|index| self.facts.numbered(*index))
                    .filter(|it| it.kind.is_value() || is_called && !it.kind.is_type());
                places
                    .map(|found| found.place.byte)
                    .min_by_key(|byte| call.place.byte.wrapping_sub(*byte))?
            }
        };
        let line = self.text.get(..byte as usize)?.bytes().filter(|byte| *byte == b'\n').count()
            as u32
            + 1;
        if line == call.place.line {
            return None;
        }
        Some((line, shown_line(self.found.file, self.text, self.origins, byte)?))
    }

    /// A variable that is given the result of such a call is no other name for the function.
    fn may_be_bare_call(&self, call: &Call) -> bool {
        let targets = self.search.targets;
        if matches!(self.facts.semantics.expr(call.expr), Expr::New { .. }) {
            return !targets.constructed.is_empty();
        }
        let is_imported =
            || self.facts.semantics.imports.iter().any(|import| import.name == call.name);
        targets.has_function
            && targets.constructed.is_empty()
            && (call.name == targets.name || is_imported())
    }

    fn may_call_by_another_name(&self, call: &Call, is_alias: impl Fn(&str) -> bool) -> bool {
        let holds_alias = || self.facts.semantics.may_call(call.expr, &is_alias);
        if call.spelling == Spelling::Implicit
            || is_alias(call.name)
            || call.spelling == Spelling::Renamed && holds_alias()
        {
            return true;
        }

        let scoping = &self.search.snapshot.language(self.id).scoping;
        if scoping.ignores_case && call.name.eq_ignore_ascii_case(self.search.targets.name) {
            return true;
        }
        if self.search.targets.constructed.is_empty() {
            return false;
        }
        let makes_own_type = [scoping.constructors, scoping.own_types, scoping.selves]
            .iter()
            .any(|names| names.contains(&call.name));
        // In `Cart.new` it is the class's name that says what is made.
        let names_class = || {
            let semantics = &self.facts.semantics;
            let Expr::Call { callee, .. } = semantics.expr(call.expr) else { return false };
            semantics.spelled_path(callee).into_iter().rev().nth(1).is_none_or(&is_alias)
        };
        makes_own_type || scoping.constructing_method == Some(call.name) && names_class()
    }

    /// For a use that names a target where it no longer is.
    fn add_stale(&mut self, place: Place, role: Role) {
        self.add(place, role, Some(Certainty::Possible), None);
        if let Some(added) = self.found.uses.last_mut() {
            added.is_of_removed = true;
        }
    }

    fn add_elsewhere(&mut self, place: Place, verdict: UseVerdict) {
        match verdict {
            // A rename takes the overriding methods along, and so their calls.
            UseVerdict::Overriding if self.search.extent == Extent::All => {
                self.add(place, Role::Call, None, None)
            }
            _ if self.search.extent == Extent::All => self.add(place, Role::Other, None, None),
            UseVerdict::Overriding => self.found.tally.overriding_calls += 1,
            _ => self.found.tally.other_calls += 1,
        }
    }

    pub fn other_occurrences(&mut self, accounted: &[u32]) {
        let (name, semantics) = (self.search.targets.name, &self.facts.semantics);
        let mut defined: Vec<_> = self
            .facts
            .named(name)
            .iter()
            .copied()
            .filter(|index| !self.facts.is_attribute(*index))
            .map(|index| {
                let definition = self.facts.numbered(index);
                (
                    definition.place.byte + definition.name.len().saturating_sub(name.len()) as u32,
                    index,
                )
            })
            .collect();
        defined.sort_unstable();
        let mut lines = None;
        for byte in self.unaccounted_in_code(accounted, &defined) {
            let definition = defined
                .binary_search_by_key(&byte, |(at, _)| *at)
                .ok()
                .map(|position| defined[position].1);
            if self.search.extent == Extent::Mentions {
                if definition.is_none()
                    && !semantics.is_prose(byte)
                    && !semantics.imports.iter().any(|import| import.span.contains(byte))
                {
                    let place =
                        lines.get_or_insert_with(|| LineIndex::of(self.text)).place(byte as usize);
                    self.add(place, Role::Reference, Some(Certainty::Possible), None);
                }
                continue;
            }
            if self.search.extent != Extent::All {
                let tally = &mut self.found.tally;
                match definition {
                    Some(_) => tally.definitions += 1,
                    None if semantics.is_prose(byte) => tally.prose += 1,
                    None => tally.other_uses += 1,
                }
                continue;
            }
            let place = lines.get_or_insert_with(|| LineIndex::of(self.text)).place(byte as usize);
            let (role, verdict) = match definition {
                Some(index) => match self
                    .resolver
                    .relation(self.search.targets, DefId { file: self.id, index })
                {
                    Some(true) => (Role::Definition, None),
                    Some(false) => (Role::Definition, Some(UseVerdict::Possible)),
                    None => (Role::Other, None),
                },
                None => self.role_of_word(byte),
            };
            match verdict {
                Some(UseVerdict::Resolved(target)) => {
                    self.add(place, role, Some(Certainty::Resolved), target)
                }
                Some(UseVerdict::Possible) => {
                    self.add(place, role, Some(Certainty::Possible), None)
                }
                Some(UseVerdict::Removed) => self.add_stale(place, role),
                Some(UseVerdict::Elsewhere) => self.add(place, Role::Other, None, None),
                Some(UseVerdict::Overriding) | None => self.add(place, role, None, None),
            }
        }
    }

    /// The occurrences in the code that are no calls. Those in markup are taken as text.
    fn unaccounted_in_code(&mut self, accounted: &[u32], defined: &[(u32, u32)]) -> Vec<u32> {
        let name = self.search.targets.name;
        let mut bytes = Vec::from_iter(occurrences(self.text, name).map(|byte| byte as u32));
        let mut in_markup = Vec::new();
        if let Some(origins) = self.origins {
            let is_markup = |byte: &mut u32| {
                let closes_tag = self.text[..*byte as usize].ends_with("</");
                origins.in_code(*byte).is_none() && !origins.is_comment(*byte) && !closes_tag
            };
            in_markup.extend(bytes.extract_if(.., is_markup));
            // After the escape `\n`, the file's text does not show where a word starts.
            let in_code = occurrences(origins.unescaped.as_deref().unwrap_or_default(), name);
            let in_code = in_code.map(|byte| byte as u32).filter(|byte| !origins.is_glue(*byte));
            bytes.extend(in_code.map(|byte| origins.in_file(byte)));
            // A component is defined by its file's name.
            bytes.extend(defined.iter().map(|(byte, _)| *byte));
            bytes.sort_unstable();
            bytes.dedup();
        }
        let in_markup = in_markup.into_iter().map(|byte| byte as usize);
        let mut markup = self.search.in_text_at(self.found.file, self.text, in_markup);
        markup.uses.iter_mut().for_each(|found| found.cell = self.facts.cell_at(found.place.byte));
        self.found.uses.extend(markup.uses);
        self.found.tally.add(markup.tally);
        bytes.retain(|byte| accounted.binary_search(byte).is_err());
        bytes
    }

    /// The role of an occurrence that is neither a call nor a definition, unless it binds elsewhere.
    fn role_of_word(&mut self, byte: u32) -> (Role, Option<UseVerdict>) {
        let (targets, semantics) = (self.search.targets, &self.facts.semantics);
        let mut around = semantics
            .imports
            .iter()
            .enumerate()
            .filter(|(_, import)| import.span.contains(byte))
            .peekable();
        let word = self.words.iter().find(|word| {
            (word.place.byte..word.place.byte + word.name.len() as u32).contains(&byte)
        });
        if around.peek().is_some() && (word.is_some() || !semantics.is_prose(byte)) {
            let naming = around.find(|(_, import)| {
                import.item == Some(targets.name) || import.name == targets.name
            });
            let verdict = naming.map(|(position, _)| {
                match self.resolver.imports_removed(targets, position) {
                    true => UseVerdict::Removed,
                    false => self.resolver.judge_import(targets, position),
                }
            });
            return (Role::Import, verdict);
        }
        self.needs_words |= around.peek().is_some() || !semantics.is_prose(byte);
        // A symbol such as `:save` may name a method of anything.
        match word.filter(|word| !word.name.starts_with(':')) {
            Some(word) if word.name.strip_suffix(NAME_MARKS) == Some(targets.name) => {
                (Role::Other, None)
            }
            // No member is reached by a keyword, but a macro may redefine one.
            Some(word) if word.is_keyword(semantics) => {
                let may_mean_it = !targets.are_members();
                (
                    Role::Reference,
                    Some(if may_mean_it { UseVerdict::Possible } else { UseVerdict::Elsewhere }),
                )
            }
            Some(word) if self.resolver.mentions_removed(targets, word.expr) => {
                (Role::Reference, Some(UseVerdict::Removed))
            }
            Some(word) => {
                (Role::Reference, Some(self.resolver.judge_expression(targets, word.expr)))
            }
            None if semantics.is_prose(byte) => (Role::Text, None),
            // `a.$set` is another member than `a.set`.
            None if targets.are_members() && self.text[..byte as usize].ends_with(".$") => {
                (Role::Other, None)
            }
            None => (Role::Reference, Some(UseVerdict::Possible)),
        }
    }

    fn add(
        &mut self,
        place: Place,
        role: Role,
        certainty: Option<Certainty>,
        target: Option<DefId>,
    ) {
        let caller = self.route.or_else(|| self.facts.caller_at(place.byte));
        let in_function = caller.map(|index| caller_name(self.facts, index));
        let caller = caller.map(|index| DefId { file: self.id, index });
        let text = if self.search.extent < Extent::Account {
            None
        } else {
            shown_line(self.found.file, self.text, self.origins, place.byte)
        };
        self.found.uses.push(Use {
            place,
            role,
            certainty,
            target,
            caller,
            in_function,
            is_of_removed: false,
            receiver: None,
            is_unparsed: false,
            cell: self.facts.cell_at(place.byte),
            text,
        });
    }
}
