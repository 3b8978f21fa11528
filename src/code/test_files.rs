//! Which files are tests, by their paths from the project's root, and which modules are.

use std::path::Path;

use super::{Definition, Kind};

const TEST_FOLDERS: [&str; 6] = ["test", "tests", "__tests__", "spec", "specs", "e2e"];
/// These hold code that is no part of the product either, but that nobody runs as a test.
const SIDE_FOLDERS: [&str; 9] = [
    "testdata",
    "fixtures",
    "mocks",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "example",
    "examples",
];

/// Whether a test runner would take the file for one that holds tests.
pub fn holds_tests(path: &str) -> bool {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    // Rust and Jest run every file of such a folder, whatever its name.
    let is_run_by_folder = file.ends_with(".rs") && file != "mod.rs" && is_in(folders, &["tests"])
        || is_in(folders, &["__tests__"]);
    let is_script = [".js", ".mjs", ".ts"].iter().any(|ending| file.ends_with(ending));
    is_run_by_folder
        || is_named_as_test(file)
        || is_script && file.starts_with("test-") && is_in(folders, &TEST_FOLDERS)
        || is_script && TEST_FOLDERS.iter().any(|name| folders.rsplit('/').next() == Some(name))
}

/// Whether the file is a test, a benchmark or an example, or helps one.
pub fn is_beside_the_product(path: &str) -> bool {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    is_in(folders, &TEST_FOLDERS)
        || is_in(folders, &SIDE_FOLDERS)
        || is_named_as_test(file)
        || stem == "conftest"
        || last_word(stem) == Some("bench")
}

/// Whether the file lies among the tests of a Rails project, which its views do not see.
pub fn is_in_rails_tests(path: &str) -> bool {
    path.split('/').any(|folder| folder == "spec" || folder == "test")
}

/// Whether the definition is a module in which a file keeps its own tests, as in Rust.
pub fn is_test_module(definition: &Definition) -> bool {
    definition.kind == Kind::Module && matches!(definition.name, "tests" | "test")
}

/// Whether a module of this name holds tests or helps them, as `test_support` does.
pub fn is_module_beside_the_product(name: &str) -> bool {
    matches!(name.split('_').next(), Some("test" | "tests" | "testing" | "testutil" | "testutils"))
}

/// Whether a test file is named after a module, as `test_cart.py` and `CartSpec.kt` are after `cart`.
pub fn is_named_after(test_file: &Path, module: &str) -> bool {
    let stem = test_file.file_prefix().unwrap_or_default().to_string_lossy().to_lowercase();
    let module = module.trim_matches('_').to_lowercase();
    let mut bare = stem.trim_start_matches("test_");
    // The module's own name may end like a test's, as `latest` does, so each step is compared.
    while bare.trim_matches(['_', '-']) != module {
        match ["tests", "test", "spec"].iter().find_map(|ending| bare.strip_suffix(ending)) {
            Some(shorter) => bare = shorter,
            None => return false,
        }
    }
    true
}

/// Whether one of the folders in a path has one of these names, in any case.
pub fn is_in(folders: &str, names: &[&str]) -> bool {
    folders.split('/').any(|folder| names.iter().any(|name| name.eq_ignore_ascii_case(folder)))
}

fn is_named_as_test(file: &str) -> bool {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    stem.starts_with("test_")
        || stem == "tests"
        || matches!(last_word(stem), Some("test" | "tests" | "spec"))
        || file.contains(".test-")
        || stem.ends_with("Test")
        || stem.ends_with("Tests")
}

fn last_word(stem: &str) -> Option<&str> {
    stem.rsplit_once(['.', '_', '-']).map(|(_, word)| word)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("test_cart.py", "cart", true)]
    #[case("CartSpec.kt", "Cart", true)]
    #[case("cart.test.ts", "cart", true)]
    #[case("test_latest.py", "latest", true)]
    #[case("ContestTest.java", "Contest", true)]
    #[case("test_cart.py", "order", false)]
    fn a_test_file_is_named_after_its_module(
        #[case] file: &str,
        #[case] module: &str,
        #[case] expected: bool,
    ) {
        assert_eq!(super::is_named_after(file.as_ref(), module), expected);
    }
}
