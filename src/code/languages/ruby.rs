use super::Language;
use super::lint::stray_closers;
use super::rules::*;
use crate::code::Kind::*;

pub static RUBY: Language = Language {
    file_names: &["Rakefile", "Gemfile"],
    interpreters: &["ruby"],
    accessors: &[".", "::"],
    lint: Some(|tree, text| stray_closers(tree, text, "identifier", &["end"])),
    scoping: super::Scoping { selves: &["self"], ..super::Scoping::CLASSES },
    ..Language::new(
        "ruby",
        &["rb", "rake", "gemspec", "ru"],
        || tree_sitter_ruby::LANGUAGE.into(),
        &[RULES],
    )
};

const BASES: &str = "superclass/^";

const RULES: &[Rule] = &[
    define("class", Class).header("superclass|name").types(BASES),
    define("module", Module).header("name"),
    define("method", Method).header("parameters|name").when("../..:module,singleton_class"),
    define("method", Function).header("parameters|name"),
    define("singleton_method", Method).header("parameters|name").owner("object"),
    define("alias", Method).header("alias"),
    define("call", Method)
        .name("arguments/^")
        .header("arguments")
        .when("method=define_method,alias_method"),
    define("call", Field)
        .name("arguments/*")
        .when("method=attr_reader,attr_writer,attr_accessor")
        .even_local(),
    define("assignment operator_assignment", Constant)
        .name("left:constant,scope_resolution|left:left_assignment_list/*:constant")
        .dotted()
        .even_local(),
    define("assignment operator_assignment", Variable)
        .name("left:global_variable,class_variable,instance_variable"),
    bind("assignment operator_assignment", "left")
        .types("right:call/receiver:constant,scope_resolution"),
    bind("method_parameters block_parameters lambda_parameters exception_variable", "*"),
    bind("for", "pattern"),
    call("call", "method"),
    call("identifier", ".").unless("..:setter,alias,undef").unbound(),
    comment("comment"),
    word(
        "identifier constant operator setter simple_symbol global_variable class_variable instance_variable self",
    ),
    path("scope_resolution", "scope", "name"),
    through(
        "optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter",
        "name",
    ),
    through(
        "left_assignment_list destructured_left_assignment rest_assignment destructured_parameter",
        "*",
    ),
];
