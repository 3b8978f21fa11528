//! Markdown, and what is peculiar to SQL and HCL.

use rstest::rstest;

use crate::common::Sandbox;

const GUIDE: &str = "---\ntitle: a\n---\n# Guide\n\n## v1.2: tidy() #\n\nCall tidy().\n\n```sh\n# no heading\n```\n\n\
    ### Deep\n\nmore\n\nUsage\n-----\n\nlast\n";

#[rstest]
fn headings_are_sections(#[values(false, true)] is_windows: bool) {
    let text =
        if is_windows { format!("\u{feff}{}", GUIDE.replace('\n', "\r\n")) } else { GUIDE.into() };
    let sandbox = Sandbox::new().with("A.MD", text);
    assert_eq!(sandbox.column("outline A.MD", "name"), ["Guide", "v1.2: tidy()", "Deep", "Usage"]);
    let project = grove::internals::Project::at(&sandbox.root()).unwrap();
    let id = sandbox.column("outline A.MD", "id").remove(1);
    let question = grove::internals::ShowSource { id: Some(id), ..Default::default() };
    let source = question.find(&project).unwrap().0.remove(0).source;
    assert!(source.starts_with("## v1.2") && source.ends_with("more"), "{source}");
    sandbox.ok("source A.MD usage").says("last");
}

#[test]
fn a_search_takes_markdown_for_prose() {
    let sandbox = Sandbox::new().with("a.md", GUIDE).with("a.py", "def tidy(): pass\ntidy()\n");
    assert_eq!(sandbox.column("symbols .", "name"), ["tidy"]);
    assert_eq!(sandbox.column("callers tidy", "file"), ["a.py"]);
}

#[test]
fn a_search_quotes_no_value_of_hcl() {
    let sandbox = Sandbox::new()
        .with("a.tf", "locals {\n  password = trimspace(\"hunter2\")\n}\n")
        .with("secrets.tf", "variable \"hunter2\" {}\n")
        .with("a.tfvars", "hunter2 = 1\n");
    for question in
        ["callers trimspace", "callers password --all", "symbols . --refs", "outline a.tf"]
    {
        let answer = sandbox.ok(&format!("{question} --json")).json().to_string();
        assert!(answer.contains("a.tf") && !answer.contains("hunter2"), "{answer}");
    }
}

#[test]
fn check_quotes_no_value_of_hcl() {
    let sandbox = Sandbox::new().with("a.tf", "locals {\n  password \"hunter2\" = =\n}\n");
    sandbox.grove("check a.tf").exits(1).says(" 2:").never_says("hunter2");
}

#[rstest]
#[case::mysql(
    "DELIMITER $$\nCREATE PROCEDURE a() BEGIN SELECT 'it\\'s'; END$$\nDELIMITER ;\nCREATE TABLE `b` (c INT, KEY d (c));"
)]
#[case::sql_server(
    "CREATE PROC dbo.a AS SELECT 1; SELECT 2;\nGO\nCREATE TABLE [dbo].[b] ([c] INT)\nGO\n"
)]
#[case::postgres(
    "CREATE FUNCTION a() AS $x$ it's $x$;\nCOPY t FROM stdin;\nO'Neil (\n\\.\nCREATE TABLE b (c INT);"
)]
#[case::bigquery(
    "CREATE TEMP FUNCTION a() AS (1);\nCREATE TABLE `p.d.b` (c STRUCT<x INT, y INT>);"
)]
#[case::dbt(
    "{{ config(hook=\"{{ x('y') }}\", z={'a': {}}) }}\n{% macro a() %}{% endmacro %}\nCREATE TABLE b (c INT);"
)]
fn each_dialect_of_sql_is_read(#[case] text: &str) {
    let sandbox = Sandbox::new().with("a.sql", text);
    sandbox.ok("check a.sql");
    assert_eq!(sandbox.column("outline a.sql", "name"), ["a", "b", "c"]);
}

#[rstest]
#[case("SELECT 1;\nSELECT f(1;\n")]
#[case("SELECT 1;\nSELECT 'a;\nSELECT 2;\n")]
fn what_sql_leaves_open_is_an_error(#[case] text: &str) {
    Sandbox::new().with("a.sql", text).grove("check a.sql").exits(1).says(" 2:");
}

#[test]
fn a_dbt_macro_has_resolved_callers() {
    let sandbox = Sandbox::new()
        .with("macros/a.sql", "{% macro euros(x) %}{{ x }} / 100{% endmacro %}\n")
        .with("models/b.sql", "SELECT {{ euros('price') }} FROM {{ ref('orders') }}\n");
    assert_eq!(sandbox.column("callers euros", "certainty"), ["resolved"]);
    assert_eq!(sandbox.column("callers orders", "file"), ["models/b.sql"]);
}
