//! The keys and words that both writing and reading an entry go by.

/// The keys in which Codex takes the names of variables.
pub(super) const PASSED_VARIABLES: &str = "env_vars";

pub(super) const BEARER_VARIABLE: &str = "bearer_token_env_var";

pub(super) const HEADER_VARIABLES: &str = "env_http_headers";

pub(super) const AUTHORIZATION: &str = "Authorization";

pub(super) const BEARER: &str = "Bearer ";
