//! What a file's path says: which of the question's words it holds, and what sort of file it is.

use super::query::Query;
use super::terms::{WordTerms, words};
use crate::code::test_files;

/// Files that are named after their role and take their meaning from their folder.
const FOLDER_FILES: [&str; 5] = ["__init__", "mod", "index", "lib", "init"];

const COPY_FOLDERS: [&str; 5] = ["vendor", "third_party", "node_modules", "site-packages", "dist"];

const COPY_MARKS: [&str; 5] = [".d.ts", ".pb.", "_pb2.", ".generated.", ".bundle."];

#[derive(Debug, Default)]
pub struct PathMatch {
    /// Positions of the query's terms, here and below.
    pub in_name: Vec<usize>,
    pub in_folders: Vec<usize>,
    /// The share of the file name's words that the question has.
    pub name_share: f32,
    /// How many of the folders' words the question lacks.
    pub other_folder_words: usize,
    /// A test, benchmark or example.
    pub is_test: bool,
    /// Built from other files, or brought in from another project.
    pub is_copy: bool,
}

impl PathMatch {
    /// `path` is from the project's root.
    pub fn of(path: &str, query: &Query) -> Self {
        let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = file.split('.').next().unwrap_or(file);
        let name = match folders.rsplit('/').next() {
            Some(folder) if FOLDER_FILES.contains(&stem) && !folder.is_empty() => folder,
            _ => stem,
        };
        let (in_name, name_words) = matching(name, query);
        let (in_folders, folder_words) = matching(folders, query);
        Self {
            name_share: (in_name.len() as f32 / name_words.max(1) as f32).min(1.0),
            other_folder_words: folder_words.saturating_sub(in_folders.len()),
            in_name,
            in_folders,
            is_test: test_files::is_beside_the_product(path),
            is_copy: test_files::is_in(folders, &COPY_FOLDERS)
                || COPY_MARKS.iter().any(|mark| file.contains(mark)),
        }
    }
}

/// The query's terms that `text` holds, and how many words it has in all.
fn matching(text: &str, query: &Query) -> (Vec<usize>, usize) {
    let words: Vec<WordTerms> = words(text).map(|(_, word)| WordTerms::of(word)).collect();
    let mut found: Vec<usize> =
        words.iter().flat_map(WordTerms::terms).filter_map(|term| query.position(term)).collect();
    found.sort_unstable();
    found.dedup();
    (found, words.iter().map(|word| word.parts.len()).sum())
}
