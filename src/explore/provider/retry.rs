//! How long to wait before asking a busy server again.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(4);

/// The wait after `retries` earlier retries. It grows, and is never less than the server asked for.
pub fn wait(retries: u32, asked_for: Option<Duration>) -> Duration {
    let growing = FIRST_WAIT.saturating_mul(2u32.saturating_pow(retries)).min(LONGEST_WAIT);
    growing.max(asked_for.unwrap_or_default())
}

/// Reads a `Retry-After` header, which holds seconds or a date.
pub fn asked_for(header: &str, now: Timestamp) -> Option<Duration> {
    if let Ok(seconds) = header.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = DateTimeParser::new().parse_timestamp(header).ok()?;
    date.duration_since(now).try_into().ok()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("7", Some(7000))]
    #[case("1.5", Some(1500))]
    #[case("Thu, 01 Jan 1970 00:01:30 GMT", Some(30_000))]
    #[case("Thu, 01 Jan 1970 00:00:30 GMT", None)]
    #[case("-1", None)]
    #[case("NaN", None)]
    #[case("soon", None)]
    fn retry_after_holds_seconds_or_a_date(#[case] header: &str, #[case] millis: Option<u64>) {
        let now = Timestamp::from_second(60).unwrap();
        assert_eq!(asked_for(header, now), millis.map(Duration::from_millis));
    }

    #[test]
    fn the_wait_grows_to_a_ceiling_that_only_the_server_can_raise() {
        let millis =
            [0, 1, 2, 9, 99].map(|retries| wait(retries, Some(Duration::ZERO)).as_millis());
        assert_eq!(millis, [250, 500, 1000, 4000, 4000]);
        assert_eq!(wait(0, Some(Duration::from_secs(9))).as_secs(), 9);
    }
}
