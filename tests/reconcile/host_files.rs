//! Files as people really keep them: changed by one insertion and restored exactly, or clearly refused.

use std::fs;

use rstest::rstest;

use crate::common::{Sandbox, assert_one_insertion};

const CODEX: &str = ".codex/config.toml";
const ZED: &str = ".zed/settings.json";

#[rstest]
#[case::empty("CLAUDE.md", b"")]
#[case::only_a_line_end("CLAUDE.md", b"\n")]
#[case::no_final_line_end("CLAUDE.md", b"# Notes")]
#[case::blank_tail("CLAUDE.md", b"# Notes\n\n\n")]
#[case::crlf_and_bom("CLAUDE.md", b"\xef\xbb\xbf# Notes\r\n\r\ntext\r\n")]
#[case::latin_1("CLAUDE.md", b"caf\xe9\n```\n\xe9\n```\n")]
#[case::only_an_import("CLAUDE.md", b"@docs/rules.md\n")]
#[case::quoted_markers("CLAUDE.md", b"Grove writes <!-- grove:start --> here.\n\n````md\n```\n<!-- grove:start -->\n````\n\n    <!-- grove:end -->\n")]
#[case::markers_in_a_listed_fence(
    "CLAUDE.md",
    b"- a\n  ~~~\n  <!-- grove:start -->\n  <!-- grove:end -->\n  ~~~\n"
)]
#[case::empty_json(".mcp.json", b"")]
#[case::empty_object(".mcp.json", b"{}")]
#[case::no_servers(".mcp.json", b"{\n  \"mcpServers\": {}\n}\n")]
#[case::spread_braces(".mcp.json", b"{\n  \"mcpServers\": {\n  }\n}\n")]
#[case::minified(".mcp.json", br#"{"mcpServers":{"a":{"url":"x"}},"n":1e3}"#)]
#[case::tabs_crlf_bom(
    ".mcp.json",
    b"\xef\xbb\xbf{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {}\r\n\t}\r\n}"
)]
#[case::header_comment(ZED, b"// mine\n{\n  \"a\": 1 // about a\n}\n")]
#[case::only_a_comment(ZED, b"// mine")]
#[case::comment_in_empty_object(
    ZED,
    b"{\n  \"context_servers\": { // none yet\n    // \"a\": {}\n  }\n}"
)]
#[case::trailing_commas("opencode.jsonc", b"{\n    \"a\": {},\n}")]
#[case::toml_tables(CODEX, b"# mine\n[mcp_servers.a]\ncommand = \"a\"\n# end\n")]
#[case::toml_crlf_bom_no_final_line_end(CODEX, b"\xef\xbb\xbfmodel = \"m\"\r\n[x]\r\ny = 1")]
#[case::toml_inline(CODEX, b"mcp_servers = { a = { command = \"a\" } } # mine\n")]
#[case::toml_inline_with_bom(CODEX, b"\xef\xbb\xbfmcp_servers = { a.command = \"a\" }\n")]
#[case::toml_empty_inline(CODEX, b"mcp_servers = { }\n")]
#[case::toml_inline_on_lines(CODEX, b"mcp_servers = {\n  a = {}, # mine\n}\n")]
#[case::toml_dotted(CODEX, b"mcp_servers.a.command = \"a\"\n\n[other]\n")]
#[case::toml_bare_header(CODEX, b"[mcp_servers]\n")]
fn a_file_gets_one_insertion_and_is_restored(#[case] path: &str, #[case] original: &[u8]) {
    let project = Sandbox::new().with(path, original);
    let before = project.files();
    for mode in ["mcp", "mcp-llm"] {
        project.ok(&format!("init --as {mode}"));
        assert_one_insertion(original, &fs::read(project.path(path)).unwrap());
        project.assert_converged();
    }
    project.ok("destroy --yes");
    assert_eq!(project.files(), before);
}

#[rstest]
#[case(
    "{\r\n\t\"a\": 1\r\n}",
    "{\r\n\t\"a\": 1,\r\n\t\"context_servers\": {\r\n\t\t\"grove\": {\r\n\t\t\t\"command\": \"grove\",\r\n\t\t\t\"args\": [\"serve\"]\r\n\t\t}\r\n\t}\r\n}"
)]
#[case(r#"{"a":1}"#, r#"{"a":1,"context_servers":{"grove":{"command":"grove","args":["serve"]}}}"#)]
#[case(
    r#"{ "a": 1, }"#,
    r#"{ "a": 1, "context_servers": {"grove": {"command": "grove", "args": ["serve"]}}, }"#
)]
fn inserted_json_follows_the_files_style(#[case] before: &str, #[case] after: &str) {
    assert_eq!(Sandbox::new().with(ZED, before).in_mode("mcp").read(ZED), after);
}

#[rstest]
#[case::header(
    "[mcp_servers.grove]\ncommand = \"/bin/grove\"\nargs = [\n  \"serve\",\n]\n\n[b]\n",
    "\n[b]\n"
)]
#[case::dotted(
    "mcp_servers.grove.command = \"/bin/grove\"\nb = 1\nmcp_servers.grove.args = [\"serve\"]\n",
    "b = 1\n"
)]
#[case::inline_value(
    "[mcp_servers]\ngrove = { command = \"/bin/grove\", args = [\"serve\"] }\nb = {}\n",
    "[mcp_servers]\nb = {}\n"
)]
#[case::first_in_inline(
    "mcp_servers = {grove = { command = \"/bin/grove\", args = [\"serve\"] },b = {}}",
    "mcp_servers = {b = {}}"
)]
fn a_toml_entry_is_updated_and_removed_in_any_form(#[case] before: &str, #[case] after: &str) {
    let project = Sandbox::new().with(CODEX, before).in_mode("mcp");
    assert_eq!(project.read(CODEX), before.replace("/bin/", ""));
    assert_eq!(project.in_mode("skill").read(CODEX), after);
}

#[rstest]
#[case(
    "CLAUDE.md",
    b"a\n<!-- grove:start -->\nmine\n",
    "CLAUDE.md:2:1: a start marker with no end"
)]
#[case(
    "CLAUDE.md",
    b"<!-- grove:end -->\n<!-- grove:start -->\n",
    "CLAUDE.md:1:1: an end marker with no start"
)]
#[case(
    "CLAUDE.md",
    b"<!-- grove:start -->\n<!-- grove:end -->\n<!-- grove:start -->\n<!-- grove:end -->\n",
    "CLAUDE.md:3:1: a repeated"
)]
#[case("CLAUDE.md", b"a\n\n```sh\nmake\n", "CLAUDE.md:3:1: this code fence is never closed")]
#[case("CLAUDE.md", b"\xff\xfea\0\n\0", "UTF-16")]
#[case(".mcp.json", b"{\0}\0", "UTF-16")]
#[case(".mcp.json", b"{\n  \"a\": ,\n}", ".mcp.json:2:8: invalid JSON")]
#[case(".mcp.json", b"{} // note", "comments are not allowed")]
#[case(".mcp.json", b"[]", "not a JSON object")]
#[case(".mcp.json", b"{\"a\": \"\xe9\"}", ".mcp.json:1:8: the text is not UTF-8")]
#[case(".mcp.json", br#"{"mcpServers": []}"#, "`mcpServers` is not an object")]
#[case(
    ".mcp.json",
    br#"{"mcpServers": {}, "mcpServers": {}}"#,
    ".mcp.json:1:20: duplicate key `mcpServers`"
)]
#[case(".mcp.json", br#"{"vision": {"command": "npx"}}"#, "at the top level")]
#[case(CODEX, b"a = 1\nb = \n", ".codex/config.toml:2:5: invalid TOML")]
#[case(CODEX, b"mcp_servers = 1\n", "`mcp_servers` is not a table")]
fn a_broken_file_is_refused_with_the_cause(
    #[case] path: &str,
    #[case] content: &[u8],
    #[case] cause: &str,
) {
    Sandbox::new().with(path, content).refuses("init --force", 1).says(cause).says("hint:");
}

#[test]
fn a_broken_file_in_which_nothing_is_wanted_blocks_nothing() {
    let project = Sandbox::new()
        .with(".mcp.json", "{")
        .with("AGENTS.md", "<!-- grove:start -->\n")
        .in_mode("skill");
    assert_eq!(project.read(".mcp.json"), "{");
}

#[test]
fn limits_are_refused() {
    let nested =
        |depth: usize| format!("{{\"a\":{}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    Sandbox::new().with(".mcp.json", nested(128)).ok("init");
    for depth in [129, 200_000] {
        Sandbox::new().with(".mcp.json", nested(depth)).refuses("init", 1).says("128 levels");
    }
    Sandbox::new()
        .with(CODEX, format!("a = {}", "[".repeat(200_000)))
        .refuses("init", 1)
        .says("invalid TOML");
    Sandbox::new()
        .with("CLAUDE.md", vec![b'a'; (16 << 20) + 1])
        .grove("init")
        .exits(1)
        .says("16 MiB");
}

#[test]
fn a_folder_in_a_files_place_is_refused_and_the_reverse() {
    Sandbox::new().with("CLAUDE.md/a", "").refuses("init", 1).says("CLAUDE.md: this is a folder");
    Sandbox::new()
        .with(".claude", "")
        .refuses("init --as skill", 1)
        .says(".claude is a file where a folder is needed");
}

#[cfg(unix)]
#[test]
fn a_fifo_in_a_files_place_is_refused() {
    let project = Sandbox::new();
    assert!(project.command("mkfifo").arg(".mcp.json").status().unwrap().success());
    project.refuses("init", 1).says("FIFO");
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private() {
    let project = Sandbox::lived_in();
    project.set_mode(".mcp.json", 0o600);
    for command in ["init", "destroy --yes"] {
        project.ok(command);
        assert_eq!(project.mode(".mcp.json"), 0o600);
    }
}

#[test]
fn a_read_only_file_is_replaced_or_removed_and_stays_read_only() {
    let project = Sandbox::new().with("CLAUDE.md", "Mine.\n");
    let before = project.files();
    let permissions = |path| project.path(path).metadata().unwrap().permissions();
    let protect = |path| {
        let mut read_only = permissions(path);
        read_only.set_readonly(true);
        fs::set_permissions(project.path(path), read_only).unwrap();
    };
    protect("CLAUDE.md");
    project.ok("init --as mcp");
    protect(".mcp.json");
    project.ok("destroy --yes");
    assert_eq!(project.files(), before);
    assert!(permissions("CLAUDE.md").readonly());
}

#[test]
fn a_folder_that_was_there_stays_even_if_empty() {
    let project = Sandbox::new();
    fs::create_dir_all(project.path(".claude/skills")).unwrap();
    fs::create_dir(project.path(".kiro")).unwrap();
    let before = project.files();
    project.ok("init --as mcp --agents claude-code,kiro");
    project.ok("init --as both");
    project.ok("init --as skill");
    project.ok("destroy --yes");
    assert_eq!(project.files(), before);
}

#[test]
fn a_created_file_stays_once_the_user_has_written_in_it() {
    let project = Sandbox::new().in_mode("mcp");
    project.write("CLAUDE.md", format!("# Mine\n\n{}", project.read("CLAUDE.md")));
    project.replace(".mcp.json", "\"mcpServers\": {", "\"mcpServers\": {\n    \"mine\": {},");
    project.ok("destroy --yes");
    assert_eq!(project.read("CLAUDE.md"), "# Mine\n\n");
    assert_eq!(project.read(".mcp.json"), "{\n  \"mcpServers\": {\n    \"mine\": {}\n  }\n}\n");
}

#[rstest]
#[case("AGENTS.md", "CLAUDE.md", "@AGENTS.md\n")]
#[case("CLAUDE.md", "AGENTS.md", "Read `CLAUDE.md` too")]
fn a_new_file_points_to_the_one_that_it_would_hide(
    #[case] users: &str,
    #[case] created: &str,
    #[case] start: &str,
) {
    let project = Sandbox::new().with(users, "Mine.\n").in_mode("mcp-llm");
    assert!(project.read(created).starts_with(start));
    project.ok("destroy --yes");
    assert_eq!(project.files(), Sandbox::new().with(users, "Mine.\n").files());
}

#[test]
fn hiding_copilots_servers_is_a_conflict() {
    let project =
        Sandbox::new().with(".github/mcp.json", r#"{"mcpServers": {"a": {"command": "a"}}}"#);
    project.refuses("init", 3).says("would hide the servers in .github/mcp.json");
    project.ok("init --force");
    project.assert_converged();
}
