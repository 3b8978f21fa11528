use tree_sitter::Node;

use super::repair::{Patch, patched};
use super::rules::*;
use super::{Language, Modules, Scoping, prelude};
use crate::code::Kind::*;
use crate::code::extract::{field_text, text_of};
use crate::code::semantics::{Import, Space};

pub static RUST: Language = Language {
    accessors: &[".", "::"],
    scoping: Scoping {
        modules: Modules::Rust,
        selves: &["self"],
        own_types: &["Self"],
        supers: &[],
        deref_method: Some("deref"),
        clone_method: Some("clone"),
        keeps_functions_apart: true,
        locals_hide_functions: true,
        has_extensions: true,
        has_traits: true,
        has_uniform_branches: true,
        plain_names: "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize",
        after_keyword: &[Space::Callee, Space::Type],
        prelude: Some(&prelude::RUST),
        root_type: Some("Anything"),
        empty_bases: &["Send", "Sync", "Sized", "Copy", "Unpin", "Eq"],
        standard_names: "std core alloc proc_macro bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
            str String Send Sync Sized Copy Unpin Eq drop size_of",
        ..Scoping::PLAIN
    },
    repair: Some(|text| patched(text, PATCHES)),
    // The grammar allows attributes in fewer places than Rust, and fewer tokens in macros.
    is_false_error: |fault, text| {
        text_of(fault, text).starts_with("#[") || matches!(text_of(fault, text), "$" | "~")
    },
    ..Language::new(
        "rust",
        &["rs"],
        || tree_sitter_rust::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, TYPES, VALUES, PARTS],
    )
};

/// Bounds the length of a path in nested `use` lists.
const MAX_SEGMENTS: usize = 32;

const PATCHES: &[Patch] = &[
    (r"(pub(?:\(\w+\))?) type \w+;", b' '),
    (r"\b(safe) (?:fn|static) ", b' '),
    (r"\b([st])(?:tr|ry)!", b'_'),
    (r"(\(\)): ", b'_'),
    // A field of a pattern.
    (r"[{,]\s*(#\[cfg\([^\]]*\])\s*(?:ref |mut )*[a-z_0-9]+\s*[,}]", b' '),
];

const POSITIONAL_FIELDS: &str = "body:ordered_field_declaration_list/type*";
const BOUNDS: &str = "bounds/*:!lifetime,removed_trait_bound";
const TYPE_ARGUMENTS: &str = "type_arguments/*:!lifetime";
const DERIVES_CLONE: &str = "<:attribute_item/^/arguments/*=Clone\
    |<:attribute_item/<:attribute_item/^/arguments/*=Clone\
    |<:attribute_item/<:attribute_item/<:attribute_item/^/arguments/*=Clone";
/// The iterator of `let all: Vec<_> = items.collect()` or `items.collect::<Vec<_>>()`.
const COLLECTED: &str =
    "..:let_declaration/value/function/value|..:call_expression/function/function/value";
const IS_COLLECTED: &str = "..:let_declaration/value/function/field=collect\
    |..:call_expression/function/function/field=collect";

const PARTS: &[NodeRule] = &[
    lambda("closure_expression"),
    literal("string_literal"),
    carrier("arguments"),
    holder("let_declaration", "pattern:identifier"),
];

const STRUCTURE: &[NodeRule] = &[
    define("function_item function_signature_item", Function).types("return_type"),
    define("struct_item union_item", Struct)
        .body("body:field_declaration_list")
        .positional(POSITIONAL_FIELDS),
    define("enum_item", Enum),
    define("enum_variant", Constant)
        .body("body:field_declaration_list")
        .positional(POSITIONAL_FIELDS)
        .even_local(),
    define("field_declaration", Field).types("type"),
    define("trait_item", Interface).types(BOUNDS),
    define("type_item associated_type", Type).types("type|bounds"),
    define("const_item", Constant).types("type").even_local(),
    define("static_item", Variable).types("type").even_local(),
    define("mod_item", Module),
    define("macro_definition", Macro).header("name"),
    mark("mod_item", Mark::Declaration).unless("body"),
    mark("struct_item enum_item", Mark::DerivesClone).when(DERIVES_CLONE),
    extend("impl_item", "type").types("trait"),
    tokens(
        "token_tree",
        "*:fn,struct,enum,union,impl,trait,mod,use,const,static,type,pub|*=macro_rules",
    ),
    // Which of several rules a call takes is not known.
    template("macro_rule").when("<:macro_rule|>:macro_rule|</<:macro_rule|>/>:macro_rule"),
    template("macro_rule").body("right").parameters("left/*"),
    skip("attribute"),
    import("use_declaration", imports),
    import("extern_crate_declaration", extern_crate).when("alias"),
    closure("closure_expression").parameters("parameters/*"),
    closure("for_expression"),
    block("block match_arm if_expression while_expression"),
    comment("line_comment block_comment").unless("inner"),
    quoted("line_comment block_comment string_literal raw_string_literal"),
    annotation("attribute_item"),
    word("identifier type_identifier field_identifier shorthand_field_identifier primitive_type"),
    word("'default' 'union' crate super"),
    path("scoped_identifier scoped_type_identifier", "path", "name").scoped(),
    path("field_expression", "value", "field"),
    path("field_initializer", "../../name", "field"),
    through("generic_function", "function"),
    through("generic_type reference_type pointer_type", "type"),
    through("dynamic_type", "trait"),
    through("bounded_type", "*"),
];

const LOCALS: &[NodeRule] = &[
    parameter("self_parameter", "").receiver(),
    parameter("parameter", "").when("pattern:self").receiver(),
    parameter("parameter", "pattern").types("type"),
    type_parameter("type_parameter const_parameter", "name").types(BOUNDS),
    bound("where_predicate", "left:type_identifier", BOUNDS),
    bind("let_declaration let_condition", "pattern").types("type").value("value"),
    assign("assignment_expression", "left:identifier", "right"),
    fill("call_expression", "function/value:identifier")
        .when("function/field=push,push_back,push_front,insert"),
    expect("call_expression", "").when("function=Default::default").also("..:arguments"),
    expect("call_expression", "..:try_expression")
        .when("function:scoped_identifier")
        .unless("function/name=new,default")
        .types("..:let_declaration/type|..:try_expression/..:let_declaration/type")
        .value("..:field_initializer|..:try_expression/..:field_initializer"),
    bind("match_pattern", "^").value("../../../value"),
    bind("for_expression", "pattern").value("value").implying("into_iter?.next.unwrap"),
    ignored("tuple_pattern slice_pattern")
        .when("*:remaining_field_pattern|.:slice_pattern")
        .name("*"),
    ignored("scoped_identifier range_pattern generic_pattern macro_invocation"),
    positions("tuple_pattern", "*"),
    variant("tuple_struct_pattern", "type", "*"),
    whole("struct_pattern", "*:field_pattern").types("type"),
    field("field_pattern", "name", "pattern|name"),
    whole("or_pattern", "^"),
    whole("captured_pattern", "*"),
    whole("mut_pattern ref_pattern reference_pattern", "$"),
];

const TYPES: &[NodeRule] = &[
    builtin("pointer_type", "pointer").when("..:impl_item"),
    same("reference_type pointer_type type_binding higher_ranked_trait_bound", "type"),
    same("dynamic_type abstract_type", "trait"),
    same("bracketed_type", "^"),
    all_of("bounded_type trait_bounds", "*:!lifetime,removed_trait_bound,use_bounds"),
    same("qualified_type", "type"),
    builtin("unit_type unit_expression", "unit"),
    collected("generic_type", "type")
        .when(".=Vec<_>,VecDeque<_>,HashSet<_>,BTreeSet<_>")
        .also(IS_COLLECTED)
        .value(COLLECTED)
        .implying("next.unwrap"),
    applied("generic_type generic_type_with_turbofish", "type", TYPE_ARGUMENTS),
    tuple("tuple_type tuple_expression", "*"),
    function("function_type").parameters("parameters/*").types("return_type"),
    builtin("array_type", "Vec").arguments("element"),
];

const VALUES: &[NodeRule] = &[
    // The place that takes a default value says of which type it is.
    call("call_expression", "function")
        .when("function=Default::default")
        .owner("..:field_initializer|..:assignment_expression/left")
        .also("..:field_initializer,assignment_expression"),
    call("call_expression", "function")
        .when("function=Default::default")
        .owner("..:base_field_initializer/../../name|..:let_declaration/type|..:block/..:function_item/return_type")
        .scoped(),
    cast("call_expression", "function/type_arguments/^")
        .when("function/function/field=collect")
        .also("function/type_arguments/^:generic_type/type=Vec,VecDeque,HashSet,BTreeSet,HashMap,BTreeMap"),
    call("call_expression", "function").generics("function/type_arguments/*:!lifetime"),
    nothing("macro_invocation").when("macro=panic,unreachable,todo,unimplemented,bail"),
    listed("macro_invocation", "*:token_tree", "Vec").when("macro=vec"),
    builtin("macro_invocation", "String").when("macro=format"),
    builtin("macro_invocation", "str").when("macro=concat,env,include_str,include_bytes,stringify"),
    call("macro_invocation", "macro").of_macro(),
    item("field_expression", "value", "field").when("field:integer_literal"),
    cast("struct_expression", "name"),
    cast("type_cast_expression", "type"),
    same("reference_expression", "value"),
    same("generic_function", "function"),
    same("parenthesized_expression unary_expression else_clause unsafe_block", "^"),
    same("block", "$"),
    nothing("expression_statement").when("*=;"),
    same("expression_statement", "^"),
    same("if_expression", "consequence+alternative"),
    same("match_expression", "body/*:match_arm/value"),
    same("index_expression", "^").when("$:range_expression"),
    implied("index_expression", "^", "index"),
    implied("try_expression", "^", "unwrap"),
    implied("await_expression", "^", "awaited?"),
    nothing("identifier").when(".=None").in_values(),
    same("binary_expression", "left").when("operator=<<,>>,⅋,¦,^,%"),
    implied("binary_expression", "left", "add?").when("operator=+"),
    implied("binary_expression", "left", "sub?").when("operator=-"),
    nothing("return_expression break_expression continue_expression"),
    function("closure_expression").types("return_type").value("body"),
    builtin("array_expression", "Vec").arguments("^"),
    builtin("range_expression", "Iter").arguments("^"),
    builtin("string_literal raw_string_literal", "str"),
    builtin("boolean_literal", "bool"),
    suffixed("integer_literal float_literal"),
];

fn extern_crate<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    if let (Some(name), Some(alias)) =
        (field_text(node, "name", text), field_text(node, "alias", text))
    {
        imports.push(Import::new(node, alias, name, None));
    }
}

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let mut pending =
        Vec::from_iter(node.child_by_field_name("argument").map(|tree| (tree, Vec::new())));
    while let Some((tree, mut path)) = pending.pop() {
        let is_list = tree.kind().ends_with("use_list");
        let written = match tree.kind() {
            "use_as_clause" | "scoped_use_list" | "use_list" => field_text(tree, "path", text),
            _ => Some(text_of(tree, text)),
        };
        let segments = written.into_iter().flat_map(|written| written.split("::")).map(str::trim);
        path.extend(segments.filter(|segment| !segment.is_empty()).take(MAX_SEGMENTS - path.len()));
        if is_list {
            let list = tree.child_by_field_name("list").unwrap_or(tree);
            let mut cursor = list.walk();
            let items = list.named_children(&mut cursor).filter(|item| !item.is_extra());
            pending.extend(items.map(|item| (item, path.clone())));
            continue;
        }
        path.pop_if(|last| *last == "self");
        let Some(last) = path.pop() else { continue };
        let name = field_text(tree, "alias", text).unwrap_or(last);
        imports.push(match last {
            Import::ALL => Import::new(node, name, path.join("::"), None),
            _ if path.is_empty() || last == "super" => {
                path.push(last);
                Import::new(node, name, path.join("::"), None)
            }
            _ => Import::new(node, name, path.join("::"), Some(last)),
        });
    }
}
