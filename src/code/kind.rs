//! The kinds of definition, the same in every language.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Function,
    Method,
    Class,
    Struct,
    Enum,
    Interface,
    Type,
    Module,
    Macro,
    Constant,
    Variable,
    Field,
    /// A heading of a document, with the text under it.
    Section,
    /// A verb and a path that a web application serves.
    Route,
    /// Not a definition, but a use that calls one.
    Call,
    /// Not a definition, but any other use of a name.
    Reference,
}

use Kind::*;

impl Kind {
    pub(super) const ALL: [Kind; 16] = [
        Function, Method, Class, Struct, Enum, Interface, Type, Module, Macro, Constant, Variable,
        Field, Section, Route, Call, Reference,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Function => "function",
            Method => "method",
            Class => "class",
            Struct => "struct",
            Enum => "enum",
            Interface => "interface",
            Type => "type",
            Module => "module",
            Macro => "macro",
            Constant => "constant",
            Variable => "variable",
            Field => "field",
            Section => "section",
            Route => "route",
            Call => "call",
            Reference => "reference",
        }
    }

    /// Reads a kind as a user gives it for a filter.
    pub fn parse(word: &str) -> Result<Self> {
        let name = if word.eq_ignore_ascii_case("trait") { "interface" } else { word };
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let kinds = Self::ALL.map(Self::name).join(", ");
            Error::new(format!("unknown kind `{word}`")).hint(format!("the kinds are {kinds}"))
        })
    }

    /// Whether a filter for this kind lets `other` through.
    pub fn includes(self, other: Self) -> bool {
        self == other || matches!((self, other), (Function, Method) | (Class, Struct | Enum))
    }

    /// Has a body that runs, where variables are local.
    pub fn is_callable(self) -> bool {
        matches!(self, Function | Method | Macro)
    }

    /// Can have methods and fields.
    pub fn is_type(self) -> bool {
        matches!(self, Class | Struct | Enum | Interface | Type)
    }

    pub fn is_value(self) -> bool {
        matches!(self, Constant | Variable | Field)
    }
}
