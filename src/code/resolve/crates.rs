//! Rust's tree of modules, which follows from `mod` items and from where the files are.

use std::path::{Path, PathBuf};

use super::resolver::Resolver;
use super::value::{ModuleRef, Value};
use crate::code::Kind;
use crate::code::cache::Probe;
use crate::code::layout::FileId;
use crate::code::modules::ImportDestination;
use crate::code::semantics::{Mark, Space};
use crate::code::snapshot::DefId;

/// Each file directly in such a folder is the root of a crate.
const TARGET_FOLDERS: [&str; 4] = ["bin", "tests", "examples", "benches"];
/// What a folder's path ends in to give the file that declares its modules.
const PARENT_ENDINGS: [&str; 4] = ["/mod.rs", ".rs", "/lib.rs", "/main.rs"];
const MAX_INLINE_LEVELS: usize = 3;

impl<'s> Resolver<'s> {
    /// What the path of a `use` item names.
    pub(super) fn rust_path(&mut self, file: FileId, path: &'s str, byte: u32) -> Value<'s> {
        let mut names = path.split("::").filter(|name| !name.is_empty());
        let Some(first) = names.next() else {
            return Value::Module(self.rust_module_at(file, byte));
        };
        let mut value = match self.rust_keyword(file, first, byte) {
            Some(module) => module,
            None => self.look_up(file, first, Space::Type, byte),
        };
        if !value.is_known() {
            // In the 2015 edition a path starts at the crate's root.
            let root = Value::Module(ModuleRef::File(self.crate_root(file)));
            value = self
                .find_member(&root, first, Space::Type)
                .unwrap_or_else(|| self.undeclared_crate(file, first));
        }
        for name in names {
            let settled = self.settle(&value);
            value = self.member(&settled, name, Space::Type);
        }
        value
    }

    /// A `use` of a name that is nothing of the project's is one of another crate.
    fn undeclared_crate(&self, file: FileId, name: &'s str) -> Value<'s> {
        if self.has_rust_file(name) || file.is_prelude() {
            Value::Unknown
        } else {
            self.outside_path(vec![name], false)
        }
    }

    /// Whether some file of the project could be a module of this name.
    pub(super) fn has_rust_file(&self, name: &str) -> bool {
        !self.snapshot.layout.sources_ending_in(Path::new(&format!("{name}.rs"))).is_empty()
    }

    /// The module that `crate`, `self` or `super` stands for.
    pub(super) fn rust_keyword(
        &mut self,
        file: FileId,
        name: &str,
        byte: u32,
    ) -> Option<Value<'s>> {
        match name {
            "crate" | "$crate" => Some(Value::Module(ModuleRef::File(self.crate_root(file)))),
            "self" => Some(Value::Module(self.rust_module_at(file, byte))),
            "super" => Some(self.rust_parent(&self.rust_module_at(file, byte))),
            _ => None,
        }
    }

    pub(super) fn extern_crate(&mut self, file: FileId, name: &'s str) -> Option<Value<'s>> {
        match self.destination(file, name) {
            ImportDestination::Unknown => None,
            destination => Some(self.module_at(file, destination, vec![name])),
        }
    }

    /// A macro needs no import: `#[macro_use]` and `#[macro_export]` hand it to other files.
    pub(super) fn rust_macro(&mut self, file: FileId, name: &'s str) -> Option<Value<'s>> {
        let namesakes = self.snapshot.definitions(
            name,
            self.family(file),
            Probe::default().with("macro_rules").with(name),
        )?;
        let macros = self.best_for(Space::Macro, namesakes);
        Value::named(macros)
    }

    fn rust_module_at(&self, file: FileId, byte: u32) -> ModuleRef<'s> {
        self.rust_module_around(file, self.facts(file).enclosing_at(byte))
    }

    fn rust_module_around(&self, file: FileId, index: Option<u32>) -> ModuleRef<'s> {
        let facts = self.facts(file);
        let module =
            facts.indexes_outward(index).find(|index| facts.numbered(*index).kind == Kind::Module);
        module.map_or(ModuleRef::File(file), |index| ModuleRef::Inline(DefId { file, index }))
    }

    pub(super) fn rust_parent(&self, module: &ModuleRef<'s>) -> Value<'s> {
        match module {
            ModuleRef::Inline(id) => {
                Value::Module(self.rust_module_around(id.file, self.definition(*id).enclosing))
            }
            ModuleRef::File(file) => match self.declaring_file(*file) {
                Some(parent) => Value::Module(ModuleRef::File(parent)),
                None => self.inline_parent(*file).map_or(Value::Unknown, Value::Module),
            },
            _ => Value::Unknown,
        }
    }

    /// The module that a `mod` item stands for.
    pub(super) fn rust_module(&self, id: DefId) -> Value<'s> {
        let (layout, facts, definition) =
            (&self.snapshot.layout, self.facts(id.file), self.definition(id));
        if !definition.shape.is(Mark::Declaration) {
            return Value::Module(ModuleRef::Inline(id));
        }
        let mut names: Vec<_> = facts
            .outward(Some(id.index))
            .map(|module| module.name.trim_start_matches("r#"))
            .collect();
        names.reverse();
        let relative = PathBuf::from_iter(names);
        // The root of a crate, like a `mod.rs`, has its modules beside it.
        let folders = [layout.path(id.file).with_extension(""), layout.folder(id.file).to_owned()];
        let file = folders.iter().find_map(|folder| {
            layout.source_with_ending(&folder.join(&relative), &[".rs", "/mod.rs"])
        });
        file.map_or(Value::Unknown, |file| Value::Module(ModuleRef::File(file)))
    }

    /// The module around the `mod` item of `a/b.rs`, where that stands in a `mod a { … }`.
    fn inline_parent(&self, file: FileId) -> Option<ModuleRef<'s>> {
        let layout = &self.snapshot.layout;
        let name = layout.file(file).module_name();
        for folder in layout.folders_around(file).skip(1).take(MAX_INLINE_LEVELS) {
            let Some(outer) = layout.source_with_ending(folder, &PARENT_ENDINGS) else { continue };
            for &index in self.facts(outer).named(name) {
                let item = DefId { file: outer, index };
                if self.definition(item).kind == Kind::Module
                    && matches!(self.rust_module(item), Value::Module(ModuleRef::File(it)) if it == file)
                {
                    return Some(self.rust_module_around(outer, self.definition(item).enclosing));
                }
            }
        }
        None
    }

    /// The file whose `mod` item brings this one in.
    fn declaring_file(&self, file: FileId) -> Option<FileId> {
        let layout = &self.snapshot.layout;
        let (mut folder, mut name) =
            (layout.folder(file), layout.path(file).file_stem()?.to_str()?);
        if name == "mod" {
            (folder, name) = (folder.parent()?, folder.file_name()?.to_str()?);
        } else if name == "lib" || name == "main" {
            return None;
        }
        let mut candidates: Vec<_> = PARENT_ENDINGS
            .iter()
            .filter_map(|ending| layout.source_with_ending(folder, &[ending]))
            .collect();
        let is_target_folder = TARGET_FOLDERS.iter().any(|target| folder.ends_with(target));
        if is_target_folder {
            let siblings = self.snapshot.definitions_among(&layout.sources_in(folder), name);
            candidates.extend(siblings.iter().map(|id| id.file).filter(|sibling| *sibling != file));
        } else if candidates.len() < 2 {
            return candidates.pop();
        }
        let declares = |candidate: &FileId| {
            let facts = self.facts(*candidate);
            facts.named(name).iter().any(|index| facts.numbered(*index).kind == Kind::Module)
        };
        let fallback = if is_target_folder { None } else { candidates.first().copied() };
        candidates.into_iter().find(declares).or(fallback)
    }

    fn crate_root(&self, file: FileId) -> FileId {
        const MAX_LEVELS: usize = 32;
        if file.is_prelude() {
            return file;
        }
        let layout = &self.snapshot.layout;
        let outermost = std::iter::successors(Some(file), |inner| self.declaring_file(*inner))
            .take(MAX_LEVELS)
            .last()
            .unwrap_or(file);
        let is_root = ["lib.rs", "main.rs", "build.rs"]
            .iter()
            .any(|name| layout.path(outermost).ends_with(name))
            || TARGET_FOLDERS.iter().any(|target| layout.folder(outermost).ends_with(target));
        if is_root {
            return outermost;
        }
        // A module that is written inline, or that has a `#[path]`, breaks the chain of files.
        let mut around = layout.folders_around(outermost);
        around
            .find_map(|folder| layout.source_with_ending(folder, &["/lib.rs", "/main.rs"]))
            .unwrap_or(outermost)
    }
}
