//! Code inside other files, on the project in `fixtures/templates`.

use std::fs;
use std::path::Path;

use rstest::rstest;

use crate::common::{Sandbox, files_in};

fn project_with(change: impl Fn(String) -> String) -> (Sandbox, Vec<String>) {
    let (sandbox, folder) = (Sandbox::new(), Path::new("fixtures/templates"));
    let files: Vec<_> = files_in(folder).into_keys().filter(|path| !path.ends_with('/')).collect();
    for path in &files {
        sandbox.write(path, change(fs::read_to_string(folder.join(path)).unwrap()));
    }
    (sandbox, files)
}

fn project() -> Sandbox {
    project_with(|text| text).0
}

/// The languages that need fixtures of their own, since this project has no template in them.
pub fn plain_languages() -> Vec<String> {
    let mut languages = Sandbox::new().column("languages", "name");
    for path in files_in(Path::new("fixtures/templates")).into_keys() {
        if let Some(template) = grove::internals::Language::of_name(&path)
            && template.holds_other_code()
        {
            languages.retain(|name| name != template.name);
        }
    }
    languages
}

const NAMES: &str =
    "tidy total save MyButton Card badge Pay Price Refresh Tile clean track bump legacy";

fn calls(sandbox: &Sandbox) -> String {
    let ask = |name| format!("== {name}\n{}", sandbox.ok(&format!("callers {name}")).all());
    NAMES.split(' ').map(ask).collect()
}

#[test]
fn calls_are_resolved_at_their_true_places() {
    insta::assert_snapshot!(calls(&project()));
}

#[test]
fn a_bom_and_crlf_change_nothing_and_every_file_is_valid() {
    let (windows, files) = project_with(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    for path in files.iter().filter(|path| !path.ends_with(".csproj")) {
        windows.ok(&format!("check {path}"));
    }
    assert_eq!(calls(&windows), calls(&project()));
}

#[test]
fn definitions_are_listed_and_shown() {
    let sandbox = project();
    let mut text = sandbox.ok("symbols .").all();
    for question in
        ["web/Old.vue save", "web/List.svelte row", "Shop/Pages/Till.razor Go", "study.ipynb run"]
    {
        text += &sandbox.ok(&format!("source {question}")).all();
    }
    insta::assert_snapshot!(text + &sandbox.ok("outline study.ipynb").all());
}

#[rstest]
#[case::loop_variable("web/Page.vue:5:51", "vue:web/Page.vue#tidy@5")]
#[case::kebab_case("web/Page.vue:3:6", "vue:web/MyButton.vue#MyButton@1")]
#[case::code_behind("Shop/Pages/Till.razor:9:19", "csharp:Shop/Pages/Till.razor.cs#Till.Refresh@4")]
fn a_name_leads_to_its_definition(#[case] position: &str, #[case] id: &str) {
    assert_eq!(project().column(&format!("definition --at {position}"), "id"), [id]);
}

#[rstest]
#[case("a.vue", "<template>\n<p :a=\"f(1 2)\"/>\n</template>", 2)]
#[case("a.vue", "<template><p/></template>\n<script>\nlet = = 1\n</script>", 3)]
#[case("a.vue", "\n<script>\nlet a = 1\n", 2)]
#[case("a.svelte", "<p/>\n{#if a}\n<p/>\n", 2)]
#[case("a.astro", "---\n---\n{a.map((b) => <p>\n{b +}</p>)}\n", 4)]
#[case("a.html", "<p>\n<script>\nf(1 2)\n</script>", 3)]
#[case("a.erb", "<p>\n<%= f(1,, 2) %>\n", 2)]
#[case("a.razor", "<p/>\n@code {\nint a = ;\n}\n", 3)]
#[case(
    "a.ipynb",
    "{\"cells\": [{\"cell_type\": \"code\", \"source\": [\n\"%ls\\n\",\n\"a = = 1\"]}]}",
    3
)]
#[case("a.ipynb", "{\"cells\":\n[}", 2)]
fn check_points_at_the_error(#[case] path: &str, #[case] text: &str, #[case] line: u32) {
    let found = Sandbox::new().with(path, text).grove(&format!("check {path} --json")).exits(1);
    assert_eq!(found.json()[0]["line"], line);
}

#[test]
fn outputs_are_counted_and_never_shown() {
    let sandbox = project();
    sandbox.ok("callers clean --all").says(" text (cell 3)").never_says("hunter2");
    let project = grove::internals::Project::at(&sandbox.root()).unwrap();
    let text = project.walk(Path::new("study.ipynb")).unwrap().files[0].text().unwrap();
    assert!(text.contains("def run") && !text.contains("hunter2"));
}

#[test]
fn a_template_of_credentials_stays_unread() {
    let sandbox = Sandbox::new().with(".env.erb", "KEY=hunter2 <%= fetch(1) %>\n");
    let sandbox = sandbox.with("db.yml.erb", "password: hunter2 <%= fetch(1) %>\n");
    sandbox
        .ok("callers fetch")
        .says("db.yml.erb")
        .says(".env.erb usually holds credentials")
        .never_says("hunter2");
}

#[test]
fn no_line_of_a_template_of_data_is_quoted() {
    let sandbox = Sandbox::new().with("db.yml.erb", "password: hunter2 <%= fetch(1) %>\n");
    sandbox.ok("symbols . --refs").says("fetch").never_says("hunter2");
}

#[test]
fn vue_decodes_entities() {
    let text = "<script setup>function f() {}</script>\n\
        <template><p v-if=\"a &amp;&amp; f()\">{{ 1 &lt; f() }}</p></template>\n";
    let sandbox = Sandbox::new().with("a.vue", text);
    sandbox.ok("check a.vue");
    sandbox.ok("callers f").says(" 2:33 ").says(" 2:48 ").never_says("textual");
}

/// As while someone types.
#[test]
fn a_file_cut_off_anywhere_is_still_read() {
    let (sandbox, files) = project_with(|text| text);
    let project = grove::internals::Project::at(&sandbox.root()).unwrap();
    for path in files.iter().filter(|path| !path.ends_with(".csproj")) {
        let text = sandbox.read(path);
        for end in (0..text.len()).step_by(3).filter(|end| text.is_char_boundary(*end)) {
            for cut in [text[..end].to_owned(), format!("{}é{}", &text[..end], &text[end..])] {
                sandbox.write(path, &cut);
                let source = project.walk(Path::new(path)).unwrap().files[0].read(&project);
                // The cut may also change the name of a notebook's language.
                let Ok(source) = source else { continue };
                let facts = source.facts().unwrap();
                assert!(
                    facts.calls.iter().all(|call| cut.is_char_boundary(call.place.byte as usize))
                );
            }
        }
    }
}

#[rstest]
#[case("a.astro", "{<p>")]
#[case("a.razor", "@{<p>")]
fn deep_nesting_is_refused(#[case] path: &str, #[case] level: &str) {
    let sandbox = Sandbox::new().with(path, format!("{level}\n").repeat(50_000));
    sandbox.grove(&format!("check {path} --json")).exits(1).says("nested more than 100 deep");
}
