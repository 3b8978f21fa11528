//! Where templates, configuration and code that is not parsed may use a name.

use super::text::TextKind;
use super::{Extent, FileUses, Search, occurrences};
use crate::code::cache::OpenStore;
use crate::code::extract::lexical;
use crate::code::layout::FileId;
use crate::code::name::AskedName;
use crate::code::resolve::Targets;
use crate::code::snapshot::Snapshot;
use crate::code::{Language, SourceFile, Wanted};

/// The files in which a use is only text.
pub struct Templates<'s> {
    snapshot: &'s Snapshot<'s>,
    /// Those that are parsed for the code in them.
    parsed: Vec<FileId>,
    /// It has the words of the files that are not parsed.
    texts: OpenStore<'s>,
}

impl<'s> Templates<'s> {
    pub fn of(snapshot: &'s Snapshot<'s>) -> Self {
        let mut parsed = Vec::from_iter(snapshot.layout.ids());
        parsed.retain(|id| snapshot.language(*id).holds_other_code());
        Self { snapshot, parsed, texts: snapshot.open_texts() }
    }

    /// The uses of a name that `home` defines. The templates in its family of languages are left
    /// out, since their code is resolved.
    pub fn uses_of(&self, name: &str, home: &SourceFile) -> Vec<FileUses<'s>> {
        let (snapshot, probe) = (self.snapshot, Wanted::Name(name).probe());
        let family = home.language.map(Language::family);
        let mut files = Vec::new();
        for &id in &self.parsed {
            if Some(snapshot.language(id).family()) != family && snapshot.may_hold(id, &probe) {
                files.push(snapshot.layout.file(id));
            }
        }
        for (position, file) in snapshot.layout.others.files.iter().enumerate() {
            if self.texts.may_hold(position, file, &probe) {
                files.push(file);
            }
        }
        let targets = Targets::new(snapshot, &AskedName::plain(name), &[]);
        let search = Search { snapshot, targets: &targets, extent: Extent::All, is_quick: true };
        files.into_iter().filter_map(|file| search.in_template(file)).collect()
    }
}

impl<'s> Search<'s, '_> {
    fn in_template(&self, file: &'s SourceFile) -> Option<FileUses<'s>> {
        let (name, kind) = (self.targets.name, TextKind::of(file));
        let is_distinctive = lexical::is_distinctive(name);
        if kind == TextKind::Prose || kind == TextKind::Data && !is_distinctive {
            return None;
        }
        let content = file.content().ok().filter(|content| !content.is_binary)?;
        let text = &content.text;
        // A plain word counts as a member, a filter or a call.
        let is_use = |&start: &usize| {
            let receiver = text[..start].strip_suffix(['.', '|']).map(lexical::trailing_word);
            is_distinctive
                || receiver.is_some_and(|receiver| !receiver.is_empty())
                || lexical::is_call_shaped(text, start, start + name.len())
        };
        Some(self.in_text_at(file, text, occurrences(text, name).filter(is_use)))
    }
}
