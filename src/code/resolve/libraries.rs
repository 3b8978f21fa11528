//! Dart's libraries: a file and its parts, which share their imports and their private names.

use super::resolver::Resolver;
use super::value::{ModuleRef, Value};
use crate::code::layout::FileId;
use crate::code::modules::ImportDestination;
use crate::code::semantics::{Import, Space};

impl<'s> Resolver<'s> {
    /// What a name at the top level of a file means.
    pub(super) fn in_library(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let library = self.library_of(file);
        self.in_parts(library, name, space)
            .or_else(|| self.imported_by_name(library, None, name, space))
            .or_else(|| self.in_whole_libraries(library, false, name, space))
    }

    pub(super) fn library_export(
        &mut self,
        file: FileId,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        if name.starts_with('_') {
            return None;
        }
        let is_shown = |import: &Import| import.is_export && import.name == name;
        let shown = self.semantics(file).imports.iter().position(is_shown);
        self.in_parts(file, name, space)
            .or_else(|| self.import_value(file, shown?, space))
            .or_else(|| self.in_whole_libraries(file, true, name, space))
    }

    /// The file that names this one as a part, or else the file itself.
    fn library_of(&self, file: FileId) -> FileId {
        let imports = &self.semantics(file).imports;
        let Some(part_of) = imports.iter().find(|import| import.name == Import::PART_OF) else {
            return file;
        };
        match self.destination(file, &part_of.module) {
            ImportDestination::File(library) => library,
            // `part of a.b;` names no file.
            _ => self.includers(file).first().map_or(file, |(library, _)| *library),
        }
    }

    fn in_parts(&self, library: FileId, name: &str, space: Space) -> Option<Value<'s>> {
        let mut files =
            [library].into_iter().chain(self.included_by(library).map(|(part, _)| part));
        files.find_map(|file| Value::named(self.children(file, None, name, space)))
    }

    /// Searches the libraries that a file imports, or exports, without `show`. Two of them cannot
    /// both have a name that is used, so one of the project's rules out those from outside.
    fn in_whole_libraries(
        &mut self,
        file: FileId,
        is_export: bool,
        name: &'s str,
        space: Space,
    ) -> Option<Value<'s>> {
        let imports = &self.semantics(file).imports;
        let hides_it =
            |import: &&Import| import.name == Import::HIDDEN && import.item == Some(name);
        let hiding: Vec<_> = imports.iter().filter(hides_it).map(|import| import.span).collect();
        for import in imports {
            if import.name != Import::ALL
                || import.is_export != is_export
                || hiding.contains(&import.span)
            {
                continue;
            }
            let destination = self.destination(file, &import.module);
            if let ImportDestination::File(library) | ImportDestination::Perhaps(library) =
                destination
                && let Some(found) = self.export(&ModuleRef::File(library), name, space)
            {
                let is_sure = destination == ImportDestination::File(library);
                return Some(if is_sure { found } else { Value::either([found, Value::Unknown]) });
            }
        }
        None
    }
}
