//! A config in which two branches have both changed the record, and nothing else is in dispute.

use super::record::Record;
use super::{Config, RECORD_KEY, SYNTAX};
use crate::host::merge;

/// Our side of the file, with what either side has on record. `None` unless the file has conflict
/// markers, and all of them lie in `managed`.
pub(super) fn resolve(bytes: &[u8]) -> Option<Config> {
    let [ours, theirs] = merge::sides(bytes)?;
    if ours == theirs || around_record(&ours)? != around_record(&theirs)? {
        return None;
    }
    let mut config = Config::parse_whole(&ours).ok()?;
    join(config.record.as_mut()?, Config::parse_whole(&theirs).ok()?.record?);
    Some(Config { our_side: Some(ours), ..config })
}

fn around_record(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    let span = SYNTAX.get(bytes, &[RECORD_KEY]).ok()??.span;
    Some([&bytes[..span.start], &bytes[span.end..]])
}

/// The files may have either side's content, so both count as grove's until the next apply.
fn join(ours: &mut Record, theirs: Record) {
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
