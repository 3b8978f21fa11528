//! What the English of a question says about its words.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::terms::{Term, WordTerms, terms_of, words};

static FILLERS: LazyLock<FxHashSet<Term>> = LazyLock::new(|| {
    let fillers = "an the and or but if of to in on at by for with from as is are was were be been \
        being it its this that these those there here where what which who when why how do does \
        did done doing not no can could should would will may might must have has had we you they \
        he she me my our your their them than then so such also into about just only very any some \
        all more other like think seem please thanks code happen";
    terms_of(fillers).into_iter().collect()
});

static FRAMING: LazyLock<Vec<Term>> = LazyLock::new(|| {
    terms_of(
        "define implement implementation declare declaration locate find show live logic function method class struct file handle",
    )
});

static SYNONYMS: LazyLock<Vec<Vec<Term>>> = LazyLock::new(|| {
    include_str!("synonyms.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(terms_of)
        .collect()
});

/// A word that shapes a sentence without saying what it is about.
pub fn is_filler(term: Term) -> bool {
    FILLERS.contains(&term)
}

/// A word that often only says what kind of answer is wanted.
pub fn is_framing(term: Term) -> bool {
    FRAMING.contains(&term)
}

pub fn synonyms(term: Term) -> impl Iterator<Item = Term> {
    SYNONYMS.iter().filter(move |group| group.contains(&term)).flatten().copied()
}

/// The name in a question such as "where is `Mutex::lock` defined?", which has no other topic.
pub fn subject(question: &str) -> Option<&str> {
    let is_topic = |word: &str| {
        WordTerms::of(word).key().is_some_and(|term| !is_filler(term) && !is_framing(term))
    };
    let mut topics =
        question.split_whitespace().filter(|chunk| words(chunk).any(|(_, word)| is_topic(word)));
    let chunk = match (topics.next(), topics.next()) {
        (Some(only), None) => only,
        // `from`, `any` and `handle` are names too.
        (None, _) => question.split_whitespace().rfind(|chunk| {
            !["defined", "implemented"].iter().any(|verb| chunk.starts_with(verb))
        })?,
        _ => return None,
    };
    words(chunk).last().map(|(_, word)| word)
}

/// Whether a line is what the asker wrote, and not pasted code or output.
pub fn is_prose(line: &str) -> bool {
    let is_plain = |chunk: &&str| {
        let word = chunk.trim_end_matches([',', '.', ':', '?']);
        !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == '\'')
    };
    let plain = line.split_whitespace().filter(is_plain).count();
    plain >= 3 && plain * 5 >= line.split_whitespace().count() * 3
}

/// `` `save` ``, `user.save`, `save()`, `User::`, or a capital within a sentence.
pub fn is_marked_as_code(line: &str, offset: usize, word: &str) -> bool {
    let (before, after) = (&line[..offset], &line[offset + word.len()..]);
    let is_within_sentence =
        before.strip_suffix(' ').is_some_and(|text| text.ends_with(char::is_lowercase));
    before.ends_with(['.', ':', '`'])
        || ["(", "`", "::"].iter().any(|mark| after.starts_with(mark))
        || (is_within_sentence && word.starts_with(char::is_uppercase))
}

/// "where is X tested", "the tests for X", "which test covers X".
pub fn wants_tests(title: &str) -> bool {
    let title = title.to_lowercase();
    let words: Vec<&str> = words(&title).map(|(_, word)| word).collect();
    let asks_for_tests = |pair: &[&str]| {
        matches!(
            pair,
            [_, "tested"]
                | ["test" | "tests", "for" | "of" | "that"]
                | ["which" | "what", "test" | "tests"]
        )
    };
    // A longer line is a report, in which tests are how the fault was found.
    words.len() <= 12 && words.windows(2).any(asks_for_tests)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("where is `Mutex::lock` defined?", Some("lock"))]
    #[case("find the spawn function", Some("spawn"))]
    #[case("where is handle defined", Some("handle"))]
    #[case("any", Some("any"))]
    #[case("where are passwords hashed?", None)]
    fn a_question_about_one_name_has_a_subject(
        #[case] question: &str,
        #[case] expected: Option<&str>,
    ) {
        assert_eq!(subject(question), expected);
    }
}
