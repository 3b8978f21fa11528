//! The oracle for Rust: prints the items and calls that `syn` finds in the files named as
//! arguments, one a line, as `item|call`, file, line and name. The lines of `macro_rules!`
//! definitions, in which `syn` sees only tokens, are printed as `template`.

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Ident, ImplItem, Item, Token, TraitItem};

struct Printer<'a>(&'a str);

impl Printer<'_> {
    fn print(&self, what: &str, name: Option<&Ident>) {
        if let Some(name) = name {
            let proc_macro2::LineColumn { line, .. } = name.span().start();
            println!("{what}\t{}\t{line}\t{name}", self.0);
        }
    }
}

impl Visit<'_> for Printer<'_> {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Const(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Macro(item) => item.ident.as_ref(),
            Item::Mod(item) => Some(&item.ident),
            Item::Static(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            Item::Trait(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            Item::Union(item) => Some(&item.ident),
            _ => None,
        };
        self.print("item", name);
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        match item {
            ImplItem::Const(item) => self.print("item", Some(&item.ident)),
            ImplItem::Type(item) => self.print("item", Some(&item.ident)),
            _ => {}
        }
        visit::visit_impl_item(self, item);
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        match item {
            TraitItem::Const(item) => self.print("item", Some(&item.ident)),
            TraitItem::Type(item) => self.print("item", Some(&item.ident)),
            _ => {}
        }
        visit::visit_trait_item(self, item);
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.print("item", Some(&signature.ident));
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.print("item", field.ident.as_ref());
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.print("item", Some(&variant.ident));
        visit::visit_variant(self, variant);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::MethodCall(call) => self.print("call", Some(&call.method)),
            Expr::Call(call) => {
                if let Expr::Path(function) = &*call.func {
                    self.print("call", function.path.segments.last().map(|last| &last.ident));
                }
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }

    /// A macro's body counts if it parses as a file, statements, trait items or expressions.
    fn visit_macro(&mut self, call: &syn::Macro) {
        if call.path.is_ident("macro_rules") {
            let span = call.delimiter.span().join();
            (span.start().line..=span.end().line)
                .for_each(|line| println!("template\t{}\t{line}\t", self.0));
            return;
        }
        self.print("call", call.path.segments.last().map(|last| &last.ident));
        let trait_items = |input: syn::parse::ParseStream| {
            std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse()))
                .collect::<syn::Result<Vec<TraitItem>>>()
        };
        if let Ok(file) = call.parse_body::<syn::File>() {
            self.visit_file(&file);
        } else if let Ok(statements) = call.parse_body_with(Block::parse_within) {
            statements.iter().for_each(|statement| self.visit_stmt(statement));
        } else if let Ok(items) = call.parse_body_with(trait_items) {
            items.iter().for_each(|item| self.visit_trait_item(item));
        } else if let Ok(list) =
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            list.iter().for_each(|expression| self.visit_expr(expression));
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args().skip(1) {
        Printer(&path).visit_file(&syn::parse_file(&std::fs::read_to_string(&path)?)?);
    }
    Ok(())
}
