use super::rules::*;
use super::{Language, Scoping};
use crate::code::Kind::*;

pub static PROTOBUF: Language = Language {
    scoping: Scoping { selves: &[], supers: &[], opens_outer_namespaces: true, ..Scoping::PLAIN },
    ..Language::new("protobuf", &["proto"], || tree_sitter_proto::LANGUAGE.into(), &[RULES])
};

const RULES: &[NodeRule] = &[
    define("message group", Struct).name("*:message_name/^").body("*:message_body"),
    define("enum", Enum).name("*:enum_name/^").body("*:enum_body"),
    define("enum_field", Constant).name("^"),
    define("service", Interface).name("*:service_name/^").body("*:{"),
    define("rpc", Method).name("*:rpc_name/^").body("*:{,;"),
    define("field map_field oneof_field", Field).name("*:identifier").types("*:type/^"),
    extend("extend", "*:full_ident").body("*:message_body"),
    package("package", "^"),
    comment("comment"),
    quoted("string"),
    word("identifier"),
    path("message_or_enum_type full_ident", "$/</<", "$"),
    spelled("message_or_enum_type"),
];
