use tree_sitter::Node;

use super::repair::{Patch, patched};
use super::rules::*;
use super::{Language, Modules, Scoping, comment_runs, prelude};
use crate::code::Kind::*;
use crate::code::extract::{field_text, text_of};
use crate::code::semantics::Import;

pub static PYTHON: Language = Language {
    interpreters: &["python"],
    scoping: Scoping {
        modules: Modules::Python,
        selves: &["self"],
        own_types: &["cls", "Self"],
        supers: &[],
        constructors: &["__init__", "__new__"],
        allocator: Some("__new__"),
        call_method: Some("__call__"),
        missing_member_method: Some("__getattr__"),
        vague_modules: &["typing", "typing_extensions"],
        item_methods: Some(ITERATION),
        type_comment: Some("# type:"),
        hoists_locals: true,
        has_class_scope: true,
        has_mixin_classes: true,
        prelude: Some(&prelude::PYTHON),
        empty_bases: &["object", "ABC", "Generic", "Protocol", "Sized", "Hashable"],
        standard_names: STANDARD_NAMES,
        plain_names: PLAIN_NAMES,
        ..Scoping::SCRIPTS
    },
    simplify: Some(|text| comment_runs::joined(text, "#")),
    repair: Some(|text| patched(text, &[TYPE_DEFAULT]).or_else(|| join_bracketed_lines(text))),
    ..Language::new(
        "python",
        &["py", "pyi", "pyw", "wsgi"],
        || tree_sitter_python::LANGUAGE.into(),
        &[STRUCTURE, LOCALS, TYPES, VALUES, PARTS],
    )
};

/// The default of a type parameter reads as a bound.
const TYPE_DEFAULT: Patch = (r"\b(?:def|class|type) \w+\[(?:[^\[\]=\n]|\[[^\]\n]*\])*(=)", b':');

const STANDARD_NAMES: &str = "abs all any ascii bin bool bytearray callable chr complex divmod float format hasattr hash \
    hex id input int isinstance issubclass len oct open ord pow print range repr round slice sum \
    BaseException Exception AssertionError AttributeError ImportError IndexError KeyError LookupError OSError \
    ArithmeticError BufferError ConnectionError EOFError EnvironmentError FileExistsError FileNotFoundError IOError \
    KeyboardInterrupt MemoryError NameError OverflowError PermissionError RecursionError SyntaxError SystemExit \
    TimeoutError UnicodeDecodeError UnicodeEncodeError UnicodeError ZeroDivisionError FutureWarning RuntimeWarning \
    memoryview NotImplementedError RuntimeError StopIteration TypeError ValueError Warning DeprecationWarning UserWarning \
    __future__ abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 calendar cmd code codecs \
    collections colorsys concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal \
    difflib dis doctest email enum errno faulthandler fcntl fnmatch fractions functools gc getopt getpass gettext glob \
    graphlib gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json keyword linecache locale \
    logging lzma marshal math mimetypes mmap multiprocessing numbers operator os pathlib pdb pickle pkgutil platform \
    posixpath pprint queue random re reprlib runpy secrets select selectors shlex shutil signal site smtplib socket \
    socketserver sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile tempfile textwrap threading \
    time timeit token tokenize tomllib traceback tracemalloc types typing typing_extensions unicodedata unittest urllib \
    uuid warnings weakref wsgiref xml zipfile zlib zoneinfo";

const PLAIN_NAMES: &str = "bool bytearray bytes float format int len open range repr str base64 codecs csv datetime decimal difflib \
    fnmatch glob gzip hashlib html io logging math os pathlib platform re shlex shutil socket sqlite3 string struct subprocess \
    tarfile tempfile textwrap time traceback urllib uuid xml zipfile binascii bz2 calendar email errno hmac \
    ipaddress locale lzma mimetypes secrets ssl stat unicodedata zlib zoneinfo";

const DOCSTRING: &str = "body/^:expression_statement/^:string";
const ITERATION: &str = "__aiter__?.__iter__?.__next__";
const IS_ALIAS: &str = "right:subscript/value=Union,Optional,Callable,List,Dict,Set,Tuple,Type,Iterable,Iterator,Sequence,\
    Mapping,list,dict,set,tuple,type|right:subscript/value/object=typing,t";

const PARTS: &[NodeRule] = &[
    lambda("lambda"),
    literal("string"),
    joined("binary_operator").when("operator=+"),
    carrier("argument_list"),
    keyword("keyword_argument", "name", "value"),
    keyword("pair", "key", "value"),
    listing("list tuple set dictionary"),
    holder("assignment", "left"),
    attribute("call", "function").when("..:decorator"),
];

const STRUCTURE: &[NodeRule] = &[
    define("function_definition", Function).doc(DOCSTRING).types("return_type"),
    define("class_definition", Class).doc(DOCSTRING).types("superclasses/*:!keyword_argument"),
    define("type_alias_statement", Type)
        .name("left")
        .when("left/^:identifier,generic_type")
        .generics("left/^/*:type_parameter/*")
        .types("right"),
    // `type(a).b = c` reads as an alias.
    call("type_alias_statement", "*=type"),
    define("assignment", Variable).name("left").when(IS_ALIAS).types("right").constant_if_upper(),
    define("assignment", Variable).name("left").when("type=TypeAlias,Final,ClassVar|type/^/attribute=TypeAlias,Final").value("right").constant_if_upper(),
    define("assignment", Variable).name("left").types("type").value("right").constant_if_upper(),
    mark("function_definition", Mark::Getter).when("..:decorated_definition/*:decorator/^=property,cached_property,classproperty,abstractproperty,hybrid_property,lazy_property,memoized_property,reify|..:decorated_definition/*:decorator/^/attribute=cached_property,setter,deleter"),
    mark("function_definition", Mark::Static).when("..:decorated_definition/*:decorator/^=staticmethod,classmethod"),
    mark("function_definition", Mark::Declaration).when("..:decorated_definition/*:decorator/^=overload|..:decorated_definition/*:decorator/^/attribute=overload"),
    mark("class_definition", Mark::Structural).when("superclasses/*=Protocol|superclasses/*/attribute=Protocol|superclasses/*/value=Protocol,typing.Protocol,t.Protocol"),
    mark("class_definition", Mark::Tuple).when("superclasses/^=NamedTuple|superclasses/^/attribute=NamedTuple"),
    mark("class_definition", Mark::Final).when("..:decorated_definition/*:decorator/^=final"),
    import("import_statement import_from_statement", imports),
    closure("lambda").parameters("parameters/*"),
    closure("list_comprehension set_comprehension dictionary_comprehension generator_expression"),
    comment("comment"),
    quoted("string_content"),
    annotation("decorator").when("^=property,staticmethod,classmethod"),
    annotation("decorator").name("^:identifier,attribute"),
    wrapper("decorated_definition"),
    word("identifier"),
    path("attribute", "object", "attribute"),
    path("member_type", "^", "$"),
    through("pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern", "*"),
    through("type generic_type list_splat parenthesized_expression constrained_type", "^"),
];

const LOCALS: &[NodeRule] = &[
    parameter("identifier", ".").when(".=self,cls").receiver(),
    parameter("typed_parameter", "^").when("^=self,cls").receiver(),
    parameter("list_splat_pattern", "^").rest("tuple"),
    parameter("dictionary_splat_pattern", "^").rest("keywords"),
    parameter("typed_parameter", "^/^").when("^:list_splat_pattern").types("type").rest("tuple"),
    parameter("typed_parameter", "^/^")
        .when("^:dictionary_splat_pattern")
        .types("type")
        .rest("keywords"),
    parameter("typed_parameter", "^").types("type"),
    parameter("default_parameter typed_default_parameter", "name").types("type").value("value"),
    type_parameter("type", "^")
        .when("..:class_definition,function_definition,type_alias_statement")
        .types("^:constrained_type/$"),
    type_variable("expression_statement", "^/left")
        .when("^/right/function=TypeVar|^/right/function/attribute=TypeVar")
        .types("^/right/arguments/*:keyword_argument/value:identifier,attribute,string,subscript"),
    share("global_statement nonlocal_statement", "*"),
    overwrite("assignment", "left/attribute")
        .when("left:attribute")
        .unless("left/object=self|right:none"),
    add_item("assignment").when("left:subscript"),
    add_item("call").when("function/attribute=append,extend,insert,add"),
    bind("named_expression", "name").value("value"),
    bind("for_statement for_in_clause", "left").value("right").implying(ITERATION),
    bind("as_pattern", "alias/*")
        .when("..:with_item")
        .value("^")
        .implying("__aenter__?.__enter__?"),
    bind("as_pattern", "alias/*").when("..:except_clause").types("^:tuple/*|^"),
    bind("as_pattern", "alias/*|$"),
    bind("case_pattern", "^:dotted_name/^").unless("^/^^"),
    narrow("assert_statement", "^/arguments/^", "^/arguments/$:tuple/*|^/arguments/$")
        .when("^/function=isinstance"),
    narrow(
        "if_statement elif_clause",
        "condition/arguments/^",
        "condition/arguments/$:tuple/*|condition/arguments/$",
    )
    .when("condition/function=isinstance")
    .body("consequence"),
    narrow(
        "if_statement elif_clause",
        "condition/left/arguments/^",
        "condition/left/arguments/$:tuple/*|condition/left/arguments/$",
    )
    .when("condition/left/function=isinstance")
    .also("condition/operator=and")
    .body("consequence"),
    narrow(
        "if_statement",
        "condition/argument/arguments/^",
        "condition/argument/arguments/$:tuple/*|condition/argument/arguments/$",
    )
    .when("condition:not_operator/argument/function=isinstance")
    .also("consequence/$:return_statement,raise_statement,continue_statement"),
    narrow("conditional_expression", "^^/arguments/^", "^^/arguments/$:tuple/*|^^/arguments/$")
        .when("^^/function=isinstance")
        .body("^"),
    narrow("boolean_operator", "left/arguments/^", "left/arguments/$:tuple/*|left/arguments/$")
        .when("left/function=isinstance")
        .also("operator=and")
        .body("right"),
    branch("block").unless("..:function_definition,class_definition,with_statement"),
    repeat("for_statement while_statement"),
    returns("return_statement", "^"),
    positions("pattern_list tuple_pattern list_pattern tuple", "*")
        .unless("*:list_splat_pattern")
        .distinct(),
    ignored("pattern_list tuple_pattern list_pattern list_splat_pattern").name("*"),
];

const TYPES: &[NodeRule] = &[
    same("type parenthesized_expression", "^"),
    same("union_type", "*"),
    same("attribute member_type", "$").when("$=Self").in_types(),
    same("binary_operator", "left+right").when("operator=¦").in_types(),
    embedded("string", "*:string_content").in_types(),
    same("generic_type", "$/*").when("^=Union,Optional"),
    same("subscript", "subscript*")
        .when("value=Union,Optional|value/attribute=Union,Optional")
        .in_types(),
    same("generic_type", "$/^").when("^=Annotated,ClassVar,Final,Required,NotRequired,InitVar"),
    same("subscript", "subscript").when("value/attribute=Annotated,ClassVar,Final").in_types(),
    class_of("generic_type", "$/^").when("^=type,Type"),
    class_of("subscript", "subscript").when("value=type,Type|value/attribute=Type").in_types(),
    function("generic_type").when("^=Callable").parameters("$/^/^:list/*").types("$/$"),
    function("subscript")
        .when("value=Callable|value/attribute=Callable")
        .parameters("subscript:list/*")
        .types("$")
        .in_types(),
    tuple("generic_type", "$/*").when("^=tuple,Tuple").also("$/^^").unless("$/$=..."),
    tuple("subscript", "subscript*")
        .when("value=tuple,Tuple|value/attribute=Tuple")
        .unless("$:ellipsis")
        .in_types(),
    applied("generic_type", "^", "$/*"),
    applied("subscript", "value", "subscript*").in_types(),
];

const VALUES: &[NodeRule] = &[
    bases("call").when("function=super"),
    cast("call", "arguments/^").when("function=cast,typing.cast,t.cast"),
    class_of("call", "arguments/^").when("function=type").unless("arguments/^^"),
    builtin("attribute", "dict").when("attribute=__dict__"),
    class_of("attribute", "object").when("attribute=__class__"),
    call("call", "function").arguments("arguments:generator_expression|arguments/*"),
    unplaced("keyword_argument list_splat dictionary_splat"),
    nothing("none"),
    same("assignment", "right"),
    same("named_expression", "value"),
    same("boolean_operator", "left+right"),
    same("conditional_expression", "^+$"),
    same("subscript", "value").when("subscript:slice"),
    item("subscript", "value", "subscript").when("subscript=0,1,2,3").implying("__getitem__"),
    implied("subscript", "value", "__getitem__").arguments("subscript*"),
    implied("await", "^", "__await__?"),
    tuple("tuple expression_list", "*").when("^^").unless("*:list_splat"),
    function("lambda").value("body"),
    builtin("string concatenated_string", "str"),
    builtin("binary_operator", "str").when("left:string"),
    builtin("binary_operator", "int").when("left:integer,float").also("right:integer,float"),
    implied("binary_operator", "left", "__sub__").arguments("right").when("operator=-"),
    implied("binary_operator", "left", "__or__").arguments("right").when("operator=¦"),
    implied("binary_operator", "left", "__add__").arguments("right").when("operator=+"),
    implied("binary_operator", "left", "__truediv__").when("operator=∕"),
    builtin("integer float true false comparison_operator not_operator", "int"),
    builtin("list tuple", "list").value("*"),
    builtin("set", "set").value("*"),
    builtin("list_comprehension", "list").arguments("body"),
    builtin("set_comprehension", "set").arguments("body"),
    builtin("generator_expression", "Iterator").arguments("body"),
    builtin("dictionary", "dict"),
    builtin("dictionary_comprehension", "dict").arguments("body/*"),
];

fn imports<'a>(node: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let from = field_text(node, "module_name", text);
    let mut add = |name, module: &'a str, item| imports.push(Import::new(node, name, module, item));
    for imported in node.children_by_field_name("name", &mut node.walk()) {
        let name = field_text(imported, "name", text).unwrap_or(text_of(imported, text));
        let package = name.split('.').next().unwrap_or(name);
        match (from, field_text(imported, "alias", text)) {
            (Some(module), alias) => add(alias.unwrap_or(name), module, Some(name)),
            (None, Some(alias)) => add(alias, name, None),
            (None, None) => add(package, package, None),
        }
    }
    if let Some(module) = from
        && text_of(node, text).ends_with('*')
    {
        add(Import::ALL, module, None);
    }
}

/// Within brackets Python ignores indentation, but the grammar may end the block at a line that
/// has too little. A text whose brackets do not match is left alone.
fn join_bracketed_lines(text: &str) -> Option<Vec<u8>> {
    let mut joined = text.as_bytes().to_vec();
    let (mut at, mut depth) = (0, 0u32);
    while let Some(rest) = text.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        let length = match rest[0] {
            b'"' | b'\'' => string_length(rest)?,
            b'#' => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            _ => 1,
        };
        match rest[0] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'#' | b'\n' | b'\\' if depth > 0 => joined[at..at + length].fill(b' '),
            _ => {}
        }
        at += length;
    }
    if depth == 0 { Some(joined) } else { None }
}

fn string_length(text: &[u8]) -> Option<usize> {
    let quote = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut at = quote.len();
    while !text.get(at..)?.starts_with(quote) {
        at += if text.get(at) == Some(&b'\\') { 2 } else { 1 };
    }
    Some(at + quote.len())
}
