//! The README's examples, and the help, completions and man pages that come from the same definitions.

use rstest::rstest;

use crate::common::{Run, Sandbox};

/// Runs each `$ command` of the README's `console` blocks, each block in a project of its own, and compares what it prints.
/// A line `...` stands for any number of lines.
#[test]
fn the_examples_print_what_the_readme_shows() {
    let readme = include_str!("../../README.md");
    let blocks = readme
        .split("```console\n")
        .skip(1)
        .map(|rest| format!("\n{}", rest.split("\n```").next().unwrap()));
    let mut examples = 0;
    for block in blocks {
        let project =
            Sandbox::lived_in().with("shop.py", include_str!("../../fixtures/lived-in/shop.py"));
        for example in block.split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed = Run::of(project.command("sh").args(["-c", command])).exits(0).stdout;
            let mut lines = printed.lines();
            let mut may_skip = false;
            for line in shown.trim_end().lines() {
                if line.trim() != "..." {
                    let found =
                        if may_skip { lines.find(|next| *next == line) } else { lines.next() };
                    assert_eq!(found, Some(line), "{command} printed:\n{printed}");
                }
                may_skip = line.trim() == "...";
            }
            assert!(may_skip || lines.next().is_none(), "{command} printed more:\n{printed}");
            examples += 1;
        }
    }
    assert!(examples >= 4);
}

#[rstest]
fn every_commands_help_has_examples(#[values("grove", "grove-explore")] program: &str) {
    let project = Sandbox::new();
    let help = |arguments: &[&str]| Run::of(project.command(program).args(arguments)).exits(0);
    let overview = help(&["--help"]).says("Examples:").stdout;
    let listed =
        overview.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for command in listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
    {
        help(&[command, "--help"]).says("Example");
    }
}

#[rstest]
fn completions_know_the_flags(
    #[values("bash", "zsh", "fish", "powershell", "elvish")] shell: &str,
) {
    Sandbox::new().ok(&format!("completions {shell}")).says("detailed-exitcode");
}

#[test]
fn there_is_a_man_page_for_each_command() {
    let project = Sandbox::new();
    project.ok("man").says(".TH grove 1");
    project.ok("man pages");
    assert!(
        project.read("pages/grove-plan.1").contains("detailed")
            && project.has("pages/grove-explore-ask.1")
    );
}
