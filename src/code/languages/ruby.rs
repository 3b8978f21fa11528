use super::lint::stray_closers;
use super::rules::*;
use super::{Language, Scoping};
use crate::code::Kind::{self, *};

pub static RUBY: Language = Language {
    file_names: &["Rakefile", "Gemfile"],
    interpreters: &["ruby"],
    accessors: &[".", "::"],
    lint: Some(|tree, text| stray_closers(tree, text, "identifier", &["end"])),
    scoping: Scoping {
        selves: &["self"],
        constructors: &["initialize"],
        constructing_method: Some("new"),
        has_implicit_self: true,
        keeps_functions_apart: true,
        declares_by_assignment: true,
        deferred_method: Some((
            "perform",
            &["perform_later", "perform_now", "perform_async", "perform_in", "perform_at"],
        )),
        finders: &[
            "create",
            "create!",
            "find",
            "find_by",
            "find_by!",
            "find_or_create_by",
            "find_or_create_by!",
            "find_or_initialize_by",
            "first",
            "first!",
            "last",
            "last!",
        ],
        delegating_suffix: Some("Mailer"),
        sends_to_self: true,
        reopens_types: true,
        standard_names: STANDARD_NAMES,
        ..Scoping::SCRIPTS
    },
    ..Language::new(
        "ruby",
        &["rb", "rake", "gemspec", "ru", "rbi", "jbuilder", "builder", "podspec", "thor"],
        || tree_sitter_ruby::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, VALUES, PARTS],
    )
};

/// What a project adds to one of these, values from outside it may have.
const STANDARD_NAMES: &str = "Array BasicObject Class Comparable Date Enumerable Exception FalseClass File Float \
    Hash IO Integer Kernel Module NilClass Numeric Object Proc Range Regexp Set String Symbol Time TrueClass";

const IS_READER: &str = "method=attr_reader,attr_writer,attr_accessor";
const IS_ASSOCIATION: &str = "method=has_many,has_one,belongs_to,has_and_belongs_to_many,\
    has_one_attached,has_many_attached,has_rich_text";
const IS_SCOPE: &str = "method=scope";
/// It stands in a class, or in what a concern adds to one.
const IS_MACRO: &str = "../..:class|../../..:call/method=included,with_options";
const MIXINS: &str = "arguments/*:constant,scope_resolution";
const IS_IN_SINGLETON: &str = "../..:singleton_class";

const PARTS: &[NodeRule] = &[
    lambda("lambda"),
    lambda("block do_block").unless("..:lambda"),
    literal("string simple_symbol bare_symbol bare_string"),
    carrier("argument_list"),
    keyword("pair", "key", "value"),
    listing("array symbol_array string_array hash"),
    holder("assignment", "left:identifier"),
];

const STRUCTURE: &[NodeRule] = &[
    define("class", Class).header("superclass|name").types("superclass/^"),
    define("module", Module).header("name"),
    method("method", Method).when("../..:module,singleton_class"),
    method("method", Function),
    method("singleton_method", Method).owner("object"),
    define("alias", Method).header("alias"),
    define("call", Method)
        .name("arguments/^")
        .header("arguments")
        .when("method=define_method,alias_method"),
    define("call", Field).name("arguments/*").when(IS_READER).even_local(),
    // These macros of Rails define a method each.
    define("call", Field)
        .name("arguments/^:simple_symbol")
        .when(IS_ASSOCIATION)
        .also(IS_MACRO)
        .unless("receiver")
        .even_local(),
    define("call", Method)
        .name("arguments/^:simple_symbol")
        .header("arguments/^")
        .when(IS_SCOPE)
        .also(IS_MACRO)
        .unless("receiver"),
    define("assignment operator_assignment", Constant)
        .name("left:constant,scope_resolution|left:left_assignment_list/*:constant")
        .value(".:assignment")
        .dotted()
        .even_local(),
    define("assignment operator_assignment", Variable)
        .name("left:global_variable,class_variable,instance_variable")
        .value("."),
    mark("call", Mark::Getter).when(IS_READER),
    mark("call", Mark::Getter).when(IS_ASSOCIATION),
    mark("call", Mark::Static).when(IS_SCOPE),
    // A block, such as that of a test, defines its methods for some class of its own.
    mark("method", Mark::FilePrivate).when("../..:block,do_block"),
    mark("class", Mark::Prepending).when("body/*:call/method=prepend"),
    mark("singleton_method", Mark::Static),
    mark("assignment operator_assignment", Mark::Static).when("../..:class,module"),
    mark("assignment operator_assignment", Mark::FilePrivate).when("left:instance_variable"),
    statics("singleton_class"),
    statics("call").when("method=class_methods"),
    alias("alias", "alias"),
    alias("call", "arguments/^^:simple_symbol").when("method=alias_method"),
    inherit("call", "").value(MIXINS).when("method=include,prepend").also(IS_IN_SINGLETON),
    inherit("call", MIXINS)
        .when("method=include,prepend")
        .also("..:body_statement")
        .unless("receiver"),
    inherit("call", "").value(MIXINS).when("method=extend").unless("receiver"),
    comment("comment"),
    quoted("string_content heredoc_content"),
    word("identifier constant operator setter simple_symbol self super"),
    word("global_variable class_variable instance_variable"),
    word("hash_key_symbol").when("..:keyword_pattern"),
    path("scope_resolution", "scope", "name").scoped(),
    through(
        "optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter",
        "name",
    ),
    through(PATTERNS, "*"),
];

const fn method(nodes: &'static str, kind: Kind) -> NodeRule {
    define(nodes, kind).header("parameters|name").value("body:!body_statement")
}

const PATTERNS: &str =
    "left_assignment_list destructured_left_assignment rest_assignment destructured_parameter";

const LOCALS: &[NodeRule] = &[
    block("block do_block lambda"),
    bind("block_parameters lambda_parameters", "*"),
    assign("assignment", "left:identifier,left_assignment_list", "right"),
    assign("operator_assignment", "left:identifier", "."),
    assign("exception_variable", "^:identifier", ".").types("../exceptions/*"),
    assign("for", "pattern", ".").body("body"),
    assign("in_clause match_pattern test_pattern", "pattern:identifier", ".").body("pattern"),
    assign("array_pattern find_pattern", "*:identifier,splat_parameter", "."),
    assign("hash_pattern", "*:hash_splat_parameter", "."),
    assign("as_pattern", "name", "."),
    assign("keyword_pattern", "value:identifier", ".").when("value"),
    assign("keyword_pattern", "key", "."),
    overwrite("assignment", "left:call/method").when("left:call").unless("right:nil"),
    ignored(PATTERNS).name("*"),
    branch("then else do rescue when in_clause conditional binary"),
    branch("if_modifier unless_modifier while_modifier until_modifier rescue_modifier"),
    branch("begin").when("*:rescue"),
    repeat("while until for while_modifier until_modifier block do_block"),
    returns("return", "^/^").unless("^/^^"),
    returns("return", "^"),
    returns("body_statement", "$:!return").when("..:method,singleton_method"),
    own_self("block do_block")
        .when("../method=instance_eval,instance_exec,class_eval,class_exec,module_eval|../receiver=Class,Module,Struct,Data"),
    any_self("block do_block"),
];

const VALUES: &[NodeRule] = &[
    class_of("call", "receiver").when("method=class").also("receiver"),
    same("call", "receiver").when("method=dup,clone,freeze,tap").also("receiver"),
    call("call", "method:super").when("method:super").implicit(),
    call("super", ".").implicit(),
    call("call", "method")
        .owner("receiver")
        .when("@left/..:assignment|..:left_assignment_list")
        .assigning(),
    call("call", "method").owner("receiver").when("@left/..:operator_assignment").updating(),
    call("call", "method").owner("receiver"),
    call("argument_list", "^:simple_symbol")
        .owner("../receiver")
        .when("../method=send,public_send,__send__,try,try!"),
    // In `&:name` the receiver is whatever the block is given.
    call("block_argument", "^:simple_symbol").owner("^"),
    call("identifier", ".").unless("..:setter,alias,undef|@method/../receiver").unbound(),
    opaque("simple_symbol global_variable"),
    opaque("identifier").in_types(),
    spelled("scope_resolution").unless("scope"),
    same("element_reference", "object").in_types(),
    same("parenthesized_statements", "$"),
    same("assignment", "right").unless("left:left_assignment_list"),
    same("operator_assignment binary", "left+right").when("operator=¦¦=,¦¦,or"),
    same("conditional", "consequence+alternative"),
    nothing("nil"),
    builtin("string chained_string heredoc_beginning", "String"),
    builtin("array string_array symbol_array", "Array"),
    builtin("hash", "Hash"),
    builtin("integer", "Integer"),
    builtin("regex", "Regexp"),
];
