//! Two branches that each change what the team declares.

use rstest::rstest;

use super::{API, FIVE, skill};
use crate::common::{CONFIG, Sandbox};

/// Makes and applies each change on a branch of its own, and merges the two.
fn merged(project: Sandbox, style: &str, changes: [&dyn Fn(&Sandbox); 2]) -> Sandbox {
    project
        .sh("git init -qb main && git add -A && git commit -qm start && git branch other")
        .exits(0);
    for (branch, change) in ["other", "main"].into_iter().zip(changes) {
        project.sh(&format!("git checkout -q {branch}")).exits(0);
        change(&project);
        project.sh("grove apply && git add -A && git commit -qm change").exits(0);
    }
    project
        .sh(&format!("git -c merge.conflictStyle={style} merge other"))
        .exits(1)
        .says("CONFLICT");
    project
}

#[rstest]
fn two_branches_that_each_add_a_rule_merge_with_one_apply(
    #[values("merge", "diff3", "zdiff3")] style: &str,
    #[values(["t", "u"], ["b", "a"])] names: [&str; 2],
    #[values("# Shared heading\n\nThe text of NAME.\n\nA shared end.\n", API)] text: &str,
    #[values(true, false)] is_lived_in: bool,
) {
    let start = || if is_lived_in { Sandbox::lived_in() } else { Sandbox::new() }.with_team(FIVE);
    let add = |project: &Sandbox, name: &str| {
        project.write(&format!(".grove/rules/{name}.md"), text.replace("NAME", name));
        project.write(&format!(".grove/skills/{name}/SKILL.md"), skill(name));
    };
    let project = merged(start().applied(), style, [&|p| add(p, names[0]), &|p| add(p, names[1])]);
    assert!(project.read(CONFIG).contains("<<<<<<<"));
    project.refuses("plan --detailed-exitcode", 2);
    let project = project.applied();

    let fresh = start();
    names.iter().for_each(|name| add(&fresh, name));
    let fresh = fresh.applied();
    assert_eq!(project.host_files(), fresh.host_files());
    assert_eq!(project.json(CONFIG), fresh.json(CONFIG));
}

#[test]
fn a_conflict_in_the_users_text_or_in_the_declaration_is_theirs_to_resolve() {
    let add = |project: &Sandbox, name: &str| {
        project.write(&format!(".grove/rules/{name}.md"), name);
        project.write("AGENTS.md", format!("By {name}.\n{}", project.read("AGENTS.md")));
    };
    let project = merged(
        Sandbox::lived_in().with_team("codex").applied(),
        "merge",
        [&|p| add(p, "t"), &|p| add(p, "u")],
    );
    project.refuses("apply", 1).says("AGENTS.md:1:1: the file has conflict markers");

    let set =
        |project: &Sandbox, list: &str| drop(project.ok(&format!("config set ignore {list}")));
    let project = merged(
        Sandbox::new().with_team("codex").applied(),
        "merge",
        [&|p| set(p, "a"), &|p| set(p, "b")],
    );
    project.refuses("apply", 1).says("config.json").says("conflict markers");
}
