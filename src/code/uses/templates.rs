//! Where templates, configuration and code that is not parsed may use some names.

use super::text::TextKind;
use super::{Extent, FileUses, Search, occurrences};
use crate::code::extract::lexical;
use crate::code::name::AskedName;
use crate::code::resolve::Targets;
use crate::code::snapshot::Snapshot;
use crate::code::{Language, SourceFile, Wanted};

/// The textual uses of each name, which is defined in the given language. The templates of that
/// language's family are left out, since their code is resolved.
pub fn in_templates<'s>(
    snapshot: &'s Snapshot<'s>,
    names: &[(&str, &Language)],
) -> Vec<Vec<FileUses<'s>>> {
    if names.is_empty() {
        return Vec::new();
    }
    let texts = snapshot.open_texts();
    let mut templates = Vec::from_iter(snapshot.layout.ids());
    templates.retain(|id| snapshot.language(*id).holds_other_code());
    let uses_of = |&(name, language): &(&str, &Language)| {
        let probe = Wanted::Name(name).probe();
        let mut files = Vec::new();
        for &id in &templates {
            if snapshot.language(id).family() != language.family() && snapshot.may_hold(id, &probe)
            {
                files.push(snapshot.layout.file(id));
            }
        }
        for (position, file) in snapshot.layout.others.files.iter().enumerate() {
            if texts.may_hold(position, file, &probe) {
                files.push(file);
            }
        }
        let targets = Targets::new(snapshot, &AskedName::plain(name), &[]);
        let search = Search { snapshot, targets: &targets, extent: Extent::All, is_quick: true };
        files.into_iter().filter_map(|file| search.in_template(file)).collect()
    };
    names.iter().map(uses_of).collect()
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
