//! Whether the project's own grammars are trusted, and work.

use std::path::Path;

use super::{Finding, Health};
use crate::code::grammars::Grammars;

pub fn examine(root: &Path) -> Vec<Finding> {
    let mut findings = Vec::new();
    for folder in Grammars::of(root).folders {
        let review = match folder.review() {
            Ok(review) => review,
            Err(error) => {
                findings.push(Finding::of("grammar", Err(error)));
                continue;
            }
        };
        for grammar in folder.declared.iter().flatten() {
            let works = |_| format!("{} in {} is trusted, and loads", grammar.name, folder.path);
            let finding = Finding::of("grammar", folder.language(grammar).map(works));
            if !review.is_trusted {
                // To withhold trust is the user's right, and it concerns the whole folder.
                findings.push(Finding { status: Health::Warning, ..finding });
                break;
            }
            findings.push(finding);
        }
    }
    findings
}
