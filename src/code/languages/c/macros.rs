//! Telling macros by the conventions of their names.

use tree_sitter::Node;

use crate::code::extract::lexical::{
    arguments_length, before_brackets, is_word_char, tokens, trailing_word,
};
use crate::code::extract::text_of;

/// How far before an error a macro is looked for.
const MAX_REACH: usize = 2048;

/// Attributes, without their leading underscores.
const ATTRIBUTES: &str = "init exit ref refdata head user iomem percpu rcu force kernel bitwise \
    always_inline maybe_unused always_unused unused used weak packed pure cold visible must_check \
    read_mostly ro_after_init sched noreturn deprecated meminit net_init net_exit malloc nocast \
    cacheline_aligned cacheline_aligned_in_smp randomize_layout latent_entropy attribute_const__ \
    private irq_entry kprobes lockfunc nonstring THROW THROWNL wur BEGIN_DECLS END_DECLS";
const ATTRIBUTES_WITH_ARGUMENTS: &str = "attribute__ declspec aligned printf scanf acquires \
    releases must_hold section alloc_size counted_by nonnull";
const PLAIN_ATTRIBUTES: &str = "asmlinkage noinline noinline_for_stack notrace noinstr WINAPI";
/// The last words of attributes in capitals, such as `ZLIB_API`.
const ENDINGS: &str = "API EXPORT EXTERN PUBLIC INLINE FORCEINLINE NOINLINE DEPRECATED NODISCARD \
    NORETURN CONSTEXPR CONSTEXPR14 CONSTEXPR17 CONSTEXPR20 UNUSED CALL DLL";
/// The endings of those that may close a declaration or stand alone.
const CLOSING_ENDINGS: &str = "GUARDED_BY LOCKS_REQUIRED LOCKS_EXCLUDED LOCK_FUNCTION _NOEXCEPT \
    _OVERRIDE _NOTHROW _VISIBILITY _DECLS Q_OBJECT";

/// What Qt's own compiler reads, and C++ does not see.
const QT_MACROS: &str = "Q_PROPERTY Q_PRIVATE_PROPERTY Q_GADGET Q_NAMESPACE Q_ENUM Q_ENUMS Q_ENUM_NS \
    Q_FLAG Q_FLAGS Q_FLAG_NS Q_INTERFACES Q_CLASSINFO Q_INVOKABLE Q_SIGNAL Q_SLOT Q_REVISION Q_EMIT \
    Q_PRIVATE_SLOT Q_PLUGIN_METADATA Q_MOC_INCLUDE QML_ELEMENT QML_NAMED_ELEMENT QML_SINGLETON \
    QML_ANONYMOUS QML_UNCREATABLE";

pub fn is_qt_word(word: &str, before: &str, after: &str) -> bool {
    match word {
        "slots" | "Q_SLOTS" => {
            matches!(before, "public" | "protected" | "private") && starts_section(after)
        }
        "emit" => {
            after.starts_with(is_word_char)
                && matches!(before, ";" | "{" | "}" | ")" | ":" | "else")
        }
        _ => {
            word.starts_with('Q')
                && (is_listed(QT_MACROS, word)
                    || word.starts_with("Q_DECLARE_")
                    || word.starts_with("Q_DISABLE_"))
        }
    }
}

pub fn starts_section(after: &str) -> bool {
    after.starts_with(':') && !after.starts_with("::")
}

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_in_capitals(word: &str) -> bool {
    word.len() > 2
        && word.trim_start_matches('_').starts_with(|c: char| c.is_ascii_uppercase())
        && !word.contains(|c: char| c.is_ascii_lowercase())
}

pub fn is_loop(word: &str) -> bool {
    word.len() > 6
        && ["for_each", "foreach", "FOREACH", "FOR_EACH"].iter().any(|part| word.contains(part))
}

pub fn is_attribute(word: &str, before: &str, after: &str) -> bool {
    if word.starts_with("__") {
        let name = word.trim_start_matches('_');
        let is_section = name.ends_with("initdata") || name.ends_with("initconst");
        if after.starts_with('(') {
            return is_listed(ATTRIBUTES_WITH_ARGUMENTS, name)
                || matches!(name, "user" | "iomem" | "rcu");
        }
        return is_section || is_listed(ATTRIBUTES, name);
    }
    let precedes_word = after.starts_with(is_word_char);
    if precedes_word
        && word.len() > 5
        && word.starts_with(['a', 'n', 'W'])
        && is_listed(PLAIN_ATTRIBUTES, word)
    {
        return true;
    }
    if !is_in_capitals(word) || after.starts_with([',', ')', '|', ':', '=']) {
        return false;
    }
    // `class EXPORTED Name {`
    let is_in_class_head = || {
        let after_name = after.trim_start_matches(is_word_char).trim_start();
        let opens = after_name.starts_with(['{', ':']) || after_name.starts_with("final");
        matches!(before, "class" | "struct") && opens && !after.starts_with("final")
    };
    let may_close = matches!(before, "" | ")" | ";" | "}")
        || before == "{" && precedes_word
        || before.starts_with(is_word_char) && !matches!(before, "return" | "case");
    let marks_namespace =
        || word.contains("NAMESPACE") && (word.contains("BEGIN") || word.contains("END"));
    let has_ending = || word.rsplit_once('_').is_some_and(|(_, ending)| is_listed(ENDINGS, ending));
    (precedes_word && (is_in_class_head() || has_ending()))
        || (word.len() > 7
            && may_close
            && (marks_namespace()
                || CLOSING_ENDINGS.split(' ').any(|ending| word.ends_with(ending))))
}

/// Whether a macro could explain a syntax error: one among its arguments, a missing `;` after it,
/// or its name in a declaration.
pub fn may_be_macro(fault: Node, text: &str) -> bool {
    let is_macro = |word: &str| {
        word != "NULL"
            && (is_in_capitals(word)
                || word.starts_with("__")
                || word.starts_with("PRI")
                || is_loop(word))
    };
    let (Some(before), Some(after)) =
        (text.get(..fault.start_byte()), text.get(fault.end_byte()..))
    else {
        return false;
    };
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(MAX_REACH))..];
    let (mut depth, own) = (0, text_of(fault, text));
    let mut unclosed = before.rmatch_indices(['(', ')']).filter(|(_, bracket)| {
        depth = (depth + if *bracket == ")" { 1 } else { -1 }).max(-1);
        let is_unclosed = depth < 0;
        depth = depth.max(0);
        is_unclosed
    });
    let is_closed = |open| arguments_length(&text[fault.start_byte() - before.len() + open..]) > 0;
    if unclosed
        .any(|(open, _)| is_macro(trailing_word(before[..open].trim_end())) && is_closed(open))
    {
        return true;
    }
    let callee = before_brackets(before.trim_end(), b'(', b')');
    let line = callee.rsplit('\n').next().unwrap_or(callee);
    let is_expression = line.contains('=') || line.contains("return");
    let next = after.trim_start_matches([' ', '\t', '*']).split(|c| !is_word_char(c)).next();
    let is_near = is_macro(trailing_word(callee))
        || next.is_some_and(is_macro)
        || tokens(own).any(|(_, word)| is_macro(word));
    is_near
        && !is_expression
        && own.len() < 200
        && !own.contains(['{', '}'])
        && (!fault.is_missing() || !matches!(fault.kind(), ")" | "}" | "]"))
}
