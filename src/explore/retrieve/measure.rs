//! Measuring how well a file and its units fit a question, with rare terms counting most.

use super::index::NameRole;
use super::matches::{Hit, SummaryMatches, TermMatch, TextMatches};
use super::query::{Phrase, Query};

const FILE: Bm25 = Bm25 { k1: 3.0, b: 0.7 };
const UNIT: Bm25 = Bm25 { k1: 1.2, b: 0.5 };
const USUAL_UNIT_LENGTH: f32 = 80.0;

// How many uses in a unit's text a term is worth, where it stands in each of these.
const IN_NAME: f32 = 5.0;
const IN_FILE_NAME: f32 = 2.0;
const IN_FOLDER_NAME: f32 = 1.0;

/// What defining a name as a value is worth, beside defining it as a function or type.
const VALUE_SHARE: f32 = 0.4;

// For estimating a file's best unit. A term's share of the units, to this power, is its chance of
// lying there, and a name that has the term has this chance of being that unit's.
const CHANCE_POWER: f32 = 0.25;
const NAME_CHANCE: f32 = 0.5;
/// The spread grows with this power of the number of units.
const SPREAD_POWER: f32 = 0.1;
/// How common a phrase is in the files that were not read, beside the better ones that were.
const UNREAD_PHRASE_SHARE: f32 = 0.5;

/// What each term of a query is worth in this project.
pub struct Scales {
    terms: Vec<TermWorth>,
    subject: Option<usize>,
    average_length: f32,
}

/// A term's weight in the query, times its rarity among files, among units and among paths.
struct TermWorth {
    in_file: f32,
    in_unit: f32,
    in_path: f32,
    /// For defining it, which is less where many files do.
    as_name: f32,
    in_title: f32,
}

/// One file's fit, in several respects. Each is zero or more, on a scale of its own.
#[derive(Debug, Default)]
pub struct Measures {
    pub title_text: f32,
    pub comments: f32,
    /// How much of the title is there at all.
    pub title_coverage: f32,
    pub definitions: f32,
    /// From 0 to 1: it defines the one name that the question asks for.
    pub subject: f32,
    pub path: f32,
    pub title_path: f32,
}

/// The same for what depends on where in the file the terms are.
#[derive(Debug, Default)]
pub struct TextMeasures {
    pub phrases: f32,
    /// The best of any unit, in each respect.
    pub best: UnitFit,
    /// The same for `text`, raised by other units that come close.
    pub spread: f32,
}

#[derive(Debug, Default, Clone, Copy)]
pub struct UnitFit {
    pub text: f32,
    pub title: f32,
    pub name: f32,
    /// The question gives its exact name.
    pub mention: f32,
}

impl Scales {
    pub fn of(query: &Query, files: &[SummaryMatches]) -> Self {
        #[derive(Default, Clone)]
        struct Counts {
            files: usize,
            units: usize,
            paths: usize,
            definers: usize,
        }
        let mut counts = vec![Counts::default(); query.terms.len()];
        for file in files {
            for TermMatch { term, usage } in &file.terms {
                let counts = &mut counts[*term];
                counts.files += 1;
                counts.units += usage.units as usize;
                counts.definers +=
                    usize::from((usage.names_code || usage.names_value) && !file.in_path.is_test);
            }
            for term in path_terms(file) {
                counts[term].paths += 1;
            }
        }
        let units = files.iter().map(|file| file.totals.units as usize).sum();
        let length: f32 = files.iter().map(|file| file.totals.length as f32).sum();
        let terms = query.terms.iter().zip(counts).map(|(term, counts)| {
            let in_file = term.weight * rarity(counts.files, files.len());
            TermWorth {
                in_file,
                in_unit: term.weight * rarity(counts.units, units),
                in_path: term.weight * rarity(counts.paths, files.len()),
                as_name: f32::from(term.is_identifier) * in_file
                    / (counts.definers.max(1) as f32).sqrt(),
                in_title: f32::from(term.in_title),
            }
        });
        Self {
            terms: terms.collect(),
            subject: query.subject,
            average_length: (length / files.len() as f32).max(1.0),
        }
    }

    pub fn measure(&self, file: &SummaryMatches) -> Measures {
        let mut measures = Measures::default();
        let size = FILE.size_factor(file.totals.length as f32 / self.average_length);
        for found in &file.terms {
            let worth = &self.terms[found.term];
            measures.title_text +=
                worth.in_title * worth.in_file * FILE.saturate(found.usage.count as f32 / size);
            measures.comments +=
                worth.in_file * UNIT.saturate(found.usage.in_comments as f32 / size);
            measures.title_coverage += worth.in_file * worth.in_title;
            let defines = if found.usage.names_code {
                1.0
            } else {
                VALUE_SHARE * f32::from(found.usage.names_value)
            };
            measures.definitions += worth.as_name * defines;
            measures.subject += defines * f32::from(self.subject == Some(found.term));
        }
        for term in path_terms(file) {
            let worth = &self.terms[term];
            measures.path += worth.in_path;
            measures.title_path += worth.in_path * worth.in_title;
            if !file.has(term) {
                measures.title_coverage += worth.in_file * worth.in_title;
            }
        }
        measures
    }

    /// A guess from the file's summary, which only has to keep the right files among the first few
    /// dozen.
    pub fn estimate_text(&self, file: &SummaryMatches) -> TextMeasures {
        let mut best = self.path_fit(file);
        for TermMatch { term, usage } in &file.terms {
            let chance =
                (usage.units as f32 / file.totals.units as f32).min(1.0).powf(CHANCE_POWER);
            let in_name = f32::from(usage.is_in_name);
            let own = usage.count as f32 / usage.units as f32 + IN_NAME * in_name * NAME_CHANCE;
            let base = from_path(file, *term);
            let strength = UNIT.saturate(base + own) - UNIT.saturate(base);
            self.add_text(&mut best, *term, chance * strength);
            best.name = best.name.max(self.terms[*term].in_unit * in_name);
        }
        let spread = best.text * (file.totals.units as f32).powf(SPREAD_POWER);
        TextMeasures { phrases: spread * spread, best, spread }
    }

    /// `phrases` has the worth of each phrase of the query.
    pub fn measure_text(
        &self,
        file: &SummaryMatches,
        text: &TextMatches,
        phrases: &[f32],
    ) -> TextMeasures {
        let phrases = text.phrases.iter().map(|&phrase| phrases[phrase]).sum();
        let mut measures = TextMeasures { phrases, ..TextMeasures::default() };
        for (_, fit) in self.units(file, text) {
            let best = &mut measures.best;
            best.text = best.text.max(fit.text);
            best.title = best.title.max(fit.title);
            best.name = best.name.max(fit.name);
            measures.spread += fit.text.powi(4);
        }
        measures.spread = measures.spread.sqrt().sqrt();
        measures
    }

    /// The fit of each unit that has a term of the query. The file's path counts as part of the
    /// text of every unit in it.
    pub fn units(
        &self,
        file: &SummaryMatches,
        text: &TextMatches,
    ) -> impl Iterator<Item = (u32, UnitFit)> {
        let path_fit = self.path_fit(file);
        text.hits.chunk_by(|a, b| a.posting.unit == b.posting.unit).map(move |hits| {
            let Hit { unit, posting, .. } = hits[0];
            let size = UNIT.size_factor(f32::from(unit.length) / USUAL_UNIT_LENGTH);
            let (mut fit, mut name_terms) = (path_fit, 0.0);
            for hit in hits {
                let term = hit.term as usize;
                let in_name = f32::from(hit.posting.role != NameRole::Nothing);
                let base = from_path(file, term);
                let own = f32::from(hit.posting.count) / size + IN_NAME * in_name;
                self.add_text(&mut fit, term, UNIT.saturate(base + own) - UNIT.saturate(base));
                fit.name += self.terms[term].in_unit * in_name;
                fit.mention +=
                    self.terms[term].as_name * f32::from(hit.posting.role == NameRole::Name);
                name_terms += in_name;
            }
            fit.name *= (name_terms / f32::from(unit.name_parts.max(1))).min(1.0);
            (posting.unit, fit)
        })
    }

    fn path_fit(&self, file: &SummaryMatches) -> UnitFit {
        let mut fit = UnitFit::default();
        for term in path_terms(file) {
            self.add_text(&mut fit, term, UNIT.saturate(from_path(file, term)));
        }
        fit
    }

    fn add_text(&self, fit: &mut UnitFit, term: usize, strength: f32) {
        let worth = &self.terms[term];
        fit.text += worth.in_unit * strength;
        fit.title += worth.in_file * worth.in_title * strength;
    }
}

/// What each phrase of a query is worth. Only the files that were `read` tell how rare it is. Of
/// the others that have both its terms, a smaller share is taken to have them side by side.
pub fn phrase_worths(
    query: &Query,
    all: &[SummaryMatches],
    read: &[(&SummaryMatches, &TextMatches)],
) -> Vec<f32> {
    let worth = |(position, phrase): (usize, &Phrase)| {
        let having = read.iter().filter(|(_, text)| text.phrases.contains(&position)).count();
        if having == 0 {
            return 0.0;
        }
        let has_both = |file: &SummaryMatches| file.has(phrase.first) && file.has(phrase.second);
        let among_read = read.iter().filter(|(file, _)| has_both(file)).count();
        let among_others = all.iter().filter(|file| has_both(file)).count() - among_read;
        let share = UNREAD_PHRASE_SHARE * having as f32 / among_read.max(having) as f32;
        phrase.weight * rarity(having + (share * among_others as f32) as usize, all.len())
    };
    query.phrases.iter().enumerate().map(worth).collect()
}

/// How many uses in a unit's text the file's path is worth for a term.
fn from_path(file: &SummaryMatches, term: usize) -> f32 {
    IN_FILE_NAME * f32::from(file.in_path.in_name.contains(&term))
        + IN_FOLDER_NAME * f32::from(file.in_path.in_folders.contains(&term))
}

/// Each term of the query that the file's path has, once.
fn path_terms(file: &SummaryMatches) -> impl Iterator<Item = usize> {
    let path = &file.in_path;
    path.in_name
        .iter()
        .chain(path.in_folders.iter().filter(|term| !path.in_name.contains(term)))
        .copied()
}

/// BM25's inverse document frequency.
fn rarity(having: usize, all: usize) -> f32 {
    ((all as f32 + 1.0) / (having as f32 + 0.5)).ln()
}

/// BM25's two parameters, for one size of text.
struct Bm25 {
    /// The count at which a term has half of its full strength.
    k1: f32,
    /// How far a longer text is expected to have more of every word.
    b: f32,
}

impl Bm25 {
    fn size_factor(&self, relative_length: f32) -> f32 {
        1.0 - self.b + self.b * relative_length
    }

    fn saturate(&self, count: f32) -> f32 {
        count / (count + self.k1)
    }
}
