//! Counting one agent's tokens in its transcript, without cache reads.
//!
//! A transcript is JSON Lines that only grow, so a [`TokenTally`] reads each line once. A line that
//! cannot be read counts for nothing.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use memchr::memmem;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::call::HookCall;
use crate::config::controls::Protocol;
use crate::host::lines;

/// A longer line is passed over, which bounds the memory that a count takes.
const MAX_LINE_BYTES: u64 = 32 << 20;
/// A last line without its end may still be growing. Up to this size it is read again next time.
const MAX_OPEN_LINE_BYTES: usize = 1 << 20;
/// An answer is written again as it goes on. Remembering all would make each call slower than the last.
const REMEMBERED_ANSWERS: usize = 512;
const SAMPLE_BYTES: u64 = 512;

#[derive(Default, Serialize, Deserialize)]
pub struct TokenTally {
    pub tokens: u64,
    /// The sub-agent's type, where only its transcript tells that.
    pub role: Option<String>,
    /// Where the next line starts.
    offset: u64,
    /// Of the bytes at the start and before `offset`. It tells a file that grew from another file.
    fingerprint: u64,
    /// The last answers, by a hash of their ids, with the tokens counted for each.
    answers: Vec<(u64, u64)>,
}

/// What one line says.
enum LineUsage {
    Answer { id: Option<String>, tokens: u64, role: Option<String> },
    Total(u64),
}

/// The transcript of the agent that makes the call. Only Codex names a sub-agent's own.
pub fn path_of(protocol: Protocol, call: &HookCall) -> Option<PathBuf> {
    let path = call.transcript_path.clone()?;
    let Some(id) = &call.agent_id else { return Some(path) };
    let safe = id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let name = format!("agent-{safe}.jsonl");
    Some(match protocol {
        Protocol::ClaudeCode => path.with_extension("").join("subagents").join(name),
        Protocol::Qwen => {
            path.parent()?.parent()?.join("subagents").join(path.file_stem()?).join(name)
        }
        Protocol::Codex | Protocol::Gemini => path,
    })
}

impl TokenTally {
    /// Counts what the file has gained. Returns false if it had to start again, since the file is another.
    pub fn catch_up(&mut self, protocol: Protocol, mut file: &File) -> io::Result<bool> {
        let has_grown = self.offset == 0 || fingerprint(file, self.offset)? == self.fingerprint;
        if !has_grown {
            *self = Self::default();
        }
        file.seek(SeekFrom::Start(self.offset))?;
        let mut positions: FxHashMap<_, _> =
            self.answers.iter().enumerate().map(|(at, (id, _))| (*id, at)).collect();
        let (mut reader, mut line) = (BufReader::with_capacity(64 << 10, file), Vec::new());
        while (&mut reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
            let usage = usage_in(protocol, lines::body(&line));
            if line.ends_with(b"\n") || usage.is_some() || line.len() > MAX_OPEN_LINE_BYTES {
                self.offset += line.len() as u64;
            } else {
                break;
            }
            self.add(usage, &mut positions);
            line.clear();
        }
        self.answers.drain(..self.answers.len().saturating_sub(REMEMBERED_ANSWERS));
        self.fingerprint = fingerprint(file, self.offset)?;
        Ok(has_grown)
    }

    fn add(&mut self, usage: Option<LineUsage>, positions: &mut FxHashMap<u64, usize>) {
        match usage {
            None => {}
            Some(LineUsage::Total(tokens)) => self.tokens = tokens,
            Some(LineUsage::Answer { id, tokens, role }) => {
                let mut counted = 0;
                if let Some(id) = id.map(|id| xxh3_64(id.as_bytes())) {
                    let at = *positions.entry(id).or_insert(self.answers.len());
                    if at == self.answers.len() {
                        self.answers.push((id, 0));
                    }
                    counted = self.answers[at].1;
                    self.answers[at].1 = counted.max(tokens);
                }
                self.tokens = self.tokens.saturating_add(tokens.saturating_sub(counted));
                self.role = role.or(self.role.take());
            }
        }
    }
}

fn fingerprint(mut file: &File, offset: u64) -> io::Result<u64> {
    let mut sample = Vec::with_capacity(4 * SAMPLE_BYTES as usize);
    for start in [0, offset.saturating_sub(SAMPLE_BYTES)] {
        file.seek(SeekFrom::Start(start))?;
        file.take(SAMPLE_BYTES.min(offset)).read_to_end(&mut sample)?;
    }
    Ok(xxh3_64(&sample))
}

// Each format has only the fields that matter. Any other, such as a tool's output, is skipped unbuilt.

#[derive(Deserialize)]
struct ClaudeLine {
    message: Message,
}

#[derive(Deserialize)]
struct CodexLine {
    payload: Payload,
}

#[derive(Deserialize)]
struct GeminiLine {
    id: Option<String>,
    tokens: Counts,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct QwenLine {
    #[serde(rename = "type")]
    kind: String,
    uuid: Option<String>,
    agent_name: Option<String>,
    usage_metadata: Counts,
}

#[derive(Deserialize)]
struct Message {
    id: Option<String>,
    usage: Counts,
}

#[derive(Deserialize)]
struct Payload {
    thread_token_usage: Counts,
}

#[derive(Deserialize)]
struct Counts {
    #[serde(alias = "total_tokens", alias = "totalTokenCount")]
    total: Option<u64>,
    /// Cache reads that are part of the total.
    #[serde(alias = "cached_input_tokens", alias = "cachedContentTokenCount")]
    cached: Option<u64>,
    /// Claude Code has no total, and gives cache reads beside these three.
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Counts {
    fn total_without_cache_reads(&self) -> Option<u64> {
        Some(self.total?.saturating_sub(self.cached.unwrap_or(0)))
    }

    fn sum_of_parts(&self) -> u64 {
        let parts = [self.input_tokens, self.cache_creation_input_tokens, self.output_tokens];
        parts.into_iter().flatten().fold(0, u64::saturating_add)
    }
}

fn usage_in(protocol: Protocol, line: &[u8]) -> Option<LineUsage> {
    Some(match protocol {
        Protocol::ClaudeCode => {
            let ClaudeLine { message } = parse(line, "\"usage\"")?;
            LineUsage::Answer { id: message.id, tokens: message.usage.sum_of_parts(), role: None }
        }
        Protocol::Codex => {
            let CodexLine { payload } = parse(line, "\"thread_token_usage\"")?;
            LineUsage::Total(payload.thread_token_usage.total_without_cache_reads()?)
        }
        Protocol::Gemini => {
            let GeminiLine { id, tokens } = parse(line, "\"tokens\"")?;
            LineUsage::Answer { id, tokens: tokens.total_without_cache_reads()?, role: None }
        }
        Protocol::Qwen => {
            let QwenLine { kind, uuid, agent_name, usage_metadata } =
                parse(line, "\"usageMetadata\"")?;
            if kind != "assistant" {
                return None;
            }
            LineUsage::Answer {
                id: uuid,
                tokens: usage_metadata.total_without_cache_reads()?,
                role: agent_name,
            }
        }
    })
}

/// Most of a transcript is the output of tools, so a line without this `key` is not even parsed.
fn parse<Line: DeserializeOwned>(line: &[u8], key: &str) -> Option<Line> {
    memmem::find(line, key.as_bytes())?;
    serde_json::from_slice(line).ok()
}
