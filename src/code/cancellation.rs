//! Stopping the work on a question whose answer nobody waits for.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

/// A flag that the asker raises. The default one is never raised.
#[derive(Clone, Default)]
pub struct Cancellation(pub(super) Option<Arc<AtomicBool>>);

impl Cancellation {
    pub fn is_requested(&self) -> bool {
        self.0.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::new("the call was cancelled")) } else { Ok(()) }
    }
}
