//! Where templates, configuration and code that is not parsed may use a name.

use super::text::{TextKind, is_style_sheet};
use super::{Extent, FileUses, Search, occurrences};
use crate::code::cache::OpenStore;
use crate::code::extract::lexical;
use crate::code::layout::FileId;
use crate::code::name::AskedName;
use crate::code::resolve::Targets;
use crate::code::snapshot::Snapshot;
use crate::code::{Gaps, Language, SourceFile, Wanted};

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
    pub fn uses_of(&self, name: &str, home: &SourceFile) -> (Vec<FileUses<'s>>, Gaps) {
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
        let (mut found, mut gaps) = (Vec::new(), Gaps::default());
        for file in files {
            let counts_anywhere = may_use_anywhere(file, name);
            if !counts_anywhere && !is_among_templates(file) {
                continue;
            }
            match file.content() {
                Ok(content) if content.is_binary => {}
                Ok(content) => {
                    let text = &content.text;
                    let starts = occurrences(text, name).filter(|start| {
                        is_use(text, *start, name)
                            && (counts_anywhere || is_in_tag(&text[..*start]))
                    });
                    found.push(search.in_text_at(file, text, starts));
                }
                Err(skip) => gaps.add_skipped(&file.path, &skip),
            }
        }
        (found, gaps)
    }
}

fn may_use_anywhere(file: &SourceFile, name: &str) -> bool {
    match TextKind::of(file) {
        TextKind::Code if !is_style_sheet(&file.path) => true,
        TextKind::Code | TextKind::Data => lexical::is_distinctive(name),
        TextKind::Prose => false,
    }
}

/// The template of a mail or a feed is often a `.txt` or an `.xml`. What lies in `docs/templates`
/// is a manual, and only shows examples.
fn is_among_templates(file: &SourceFile) -> bool {
    file.path.split('/').take_while(|part| *part != "docs").any(|part| part == "templates")
}

/// A plain word counts as a member, a filter or a call.
fn is_use(text: &str, start: usize, name: &str) -> bool {
    let before = &text[..start];
    let ends_value = |sign: char| lexical::is_word_char(sign) || ")]?!&".contains(sign);
    let has_receiver = [".", "|", "->", "::"]
        .iter()
        .any(|accessor| before.strip_suffix(accessor).is_some_and(|it| it.ends_with(ends_value)));
    lexical::is_distinctive(name)
        || has_receiver
        || before.trim_end_matches(' ').ends_with(['.', '|']) && is_in_tag(before)
        || lexical::is_call_shaped(text, start, start + name.len())
}

/// Whether the text ends inside a tag such as `{{ … }}`.
fn is_in_tag(text: &str) -> bool {
    const MAX_TAG_BYTES: usize = 1024;
    let near = &text[text.floor_char_boundary(text.len().saturating_sub(MAX_TAG_BYTES))..];
    let tags = [("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("${", "}")];
    tags.iter().any(|(open, close)| near.rfind(open) > near.rfind(close))
}
