//! No two files of the library import each other.
//!
//! A file imports the one that defines an item which it names, through however many re-exports.
//! Declaring a module and re-exporting from it is no import, and neither is what only tests use.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Ident, Item, ItemUse, UseTree, Visibility};

/// Globs may lead in a circle, so a search follows no more than this many imports in a row.
const MAX_HOPS: usize = 6;

/// A path split at each `::`. That of a module starts below `crate`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// Its file, from `src/`.
    file: String,
    defined: BTreeSet<String>,
    /// Each name that a `use` brings in, with the path as it is written there.
    imported: Vec<(String, Segments)>,
    globs: Vec<Segments>,
    /// Every path that its code or a private `use` names.
    mentioned: BTreeSet<Segments>,
}

impl Module {
    fn add_use(&mut self, mut path: Segments, tree: &UseTree, is_reexport: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree, is_reexport);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(path.clone(), tree, is_reexport);
                }
                return;
            }
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(plain) => (&plain.ident, None),
            UseTree::Rename(renamed) => (&renamed.ident, Some(renamed.rename.to_string())),
        };
        if name != "self" {
            path.push(name.to_string());
            if !is_reexport {
                self.mentioned.insert(path.clone());
            }
        }
        self.imported.push((alias.unwrap_or_else(|| path.last().unwrap().clone()), path));
    }

    /// The arguments of a macro have no syntax tree, so their paths are read off the tokens.
    fn add_paths_in(&mut self, tokens: TokenStream) {
        let mut paths: Vec<Segments> = Vec::new();
        let mut signs = String::new();
        for token in tokens {
            match &token {
                TokenTree::Punct(sign) => {
                    signs.push(sign.as_char());
                    continue;
                }
                TokenTree::Ident(word) => match paths.last_mut() {
                    Some(path) if signs == "::" => path.push(word.to_string()),
                    _ if signs == "." => {}
                    _ => paths.push(vec![word.to_string()]),
                },
                TokenTree::Group(group) => self.add_paths_in(group.stream()),
                TokenTree::Literal(_) => {}
            }
            signs.clear();
        }
        self.mentioned.extend(paths);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(Vec::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentioned.insert(path.segments.iter().map(|part| part.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.add_paths_in(call.tokens.clone());
        visit::visit_macro(self, call);
    }
}

fn name_of(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

fn is_only_for_tests(module: &syn::ItemMod) -> bool {
    let mut lists = module.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

/// What a path leads to, with the module that it is or that defines it.
enum Destination {
    Module(Segments),
    ItemOf(Segments),
}

#[derive(Default)]
struct Library {
    modules: BTreeMap<Segments, Module>,
}

impl Library {
    /// `read` gives the text of a file under `src/`, if there is one.
    fn parse(read: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut library = Self::default();
        library.add_file(Vec::new(), &["lib.rs".into()], read);
        library
    }

    fn add_file(
        &mut self,
        path: Segments,
        names: &[String],
        read: &dyn Fn(&str) -> Option<String>,
    ) {
        let (file, text) = names.iter().find_map(|name| Some((name, read(name)?))).unwrap();
        self.add_module(path, file, &syn::parse_file(&text).unwrap().items, read);
    }

    fn add_module(
        &mut self,
        path: Segments,
        file: &str,
        items: &[Item],
        read: &dyn Fn(&str) -> Option<String>,
    ) {
        let mut module = Module { file: file.into(), ..Module::default() };
        for item in items {
            let Item::Mod(child) = item else {
                module.defined.extend(name_of(item).map(Ident::to_string));
                module.visit_item(item);
                continue;
            };
            let child_path = [&path[..], &[child.ident.to_string()]].concat();
            let stem = child_path.join("/");
            match &child.content {
                _ if is_only_for_tests(child) => {}
                Some((_, items)) => self.add_module(child_path, file, items, read),
                None => self.add_file(child_path, &[format!("{stem}.rs"), stem + "/mod.rs"], read),
            }
        }
        self.modules.insert(path, module);
    }

    /// All that `path` means in the module `from`. A function and a module may share a name.
    fn resolve(&self, from: &Segments, path: &[String], hops: usize) -> Vec<Destination> {
        let [first, rest @ ..] = path else { return vec![Destination::Module(from.clone())] };
        let meanings = self.look_up(from, first, hops);
        if rest.is_empty() {
            return meanings;
        }
        // Before `::` stands a module if there is one, and otherwise a type.
        for meaning in &meanings {
            if let Destination::Module(inner) = meaning {
                return self.resolve(inner, rest, hops);
            }
        }
        if first.starts_with(char::is_uppercase) { meanings } else { Vec::new() }
    }

    fn look_up(&self, within: &Segments, name: &str, hops: usize) -> Vec<Destination> {
        let (module, child) = (&self.modules[within], [&within[..], &[name.into()]].concat());
        let mut meanings = match name {
            "crate" => vec![Destination::Module(Vec::new())],
            "self" => vec![Destination::Module(within.clone())],
            "super" => vec![Destination::Module(within[..within.len() - 1].to_vec())],
            _ if self.modules.contains_key(&child) => vec![Destination::Module(child)],
            _ => Vec::new(),
        };
        if module.defined.contains(name) {
            meanings.push(Destination::ItemOf(within.clone()));
        }
        if hops == MAX_HOPS {
            return meanings;
        }
        for (_, path) in module.imported.iter().filter(|(alias, _)| alias == name) {
            meanings.extend(self.resolve(within, path, hops + 1));
        }
        if meanings.is_empty() {
            for glob in &module.globs {
                let path = [&glob[..], &[name.into()]].concat();
                let is_of_module = |end: &Destination| matches!(end, Destination::Module(_));
                if glob[0] != name && self.resolve(within, glob, hops + 1).iter().any(is_of_module)
                {
                    meanings.extend(self.resolve(within, &path, hops + 1));
                }
            }
        }
        meanings
    }

    /// Each pair of files that import each other, with the paths by which they do.
    fn mutual_imports(&self) -> BTreeMap<[&str; 2], String> {
        let mut imports: BTreeMap<[&str; 2], Vec<String>> = BTreeMap::new();
        for (from, module) in &self.modules {
            for path in &module.mentioned {
                for destination in self.resolve(from, path, 0) {
                    let Destination::ItemOf(owner) = destination else { continue };
                    let files = [&module.file[..], &self.modules[&owner].file];
                    imports.entry(files).or_default().push(path.join("::"));
                }
            }
        }
        let mut pairs = BTreeMap::new();
        for (&[one, other], forth) in &imports {
            if one < other
                && let Some(back) = imports.get(&[other, one])
            {
                let (forth, back) = (forth.join(", "), back.join(", "));
                pairs.insert([one, other], format!("{one} uses {forth}\n{other} uses {back}\n"));
            }
        }
        pairs
    }
}

#[test]
fn no_two_files_import_each_other() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let library = Library::parse(&|file| fs::read_to_string(source.join(file)).ok());
    let pairs = library.mutual_imports();
    let report = Vec::from_iter(pairs.into_values()).join("\n");
    assert!(report.is_empty(), "move what each pair shares into a file of its own:\n\n{report}");
}

#[rstest::rstest]
#[case::only_declared("pub use child::Leaf;", "use super::Root;", false)]
#[case::only_in_tests("fn f(_: child::Leaf) {}", "#[cfg(test)] mod t { use crate::Root; }", false)]
#[case::used("fn f(_: child::Leaf) {}", "use super::{Root as Top};", true)]
#[case::reexported_and_used("pub use child::Leaf; fn f(_: Leaf) {}", "use super::Root;", true)]
#[case::through_a_reexport("use child::Leaf;", "fn f(_: crate::Root) {}", true)]
#[case::through_a_glob("use child::Leaf;", "use super::*; fn f(_: Root) {}", true)]
#[case::in_a_macro("use child::Leaf;", "fn f() { dbg!(super::Root::new()); }", true)]
fn a_pair_is_found_however_it_is_spelt(
    #[case] parent: &str,
    #[case] child: &str,
    #[case] is_pair: bool,
) {
    let library = Library::parse(&|file| match file {
        "lib.rs" => Some("mod parent; pub use parent::Root;".into()),
        "parent/mod.rs" => Some(format!("mod child; pub struct Root; {parent}")),
        "parent/child.rs" => Some(format!("pub struct Leaf; {child}")),
        _ => None,
    });
    assert_eq!(!library.mutual_imports().is_empty(), is_pair);
}
