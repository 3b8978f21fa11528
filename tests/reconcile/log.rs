//! What `GROVE_LOG` tells of a plan.

use crate::common::{GROVE, Run, Sandbox};

#[test]
fn the_log_names_a_skipped_file_and_the_time_only_on_request() {
    let project = Sandbox::new().in_mode("mcp");
    project.ok("config set ignore CLAUDE.md");
    let plan = |level| Run::of(project.command(GROVE).arg("plan").env("GROVE_LOG", level)).exits(0);
    plan("info").says(r#"listed under `ignore` file="CLAUDE.md""#).never_says("took=");
    plan("debug").says("planned").says("took=");
    plan("").never_says("skipped");
}
