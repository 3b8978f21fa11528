//! Messages as lines on standard input and output. rmcp's own transport leaves a line that it
//! cannot parse unanswered, and does not tell a running call that the input has ended.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::Serialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Stdin, Stdout};
use tokio::sync::{Mutex, watch};

use super::incoming::{self, Incoming, MAX_LINE_BYTES};

const READ_STEP_BYTES: u64 = 64 << 10;

/// How long an exit waits for a client to read the last reply.
const LAST_WRITE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct StdioTransport {
    input: BufReader<Stdin>,
    /// The line so far. It lives here because rmcp drops `receive` whenever it has other work.
    line: Vec<u8>,
    input_has_ended: watch::Sender<bool>,
    output: Arc<Mutex<Stdout>>,
}

impl StdioTransport {
    pub fn new(input_has_ended: watch::Sender<bool>) -> Self {
        Self {
            input: BufReader::new(tokio::io::stdin()),
            line: Vec::new(),
            input_has_ended,
            output: Arc::new(Mutex::new(tokio::io::stdout())),
        }
    }

    /// Of a line that is over the limit, only enough is kept to show that it is.
    async fn next_line(&mut self) -> Option<Vec<u8>> {
        loop {
            let mut step = (&mut self.input).take(READ_STEP_BYTES);
            let is_at_end = !matches!(step.read_until(b'\n', &mut self.line).await, Ok(1..));
            if is_at_end && self.line.is_empty() {
                return None;
            }
            if is_at_end || self.line.ends_with(b"\n") {
                return Some(std::mem::take(&mut self.line));
            }
            self.line.truncate(MAX_LINE_BYTES + 1);
        }
    }
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        write_line(Arc::clone(&self.output), message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(line) = self.next_line().await {
            match incoming::read(&line) {
                Incoming::Message(message) => return Some(*message),
                Incoming::Refused(reply) => {
                    // As a task of its own, the write survives when this future is dropped.
                    let _ = tokio::spawn(write_line(Arc::clone(&self.output), reply)).await;
                }
                Incoming::Ignored => {}
            }
        }
        self.input_has_ended.send_replace(true);
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        let flush = async { self.output.lock().await.flush().await };
        tokio::time::timeout(LAST_WRITE_TIMEOUT, flush).await?
    }
}

async fn write_line(output: Arc<Mutex<Stdout>>, message: impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(&message)?;
    line.push(b'\n');
    let mut output = output.lock().await;
    output.write_all(&line).await?;
    output.flush().await
}
