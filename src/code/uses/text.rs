//! The occurrences of a name in files that are not parsed.

use rayon::prelude::*;

use super::{Certainty, Extent, FileUses, Role, Search, Use, occurrences};
use crate::code::extract::{LineIndex, lexical};
use crate::code::translation::Origins;
use crate::code::{Gaps, Language, SourceFile, Wanted, line_at};
use crate::error::Result;

/// An answer shows this many occurrences that have the shape of a call, and this many that do not.
const MAX_CALL_SHAPED: usize = 20;
const MAX_OTHERS: usize = 5;

const PROSE_EXTENSIONS: &str =
    "adoc asciidoc man markdown md mdc org po pot rdoc rst rtf tex text textile txt";
const PROSE_NAMES: &str = "AUTHORS CHANGELOG CHANGES CONTRIBUTING COPYING CREDITS HISTORY LICENSE MAINTAINERS NEWS NOTICE README TODO";
/// Such a file may hold a password beside the name, so none of its text is shown.
const DATA_EXTENSIONS: &str = "bru cfg cnf conf config csproj csv dat edn env geojson har hcl hocon http ini ipynb json json5 jsonc jsonl lock \
    log map ndjson neon pbxproj plist properties props pubxml resx ron service settings snap sum svg tf toml tsv xcconfig \
    xlf xml yaml yml";
/// Of the files without an extension, only these are known to be code.
const CODE_NAMES: &str = "BUILD Justfile Kbuild Kconfig Makefile WORKSPACE justfile";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextKind {
    /// A template, or a language that grove does not read.
    Code,
    Data,
    Prose,
}

impl TextKind {
    pub fn of(file: &SourceFile) -> Self {
        Self::of_path(&file.path, file.language)
    }

    fn of_path(path: &str, language: Option<&Language>) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_among = |list: &str, word: &str| {
            list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
        };
        // In `database.yml.erb` or `app.conf.example` an inner extension tells what it is.
        let mut extensions = name.split('.').skip(1);
        match name.rsplit_once('.') {
            _ if language.is_some_and(|language| language.is_data) => Self::Data,
            _ if language.is_some_and(|language| !language.holds_other_code())
                || name == "CMakeLists.txt" =>
            {
                Self::Code
            }
            Some((_, extension)) if is_among(PROSE_EXTENSIONS, extension) => Self::Prose,
            Some(_)
                if name.starts_with('.')
                    || extensions.any(|extension| is_among(DATA_EXTENSIONS, extension)) =>
            {
                Self::Data
            }
            Some(_) => Self::Code,
            None if is_among(PROSE_NAMES, name) => Self::Prose,
            None if is_among(CODE_NAMES, name) => Self::Code,
            None => Self::Data,
        }
    }
}

/// In a style sheet, `.name` selects a class of the page and is no member.
pub fn is_style_sheet(path: &str) -> bool {
    [".css", ".scss", ".sass", ".less"].iter().any(|extension| path.ends_with(extension))
}

/// Whether a file is parsed but holds settings, as `main.tf` and `database.yml.erb` do. A password
/// may stand on any of its lines, so no answer quotes one unasked.
pub fn is_parsed_data(path: &str, language: Option<&Language>) -> bool {
    // The data of a notebook is its outputs, which are withheld by themselves.
    language.is_some_and(|language| !language.is_notebook())
        && TextKind::of_path(path, language) == TextKind::Data
}

/// The line around a use in a source file. `None` for data, where a password may stand beside it.
pub fn shown_line(
    file: &SourceFile,
    text: &str,
    origins: Option<&Origins>,
    byte: u32,
) -> Option<String> {
    let line = match origins {
        Some(origins @ Origins { unescaped: Some(code), .. }) => {
            line_at(code, origins.in_code(byte)?)
        }
        _ if is_parsed_data(&file.path, file.language) => return None,
        _ => line_at(text, byte),
    };
    Some(line.into_owned())
}

impl<'s> Search<'s, '_> {
    pub(super) fn in_other_files(&self) -> Result<(Vec<FileUses<'s>>, Gaps)> {
        let (store, probe) = (self.snapshot.open_texts(), Wanted::Name(self.targets.name).probe());
        let cancellation = &self.snapshot.project.cancellation;
        let search = |(position, file): (usize, &'s SourceFile)| {
            if cancellation.is_requested()
                || !self.snapshot.is_in_scope(file)
                || !store.may_hold(position, file, &probe)
                || self.is_quick && TextKind::of(file) == TextKind::Prose
            {
                return None;
            }
            Some(
                file.content()
                    .map(|content| self.in_text(file, &content.text))
                    .map_err(|skip| (file, skip)),
            )
        };
        let files = &self.snapshot.layout.others.files;
        // A worker that waits for others may be handed one of their jobs, on top of its own stack.
        let results: Vec<_> = match rayon::current_thread_index() {
            Some(_) => files.iter().enumerate().filter_map(search).collect(),
            None => files
                .par_iter()
                .enumerate()
                .with_min_len(16)
                .with_max_len(512)
                .filter_map(search)
                .collect(),
        };
        cancellation.check()?;
        let (mut found, mut gaps) = (Vec::new(), Gaps::default());
        for result in results {
            match result {
                Ok(uses) => found.push(uses),
                Err((file, skip)) => gaps.add_skipped(&file.path, &skip),
            }
        }
        Ok((found, gaps))
    }

    pub(super) fn in_text(&self, file: &'s SourceFile, text: &str) -> FileUses<'s> {
        self.in_text_at(file, text, occurrences(text, self.targets.name))
    }

    /// The same for some of the occurrences.
    pub(super) fn in_text_at(
        &self,
        file: &'s SourceFile,
        text: &str,
        starts: impl IntoIterator<Item = usize>,
    ) -> FileUses<'s> {
        let (name, kind) = (self.targets.name, TextKind::of(file));
        let mut found = FileUses::none(file);
        let mut lines = None;
        for start in starts {
            let is_call = kind == TextKind::Code
                && lexical::is_call_shaped(text, start, start + name.len())
                && !self.targets.is_misspelt();
            let is_shown = || {
                let like_it =
                    found.uses.iter().filter(|other| (other.role == Role::Call) == is_call).count();
                like_it < if is_call { MAX_CALL_SHAPED } else { MAX_OTHERS }
                    && !self.targets.is_misspelt()
            };
            match kind {
                TextKind::Prose if self.extent != Extent::All => found.tally.prose += 1,
                _ if self.extent != Extent::All && !is_shown() => found.tally.unparsed += 1,
                _ => found.uses.push(Use {
                    place: lines.get_or_insert_with(|| LineIndex::of(text)).place(start),
                    role: if is_call { Role::Call } else { Role::Text },
                    certainty: if kind == TextKind::Prose {
                        None
                    } else {
                        Some(Certainty::Textual)
                    },
                    target: None,
                    cell: None,
                    is_unparsed: true,
                    caller: None,
                    in_function: None,
                    is_of_removed: false,
                    receiver: None,
                    text: if kind == TextKind::Data {
                        None
                    } else {
                        Some(line_at(text, start as u32).into_owned())
                    },
                }),
            }
        }
        found
    }
}

/// Leaves a few of the rows from files that are not parsed, and counts the rest. Code comes before data.
pub fn keep_a_few(files: &mut [FileUses]) {
    let (mut calls, mut others) = (0, 0);
    for kind in [TextKind::Code, TextKind::Data] {
        for file in files.iter_mut().filter(|file| TextKind::of(file.file) == kind) {
            let listed = file.uses.len();
            file.uses.retain(|found| {
                if !found.is_unparsed {
                    return true;
                }
                let (shown, limit) = if found.role == Role::Call {
                    (&mut calls, MAX_CALL_SHAPED)
                } else {
                    (&mut others, MAX_OTHERS)
                };
                *shown += 1;
                *shown <= limit
            });
            file.tally.unparsed += listed - file.uses.len();
        }
    }
}
