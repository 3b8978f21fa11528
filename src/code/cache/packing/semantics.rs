//! The second part of a record: the calls, and what the resolver needs.
//!
//! Each type is taken apart in full, so that a new field cannot be left out unnoticed.

use std::borrow::Cow;
use std::mem::take;

use super::coder::Coder;
use super::exprs::ExprCoder;
use super::outline::definitions;
use crate::code::cache::bits::Bits;
use crate::code::facts::Spelling;
use crate::code::semantics::{
    Expectation, Export, Expr, ExprId, Extension, ImplicitReceiver, Import, MountSite, Package,
    RouteSite, Semantics, Shape, TypeTest,
};
use crate::code::{Call, Definition, Facts, Place, Span};

const SPELLINGS: [Spelling; 8] = {
    use Spelling::*;
    [Named, Textual, Bare, Renamed, Implicit, Assigned, Updated, Routed]
};

pub fn semantics<'a, B: Bits<'a>>(mut coder: Coder<'a, B>, facts: &mut Facts<'a>) -> B {
    let Semantics {
        table,
        renaming_entries,
        imports,
        exports,
        extensions,
        receivers,
        expectations,
        packages,
        overwritten,
        type_tests,
        routes,
        mounts,
        prose,
    } = &mut facts.semantics;
    definitions(&mut coder, &mut facts.attributes);
    import_list(&mut coder, imports);
    for Span { start, end } in coder.items(prose) {
        coder.after(start, coder.cursor, 5);
        coder.after(end, *start, 4);
        coder.cursor = *end;
    }
    for Package { name, byte } in coder.items(packages) {
        coder.byte(byte);
        coder.name(name, 4);
    }
    for member in coder.items(overwritten) {
        coder.name(member, 12);
    }
    for RouteSite { index, origin, key } in coder.items(routes) {
        coder.small(index);
        coder.byte(origin);
        coder.name(key, 4);
    }

    let mut exprs = ExprCoder::new(coder, take(table));
    calls(&mut exprs, &mut facts.calls);
    for definition in facts.definitions.iter_mut().chain(&mut facts.attributes) {
        shape(&mut exprs, definition);
    }
    for Export { name, value } in exprs.coder.items(exports) {
        exprs.coder.name(name, 4);
        exprs.expr(value);
    }
    for Extension { span, target, bases } in exprs.coder.items(extensions) {
        exprs.coder.span(span);
        exprs.list(bases);
        exprs.expr(target);
    }
    for ImplicitReceiver { span, value } in exprs.coder.items(receivers) {
        exprs.coder.span(span);
        exprs.expr(value);
    }
    for Expectation { call, wanted, is_unwrapped } in exprs.coder.items(expectations) {
        exprs.expr(call);
        exprs.expr(wanted);
        exprs.coder.flag(is_unwrapped);
    }
    for TypeTest { member, span, value } in exprs.coder.items(type_tests) {
        exprs.coder.span(span);
        exprs.coder.name(member, 4);
        exprs.expr(value);
    }
    for MountSite { prefix, origin, target, is_handler } in exprs.coder.items(mounts) {
        exprs.coder.byte(origin);
        exprs.coder.name(prefix, 4);
        exprs.expr(target);
        exprs.coder.flag(is_handler);
    }
    for entry in exprs.coder.items(renaming_entries) {
        exprs.expr(entry);
    }
    *table = exprs.table;
    exprs.coder.bits
}

fn import_list<'a, B: Bits<'a>>(coder: &mut Coder<'a, B>, list: &mut Vec<Import<'a>>) {
    let blank = Import::default();
    let mut previous = &blank;
    for import in coder.items(list) {
        let Import { name, module, item, span, enclosing, is_export } = import;
        if coder.bits.flag((*span, &*module) == (previous.span, &previous.module)) {
            (*span, *module) = (previous.span, previous.module.clone());
        } else {
            coder.cursor = previous.span.end;
            coder.span(span);
            module_path(coder, module);
        }
        if coder.bits.flag(*item == Some(*name)) {
            coder.name(name, 4);
            *item = Some(*name);
        } else {
            if let Some(item) = coder.optional(item) {
                coder.name(item, 4);
            }
            coder.name(name, 4);
        }
        coder.optional_index(enclosing, previous.enclosing);
        coder.flag(is_export);
        previous = import;
    }
}

fn module_path<'a, B: Bits<'a>>(coder: &mut Coder<'a, B>, module: &mut Cow<'a, str>) {
    let mut borrowed = match module {
        Cow::Borrowed(path) => Some(*path),
        Cow::Owned(_) => None,
    };
    if let Some(path) = coder.optional(&mut borrowed) {
        coder.name(path, 4);
        *module = Cow::Borrowed(path);
    } else if B::IS_WRITING {
        coder.bits.string(module);
    } else {
        *module = Cow::Borrowed(coder.bits.string(""));
    }
}

fn calls<'a, B: Bits<'a>>(exprs: &mut ExprCoder<'a, B>, list: &mut Vec<Call<'a>>) {
    let (mut previous, mut previous_enclosing) = (Place::default(), None);
    for Call { name, place, enclosing, spelling, expr } in exprs.coder.items(list) {
        exprs.expr(expr);
        let ExprCoder { coder, table, .. } = exprs;
        let callee = match table.get(*expr) {
            Expr::Call { callee, .. } | Expr::New { of: callee, .. } => table.get(callee),
            other => other,
        };
        let callee_name = match callee {
            Expr::Name { name, .. } | Expr::Member { name, .. } => name,
            _ => "",
        };
        // Nearly always the callee has told the name and where it is.
        if let Some(start) = coder.start_of(callee_name)
            && coder.bits.flag(B::IS_WRITING && (place.byte, *name) == (start, callee_name))
        {
            (place.byte, *name) = (start, callee_name);
        } else {
            coder.after(&mut place.byte, previous.byte, 6);
            coder.cursor = place.byte;
            coder.name(name, 0);
        }
        coder.line_and_column(place, previous, previous.line + 1);
        coder.optional_index(enclosing, previous_enclosing);
        coder.choice(spelling, &SPELLINGS, 0);
        (previous, previous_enclosing) = (*place, *enclosing);
    }
}

fn shape<'a, B: Bits<'a>>(exprs: &mut ExprCoder<'a, B>, definition: &mut Definition) {
    let Shape {
        value,
        owner,
        bases,
        type_parameters,
        parameters,
        required_parameters,
        container: _,
        marks: _,
    } = &mut definition.shape;
    exprs.coder.cursor = definition.place.byte + definition.name.len() as u32;
    // Values, which are most of the definitions, have nothing but the last of these.
    if exprs.coder.bits.flag(!parameters.is_empty() || *required_parameters > 0) {
        exprs.list(parameters);
        exprs.coder.small(required_parameters);
    }
    let has_more = !bases.is_empty() || !type_parameters.is_empty() || *owner != ExprId::UNKNOWN;
    if exprs.coder.bits.flag(has_more) {
        exprs.list(type_parameters);
        exprs.list(bases);
        exprs.expr(owner);
    }
    exprs.expr(value);
}
