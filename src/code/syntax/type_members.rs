//! What Oxc lets pass and TypeScript does not: two members of a type with nothing between them.
//! That is how `name string`, with its colon missing, reads.

use oxc_ast::ast::{Program, TSSignature};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

/// The offset of each member that lacks a separator before it.
pub fn unseparated(program: &Program) -> Vec<usize> {
    let mut finder = Finder { text: program.source_text, found: Vec::new() };
    finder.visit_program(program);
    finder.found
}

struct Finder<'a> {
    text: &'a str,
    found: Vec<usize>,
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_ts_signatures(&mut self, members: &oxc_allocator::Vec<'a, TSSignature<'a>>) {
        for pair in members.windows(2) {
            let (end, start) = (pair[0].span().end as usize, pair[1].span().start as usize);
            // A member's separator is its last byte.
            let between =
                self.text.as_bytes().get(end.saturating_sub(1)..start).unwrap_or_default();
            if !between.iter().any(|byte| b";,\n\r".contains(byte)) {
                self.found.push(start);
            }
        }
        walk::walk_ts_signatures(self, members);
    }
}
