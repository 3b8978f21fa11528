//! From a name, or a use of one, to its definitions.

mod files;
mod imports;
mod members;
mod modules;
mod rank;
mod resolver;
mod scope;

use std::path::Path;

use super::extract::lexical;
use super::name::Name;
use super::{Facts, Gaps, Listing, Project, SourceFile, Symbol, Wanted};
use crate::error::{Error, Result};
use files::Files;
use rank::{Origin, Rank};
use resolver::Resolver;

pub struct Resolution {
    /// Best first.
    pub symbols: Vec<Symbol>,
    pub gaps: Gaps,
    /// Why the symbols are only namesakes of what a use means.
    pub doubt: Option<String>,
}

/// The definitions of a name.
pub fn by_name(project: &Project, dir: Option<&Path>, name: &Name) -> Result<Resolution> {
    let listing = project.walk_or_default(dir)?;
    let (found, gaps) = ranked(project, &listing, name, None)?;
    if !found.is_empty() || name.qualifiers.is_empty() {
        return Ok(Resolution { symbols: found, gaps, doubt: None });
    }
    // The qualifier may inherit or re-export the name.
    let files = Files::new(project, &listing);
    let resolver = Resolver::new(&files, None);
    Ok(Resolution { symbols: resolver.symbols(&resolver.qualified(name)), gaps, doubt: None })
}

/// The definitions of the name that is used at a position.
pub fn at(
    project: &Project,
    dir: Option<&Path>,
    file: &Path,
    line: u32,
    col: u32,
) -> Result<Resolution> {
    let file = project.file(file)?;
    let source = file.read(project).map_err(|skip| skip.error(&file.path))?;
    let details = source.details().map_err(|skip| skip.error(&file.path))?;
    let touching = details.words.iter().rfind(|word| {
        word.place.line == line
            && (word.place.col..=word.place.col + word.name.len() as u32).contains(&col)
    });
    let word = touching.ok_or_else(|| {
        Error::new(format!("there is no name at {}:{line}:{col}", file.path))
            .hint("lines and columns start at 1, and columns count bytes")
    })?;

    let root = project.root_for(file.absolute.parent().unwrap_or(&file.absolute));
    let mut listing = project.walk(dir.unwrap_or(&root))?;
    let position = listing.files.iter().position(|listed| listed.absolute == file.absolute);
    let position = position.unwrap_or_else(|| {
        listing.files.push(file.clone());
        listing.files.len() - 1
    });
    let files = Files::new(project, &listing);
    let resolver = Resolver::new(&files, Some((position, &details)));
    let byte = word.place.byte;
    let qualifiers = lexical::qualifiers(&source.text, byte as usize, source.language.accessors);
    let targets = resolver.use_of(position, word, &qualifiers);
    if !targets.is_empty() {
        return Ok(Resolution {
            symbols: resolver.symbols(&targets),
            gaps: Gaps::of_walk(&listing.skipped),
            doubt: None,
        });
    }
    // A package of the project may be imported under a name that leads to no folder. What is
    // imported from it still lies at the top level.
    let head = qualifiers.first().unwrap_or(&word.name);
    let names_type = qualifiers.iter().any(|name| name.starts_with(char::is_uppercase));
    let outside = resolver.outside_module(position, head);
    let is_top_level = qualifiers.len() < 2 && !names_type && outside.is_some();
    let receiver = qualifiers.last().copied().filter(|_| !is_top_level);
    let origin =
        Origin { file: &file, byte, receiver, imported: resolver.imported_files(position) };
    let name = Name { last: word.name, qualifiers: Vec::new() };
    let (mut symbols, gaps) = ranked(project, &listing, &name, Some(&origin))?;
    symbols.retain(|symbol| !is_top_level || symbol.parent.is_none());
    let doubt = match outside {
        Some(module) => {
            Some(format!("{head} is imported from {module}, which is not found in the project"))
        }
        None => (!symbols.is_empty()).then(|| "the use could not be resolved".into()),
    };
    let guess =
        if symbols.is_empty() { "" } else { ", so these only share the name, nearest first" };
    Ok(Resolution { symbols, gaps, doubt: doubt.map(|doubt| doubt + guess) })
}

fn ranked(
    project: &Project,
    listing: &Listing,
    name: &Name,
    origin: Option<&Origin>,
) -> Result<(Vec<Symbol>, Gaps)> {
    let mut found = Vec::new();
    let visit = |file: &SourceFile, facts: &Facts| {
        let family = |file: &SourceFile| file.language.map(|language| language.family());
        if origin.is_some_and(|origin| family(origin.file) != family(file)) {
            return None;
        }
        let mut attributes: Vec<_> =
            facts.attributes.iter().filter(|found| found.name == name.last).collect();
        attributes.dedup_by_key(|found| (found.enclosing, found.owner));
        let listed = facts.definitions.iter().filter(|found| name.ends(found.name));
        let all = listed
            .map(|found| (found, false))
            .chain(attributes.into_iter().map(|found| (found, true)));
        let rows: Vec<_> = all
            .filter(|(found, _)| name.qualifies(&file.absolute, facts, found))
            .map(|(found, is_attribute)| {
                (
                    is_attribute,
                    Rank::of(file, facts, found, origin),
                    facts.symbol(&file.path, found),
                )
            })
            .collect();
        (!rows.is_empty()).then_some(rows)
    };
    let gaps = project.scan(listing, Wanted::Name(name.last), visit, |rows| {
        found.extend(rows);
        Ok(())
    })?;
    // An assignment to `self.x` is only worth showing where nothing declares the name.
    if found.iter().any(|(is_attribute, ..)| !is_attribute) {
        found.retain(|(is_attribute, ..)| !is_attribute);
    }
    found.sort_by_key(|(_, rank, _)| *rank);
    Ok((found.into_iter().map(|(.., symbol)| symbol).collect(), gaps))
}
