//! A team's resources in the real agents and under the real Prettier, which must be on `PATH`.

mod consent;
mod http;
mod limits;
mod scripted;
mod stand_in;
mod wire;

use rstest::rstest;
use serde_json::json;

use super::{FIVE, docs, skill};
use crate::common::{CONFIG, Sandbox};
use consent::prepare;
use stand_in::StandIn;

#[rstest]
#[ignore = "needs the agent"]
fn real_agents_get_both_secrets_each_rule_once_and_the_skill(
    #[values("claude-code", "codex", "gemini", "opencode", "qwen")] agent: &str,
    #[values(true, false)] has_own_instructions: bool,
) {
    let mut project = Sandbox::new().with_team(FIVE).with("src/api/users.ts", "export {};\n");
    if has_own_instructions {
        project = project.with("AGENTS.md", "Mine.\n");
    }
    let stand_in = StandIn::start(project.path("src/api/users.ts").display().to_string());
    project.write("db-mcp", "#!/bin/sh\nprintf %s \"$DB_TOKEN\" > ../received\nexec grove serve\n");
    project.set_mode("db-mcp", 0o755);
    project.edit_json(CONFIG, |config| {
        config["servers"]["db"]["command"] = "${workspaceFolder}/db-mcp".into();
        config["servers"]["docs"] =
            json!({"url": format!("{}/mcp", stand_in.url), "headers": docs()["headers"]});
    });
    project.sh("git init -q").exits(0);
    let project = project.applied();
    let command = prepare(&project, agent, &stand_in.url, "");
    let output = project
        .sh(&format!("export DB_TOKEN=first-secret DOCS_TOKEN=second-secret; {command} hi"))
        .all();

    let heard = stand_in.heard.lock().unwrap();
    assert!(project.has("../received") && !heard.turns.is_empty(), "{output}");
    assert_eq!(project.read("../received"), "first-secret");
    assert_eq!(
        heard.authorizations.first().map(String::as_str),
        Some("Bearer second-secret"),
        "{output}"
    );
    assert_eq!(project.files_with("-secret"), [""; 0]);

    let (first, last) = (&heard.turns[0], &heard.turns[heard.turns.len() - 1]);
    let times = |turn: &str, text: &str| turn.matches(text).count();
    assert_eq!([times(first, "Name things after"), times(last, "Name things after")], [1, 1]);
    let (scoped, pointers) = ("Every handler checks", times(first, "read `.grove/rules/api.md`"));
    assert_eq!(times(first, scoped), 0);
    match agent {
        "claude-code" | "qwen" => assert!(times(last, scoped) == 1 && pointers <= 1, "{output}"),
        _ => assert_eq!(pointers, 1),
    }
    // Codex lists a skill by its path alone.
    assert!(first.contains("Use it to release") || first.contains("release/SKILL.md"));
    project.assert_converged();
}

const UNTIDY: &str = "Title
=====
* one *two* __three__ a_b 2 * 3, in src/**/*.ts and lib/**/*.js and a line that is long enough to be wrapped somewhere
    + deep

* [ ] a [link](<https://a.example> 'title') and <https://b.example>

1) a
1) b

|a|b|
|-|:-:|
|1|`2`|

***
> quoted
lazily

~~~ts
interface A {a:'b'|'c', d?:number}
const f = async x => { return (await g(x,)) && h || i }
~~~

```json
{\"a\":[1,2,],'b':1}
```

```css
A{color:#FFF;margin:.50em}
```

```yaml
a:   ['b',   c]   # why
d:
    - e
```

```python
if a:
    b( 'c' )
```
";

#[rstest]
#[ignore = "needs prettier"]
fn real_prettier_causes_no_drift_in_rules_or_skills(
    #[values(".", ".grove", "AGENTS.md .claude .agents")] files: &str,
    #[values("", "--prose-wrap always --use-tabs --single-quote --no-semi")] options: &str,
) {
    let project = Sandbox::new()
        .with_team(&format!("{FIVE},cursor,kiro"))
        .with(".grove/rules/style.md", UNTIDY)
        .with(".grove/rules/api.md", format!("---\npaths:   ['a/**',   b]\n---\n{UNTIDY}"))
        .with(
            ".grove/skills/release/SKILL.md",
            skill("release").replace("Use it to release.", "  'Use it.'") + "\n" + UNTIDY,
        )
        .applied();
    let before = project.files();
    project.sh(&format!("prettier --write {options} {files}")).exits(0);
    assert_ne!(project.files(), before);
    // New code in a source goes to the copies that Prettier has skipped, and then all is settled.
    if files.starts_with('.') {
        project.ok("apply");
        project.sh(&format!("prettier --write {options} {files}")).exits(0);
    }
    assert!(project.backups().is_empty());
    project.assert_converged();
}
