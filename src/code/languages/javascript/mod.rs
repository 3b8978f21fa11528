//! JavaScript, and TypeScript, whose grammar extends it.

mod imports;
mod script;
mod types;

use super::repair::{Patch, patched};
use super::rules::NodeRule;
use super::{Language, Modules, Scoping, prelude};

const SCOPING: Scoping = Scoping {
    modules: Modules::Node,
    constructors: &["constructor"],
    missing_member_method: Some("__member"),
    item_methods: Some("__item"),
    computes_types: true,
    hoists_locals: true,
    reopens_types: true,
    prelude: Some(&prelude::TYPESCRIPT),
    root_type: Some("Object"),
    standard_names: STANDARD_NAMES,
    plain_names: "Buffer Date Math Number RegExp String URL crypto document fetch fs os path",
    ..Scoping::SCRIPTS
};

const STANDARD_NAMES: &str = "ArrayBuffer BigInt Boolean Buffer DataView Date Error Float32Array Float64Array Int8Array \
    Int16Array Int32Array Intl JSON Math Number RangeError Reflect RegExp Symbol TextDecoder TextEncoder TypeError URL \
    URLSearchParams Uint8Array Uint8ClampedArray Uint16Array Uint32Array AbortController AbortSignal Blob \
    CanvasRenderingContext2D Document Element Event EventTarget FormData HTMLCanvasElement HTMLDivElement HTMLElement \
    HTMLInputElement HTMLSpanElement HTMLTextAreaElement Headers KeyboardEvent MouseEvent Node Request Response \
    WebGL2RenderingContext WebGLRenderingContext WebSocket Window clearInterval clearTimeout console document fetch \
    localStorage navigator parseFloat parseInt performance process setInterval setTimeout \
    assert buffer child_process crypto dns events fs http https net os path readline stream tls url util zlib";

const RULES: &[&[NodeRule]] = &[script::STRUCTURE, script::LOCALS, script::VALUES, script::PARTS];
const TYPED_RULES: &[&[NodeRule]] = &[
    types::STRUCTURE,
    types::TYPES,
    script::STRUCTURE,
    script::LOCALS,
    script::VALUES,
    script::PARTS,
];

pub static JAVASCRIPT: Language = Language {
    interpreters: &["node"],
    scoping: SCOPING,
    repair: Some(|text| patched(text, PATCHES)),
    ..Language::new(
        "javascript",
        &["js", "jsx", "mjs", "cjs"],
        || tree_sitter_javascript::LANGUAGE.into(),
        RULES,
    )
};

pub static TYPESCRIPT: Language = Language {
    scoping: Scoping { is_unchecked: false, ..SCOPING },
    repair: Some(|text| patched(text, PATCHES)),
    ..Language::new(
        "typescript",
        &["ts", "mts", "cts"],
        || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        TYPED_RULES,
    )
};

pub static TSX: Language = Language {
    scoping: Scoping { is_unchecked: false, ..SCOPING },
    repair: Some(|text| patched(text, PATCHES)),
    ..Language::new("tsx", &["tsx"], || tree_sitter_typescript::LANGUAGE_TSX.into(), TYPED_RULES)
};

const PATCHES: &[Patch] = &[
    (r"export\s+(type)\s*\*", b' '),
    (r"[<,]\s*(in out|in|out) [A-Z]\w*\s*(?:[,>=]|extends)", b' '),
    (r#"(import\(["'][^"'\n]*["']\))\.[A-Z]"#, b'_'),
    (r"static (accessor) ", b' '),
    (r"\b(a)bstract\??:", b'_'),
    (
        r"\bas (function|class|for|in|if|new|delete|switch|case|while|do|return|try|catch)\s*[,}]",
        b'_',
    ),
    (r#"\bfrom\s*["'][^"'\n]*["'][ \t]*((?:with|assert)\s*\{[^{}\n]*\})"#, b' '),
    (r#"typeof (import\(["'][^"'\n]*["']\))"#, b'_'),
    (r"keyof (readonly) ", b' '),
    (r"\bfor \((?:await )?(using) \w+ of ", b' '),
    (r"(?m)^\s*(i)n(?:stanceof|_\w*)?\??:", b'_'),
    (r"\s(c)lass=[\x22'{]", b'_'),
    (r"\s(f)or=[\x22'{]", b'_'),
    // A call signature on a line of its own reads as the type arguments of the line before.
    (
        r#"(?:[\w\]}"']|[^=]>)(?:\s*/\*(?:[^*]|\*+[^*/])*\*+/|\s*//[^\r\n]*)*\r?\n[ \t]*([ \t])<(?:\w.*>\(|\r?\n)"#,
        b';',
    ),
    // A tagged template may have type arguments, and any escape.
    (r"[\w)](<[\w \t.,:;?|'\[\]{}]+(?:<[\w .,\[\]]+>)?>)`", b' '),
    (r"\\([ux])[g-zG-Z]", b'_'),
    // In JSX a bare `&` is text. Everywhere else, `|` parses wherever `&` does.
    (r"(&)", b'|'),
];
