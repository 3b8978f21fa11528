//! Ordering files: a weighted sum of signals.
//!
//! The weights are a logistic fit to bug reports, commit messages and short questions on
//! projects in five languages. `docs/explore.md` has the method and the figures.

use rayon::prelude::*;

use super::matches::{SummaryMatches, TextMatches};
use super::measure::{Measures, Scales, TextMeasures, phrase_worths};
use super::mentions::{self, FilePointers};
use super::query::Query;

pub struct RankedFile<'m> {
    pub file: &'m SummaryMatches,
    pub pointers: FilePointers,
    measures: Measures,
    /// Empty until the file has been read.
    pub text: TextMatches,
    /// An estimate until then.
    in_text: TextMeasures,
    /// A copy, or a test where code was asked for, or the reverse.
    is_off_topic: bool,
    /// The sums of [`SUMMARY_SIGNALS`] and of [`TEXT_SIGNALS`].
    summary_score: f32,
    text_score: f32,
}

struct Signal {
    weight: f32,
    scale: Scale,
    value: fn(&RankedFile) -> f32,
}

enum Scale {
    Absolute,
    /// As a share of the best file's value.
    Relative,
    /// The same, but a best value that is small beside this number stays small, and the first
    /// evidence counts for more than the last.
    Damped(f32),
}

use Scale::{Absolute, Damped, Relative};

const fn signal(weight: f32, scale: Scale, value: fn(&RankedFile) -> f32) -> Signal {
    Signal { weight, scale, value }
}

const TEXT_SIGNALS: &[Signal] = &[
    signal(2.17, Relative, |it| it.in_text.best.text),
    signal(1.99, Relative, |it| it.in_text.spread),
    signal(0.53, Relative, |it| it.in_text.best.title),
    signal(0.94, Relative, |it| it.in_text.best.name),
    signal(1.15, Damped(5.0), |it| it.in_text.phrases),
];

const SUMMARY_SIGNALS: &[Signal] = &[
    // The file's definitions.
    signal(0.60, Damped(3.0), |it| it.measures.definitions),
    signal(4.00, Absolute, |it| it.measures.subject),
    // Its text as a whole.
    signal(0.97, Relative, |it| it.measures.title_text),
    signal(0.91, Relative, |it| it.measures.title_coverage),
    signal(1.41, Relative, |it| it.measures.comments),
    // Its path.
    signal(0.65, Relative, |it| it.measures.path),
    signal(0.72, Relative, |it| it.measures.title_path),
    signal(0.47, Absolute, |it| it.file.in_path.name_share),
    signal(-0.49, Absolute, |it| it.file.in_path.other_folder_words as f32),
    signal(1.75, Absolute, |it| it.pointers.named),
    signal(1.82, Absolute, |it| it.pointers.in_trace),
    // What sort of file it is. Things happen where there is logic, not where they are described.
    signal(11.2, Absolute, |it| share(it.file.totals.branches, it.file).sqrt()),
    signal(-1.97, Absolute, |it| share(it.file.totals.in_comments, it.file)),
    signal(-4.63, Absolute, |it| f32::from(it.is_off_topic)),
];

/// Shares of a tiny file would be noise, so every file counts as a little longer than it is.
fn share(terms: u32, file: &SummaryMatches) -> f32 {
    terms as f32 / (file.totals.length + 50) as f32
}

/// The files that have anything to do with the question, best first as far as their summaries tell.
pub fn by_summary<'m>(
    query: &Query,
    scales: &Scales,
    files: &'m [SummaryMatches],
) -> Vec<RankedFile<'m>> {
    let mut ranked: Vec<RankedFile> = (files.par_iter())
        .map(|file| RankedFile {
            file,
            pointers: FilePointers::default(),
            measures: scales.measure(file),
            is_off_topic: file.in_path.is_test != query.wants_tests || file.in_path.is_copy,
            text: TextMatches::default(),
            in_text: scales.estimate_text(file),
            summary_score: 0.0,
            text_score: 0.0,
        })
        .collect();
    for (position, pointers) in
        mentions::pointers(&query.files, files.iter().map(|file| &*file.path))
    {
        ranked[position].pointers = pointers;
    }
    ranked.retain(|it| {
        !it.file.terms.is_empty()
            || it.measures.path + it.pointers.named + it.pointers.in_trace > 0.0
    });
    add_signals(&mut ranked, SUMMARY_SIGNALS, |it| &mut it.summary_score);
    order(&mut ranked);
    ranked
}

/// Orders some of `all` files again, once their text has been read.
pub fn by_text(query: &Query, scales: &Scales, all: &[SummaryMatches], ranked: &mut [RankedFile]) {
    let read: Vec<_> = ranked.iter().map(|it| (it.file, &it.text)).collect();
    let phrases = phrase_worths(query, all, &read);
    for it in ranked.iter_mut() {
        (it.in_text, it.text_score) = (scales.measure_text(it.file, &it.text, &phrases), 0.0);
    }
    order(ranked);
}

fn order(ranked: &mut [RankedFile]) {
    add_signals(ranked, TEXT_SIGNALS, |it| &mut it.text_score);
    let score = |it: &RankedFile| it.summary_score + it.text_score;
    ranked
        .sort_by(|a, b| score(b).total_cmp(&score(a)).then(a.file.position.cmp(&b.file.position)));
}

fn add_signals(
    ranked: &mut [RankedFile],
    signals: &[Signal],
    sum: for<'r> fn(&'r mut RankedFile) -> &'r mut f32,
) {
    for signal in signals {
        // Tests repeat a topic's words more than the code does, so they do not set the scale.
        let on_topic = ranked.iter().filter(|it| !it.is_off_topic);
        let best = on_topic.map(signal.value).fold(f32::EPSILON, f32::max);
        for it in ranked.iter_mut() {
            let value = (signal.value)(it);
            *sum(it) += signal.weight
                * match signal.scale {
                    Absolute => value,
                    Relative => (value / best).min(2.0),
                    Damped(damping) => (value / (best + damping)).sqrt().min(2.0),
                };
        }
    }
}
