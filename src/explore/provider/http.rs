//! JSON over HTTP: the only code in grove that opens a connection.

use std::error::Error as _;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::{Duration, Instant};

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Client, StatusCode, redirect};
use serde_json::Value;
use tracing::{debug, info};

use super::api_key::{API_KEY_VARIABLE, api_key, redacted};
use super::chat::Usage;
use super::{Endpoint, retry};
use crate::error::{Error, Result};
use crate::explore::trace::{Event, Trace};

const MAX_RESPONSE_BYTES: usize = 4 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A retry with less time left than this would end as a timeout, which hides that the server is busy.
const TIME_FOR_A_RETRY: Duration = Duration::from_millis(500);

/// How long a route that may not exist is retried. Some gateways answer 503 for any unknown path.
const PROBE_PATIENCE: Duration = Duration::from_secs(2);

pub struct Http<'a> {
    pub endpoint: Endpoint,
    client: Client,
    trace: &'a Trace,
    /// A busy server is asked again until then.
    deadline: Instant,
}

pub struct HttpReply {
    pub status: StatusCode,
    /// A body that is not JSON is held as one string.
    pub body: Value,
    retry_after: Option<Duration>,
}

impl<'a> Http<'a> {
    pub fn new(endpoint: Endpoint, trace: &'a Trace, deadline: Instant) -> Result<Self> {
        // This fails only if it has been done before.
        #[allow(deprecated, reason = "the other provider, aws-lc, is a large C library to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = Client::builder()
            .default_headers(authorization()?)
            // A redirect would carry the code to a host that nobody approved.
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        if endpoint.is_loopback() {
            let loopback = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
            builder = builder.no_proxy().resolve_to_addrs("localhost", &loopback);
        }
        if !endpoint.is_https() {
            // Loading the system's certificates is slow, and fails where there are none.
            builder = builder.tls_certs_only([]);
        }
        let client = builder.build().map_err(|cause| {
            Error::new(format!("cannot set up HTTP: {}", root_cause(&cause)))
                .hint("check the system's CA certificates and proxy variables")
        })?;
        Ok(Self { endpoint, client, trace, deadline })
    }

    /// Posts `body`, or without one gets the URL. A server that is busy or is loading its model
    /// is asked again while there is time, and its last reply is returned.
    pub async fn send(&self, url: &str, body: Option<&Value>) -> Result<HttpReply> {
        self.send_until(self.deadline, url, body).await
    }

    /// Gets a URL that only some servers have.
    pub async fn probe(&self, url: &str) -> Result<HttpReply> {
        let deadline = self.deadline.min(Instant::now() + PROBE_PATIENCE);
        let reply = self.send_until(deadline, url, None).await?;
        if reply.status != StatusCode::TOO_MANY_REQUESTS {
            return Ok(reply);
        }
        // A rate limit says nothing about the route, so it must not pass for its absence.
        let reply = self.send(url, None).await?;
        if reply.is_busy() { Err(self.unexpected(&reply)) } else { Ok(reply) }
    }

    async fn send_until(
        &self,
        deadline: Instant,
        url: &str,
        body: Option<&Value>,
    ) -> Result<HttpReply> {
        self.trace.record(|| Event::Request { url: url.to_owned(), body: body.cloned() });
        let started = Instant::now();
        let mut reply = self.send_once(url, body).await?;
        for retries in 0.. {
            let wait = retry::wait(retries, reply.retry_after);
            let time_left = deadline.saturating_duration_since(Instant::now());
            if !reply.is_busy() || wait > time_left.saturating_sub(TIME_FOR_A_RETRY) {
                break;
            }
            info!(status = reply.status.as_u16(), ?wait, "the model server is busy");
            tokio::time::sleep(wait).await;
            reply = self.send_once(url, body).await?;
        }
        debug!(url, took = ?started.elapsed(), "asked the model server");
        self.trace.record(|| Event::Response {
            status: reply.status.as_u16(),
            took_ms: started.elapsed().as_millis() as u64,
            tokens: Usage::of(&reply.body),
            body: reply.body.clone(),
        });
        Ok(reply)
    }

    async fn send_once(&self, url: &str, body: Option<&Value>) -> Result<HttpReply> {
        let request = match body {
            Some(body) => self.client.post(url).json(body),
            None => self.client.get(url),
        };
        let mut response = request.send().await.map_err(|cause| self.unreachable(&cause))?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|cause| self.unreachable(&cause))? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_RESPONSE_BYTES {
                return Err(self.not_a_model_server("sent a reply of more than 4 MiB"));
            }
        }
        let body = serde_json::from_slice(&bytes)
            .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        let retry_after = match response.headers().get(RETRY_AFTER).map(HeaderValue::to_str) {
            Some(Ok(header)) => retry::asked_for(header, jiff::Timestamp::now()),
            _ => None,
        };
        Ok(HttpReply { status: response.status(), body, retry_after })
    }

    fn unreachable(&self, cause: &reqwest::Error) -> Error {
        Error::new(format!("cannot reach the model server at {}: {}", self.endpoint, root_cause(cause)))
            .hint("start it (`ollama serve` or `llama-server`), or set its address with `grove-explore config`")
    }

    fn not_a_model_server(&self, what: &str) -> Error {
        Error::new(format!("the server at {} {what}", self.endpoint))
            .hint("check explore.provider and explore.base_url with `grove-explore config`")
    }

    /// The error for a reply that the caller has no use for.
    pub fn unexpected(&self, reply: &HttpReply) -> Error {
        let answered = format!("answered {}: {}", reply.status, reply.excerpt());
        let error = self.not_a_model_server(&answered);
        match reply.status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                error.hint(format!("set {API_KEY_VARIABLE} to a key that the server accepts"))
            }
            status if status.is_redirection() => {
                error.hint("redirects are not followed: set explore.base_url to the final address")
            }
            _ if reply.is_busy() => {
                let when = match reply.retry_after {
                    Some(wait) => format!("in {} s", wait.as_secs_f64().ceil()),
                    None => "later".to_owned(),
                };
                error.hint(format!(
                    "it is busy or loading for longer than this call can wait: ask again {when}"
                ))
            }
            status if status.is_server_error() => {
                error.hint("see the server's log, then ask again")
            }
            status if status.is_success() => self.not_a_model_server(&format!(
                "sent something that is not a model server's reply: {}",
                reply.excerpt()
            )),
            _ => error,
        }
    }
}

impl HttpReply {
    fn is_busy(&self) -> bool {
        matches!(self.status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE)
    }

    /// Whether this is a refusal whose reason holds one of the lower-case `phrases`.
    pub fn says(&self, phrases: &[&str]) -> bool {
        if self.status.is_success() {
            return false;
        }
        let reason = self.body.to_string().to_lowercase();
        phrases.iter().any(|phrase| reason.contains(phrase))
    }

    /// The server's own words, on one short line.
    fn excerpt(&self) -> String {
        let error = &self.body["error"];
        let reason = [&error["message"], error, &self.body["message"], &self.body]
            .into_iter()
            .find_map(Value::as_str);
        let text = reason.map_or_else(|| self.body.to_string(), str::to_owned);
        // Some servers quote the key that they refuse.
        let text = redacted(&text);
        let words: Vec<&str> = text.split_whitespace().collect();
        if words.is_empty() {
            "(no body)".into()
        } else {
            words.join(" ").chars().take(200).collect()
        }
    }
}

fn authorization() -> Result<HeaderMap> {
    let Some(key) = api_key() else { return Ok(HeaderMap::new()) };
    let mut value = HeaderValue::try_from(format!("Bearer {key}")).map_err(|_| {
        Error::new(format!("{API_KEY_VARIABLE} holds a character that HTTP does not allow"))
            .hint("set it to the key alone")
    })?;
    value.set_sensitive(true);
    Ok(HeaderMap::from_iter([(AUTHORIZATION, value)]))
}

/// reqwest's own message is "error sending request"; the last cause is "Connection refused".
fn root_cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.last().map_or_else(|| error.to_string(), ToString::to_string)
}
