//! The findings of `grove doctor` about the explore server and its provider.

use serde_json::json;

use crate::server::{Api, Server, Step};
use crate::support::Project;

fn registered() -> (Project, Server) {
    let (project, server) = Project::served(Api::Ollama, []);
    project.ok("apply");
    (project, server)
}

#[test]
fn a_sound_set_up_passes_and_sends_no_code() {
    let (project, server) = registered();
    project.refuses("doctor", 0).says("offers what the block names: explore").says("tiny");
    assert!(server.chats().is_empty());
}

#[test]
fn a_provider_that_lacks_the_model() {
    let (project, server) = registered();
    server.route("/api/show", [Step::Status(404, json!({"error": "not found"}))]);
    project.refuses("doctor", 1).says("broken   provider").says("ollama pull tiny");
}

#[test]
fn a_provider_that_needs_approval_is_not_contacted() {
    let (project, server) = registered();
    project.set("model", "tiny:cloud");
    project.refuses("doctor", 1).says("grove-explore trust");
    assert!(server.received().is_empty());
}

#[cfg(unix)]
const OFFERS_NOTHING: &str = r#"while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"x","version":"0"}}' ;;
    *tools/list*) result='{"tools":[]}' ;;
    *) continue ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$result}"
done"#;

#[cfg(unix)]
#[rstest::rstest]
#[case("exit 3", "did not complete an MCP handshake: it ended with exit status: 3")]
#[case("cat >/dev/null; echo hello", "it printed something that is not JSON")]
#[case(OFFERS_NOTHING, "offers [], but the block names [explore]")]
fn a_damaged_installation(#[case] script: &str, #[case] finding: &str) {
    use crate::common::{GROVE, Run};

    let (project, _server) = registered();
    project.write("../bin/grove-explore", format!("#!/bin/sh\n{script}\n"));
    let bin = project.outside("bin");
    project.set_mode("../bin/grove-explore", 0o755);
    let run = format!("cp '{GROVE}' '{0}' && PATH='{0}':$PATH grove doctor", bin.display());
    Run::of((*project).command("sh").args(["-c", &run]))
        .exits(1)
        .says(finding)
        .says("cargo install");
}

#[cfg(unix)]
#[test]
fn an_equal_launcher_beside_another_grove_is_not_this_installation() {
    use crate::common::{GROVE, Run};

    let (project, _server) = registered();
    project.write("../bin/grove", "#!/bin/sh\n");
    let bin = project.outside("bin");
    std::fs::copy(crate::support::EXPLORE, bin.join("grove-explore")).unwrap();
    let doctor = || Run::of((*project).command(GROVE).arg("doctor").env("PATH", &bin));
    doctor().exits(1).says("which is not this grove");
    std::fs::remove_file(bin.join("grove")).unwrap();
    project.link("../bin/grove", GROVE);
    doctor().exits(0);
}
