//! `definition --implementations`: subtypes, and the methods that override or implement one.

use rustc_hash::FxHashSet;

use super::typed_values::objects_of_type;
use crate::code::extract::{LineIndex, lexical};
use crate::code::layout::FileId;
use crate::code::name::AskedName;
use crate::code::resolve::{
    AskedDefinitions, Implementation, Implementations, Resolver, Targets, WantedBase,
};
use crate::code::semantics::Mark;
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Gaps, Kind, Span, Symbol, line_at};
use crate::error::Result;
use crate::text::some_of;

const MAX_NAMED: usize = 8;

pub struct Implementing {
    /// It says where the thing is that they implement.
    pub heading: String,
    pub rows: Vec<Implementer>,
    pub summary: Option<String>,
}

pub struct Implementer {
    pub symbol: Symbol,
    /// The heading above its row, which is the folder that its path starts from.
    pub folder: String,
    pub text: String,
}

pub fn find(snapshot: &Snapshot, text: &str, gaps: &mut Gaps) -> Result<Implementing> {
    let (plain, arguments) = split_type_arguments(text);
    let name = AskedName::parse(plain)?;
    let mut asked = AskedDefinitions::find(snapshot, &name)?;
    let targets = Targets::new(snapshot, &name, &asked.definitions);
    let base = WantedBase {
        name: name.last,
        qualifier: name.qualifiers.last().copied(),
        definitions: &asked.definitions,
        arguments,
    };
    let mut found = match name.qualifiers.last() {
        Some(class) if asked.definitions.is_empty() && !asked.namesakes.is_empty() => {
            in_subtypes(snapshot, class, &asked.namesakes, &mut asked.gaps)?
        }
        _ => Implementations::of(snapshot, &targets, &base, &asked.namesakes, &mut asked.gaps)?,
    };
    let is_structural = |id: &DefId| snapshot.definition(*id).shape.is(Mark::Structural);
    if asked.definitions.iter().any(is_structural) && base.arguments.is_empty() {
        let objects = objects_of_type(snapshot, &targets);
        match asked.namesakes.iter().filter(|id| is_structural(id)).count() {
            1 => found.certain.extend(objects.into_iter().map(Implementation::Defined)),
            _ => found.possible.extend(objects),
        }
    }
    if found.certain.is_empty() && found.possible.is_empty() {
        let has_go =
            || snapshot.layout.ids().any(|file| snapshot.language(file).scoping.embeds_bases);
        asked.require_some(snapshot, plain).map_err(|undefined| match !name.qualifiers.is_empty() && has_go() {
            true => undefined.hint("Go code does not name the interfaces that it implements, so ask `definition` for the methods of this one"),
            false => undefined,
        })?;
    }

    let is_in_scope = |file: FileId| snapshot.is_in_scope(snapshot.layout.file(file));
    let mut subtypes = FxHashSet::default();
    for implementation in &found.certain {
        if let Implementation::Defined(id) = implementation
            && snapshot.definition(*id).kind.is_type()
        {
            subtypes.insert(snapshot.definition(*id).name);
        }
    }
    let (mut rows, mut defined) = (Vec::new(), Vec::new());
    for implementation in found.certain {
        match implementation {
            Implementation::Defined(id) if is_in_scope(id.file) => {
                rows.push((snapshot.symbol(id), describe(snapshot, id, &name, &subtypes)));
                defined.push(id);
            }
            Implementation::Unnamed(file, span) if is_in_scope(file) => {
                let symbol = unnamed(snapshot, file, span);
                let line = format!("{} {}", symbol.id, symbol.signature);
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
    if asked.definitions.iter().any(|id| snapshot.definition(*id).kind.is_type()) {
        asked.definitions.retain(|id| !snapshot.definition(*id).shape.is(Mark::Constructor));
    }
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
    Ok(Implementing { heading, rows: under_folders(rows), summary })
}

/// Its id, or its place where the file's name tells the rest. The type arguments follow that it,
/// or its class, gives to the base, or else the one of the other `subtypes` that it builds on.
fn describe(
    snapshot: &Snapshot,
    id: DefId,
    asked: &AskedName,
    subtypes: &FxHashSet<&str>,
) -> String {
    let (file, facts) = (snapshot.layout.file(id.file), snapshot.facts(id.file));
    let definition = snapshot.definition(id);
    let (class, base) = match definition.kind.is_type() {
        true => (Some(definition), Some(&asked.last)),
        false => (facts.outward(definition.enclosing).next(), asked.qualifiers.last()),
    };
    let is_named_by_file = class.is_some_and(|it| {
        it.name.starts_with(char::is_uppercase)
            && file.absolute.file_stem() == Some(it.name.as_ref())
    });
    let place = match is_named_by_file {
        true => format!("{}:{}", file.path, definition.place.line),
        false => snapshot.short_id(id),
    };
    // A field overrides another by its value.
    if let Some((_, value)) = definition.signature.split_once(" = ")
        && definition.kind == Kind::Field
    {
        return format!("{place} = {value}");
    }
    match class.zip(base).and_then(|(class, base)| type_arguments(&class.signature, base)) {
        Some(arguments) => format!("{place} {arguments}"),
        None => {
            let mut words = lexical::tokens(&definition.signature).map(|(_, word)| word);
            match words.find(|word| *word != definition.name && subtypes.contains(word)) {
                Some(between) => format!("{place} via {between}"),
                None => place,
            }
        }
    }
}

/// The `<Paid>` of `class OnPaid : Handler<Paid>`.
fn type_arguments<'s>(signature: &'s str, base: &str) -> Option<&'s str> {
    let mut tokens =
        lexical::tokens(signature).skip_while(|(_, token)| *token != base).skip(1).peekable();
    let &(start, "<" | "[") = tokens.peek()? else { return None };
    let mut depth = 0;
    let (end, _) = tokens.find(|(_, token)| {
        depth += i32::from(matches!(*token, "<" | "[")) - i32::from(matches!(*token, ">" | "]"));
        depth == 0
    })?;
    Some(&signature[start..=end])
}

/// Rows that share a folder stand under it. The others have their whole path.
fn under_folders(rows: Vec<(Symbol, String)>) -> Vec<Implementer> {
    let folder_of =
        |symbol: &Symbol| symbol.file[..symbol.file.rfind('/').map_or(0, |at| at + 1)].to_owned();
    let folders = Vec::from_iter(rows.iter().map(|(symbol, _)| folder_of(symbol)));
    let mut placed = Vec::new();
    for (position, (symbol, text)) in rows.into_iter().enumerate() {
        let folder = &folders[position];
        let is_shared = [position.wrapping_sub(1), position + 1]
            .iter()
            .any(|other| folders.get(*other) == Some(folder));
        placed.push(match text.strip_prefix(folder) {
            Some(rest) if is_shared => {
                Implementer { symbol, folder: folder.clone(), text: format!(" {rest}") }
            }
            _ => Implementer { symbol, folder: String::new(), text },
        });
    }
    placed
}

/// The methods of a class's subtypes, where the class leaves one to them or inherits it from a library.
fn in_subtypes(
    snapshot: &Snapshot,
    class: &str,
    methods: &[DefId],
    gaps: &mut Gaps,
) -> Result<Implementations> {
    let name = AskedName::parse(class)?;
    let mut types = AskedDefinitions::find(snapshot, &name)?.definitions;
    types.retain(|id| {
        snapshot.definition(*id).kind.is_type() || snapshot.definition(*id).kind == Kind::Module
    });
    let base =
        WantedBase { name: class, qualifier: None, definitions: &types, arguments: Vec::new() };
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
