//! Running the steps of a call, and telling of them.

use crate::error::{Error, Result};

/// Hears what a call is doing, in a few words.
pub type StepListener<'a> = &'a (dyn Fn(&str) + Sync);

/// Runs work that reads files where it cannot hold up a time limit or a cancellation.
pub(super) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|cause| Error::new(format!("the search stopped: {cause}")))
}
