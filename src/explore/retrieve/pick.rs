//! Choosing the places to name within a file that ranks high.

use super::index::TOP_LEVEL;
use super::measure::Scales;
use super::query::Query;
use super::rank::RankedFile;
use super::terms::{WordTerms, terms_of};
use crate::code::test_files::is_test_module;
use crate::code::{Definition, Facts, SourceFile};
use crate::explore::Location;

/// Another definition of a file is worth a line if it scores this share of the best one.
const RUNNER_UP: f32 = 0.75;

/// The best places in a file, best first. There is at least one if the file can be read.
pub fn places(
    ranked: &RankedFile,
    file: &SourceFile,
    facts: &Facts,
    query: &Query,
    scales: &Scales,
) -> Vec<Location> {
    let mut scores = vec![0.0; facts.definitions.len()];
    let mut top_level = 0.0;
    for (unit, fit) in scales.units(ranked.file, &ranked.text) {
        let score = fit.text + fit.title + fit.name / 2.0 + fit.mention * 2.0;
        match unit {
            TOP_LEVEL => top_level = score,
            // The file may have changed since it was ranked.
            _ if unit as usize > scores.len() => {}
            _ => scores[unit as usize - 1] = score,
        }
    }
    let most = scores.iter().copied().fold(1.0, f32::max);
    for (depth, &line) in ranked.pointers.lines.iter().enumerate() {
        if let Some(index) = Location::definition_around(facts, line) {
            scores[index] += most / (depth + 1) as f32;
        }
    }
    let mut scored: Vec<(f32, &Definition)> = (scores.into_iter().zip(&facts.definitions))
        .filter(|(score, _)| *score > 0.0)
        .map(|(score, definition)| (score * prominence(facts, definition, query), definition))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |(score, _)| *score);
    // The top level always has the imports' words, so it must win clearly.
    if best * 2.0 < top_level || facts.definitions.is_empty() {
        return best_line(file, query).into_iter().collect();
    }
    let location = |definition| Location::of(&file.path, facts, definition);
    // If only the path matched, the file's first definition stands for it.
    if scored.is_empty() {
        return vec![location(&facts.definitions[0])];
    }
    let near_best = scored.iter().take_while(|(score, _)| *score >= best * RUNNER_UP);
    near_best.take(3).map(|(_, definition)| location(definition)).collect()
}

/// A factor for what terms cannot tell: the kind of definition, and its exact spelling.
fn prominence<'a>(facts: &Facts<'a>, definition: &Definition<'a>, query: &Query) -> f32 {
    let is_test =
        is_test_module(definition) || facts.outward(definition.enclosing).any(is_test_module);
    let is_subject = query.subject.is_some_and(|subject| {
        WordTerms::of(definition.name).key() == Some(query.terms[subject].term)
    });
    let factor = |applies: bool, factor: f32| if applies { factor } else { 1.0 };
    factor(definition.kind.is_value(), 0.8)
        * factor(is_test && !query.wants_tests, 0.5)
        * factor(query.spells(definition.name), 1.2)
        * factor(is_subject, 2.0)
        * factor(definition.kind.is_callable(), 1.1)
}

/// The first of the lines that have the most of the question.
fn best_line(file: &SourceFile, query: &Query) -> Option<Location> {
    let text = file.text().ok()?;
    let weight = |line: &str| -> f32 {
        let mut positions: Vec<usize> =
            terms_of(line).into_iter().filter_map(|term| query.position(term)).collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| query.terms[position].weight).sum()
    };
    let lines = (1..).zip(text.lines()).map(|(number, line)| (weight(line), number, line));
    let (_, number, line) = lines.min_by(|a, b| b.0.total_cmp(&a.0))?;
    Some(Location::line(file, number, line))
}
