//! Finding candidates for a question in the index, with no model.
//!
//! The question becomes a [`query`]. Each file's cached [`record`] gives its [`matches`], which
//! [`measure`] weighs against the whole project. [`rank`] orders the files, and [`pick`] chooses
//! the definitions to name in the best of them.

mod matches;
mod measure;
mod paths;
mod pick;
mod query;
mod rank;
mod record;
mod terms;
mod wording;

use rustc_hash::{FxHashMap, FxHashSet};

use matches::Matches;
use measure::Scales;
use query::Query;
use record::{RECORDS, Record};

use super::{Location, MAX_LOCATIONS};
use crate::code::tools::routes_mentioned;
use crate::code::{Facts, Gaps, Project, SourceFile, Wanted};
use crate::error::Result;
use crate::platform;

/// How many places the first files may each fill. Later ones get one, so that a wrong guess at
/// the file cannot take up the whole answer.
const PLACES_PER_FILE: [usize; 2] = [3, 2];
/// How many go to the routes that a question mentions, and to their handlers.
const MAX_ROUTE_PLACES: usize = 6;

/// The project's best places for `question`, best first, and the files that could not be ranked.
pub fn candidates(project: &Project, question: &str) -> Result<(Vec<Location>, Gaps)> {
    let query = Query::parse(question);
    let listing = project.walk(project.root())?;
    let from_root = |file: &SourceFile| {
        platform::slashed(file.absolute.strip_prefix(project.root()).unwrap_or(&file.absolute))
    };
    let mut files = Vec::with_capacity(listing.files.len());
    let look_up = |file: &SourceFile, bytes: &[u8]| {
        Some(Matches::of(from_root(file), &Record::read(bytes)?, &query))
    };
    let gaps = RECORDS.scan(project, &listing, look_up, |matches| {
        files.push(matches);
        Ok(())
    })?;

    let scales = Scales::of(&query, &files);
    let ranked = rank::rank(&query, &scales, &files);
    let best: FxHashMap<_, _> = (ranked.iter().take(MAX_LOCATIONS).enumerate())
        .map(|(rank, it)| (project.root().join(&it.file.path), (rank, it)))
        .collect();

    let mut places = vec![Vec::new(); best.len()];
    let pick = |file: &SourceFile, facts: &Facts| {
        let (rank, ranked) = best.get(&file.absolute)?;
        Some((*rank, pick::places(ranked, file, facts, &query, &scales)))
    };
    let listing = listing.only(|file| best.contains_key(&file.absolute));
    project.scan(&listing, Wanted::All, pick, |(rank, mut found)| {
        found.truncate(PLACES_PER_FILE.get(rank).copied().unwrap_or(1));
        places[rank] = found;
        Ok(())
    })?;
    let routes = routes_mentioned(project, question.lines().next().unwrap_or_default())?;
    let routes = routes.into_iter().take(MAX_ROUTE_PLACES).map(Location::of_symbol);
    let mut seen = FxHashSet::default();
    let places = routes.chain(places.into_iter().flatten());
    Ok((places.filter(|place| seen.insert(place.id.clone())).take(MAX_LOCATIONS).collect(), gaps))
}
