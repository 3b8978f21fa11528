//! `definition --implementations`: subtypes, and the methods that override or implement one.

use crate::code::extract::LineIndex;
use crate::code::layout::FileId;
use crate::code::name::Name;
use crate::code::resolve::{Asked, Base, Implementation, Implementations, Resolver, Targets};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Gaps, Kind, Span, Symbol, line_at};
use crate::error::Result;
use crate::text::some_of;

const MAX_NAMED: usize = 8;

pub struct Implementing {
    /// It says where the thing is that they implement.
    pub heading: String,
    /// Each with its line of text.
    pub rows: Vec<(Symbol, String)>,
    pub summary: Option<String>,
}

pub fn find(snapshot: &Snapshot, text: &str, gaps: &mut Gaps) -> Result<Implementing> {
    let (plain, arguments) = split_type_arguments(text);
    let name = Name::parse(plain)?;
    let mut asked = Asked::find(snapshot, &name)?;
    let targets = Targets::new(snapshot, &name, &asked.definitions);
    let base = Base {
        name: name.last,
        qualifier: name.qualifiers.last().copied(),
        definitions: &asked.definitions,
        arguments,
    };
    let found = match name.qualifiers.last() {
        Some(class) if asked.definitions.is_empty() && !asked.namesakes.is_empty() => {
            in_subtypes(snapshot, class, &asked.namesakes, &mut asked.gaps)?
        }
        _ => Implementations::of(snapshot, &targets, &base, &asked.namesakes, &mut asked.gaps)?,
    };
    if found.certain.is_empty() && found.possible.is_empty() {
        asked.require_some(snapshot, plain)?;
    }

    let is_in_scope = |file: FileId| snapshot.is_in_scope(snapshot.layout.file(file));
    let (mut rows, mut defined) = (Vec::new(), Vec::new());
    for implementation in found.certain {
        match implementation {
            Implementation::Defined(id) if is_in_scope(id.file) => {
                rows.push((snapshot.symbol(id), format!(" {}", snapshot.short_id(id))));
                defined.push(id);
            }
            Implementation::Unnamed(file, span) if is_in_scope(file) => {
                let symbol = unnamed(snapshot, file, span);
                let line = format!(" {} {}", symbol.id, symbol.signature);
                rows.push((symbol, line));
            }
            _ => {}
        }
    }
    // A subtype names its base, unless the language lets it go without.
    if !found.may_be_implicit {
        let names = rows.iter().map(|(symbol, _)| symbol.name.as_str());
        let words: Vec<_> = names.chain([name.last]).filter(|word| !word.is_empty()).collect();
        snapshot.drop_gaps_without(&mut asked.gaps, &words);
    }
    snapshot.drop_unrelated(&mut asked.gaps, &[&asked.definitions[..], &defined].concat());
    gaps.merge(asked.gaps);

    let ids = |ids: &[_]| Vec::from_iter(ids.iter().map(|id| snapshot.short_id(*id)));
    let heading = match asked.definitions.is_empty() {
        true => format!("of {plain}, which the project does not define:"),
        false => format!("of {}:", some_of(&ids(&asked.definitions), MAX_NAMED)),
    };
    let mut possible = found.possible;
    possible.retain(|id| is_in_scope(id.file));
    let summary = possible.first().map(|_| {
        let named = some_of(&ids(&possible), MAX_NAMED);
        format!("also possible, by an unknown base or argument, or by having the members: {named}")
    });
    Ok(Implementing { heading, rows, summary })
}

/// The methods of a class's subtypes, where the class leaves one to them or inherits it from a library.
fn in_subtypes(
    snapshot: &Snapshot,
    class: &str,
    methods: &[DefId],
    gaps: &mut Gaps,
) -> Result<Implementations> {
    let name = Name::parse(class)?;
    let mut types = Asked::find(snapshot, &name)?.definitions;
    types.retain(|id| {
        snapshot.definition(*id).kind.is_type() || snapshot.definition(*id).kind == Kind::Module
    });
    let base = Base { name: class, qualifier: None, definitions: &types, arguments: Vec::new() };
    let mut found =
        Implementations::of(snapshot, &Targets::new(snapshot, &name, &types), &base, &[], gaps)?;
    let is_in_subtype = |method: &&DefId| {
        let owner = Resolver::new(snapshot, method.file).type_around(**method);
        owner.is_some_and(|owner| found.certain.contains(&Implementation::Defined(owner)))
    };
    found.certain =
        methods.iter().filter(is_in_subtype).map(|id| Implementation::Defined(*id)).collect();
    found.possible.clear();
    Ok(found)
}

/// `Handler<Paid>` and `Handler[Paid]` give the name and the last word of each argument.
fn split_type_arguments(text: &str) -> (&str, Vec<&str>) {
    let Some((name, arguments)) =
        text.strip_suffix(['>', ']']).and_then(|it| it.split_once(['<', '[']))
    else {
        return (text, Vec::new());
    };
    if name.is_empty() || arguments.is_empty() || text.contains('#') {
        return (text, Vec::new());
    }
    let mut depth = 0;
    let is_between_arguments = move |sign: char| {
        depth += i32::from("<[".contains(sign)) - i32::from(">]".contains(sign));
        sign == ',' && depth == 0
    };
    let heads = arguments.split(is_between_arguments).filter_map(|it| it.split(['<', '[']).next());
    (name, heads.filter_map(|head| head.trim().rsplit(['.', ':']).next()).collect())
}

/// It has no id, so its place stands in for one.
fn unnamed(snapshot: &Snapshot, file: FileId, span: Span) -> Symbol {
    let source = snapshot.layout.file(file);
    let text = source.text().unwrap_or_default();
    let place = LineIndex::of(&text).place(text.len().min(span.start as usize));
    Symbol {
        id: format!("{}:{}", source.path, place.line),
        name: String::new(),
        kind: Kind::Type,
        is_definition: true,
        file: source.path.clone(),
        line: place.line,
        col: place.col,
        start_byte: span.start,
        end_byte: span.end,
        signature: line_at(&text, span.start).into_owned(),
        parent: None,
        cell: snapshot.facts(file).cell_at(span.start),
    }
}
