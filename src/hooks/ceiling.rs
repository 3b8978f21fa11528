//! Around each tool: whether the calling agent has passed its token ceiling, and what it is told then.

use std::fs::File;

use indicatif::HumanCount;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tracing::{debug, info};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::call::HookCall;
use super::memory::CeilingMemory;
use super::transcript::{self, TokenTally};
use crate::config::controls::{HookKind, Hooks, Protocol};
use crate::text::one_line;

const REASON: &str = "token_limit_exceeded";
/// A refusal leaves the agent its turn, in which to hand over. One that goes on calling tools in
/// more answers than this is ended, where its program can do that.
const REFUSED_ANSWERS: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
struct CeilingState {
    tally: TokenTally,
    judge: CeilingJudge,
}

/// What holds for one agent while the config stays the same.
#[derive(Default, Serialize, Deserialize)]
struct CeilingJudge {
    /// A hash of the config and the role. Parsing a large config would cost more than all the rest.
    basis: u64,
    ceiling: Option<u64>,
    stops: bool,
    /// The count at the last reply, and how many answers have had one.
    replied_at: u64,
    replies: u32,
}

pub fn reply(kind: HookKind, hooks: &Hooks, call: &HookCall) -> Option<Value> {
    let (protocol, project) = (hooks.protocol, call.project(hooks.protocol)?);
    let path = transcript::path_of(protocol, call)?;
    // Opening a FIFO would wait for a writer.
    if !path.is_file() {
        info!(?path, "no reply, since the transcript is no regular file");
        return None;
    }
    let memory = CeilingMemory::of(&path);
    let CeilingState { mut tally, mut judge } = memory.recall().unwrap_or_default();
    let has_grown = tally.catch_up(protocol, &File::open(&path).ok()?).ok()?;

    // Qwen Code gives no type, but starts a sub-agent's id with it.
    let from_id = call.agent_id.as_ref().and_then(|id| Some(id.rsplit_once('-')?.0));
    let role = match (call.agent_type.as_deref(), protocol) {
        (None, Protocol::Qwen) => tally.role.as_deref().or(from_id),
        (role, _) => role,
    };
    let basis = xxh3_64_with_seed(&project.config, xxh3_64(role.unwrap_or_default().as_bytes()));
    if judge.basis != basis || !has_grown {
        let limits = project.limits();
        let (ceiling, stops) = (limits.ceiling_for(role), limits.stops_at_ceiling());
        judge = CeilingJudge { basis, ceiling, stops, ..CeilingJudge::default() };
    }
    debug!(tokens = tally.tokens, ceiling = judge.ceiling, role, "counted");
    let speaker = if judge.stops { HookKind::Ceiling } else { hooks.reporter() };
    let reply = if kind == speaker { judge.reply_to(hooks, tally.tokens, role) } else { None };
    memory.keep(&CeilingState { tally, judge });
    reply
}

impl CeilingJudge {
    fn reply_to(&mut self, hooks: &Hooks, tokens: u64, role: Option<&str>) -> Option<Value> {
        let ceiling = self.ceiling?;
        if tokens <= ceiling {
            return None;
        }
        let before = std::mem::replace(&mut self.replied_at, tokens);
        self.replies += u32::from(before != tokens);
        let who =
            role.map_or("this agent".into(), |role| format!("the agent `{}`", one_line(role)));
        let (used, allowed) = (HumanCount(tokens), HumanCount(ceiling));
        let fact = format!("{REASON}: {who} has used {used} tokens, and its ceiling is {allowed}.");
        if self.stops {
            return Some(refusal(hooks, &fact, self.replies > REFUSED_ANSWERS));
        }
        // A report comes once for each multiple of the ceiling, and not before every tool.
        if before > 0 && before / ceiling.max(1) == tokens / ceiling.max(1) {
            return None;
        }
        Some(report(hooks, &format!("{fact} It goes on, since limits.safety.autoRotate is false.")))
    }
}

fn refusal(hooks: &Hooks, fact: &str, is_final: bool) -> Value {
    let for_agent = format!(
        "{fact} Call no more tools. Hand over in your reply: what is done, what is left, and what the next agent must know. Say that a new conversation goes on from there."
    );
    let for_person =
        format!("{fact} It is stopped. Start a new conversation, and go on from its hand-over.");
    let mut reply = match hooks.protocol {
        Protocol::Gemini => json!({"decision": "deny", "reason": for_agent}),
        _ => json!({"hookSpecificOutput": {
            "hookEventName": hooks.before_tool,
            "permissionDecision": "deny",
            "permissionDecisionReason": for_agent,
        }}),
    };
    // Codex takes `continue` for a failure of the hook, and then runs the tool.
    if is_final && matches!(hooks.protocol, Protocol::ClaudeCode | Protocol::Gemini) {
        reply["continue"] = false.into();
        reply["stopReason"] = json!(for_person);
    }
    reply["systemMessage"] = for_person.into();
    reply
}

fn report(hooks: &Hooks, text: &str) -> Value {
    let mut reply = json!({});
    // Qwen Code shows no such message, so its model is asked to pass it on.
    if hooks.reporter() == HookKind::Report {
        reply = hooks.context_after_tool(&format!("{text} Mention this in your next reply."));
    }
    reply["systemMessage"] = text.into();
    reply
}
