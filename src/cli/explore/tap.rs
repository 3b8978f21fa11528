//! `grove-explore tap`.

use std::time::Duration;

use clap::Args;
use serde_json::Value;

use crate::cli::shell;
use crate::code::excerpt;
use crate::error::Result;
use crate::explore::trace::{self, Event, TraceLine};
use crate::project;
use crate::text::{count, printable};

const FOLLOW_INTERVAL: Duration = Duration::from_millis(200);

const EXAMPLES: &str = "\
Examples:
  grove config set explore.tap true    # start recording
  grove-explore tap --follow
  grove-explore tap --json | jq 'select(.event == \"request\") | .body'";

/// Print the recorded calls, oldest first; with --json, every event in full, one to a line
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Tap {
    /// Keep printing as calls are made
    #[arg(short, long)]
    follow: bool,
}

impl Tap {
    pub fn run(self, json: bool) -> Result<()> {
        let mut tap = trace::TraceReader::new(&project::current_root()?);
        let mut is_first_look = true;
        loop {
            let mut is_empty = true;
            tap.read_new(|line| {
                is_empty = false;
                match line {
                    Ok(line) if json => shell::print(&format!("{}\n", serde_json::json!(line))),
                    Ok(line) => shell::print(&printable(&summary(&line))),
                    Err(error) => {
                        shell::warn(&error.message);
                        Ok(())
                    }
                }
            })?;
            if is_empty && is_first_look {
                shell::note(
                    "no traces yet; calls are recorded after `grove config set explore.tap true`",
                );
            }
            if !self.follow {
                return Ok(());
            }
            is_first_look = false;
            std::thread::sleep(FOLLOW_INTERVAL);
        }
    }
}

fn summary(line: &TraceLine) -> String {
    let what = match &line.event {
        Event::Start { question, model, .. } => {
            return format!("{}  {model}  {}\n", line.call, one_line(question));
        }
        Event::Request { url, .. } => format!("request   {url}"),
        Event::Response { status, took_ms, tokens, body } => {
            let said = ["/message/content", "/choices/0/message/content"]
                .iter()
                .find_map(|at| body.pointer(at));
            let said = one_line(said.and_then(Value::as_str).unwrap_or_default());
            let cost = if tokens.prompt > 0 {
                format!(", {} + {} tokens", tokens.prompt, tokens.reply)
            } else {
                String::new()
            };
            format!("response  {status} in {took_ms} ms{cost}  {said}")
        }
        Event::Tool { name, arguments, took_ms, result } => {
            let lines = count(result.lines().count(), "line");
            format!(
                "tool      {name} {} gave {lines} in {took_ms} ms",
                one_line(&arguments.to_string())
            )
        }
        Event::End { error: Some(error), .. } => format!("failed    {}", one_line(error)),
        Event::End { source, locations, .. } => {
            let best = locations.first().map_or("", String::as_str);
            format!("answer    {} from the {source}  {best}", count(locations.len(), "location"))
        }
    };
    format!("{:>8.2} s  {}\n", line.at_ms as f64 / 1000.0, what.trim_end())
}

fn one_line(text: &str) -> String {
    excerpt(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}
