//! Settings that are declared under `groove`, as resources in `.groove/config.json`.

use rstest::rstest;
use serde_json::json;

use crate::common::Sandbox;

const FILE: &str = ".groove/config.json";

fn declaring(project: Sandbox, settings: &[&str]) -> Sandbox {
    let project = project.in_mode("mcp");
    settings.iter().for_each(|setting| drop(project.ok(&format!("config set groove.{setting}"))));
    project
}

#[rstest]
#[case::absent(None)]
#[case::empty(Some(""))]
#[case::at_the_default(Some(
    "{\n\t\"maxAgents\": 1e1,\n\t\"safety\": {},\n\t\"token\": \"s3cret\"\n}"
))]
#[case::without_the_keys(Some(r#"{"port":1}"#))]
#[case::already_as_declared(Some(r#"{"maxAgents": 6, "safety": {"roleMultipliers": {}}}"#))]
fn unset_and_apply_restore_the_original_bytes(#[case] original: Option<&str>) {
    let start = || {
        original.into_iter().fold(Sandbox::new(), |project, content| project.with(FILE, content))
    };
    let project = declaring(start(), &["maxAgents 6"]);
    project.ok("apply").never_says("s3cret");
    for setting in ["safety.roleMultipliers.backend 2", "safety.autoRotate no", "maxAgents 7"] {
        project.ok(&format!("config set groove.{setting}"));
        project.ok("apply");
    }
    let file = project.json(FILE);
    assert_eq!(
        json!([file["maxAgents"], file["safety"]["autoRotate"], file["safety"]["roleMultipliers"]]),
        json!([7, false, {"backend": 2}])
    );
    for key in ["safety.roleMultipliers.backend", "maxAgents", "safety.autoRotate"] {
        project.ok(&format!("config unset groove.{key}"));
        project.ok("apply");
    }
    assert_eq!(project.host_files(), start().in_mode("mcp").host_files());
}

#[test]
fn a_created_file_has_only_the_declared_keys_and_stays_once_groove_has_added_to_it() {
    let project = declaring(Sandbox::new(), &["maxAgents 6", "safety.autoRotate no"]);
    project.ok("apply");
    assert_eq!(project.json(FILE), json!({"maxAgents": 6, "safety": {"autoRotate": false}}));
    project.edit_json(FILE, |file| file["recentProjects"] = json!([]));
    project.assert_converged();
    project.ok("init --as grammars");
    assert_eq!(project.json(FILE), json!({"recentProjects": []}));
}

#[test]
fn a_file_that_had_only_the_declared_value_stays() {
    let original = "{\n  \"maxAgents\": 6\n}\n";
    let project = declaring(Sandbox::new().with(FILE, original), &["maxAgents 6"]);
    project.ok("apply");
    project.ok("destroy --yes");
    assert_eq!(project.read(FILE), original);
}

#[test]
fn the_plan_warns_of_the_first_run_and_of_the_token() {
    let project = declaring(Sandbox::new(), &["maxAgents 6"]);
    project.ok("plan").says("first-run set-up").says("keeps a token");
    project.write(FILE, "{}");
    project.ok("plan").never_says("first-run").says("keeps a token");
    project.write(".gitignore", ".groove/\n");
    project.ok("plan").never_says("warning");
}

#[test]
fn setting_a_key_that_the_daemon_does_not_read_says_so() {
    let project = Sandbox::new().in_mode("mcp");
    for setting in
        ["groove.port 1", "groove.safety.roleMultipliers.docs 2", r#"groove {"maxAgents":2}"#]
    {
        project.ok(&format!("config set {setting}")).says("reads only defaultProvider");
    }
    for command in ["set groove.defaultProvider codex", "set explore.tap on", "unset groove.port"] {
        project.ok(&format!("config {command}")).never_says("warning");
    }
}

#[test]
fn a_value_that_someone_else_set_is_a_conflict_and_comes_back() {
    let project = declaring(Sandbox::new().with(FILE, r#"{"maxAgents": 3}"#), &["maxAgents 6"]);
    project.refuses("apply", 3).says("-\"maxAgents\": 3");
    project.ok("apply --force");
    project.write(FILE, r#"{"maxAgents": 8}"#);
    project.refuses("apply", 3);
    project.refuses("destroy --yes", 3);
    project.ok("destroy --yes --force");
    assert_eq!(project.read(FILE), r#"{"maxAgents": 3}"#);
}
