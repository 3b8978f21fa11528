//! The facts of a listing's files, each loaded when a search first needs it.

use std::cell::OnceCell;

use self_cell::self_cell;

use crate::code::cache::{FACTS, OpenStore};
use crate::code::{Facts, Listing, Project, Wanted};

self_cell!(
    struct Loaded {
        owner: Vec<u8>,
        #[covariant]
        dependent: Facts,
    }
);

/// Files are known by their positions in the listing.
pub struct Files<'a> {
    store: OpenStore<'a>,
    pub listing: &'a Listing,
    loaded: Vec<OnceCell<Loaded>>,
}

impl<'a> Files<'a> {
    pub fn new(project: &'a Project, listing: &'a Listing) -> Self {
        Self {
            store: FACTS.open(project, listing),
            listing,
            loaded: listing.files.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// A file that is skipped has no facts.
    pub fn facts(&self, file: usize) -> &Facts<'_> {
        if self.loaded[file].get().is_none() {
            self.load(&[file], Wanted::All);
        }
        self.loaded[file].get_or_init(|| decode(Vec::new())).borrow_dependent()
    }

    /// Loads those of `files` that are wanted, and returns them.
    pub fn load(&self, files: &[usize], wanted: Wanted) -> Vec<usize> {
        let probe = wanted.probe();
        let load = |file: &usize| {
            let record = self.store.record(&self.listing.files[*file], wanted, &probe).ok()??;
            Some((*file, record))
        };
        let mut loaded = Vec::new();
        for (file, record) in files.iter().filter_map(load) {
            self.loaded[file].get_or_init(|| decode(record));
            loaded.push(file);
        }
        loaded
    }
}

fn decode(record: Vec<u8>) -> Loaded {
    Loaded::new(record, |bytes| postcard::from_bytes(bytes).unwrap_or_default())
}
