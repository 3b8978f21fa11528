//! A config in which two branches have both changed the record, and nothing else is in dispute.

use super::file::{RECORD_KEY, SYNTAX};
use super::record::ProjectRecord;
use crate::host::merge;

/// Our side of the file, and theirs. `None` unless the file has conflict markers, and all of them
/// lie in `managed`.
pub(super) fn sides(bytes: &[u8]) -> Option<[Vec<u8>; 2]> {
    let [ours, theirs] = merge::sides(bytes)?;
    if ours == theirs || around_record(&ours)? != around_record(&theirs)? {
        return None;
    }
    Some([ours, theirs])
}

fn around_record(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    let span = SYNTAX.get(bytes, &[RECORD_KEY]).ok()??.span;
    Some([&bytes[..span.start], &bytes[span.end..]])
}

/// The files may have either side's content, so both count as grove's until the next apply.
pub(super) fn join(ours: &mut ProjectRecord, theirs: ProjectRecord) {
    for (path, file) in theirs {
        let own = ours.entry(path).or_insert_with(|| file.clone());
        for (name, written) in file.resources {
            let own = own.resources.entry(name).or_insert_with(|| written.clone());
            if !own.covers(&written.hash) {
                own.pending.push(written.hash);
            }
            own.own_too(&written.fields);
        }
    }
}
