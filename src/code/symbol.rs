//! A definition or a use, as the tools report it.

use serde::Serialize;

use super::{Anchor, Definition, Facts, Id, Kind, SourceFile};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Symbol {
    pub id: String,
    pub name: String,
    pub kind: Kind,
    pub is_definition: bool,
    pub file: String,
    pub line: u32,
    pub col: u32,
    /// In a notebook, the number of the cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<u32>,
    pub start_byte: u32,
    pub end_byte: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub signature: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
}

impl<'a> Facts<'a> {
    /// Describes the file itself, as the module that an import names.
    pub(super) fn file_symbol(&self, file: &SourceFile) -> Symbol {
        let name = file.module_name();
        let anchor = Anchor { name, mark: None, line: Some(1) };
        Symbol {
            id: Id { language: Some(self.language), path: &file.path, anchor }.to_string(),
            name: name.to_owned(),
            kind: Kind::Module,
            is_definition: true,
            file: file.path.clone(),
            line: 1,
            col: 1,
            cell: None,
            start_byte: 0,
            end_byte: file.size as u32,
            signature: String::new(),
            parent: None,
        }
    }

    /// Describes a definition of the file at `path`.
    pub fn symbol(&self, path: &str, definition: &Definition<'a>) -> Symbol {
        Symbol {
            id: self.id(path, definition),
            name: definition.name.to_owned(),
            kind: definition.kind,
            is_definition: true,
            file: path.to_owned(),
            line: definition.place.line,
            col: definition.place.col,
            cell: self.cell_at(definition.place.byte),
            start_byte: definition.span.start,
            end_byte: definition.span.end,
            signature: definition.signature.to_string(),
            parent: self.parent(definition).map(str::to_owned),
        }
    }
}
