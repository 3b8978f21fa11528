//! Calls from an agent, which must be answered in time even if a project's first scan takes minutes.

use std::sync::Arc;

use tokio::sync::Mutex;

use super::{Answer, Clock, StepListener, checked, index_search, off_thread, refine};
use crate::code::Project;
use crate::error::{Error, Result};

/// Lets a server's calls use the index in turn. A scan that outlasts its call goes on, and the
/// next call waits for it and does not parse the same files again.
#[derive(Default)]
pub struct CallQueue {
    index: Arc<Mutex<()>>,
}

impl CallQueue {
    /// [`super::ask`], with a time limit that covers the scan too.
    pub async fn ask(
        &self,
        project: Project,
        question: &str,
        progress: StepListener<'_>,
    ) -> Result<Answer> {
        let (clock, wrong_limit) = Clock::for_server();
        let question = checked(question)?;
        let search = index_search(project, question);
        let search_in_turn = async {
            let turn = Arc::clone(&self.index).lock_owned().await;
            off_thread(move || {
                // The turn ends with the scan, which may be long after the call.
                let _turn = turn;
                search()
            })
            .await?
        };
        let Ok(found) = tokio::time::timeout_at(clock.deadline().into(), search_in_turn).await
        else {
            let seconds = clock.limit.as_secs();
            return Err(Error::new(format!("the project is still being indexed after {seconds} s"))
                .hint("indexing goes on and is needed only once: ask again shortly, and search by other means meanwhile"));
        };
        let (project, answer) = found?;
        Ok(refine(project, question, answer, wrong_limit.map_or(Ok(clock), Err), progress).await)
    }
}
