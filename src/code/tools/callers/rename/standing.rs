//! How likely a rename must change each occurrence of the name.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::receiver::Receiver;
use crate::code::extract::lexical;
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::uses::{Certainty, FileUses, Role, Use, is_style_sheet};
use crate::code::{Kind, SourceFile, reach};
use crate::error::Result;

/// What a reader has to do about a place. Each has its own part of the text, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing<'s> {
    Sure,
    /// It is possible, and its receiver suggests the method's class.
    Likely,
    Possible,
    /// It is possible, but its receiver suggests this other class that has the name.
    LikelyOf(&'s str),
    /// It is possible, but is not used as the definition would be, or its receiver is a library's.
    Unlikely,
    /// A comment, a string or a document names it.
    Mention,
    /// It binds to something else, and is only counted.
    Other,
    /// It is a word of some text, and is only counted.
    Word,
}

/// What is to be renamed.
pub struct Renamed<'s> {
    pub snapshot: &'s Snapshot<'s>,
    name: &'s str,
    definitions: &'s [DefId],
    /// The classes of the definitions and of their overrides.
    classes: FxHashSet<&'s str>,
    /// The other classes that have a member of the name, in order.
    rivals: Vec<&'s str>,
}

pub fn is_sure(found: &Use) -> bool {
    !matches!(found.role, Role::Other | Role::Text)
        && found.certainty.is_none_or(|certainty| certainty == Certainty::Resolved)
}

/// The text on both sides of a name.
#[derive(Clone, Copy)]
struct Around<'t> {
    before: &'t str,
    after: &'t str,
}

impl<'t> Around<'t> {
    fn of(text: &'t str, byte: u32, name: &str) -> Self {
        let before = text.get(..byte as usize).unwrap_or_default();
        Self { before, after: text.get(byte as usize + name.len()..).unwrap_or_default() }
    }

    /// The `Cart` of `Cart.add`, `Cart::add` or `Cart#add`.
    fn qualifier(self) -> &'t str {
        let bare = self.before.trim_end_matches(['.', ':', '#']);
        if bare.len() < self.before.len() { lexical::trailing_word(bare) } else { "" }
    }

    /// Whether it is written as code is, or is all of a string that is no key.
    fn is_like_code(self) -> bool {
        let is_quoted = |quote| self.before.ends_with(quote) && self.after.starts_with(quote);
        let is_result_type = self.before.trim_end_matches(['"', '\'', ' ']).ends_with("->");
        let is_key =
            self.after.get(1..).is_some_and(|rest| rest.starts_with(':')) && !is_result_type;
        !self.qualifier().is_empty()
            || self.after.starts_with(['(', '['])
            || self.is_in_type()
            || ['"', '\'', '`'].into_iter().any(is_quoted) && !is_key
    }

    /// Python quotes a type that is not yet defined, as in `"dict[str, Cart] | None"`.
    fn is_in_type(self) -> bool {
        let is_in_list = |sign: char| lexical::is_word_char(sign) || ", .[]".contains(sign);
        let list = &self.before[self.before.trim_end_matches(is_in_list).len()..];
        let is_argument = list.ends_with(['[', ',']) || list.ends_with(", ");
        let head = list.split_once('[').map_or("", |(head, _)| head);
        is_argument && head.ends_with(lexical::is_word_char)
            || self.before.trim_end_matches(' ').ends_with('|')
            || self.after.trim_start_matches(' ').starts_with('|')
    }

    /// Whether a string takes its value, as `"{name}"`, `"{name:?}"`, `"{:name$}"` and `"$name"` do.
    fn is_interpolated(self) -> bool {
        self.before.ends_with('{') && self.after.starts_with(['}', ':'])
            || self.before.ends_with('$')
            || self.after.starts_with('$')
    }
}

impl<'s> Renamed<'s> {
    /// `files` have every occurrence of the name.
    pub fn new(
        snapshot: &'s Snapshot<'s>,
        name: &'s str,
        definitions: &'s [DefId],
        files: &[FileUses],
    ) -> Result<Self> {
        let mut renamed_along = FxHashSet::default();
        for FileUses { file, uses, .. } in files {
            let defining = uses.iter().filter(|found| found.role == Role::Definition);
            renamed_along.extend(defining.map(|found| (file.absolute.as_path(), found.place.byte)));
        }
        let (mut classes, mut rivals) = (FxHashSet::default(), Vec::new());
        for id in snapshot.all_definitions(name)?.0.iter() {
            let definition = snapshot.definition(*id);
            let Some(class) = snapshot.facts(id.file).parent(definition) else { continue };
            if definitions.contains(id)
                || renamed_along.contains(&(snapshot.layout.path(id.file), definition.place.byte))
            {
                classes.insert(class);
            } else {
                rivals.push(class);
            }
        }
        rivals.sort_unstable();
        rivals.dedup();
        Ok(Self { snapshot, name, definitions, classes, rivals })
    }

    /// `text` is that of the file, which `is_in_a_user` if it surely uses the definition.
    pub fn standing_of(
        &self,
        found: &Use,
        receiver: Option<&Receiver>,
        file: &SourceFile,
        text: &str,
        is_in_a_user: bool,
    ) -> Standing<'s> {
        let around = Around::of(text, found.place.byte, self.name);
        let is_text = found.role == Role::Text
            || found.role == Role::Reference && !is_sure(found) && self.is_foreign(file)
            || is_style_sheet(&file.path);
        match found.role {
            Role::Other => Standing::Other,
            _ if is_text && self.is_mentioned(around, is_in_a_user) => Standing::Mention,
            _ if is_text => Standing::Word,
            _ if is_sure(found) => Standing::Sure,
            _ if self.is_misused(&file.absolute, found, around) => Standing::Unlikely,
            _ => {
                let by_name = || {
                    self.suggested_by(|class| receiver.is_some_and(|it| it.is_named_after(class)))
                };
                let by_origin =
                    || self.suggested_by(|class| receiver.is_some_and(|it| it.comes_from(class)));
                match by_name().or_else(by_origin) {
                    Some(standing) => standing,
                    None if receiver.is_some_and(|it| self.is_of_a_library(it)) => {
                        Standing::Unlikely
                    }
                    None => Standing::Possible,
                }
            }
        }
    }

    /// It is `None` unless a hint fits only the method's own classes, or only others.
    fn suggested_by(&self, fits: impl Fn(&str) -> bool) -> Option<Standing<'s>> {
        let rivals = Vec::from_iter(self.rivals.iter().filter(|class| fits(class)));
        match (self.classes.iter().any(|class| fits(class)), &rivals[..]) {
            (true, []) => Some(Standing::Likely),
            (false, [rival, ..]) => Some(Standing::LikelyOf(rival)),
            _ => None,
        }
    }

    fn is_of_a_library(&self, receiver: &Receiver) -> bool {
        let Some(class) = receiver.spelt_class() else { return false };
        !self.classes.iter().any(|own| receiver.origin_mentions(own))
            && self.snapshot.all_definitions(class).is_ok_and(|(namesakes, _)| namesakes.is_empty())
    }

    /// Whether the file's language cannot use any of the definitions.
    fn is_foreign(&self, file: &SourceFile) -> bool {
        let Some(language) = file.language else { return false };
        let mut families =
            self.definitions.iter().map(|id| self.snapshot.language(id.file).family());
        !self.definitions.is_empty() && families.all(|family| family != language.family())
    }

    /// Whether a word in a comment, a string or a document may mean the definition, and not be
    /// the plain word or a namesake.
    fn is_mentioned(&self, around: Around, is_in_a_user: bool) -> bool {
        let is_its_parent = |id: &DefId| {
            self.snapshot.facts(id.file).parent(self.snapshot.definition(*id))
                == Some(around.qualifier())
        };
        lexical::is_distinctive(self.name)
            || is_in_a_user && (around.is_like_code() || around.is_interpolated())
            || self.definitions.iter().any(is_its_parent)
    }

    /// JavaScript calls a static method only on its class, which few variables hold.
    fn needs_another_receiver(&self, method: DefId, around: Around) -> bool {
        let (definition, receiver) = (self.snapshot.definition(method), around.qualifier());
        let class = self.snapshot.facts(method.file).parent(definition).unwrap_or_default();
        let may_be_a_class = !receiver.starts_with(char::is_lowercase)
            || ["this", "super", "constructor", "cls", "default"].contains(&receiver)
            || [class, "Class", "Klass", "Model", "Type"]
                .iter()
                .any(|it| lexical::is_named_after(receiver, it));
        definition.shape.is(Mark::Static)
            && self.snapshot.language(method.file).family() == "javascript"
            && !may_be_a_class
    }

    /// Whether a call has no arguments where each function requires some, or a method is indexed or
    /// assigned to. Other counts of arguments say little, since blocks, options and tuples bend them.
    fn is_misused(&self, file: &Path, found: &Use, around: Around) -> bool {
        let definitions = || self.definitions.iter().map(|id| self.snapshot.definition(*id));
        if self.definitions.is_empty() || found.certainty != Some(Certainty::Possible) {
            return false;
        }
        if self.definitions.iter().all(|id| self.needs_another_receiver(*id, around)) {
            return true;
        }
        if found.role == Role::Reference {
            return (around.after.starts_with('[') || around.after.starts_with(" = "))
                && definitions().all(|it| it.kind == Kind::Method && !it.shape.is(Mark::Getter));
        }
        let arguments = |file| reach::arguments_at(self.snapshot, file, found.place.byte);
        definitions().all(|it| !it.shape.takes(0))
            && self.snapshot.layout.source_at(file).and_then(arguments) == Some(0)
    }
}
