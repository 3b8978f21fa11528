//! What a Vue, Svelte or Astro file says by being a component.

use rustc_hash::FxHashSet;

use super::LineIndex;
use crate::code::semantics::{Export, Expr, ExprId, Import, Mark, Semantics, Shape};
use crate::code::translation::Component;
use crate::code::{Definition, Facts, Kind, Span};

/// The options of a Vue component whose entries its template and its `this` have.
const MEMBER_OPTIONS: [&str; 3] = ["methods", "computed", "components"];

/// Adds the component as the last definition, and makes it the default export.
pub fn define<'a>(facts: &mut Facts<'a>, component: &'a Component, text: &str, lines: &LineIndex) {
    let name = component.name.as_str();
    import_lazy_components(facts);
    let at_top_level = facts.definitions.iter().filter(|found| found.enclosing.is_none());
    let declared: FxHashSet<_> = at_top_level
        .filter(|found| found.kind != Kind::Method && !found.shape.is(Mark::Local))
        .map(|found| found.name)
        .chain(facts.semantics.imports.iter().map(|import| import.name))
        .collect();
    let semantics = &mut facts.semantics;
    if let Some(options) = semantics.exports.iter().find(|export| export.name == Import::DEFAULT) {
        join_options(options.value, component.template, &declared, &facts.definitions, semantics);
    }
    let value = semantics.add(Expr::Defined(facts.definitions.len() as u32));
    semantics.exports.retain(|export| export.name != Import::DEFAULT);
    semantics.exports.push(Export { name: Import::DEFAULT, value });
    let mut shape = Shape::default();
    // The page `Login.vue` may well import another `Login`, which its own name must not hide.
    if declared.contains(name) {
        shape.mark(Mark::Local);
    }
    let end = text.trim_end().len();
    facts.definitions.push(Definition {
        name,
        kind: Kind::Class,
        place: lines.place(0),
        end_line: lines.place(end).line,
        span: (0..end).into(),
        signature: format!("component {name}").into(),
        shape,
        ..Definition::default()
    });
}

/// `const A = defineAsyncComponent(() => import("./A.vue"))` is an import of `A`.
fn import_lazy_components(facts: &mut Facts) {
    let semantics = &mut facts.semantics;
    for found in facts.definitions.iter_mut().filter(|found| found.enclosing.is_none()) {
        if semantics.may_call(found.shape.value, |name| name == "defineAsyncComponent")
            && let Expr::Call { arguments, .. } = semantics.expr(found.shape.value)
            && let [loader] = semantics.list(arguments)
            && let Expr::Function { result, .. } = semantics.expr(*loader)
            && let Expr::Module { path } = semantics.expr(result)
        {
            semantics.imports.push(Import::at(found.span, found.name, path, Some(Import::DEFAULT)));
            found.shape.mark(Mark::Local);
        }
    }
}

/// Vue puts the methods, the computed values and what `setup` returns on one object,
/// which is `this` in all of the options and the scope of the template.
fn join_options(
    exported: ExprId,
    template: Span,
    declared: &FxHashSet<&str>,
    definitions: &[Definition],
    semantics: &mut Semantics,
) {
    let options = match semantics.expr(exported) {
        Expr::Call { arguments, .. } => semantics.list(arguments).first().copied(),
        _ => Some(exported),
    };
    let Some(options @ Expr::Record(entries)) = options.map(|id| semantics.expr(id)) else {
        return;
    };
    let (mut parts, mut members) = (vec![options], Vec::new());
    for entry in semantics.list(entries) {
        let Expr::Entry { name, value } = semantics.expr(*entry) else { continue };
        if let ("setup", Expr::Defined(index)) = (name, semantics.expr(value))
            && let Expr::Record(returned) = semantics.expr(definitions[index as usize].shape.value)
        {
            members.extend(semantics.list(returned));
        }
        let part @ Expr::Record(inner) = semantics.expr(value) else { continue };
        if MEMBER_OPTIONS.contains(&name) {
            members.extend(semantics.list(inner));
            parts.push(part);
        } else if name == "watch" {
            parts.push(part);
        }
    }
    let mut names = FxHashSet::default();
    for member in &members {
        if let Expr::Entry { name, value } = semantics.expr(*member)
            && !declared.contains(name)
            && semantics.final_name(value) != Some(name)
        {
            names.insert(name);
        }
    }
    let joined = Expr::Record(semantics.add_list(&members));
    let of = semantics.add(joined);
    for (id, expr) in Vec::from_iter(semantics.expressions()) {
        match expr {
            Expr::Record(list) if !list.is_empty() && parts.contains(&expr) => {
                semantics.replace(id, joined)
            }
            Expr::Name { name, space, byte } if names.contains(name) && template.contains(byte) => {
                semantics.replace(id, Expr::Member { of, name, space })
            }
            _ => {}
        }
    }
}
