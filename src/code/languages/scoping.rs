//! How a language gives its names their meaning: all that the resolver knows of a language.

use super::Prelude;
use crate::code::semantics::Space;

/// The ways in which a language differs from others in what its names mean.
///
/// A language starts from [`Scoping::PLAIN`], [`Scoping::CLASSES`] or [`Scoping::SCRIPTS`], and
/// sets what is peculiar to it. Java has `has_implicit_self`, so a bare `total()` in a method is
/// first looked for in the class around it and in its bases. Python does not, so there the same
/// call passes over the class and means a function of the module, an import or a built-in.
#[derive(Clone, Copy)]
pub struct Scoping {
    pub modules: Modules,
    /// The names of the value that a method is called on.
    pub selves: &'static [&'static str],
    /// The names of that value's type.
    pub own_types: &'static [&'static str],
    /// The names of that type's bases.
    pub supers: &'static [&'static str],
    /// The names of constructors. [`Scoping::TYPE_NAME`] stands for the name of their type.
    pub constructors: &'static [&'static str],
    /// The method of every class that constructs it, as Ruby's `new`.
    pub constructing_method: Option<&'static str>,
    /// A method, and the methods of its class by which a framework makes a value and runs it.
    pub deferred_method: Option<(&'static str, &'static [&'static str])>,
    /// The end of the name of a class that answers to its values' methods, as a mailer of Rails does.
    pub delegating_suffix: Option<&'static str>,
    /// The methods that a class inherits from a framework, and that give one of its values.
    pub finders: &'static [&'static str],
    /// The method that makes a class's values, and may give something else.
    pub allocator: Option<&'static str>,
    /// The method that runs when a value is called.
    pub call_method: Option<&'static str>,
    /// The method that gives each member which a value lacks, as Python's `__getattr__`.
    pub missing_member_method: Option<&'static str>,
    /// The standard modules whose types only describe other types, so that a value of one may be anything.
    pub vague_modules: &'static [&'static str],
    /// The method whose result gets the members that a value lacks, as for Rust's smart pointers.
    pub deref_method: Option<&'static str>,
    /// The method of the root type that a type may derive, which then comes before its target's.
    pub clone_method: Option<&'static str>,
    /// The methods that give the items which a pattern takes from something other than a tuple.
    /// Without them, the first item is the value itself.
    pub item_methods: Option<&'static str>,
    /// A method may use the members of its type without naming a receiver.
    pub has_implicit_self: bool,
    /// A variable does not hide a function of the same name.
    pub keeps_functions_apart: bool,
    /// A local variable does hide one, even where fields and modules are kept apart from functions.
    pub locals_hide_functions: bool,
    /// Functions of one name are different functions, among which the arguments choose.
    pub has_overloads: bool,
    /// A variable may hold a value of any type, a class or a module included.
    pub is_dynamic: bool,
    /// A generic type may stand for one that is computed from its arguments, as `ReturnType<F>` does.
    pub computes_types: bool,
    /// What starts a comment that gives the type of the assignment before it.
    pub type_comment: Option<&'static str>,
    /// A subclass may replace a class's variable, or a method's result, by one of another type.
    pub is_unchecked: bool,
    /// The code directly in a class, outside its methods, sees the class's members.
    pub has_class_scope: bool,
    /// In the namespace `A.B`, the members of `A` are seen too.
    pub opens_outer_namespaces: bool,
    /// The path of an import may start with a name that is in scope, and not only at the root.
    pub has_relative_imports: bool,
    /// The words that start an import which holds for all files in and below its folder.
    pub global_import: Option<&'static str>,
    /// The end of the manifest's name in a folder whose files are compiled apart from all others.
    pub project_file: Option<&'static str>,
    /// The end of a type's name that an attribute may leave out.
    pub attribute_suffix: Option<&'static str>,
    /// Each package statement continues the one before it, and an import hides the package's names.
    pub nests_packages: bool,
    /// Of two bases that have a member, the later one gives it.
    pub prefers_later_bases: bool,
    /// A class may be listed among the bases of another to override the methods of the next one.
    pub has_mixin_classes: bool,
    /// A lambda after a call's brackets passes over the parameters that have defaults.
    pub has_trailing_lambdas: bool,
    /// What marks a definition that converts a receiver to another type.
    pub conversion_words: &'static [&'static str],
    /// An argument may be converted to a type that it does not inherit from.
    pub has_conversions: bool,
    /// A base only lends its members: a call of one of them never runs the type's own. An
    /// interface is implemented by having its methods, and by nothing else.
    pub embeds_bases: bool,
    /// The standard names under which nothing hands back a value that it was given, unless the
    /// prelude says so. They are separated by spaces, and `*` stands for all.
    pub plain_names: &'static str,
    /// All branches of a conditional have one type, so one that is known tells it.
    pub has_uniform_branches: bool,
    /// A local variable is seen in all of its scope, even before the line that binds it.
    pub hoists_locals: bool,
    /// The first assignment to a name declares it, and one in a closure changes the outer variable.
    pub declares_by_assignment: bool,
    /// Classes and modules are objects with methods of their own, and a bare call goes to `self`.
    pub sends_to_self: bool,
    /// A module is only the text that defines it: its path brings no other module into scope.
    pub has_closed_modules: bool,
    /// An included file is part of the module that includes it, and any module may add methods to
    /// another's function.
    pub includes_files: bool,
    /// The names of functions and types may be written in any letter case.
    pub ignores_case: bool,
    /// A type may be defined in several places, each of which adds to it.
    pub reopens_types: bool,
    /// Code anywhere may add methods to a type, without being part of its definition.
    pub has_extensions: bool,
    /// A type has the methods of the interfaces that are implemented for it elsewhere.
    pub has_traits: bool,
    /// Definitions in these spaces always directly follow a keyword, so a search for one can pass
    /// over the files that only use the name.
    pub after_keyword: &'static [Space],
    pub prelude: Option<&'static Prelude>,
    /// The prelude's type whose members every value has.
    pub root_type: Option<&'static str>,
    /// Bases that add no members.
    pub empty_bases: &'static [&'static str],
    /// The first segments of the standard library's paths, and the names that need no import,
    /// separated by spaces.
    pub standard_names: &'static str,
}

/// How a name leads to another file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Modules {
    Python,
    Rust,
    Node,
    Go,
    /// A file and its parts are a library, and an import brings in all of its public names.
    Libraries,
    /// `require` gives what a file returns, and any other name is global.
    Lua,
    /// Functions are global, and a script has those of the files that it reads in.
    Shell,
    /// Names are global, apart from those that `#include` brings in.
    Headers,
    /// Definitions have paths such as `a.b.C`, whatever file they are in.
    Namespaces,
    /// Imports are not known, but a qualifier may be the name of a file.
    FileNames,
}

impl Scoping {
    pub const TYPE_NAME: &'static str = "";

    /// A typed language with namespaces, and no peculiarities.
    pub const PLAIN: Self = Self {
        modules: Modules::Namespaces,
        selves: &["this"],
        own_types: &[],
        supers: &["super"],
        constructors: &[],
        constructing_method: None,
        deferred_method: None,
        delegating_suffix: None,
        finders: &[],
        allocator: None,
        call_method: None,
        missing_member_method: None,
        vague_modules: &[],
        deref_method: None,
        clone_method: None,
        item_methods: None,
        has_implicit_self: false,
        keeps_functions_apart: false,
        locals_hide_functions: false,
        has_overloads: false,
        is_dynamic: false,
        computes_types: false,
        type_comment: None,
        is_unchecked: false,
        has_class_scope: false,
        opens_outer_namespaces: false,
        has_relative_imports: false,
        global_import: None,
        project_file: None,
        attribute_suffix: None,
        nests_packages: false,
        prefers_later_bases: false,
        has_mixin_classes: false,
        has_trailing_lambdas: false,
        conversion_words: &[],
        has_conversions: false,
        embeds_bases: false,
        plain_names: "",
        has_uniform_branches: false,
        hoists_locals: false,
        declares_by_assignment: false,
        sends_to_self: false,
        has_closed_modules: false,
        includes_files: false,
        ignores_case: false,
        reopens_types: false,
        has_extensions: false,
        has_traits: false,
        after_keyword: &[],
        prelude: None,
        root_type: None,
        empty_bases: &[],
        standard_names: "",
    };

    /// Like Java, which is the model for most languages with classes.
    pub const CLASSES: Self = Self {
        constructors: &[Self::TYPE_NAME],
        has_implicit_self: true,
        has_overloads: true,
        ..Self::PLAIN
    };

    /// Like Ruby, which is the model for most languages without written types.
    pub const SCRIPTS: Self = Self { is_dynamic: true, is_unchecked: true, ..Self::PLAIN };

    /// A language of which only a tags query is known.
    pub const TAGGED: Self = Self {
        modules: Modules::FileNames,
        selves: &[],
        supers: &[],
        has_implicit_self: true,
        ..Self::SCRIPTS
    };

    pub fn is_standard(&self, name: &str) -> bool {
        self.standard_names.split_ascii_whitespace().any(|standard| standard == name)
    }

    pub fn is_plain(&self, name: &str) -> bool {
        self.plain_names.split_ascii_whitespace().any(|plain| plain == name || plain == "*")
    }

    /// Whether types inherit from nothing but interfaces.
    pub fn has_only_traits(&self) -> bool {
        self.has_traits && !self.has_implicit_self
    }

    /// Whether a name is that of an attribute of `self`, which needs no receiver.
    pub fn is_attribute(&self, name: &str) -> bool {
        self.sends_to_self && name.starts_with('@')
    }

    /// Whether a type or module that the project lacks can be told from one that it has, although
    /// no compiler has checked its name.
    pub fn has_dynamic_namespaces(&self) -> bool {
        self.is_dynamic && self.has_namespaces()
    }

    /// Whether definitions are found by their paths, and not through the files that hold them.
    pub fn has_namespaces(&self) -> bool {
        matches!(self.modules, Modules::Namespaces | Modules::Headers)
    }
}
