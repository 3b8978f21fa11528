//! Finding candidates for a question in the index, with no model.
//!
//! The question becomes a [`query`]. The cache has a [`summary`] of each file's [`index`], which
//! gives its [`matches`], and [`measure`] weighs those against the whole project. [`rank`] orders
//! the files by that, and the first few again once they have been read. [`pick`] chooses the
//! definitions to name in the best of them.

mod index;
mod matches;
mod measure;
mod mentions;
mod paths;
mod pick;
mod query;
mod rank;
mod summary;
mod terms;
mod wording;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use matches::{SummaryMatches, TextMatches};
use measure::Scales;
use query::Query;

use super::{Location, MAX_LOCATIONS};
use crate::code::tools::routes_mentioned;
use crate::code::{Digests, Gaps, Project, SourceFile};
use crate::error::Result;
use crate::platform;

/// So many files are read, and one more for every so many that the project has: the more there
/// are, the closer together the first ones lie.
const LEAST_READ_FILES: usize = 16;
const FILES_PER_READ_FILE: usize = 300;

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
    let mut store = Digests::open("terms", project, &listing);
    let (files, mut gaps) = store.scan(summary::record_of, |position, record| {
        SummaryMatches::of(position, from_root(&listing.files[position]), record, &query)
    })?;

    let scales = Scales::of(&query, &files);
    let mut ranked = rank::by_summary(&query, &scales, &files);
    ranked.truncate(LEAST_READ_FILES + files.len() / FILES_PER_READ_FILE);
    ranked.par_iter_mut().with_max_len(1).for_each(|it| {
        if let Ok(file) = store.outlined(it.file.position) {
            it.text = TextMatches::of(&file, &query);
        }
    });
    rank::by_text(&query, &scales, &files, &mut ranked);

    let mut places = Vec::new();
    for (rank, it) in ranked.iter().take(MAX_LOCATIONS).enumerate() {
        let file = &listing.files[it.file.position];
        match store.outlined(it.file.position) {
            Ok(outlined) => {
                let found = pick::places(it, file, outlined.facts(), &query, &scales);
                places.extend(found.into_iter().take(*PLACES_PER_FILE.get(rank).unwrap_or(&1)));
            }
            Err(skip) => gaps.add_skipped(&file.path, &skip),
        }
    }
    let routes = routes_mentioned(project, question.lines().next().unwrap_or_default())?;
    let routes = routes.into_iter().take(MAX_ROUTE_PLACES).map(Location::of_symbol);
    let mut seen = FxHashSet::default();
    let places = routes.chain(places);
    Ok((places.filter(|place| seen.insert(place.id.clone())).take(MAX_LOCATIONS).collect(), gaps))
}
