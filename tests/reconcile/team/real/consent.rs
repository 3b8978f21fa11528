//! The user's side of each real agent.

use serde_json::json;

use crate::common::Sandbox;

/// Gives the agent its user's consent and a model at `url`. Returns the command, with
/// these `options`, that lacks only the prompt.
pub fn prepare(project: &Sandbox, agent: &str, url: &str, options: &str) -> String {
    let root = project.root().canonicalize().unwrap().display().to_string();
    let in_home = |path: &str, text: String| project.write(&format!("../home/{path}"), text);
    match agent {
        "claude-code" => {
            in_home(
                ".claude/settings.json",
                json!({"enableAllProjectMcpServers": true}).to_string(),
            );
            format!(
                "ANTHROPIC_BASE_URL={url} ANTHROPIC_API_KEY=none MCP_CONNECTION_NONBLOCKING=0 CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 claude {options} -p"
            )
        }
        "codex" => {
            let provider =
                format!("model_providers.own = {{ name = 'own', base_url = '{url}/v1' }}");
            let trust = format!("projects.{}.trust_level = 'trusted'", json!(root));
            in_home(
                ".codex/config.toml",
                format!("model = 'm'\nmodel_provider = 'own'\n{provider}\n{trust}\n"),
            );
            format!("codex exec {options}")
        }
        "gemini" => {
            in_home(".gemini/trustedFolders.json", json!({root: "TRUST_FOLDER"}).to_string());
            let settings = json!({"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}});
            in_home(".gemini/settings.json", settings.to_string());
            format!(
                "GOOGLE_GEMINI_BASE_URL={url} GEMINI_API_KEY=none gemini -m gemini-2.5-pro {options} -p"
            )
        }
        "opencode" => {
            let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": format!("{url}/v1")}, "models": {"m": {"limit": {"context": 200_000, "output": 8_000}}}});
            in_home(
                ".config/opencode/opencode.json",
                json!({"provider": {"own": provider}}).to_string(),
            );
            format!("npm_config_offline=true opencode run -m own/m {options}")
        }
        _ => {
            in_home(
                ".qwen/settings.json",
                json!({"privacy": {"usageStatisticsEnabled": false}}).to_string(),
            );
            format!(
                "qwen mcp approve --all; OPENAI_BASE_URL={url}/qwen/v1 OPENAI_API_KEY=none OPENAI_MODEL=m QWEN_CODE_LEGACY_MCP_BLOCKING=1 qwen --auth-type openai {options} -p"
            )
        }
    }
}
