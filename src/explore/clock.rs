//! How long a call may take.

use std::time::{Duration, Instant};

use crate::error::{Error, Result};

pub const LIMIT_VARIABLE: &str = "GROVE_EXPLORE_TIMEOUT";

/// A little under 90 s, so that the whole call is over by then.
const COMMAND_LIMIT: Duration = Duration::from_secs(88);

/// Zed and Roo Code give up on a tool after 60 s, whatever progress it reports.
const SERVER_LIMIT: Duration = Duration::from_secs(50);

/// A time limit that has begun to run.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pub started: Instant,
    pub limit: Duration,
}

impl Clock {
    /// For `ask`, where a person waits. It starts once the index has answered.
    pub fn for_command() -> Result<Self> {
        Ok(Self::start(chosen_limit()?.unwrap_or(COMMAND_LIMIT)))
    }

    /// For `serve`, where an agent waits. It starts with the call, so the scan counts.
    /// A wrong variable comes back beside a clock, since the index can answer all the same.
    pub fn for_server() -> (Self, Option<Error>) {
        match chosen_limit() {
            Ok(limit) => (Self::start(limit.unwrap_or(SERVER_LIMIT)), None),
            Err(error) => (Self::start(SERVER_LIMIT), Some(error)),
        }
    }

    fn start(limit: Duration) -> Self {
        Self { started: Instant::now(), limit }
    }

    pub fn deadline(&self) -> Instant {
        self.started + self.limit
    }
}

fn chosen_limit() -> Result<Option<Duration>> {
    let Ok(text) = std::env::var(LIMIT_VARIABLE) else { return Ok(None) };
    match text.trim().parse() {
        Ok(seconds @ 1..=3600) => Ok(Some(Duration::from_secs(seconds))),
        _ => Err(Error::new(format!(
            "{LIMIT_VARIABLE} is `{text}`, not a number of seconds from 1 to 3600"
        ))
        .hint("correct it or unset it")),
    }
}
