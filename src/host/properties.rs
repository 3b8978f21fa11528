//! Seeded property tests of the splicers. `PROPTEST_CASES` makes a longer run.

use bstr::ByteSlice;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::json::{Dialect, Document, ItemQuery};
use super::*;

const JSONC: Syntax = Syntax::Json(Dialect::CommentsAndTrailingCommas);
const KEY: [&str; 2] = ["servers", "grove"];

fn pieces(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> + Clone {
    vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

/// The same text as an editor on any system may save it.
fn as_saved(text: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<u8>> {
    (select(&["", "\u{feff}"][..]), text, select(&["\n", "\r\n"][..]))
        .prop_map(|(bom, text, eol)| format!("{bom}{}", text.replace('\n', eol)).into_bytes())
}

fn gap() -> impl Strategy<Value = String> + Clone {
    pieces(&[" ", "\n", "\n  ", "\n\t", "// a, }\n", "/* b */", "/*\n*/"], 3)
}

fn object(
    members: impl Strategy<Value = Vec<(&'static str, String)>>,
) -> impl Strategy<Value = String> {
    (members, vec(gap(), 16), any::<bool>()).prop_map(|(members, mut gaps, trailing_comma)| {
        let mut gap = || gaps.pop().unwrap_or_default();
        let members: Vec<_> = members
            .iter()
            .map(|(k, v)| format!("{}\"{k}\":{}{v}{}", gap(), gap(), gap()))
            .collect();
        let comma = if trailing_comma && !members.is_empty() { "," } else { "" };
        format!("{{{}{comma}{}}}", members.join(","), gap())
    })
}

fn others() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    vec(
        (
            select(&["a", "é"][..]),
            select(&["1", "\"//\"", "[\n1]", "{}"][..]).prop_map(String::from),
        ),
        0..3,
    )
}

/// `others` with one more member somewhere among them.
fn among_others(
    name: &'static str,
    value: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    object((others(), value, any::<Index>()).prop_map(move |(mut members, value, at)| {
        members.insert(at.index(members.len() + 1), (name, value));
        members
    }))
}

fn json_file() -> impl Strategy<Value = Vec<u8>> {
    let root = prop_oneof![
        Just(String::new()),
        object(others()),
        among_others("servers", object(others()))
    ];
    as_saved((gap(), root, gap()).prop_map(|(a, b, c)| a + &b + &c))
}

fn toml_file() -> impl Strategy<Value = Vec<u8>> {
    const LINES: &[&str] = &[
        "\n",
        "# note\n",
        "# last",
        "a = \"\"\"\n[servers.grove]\n\"\"\"\n",
        "[servers]\n",
        "[servers.a]\n",
        "[[b]]\n",
        "servers = {}\n",
        "servers = { a = 1, b.c = 2 } # note\n",
        "servers = {\na = 1,\n}\n",
        "servers.c.d = 1\n",
        "z = 1",
    ];
    as_saved(pieces(LINES, 5))
}

fn markdown_file() -> impl Strategy<Value = Vec<u8>> {
    const PARTS: &[&str] = &[
        "\n",
        "\n\n",
        "\r",
        "text",
        "é",
        "- ",
        "> ",
        "    ",
        "```",
        "~~~",
        "<div>",
        "`<!-- grove:start -->`",
    ];
    as_saved(pieces(PARTS, 10))
}

fn damaged(file: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    (file, vec((any::<Index>(), any::<u8>()), 1..3)).prop_map(|(mut bytes, flips)| {
        for (at, byte) in flips {
            bytes.insert(at.index(bytes.len() + 1), byte);
        }
        bytes
    })
}

fn is_one_insertion(before: &[u8], after: &[u8]) -> bool {
    let prefix = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    after[prefix..].ends_with(&before[prefix..])
}

fn layout_of(bytes: &[u8]) -> Layout {
    let document = Document::parse(bytes, Dialect::CommentsAndTrailingCommas);
    let objects = document.and_then(|document| document.shapes_around(&KEY)).unwrap_or_default();
    Layout { flush: lines::body(bytes).is_empty(), objects }
}

/// A file is refused, or takes the key by one insertion and gives it back without a trace.
fn check_round_trip(syntax: Syntax, before: &[u8]) -> Result<(), TestCaseError> {
    let (entry, shown) = (json!({"command": "grove", "args": ["serve"]}), before.as_bstr());
    let Ok(after) = syntax.set(before, &KEY, &entry) else { return Ok(()) };
    prop_assert!(is_one_insertion(before, &after), "{:?} became {:?}", shown, after.as_bstr());
    let found = syntax.get(&after, &KEY).ok().flatten().map(|member| member.value);
    prop_assert_eq!(found, Some(entry), "{:?} became {:?}", shown, after.as_bstr());
    let restored = syntax.remove(&after, &KEY, &layout_of(before)).unwrap();
    prop_assert_eq!(restored.as_bstr(), shown, "through {:?}", after.as_bstr());
    Ok(())
}

const NAMES: [&str; 4] = ["m1", "m2", "m3", "m4"];

/// Takes a file through each set of members in turn, and then back to none. At each stop it must be
/// as if those members had been added at once.
fn check_history<C: members::Container>(
    container: &C,
    content: &C::Content,
    original: &[u8],
    history: &[[bool; 4]],
) -> Result<(), TestCaseError> {
    let layout = layout_of(original);
    let step = |bytes: &[u8], from: [bool; 4], to: [bool; 4]| {
        let involved = (0..4).filter(|&at| from[at] || to[at]);
        let (new, doomed): (Vec<_>, Vec<_>) = involved
            .map(|at| {
                ((NAMES[at], if from[at] { None } else { Some(content) }), (NAMES[at], !to[at]))
            })
            .unzip();
        members::remove(container, &members::add(container, bytes, &new)?, &doomed, &layout)
    };
    if step(original, [false; 4], [true; 4]).is_err() {
        return Ok(());
    }
    let (mut bytes, mut present) = (original.to_vec(), [false; 4]);
    for &wanted in history.iter().chain([&[false; 4]]) {
        (bytes, present) = (step(&bytes, present, wanted).unwrap(), wanted);
        let fresh = step(original, [false; 4], wanted).unwrap();
        // A comment right after a member keeps its place, so a new one may go above that member.
        if wanted == [false; 4] || !original.contains(&b'/') {
            prop_assert_eq!(bytes.as_bstr(), fresh.as_bstr(), "from {:?}", original.as_bstr());
        }
    }
    Ok(())
}

fn history() -> impl Strategy<Value = Vec<[bool; 4]>> {
    vec(any::<[bool; 4]>(), 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn json_members_do_not_depend_on_their_history(file in json_file(), history in history()) {
        check_history(&members::Object { syntax: JSONC, key: &["servers"] }, &json!({"a": 1}), &file, &history)?;
    }

    #[test]
    fn toml_members_do_not_depend_on_their_history(file in toml_file(), history in history()) {
        check_history(&members::Object { syntax: Syntax::Toml, key: &["servers"] }, &json!({"a": 1}), &file, &history)?;
    }

    #[test]
    fn blocks_do_not_depend_on_their_history(file in markdown_file(), history in history()) {
        // A last line that ends in a lone CR would turn the first line end after it into CRLF.
        let file = file.trim_end_with(|c| c == '\r');
        check_history(&members::Blocks, "text", file, &history)?;
    }

    #[test]
    fn json_is_restored(file in json_file()) {
        prop_assert!(JSONC.get(&file, &KEY).is_ok());
        check_round_trip(JSONC, &file)?;
    }

    #[test]
    fn damaged_json_is_restored_or_refused(file in damaged(json_file())) {
        check_round_trip(JSONC, &file)?;
    }

    #[test]
    fn toml_is_restored_or_refused(file in prop_oneof![toml_file(), damaged(toml_file())]) {
        check_round_trip(Syntax::Toml, &file)?;
    }

    #[test]
    fn markdown_is_restored_or_refused(before in prop_oneof![markdown_file(), damaged(markdown_file())]) {
        let Ok(after) = markdown::append(&before, "grove", "text") else { return Ok(()) };
        prop_assert!(after.starts_with(&before));
        let layout = Layout { flush: lines::body(&before).is_empty(), ..Layout::default() };
        let block = &markdown::blocks(&after).unwrap()["grove"];
        let replaced = splice_all(&after, vec![markdown::replacement(&after, block, "grove", "other\ntext")]);
        let restored = markdown::remove(&replaced, "grove", &layout).unwrap();
        prop_assert_eq!(restored.as_bstr(), before.as_bstr());
    }

    #[test]
    fn a_json_key_is_removed_from_any_position_with_no_comment_lost(
        file in as_saved(among_others("servers", among_others("grove", Just("{}".to_owned())))),
    ) {
        let whole = |bytes: &[u8]| serde_json::Value::from(jsonc_parser::parse_to_ast(bytes.to_str().unwrap(), &Default::default(), &Default::default()).unwrap().value.unwrap());
        if JSONC.get(&file, &KEY).unwrap().unwrap().commented {
            return Ok(());
        }
        let after = JSONC.remove(&file, &KEY, &layout_of(&file)).unwrap();
        prop_assert_eq!(JSONC.get(&after, &KEY), Ok(None), "{:?}", after.as_bstr());
        let mut expected = whole(&file);
        expected["servers"].as_object_mut().unwrap().shift_remove("grove");
        prop_assert_eq!(whole(&after), expected);
        prop_assert_eq!(after.find_iter("/").count(), file.find_iter("/").count());
    }
}

/// A file with, or without, a list of groups at [`KEY`].
fn file_with_list() -> impl Strategy<Value = Vec<u8>> {
    let list = (vec(object(others()), 0..3), gap(), gap(), any::<bool>()).prop_map(
        |(groups, a, b, comma)| {
            let comma = if comma && !groups.is_empty() { "," } else { "" };
            format!("[{a}{}{comma}{b}]", groups.join(&format!(",{a}")))
        },
    );
    prop_oneof![json_file(), as_saved(among_others(KEY[0], among_others(KEY[1], list)))]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_group_in_a_list_goes_without_a_trace(before in file_with_list()) {
        let parse = |bytes| Document::parse(bytes, Dialect::CommentsAndTrailingCommas);
        let Ok(document) = parse(&before) else { return Ok(()) };
        let mut layout = layout_of(&before);
        layout.objects.extend(document.shape_of_list(&KEY).unwrap());
        let group = json!({"items": [{"run": "ours"}]});
        let after = splice_all(&before, vec![document.push_group(&KEY, &group).unwrap()]);
        let query = ItemQuery { key: &KEY, items: "items", field: "run", words: "ours" };
        prop_assert!(parse(&after).unwrap().find_item(&query).unwrap().is_some());
        prop_assert_eq!(parse(&after).unwrap().remove_item(&query, &layout).unwrap(), &before[..]);
    }

    #[test]
    fn a_toml_value_goes_without_a_trace(before in toml_file(), depth in 0..2usize) {
        let key = &KEY[depth..];
        let Ok(after) = Syntax::Toml.set(&before, key, &json!(3)) else { return Ok(()) };
        let objects = toml::Document::parse(&before).unwrap().shape_around(key).unwrap().into_iter().collect();
        let layout = Layout { flush: lines::body(&before).is_empty(), objects };
        prop_assert_eq!(Syntax::Toml.get(&after, key).unwrap().unwrap().value, 3);
        prop_assert_eq!(Syntax::Toml.remove(&after, key, &layout).unwrap(), before);
    }
}

#[rstest::rstest]
#[case::header_ends_the_file("[servers]")]
#[case::header_ends_a_file_with_crlf("a = 1\r\n[servers]")]
#[case::header_has_another_line_end("a = 1\r\n[servers]\nb = 2\n")]
fn a_toml_value_leaves_the_line_end_of_its_header(#[case] before: &str) {
    let shape = toml::Document::parse(before.as_bytes()).unwrap().shape_around(&KEY).unwrap();
    let layout = Layout { flush: false, objects: shape.into_iter().collect() };
    let after = Syntax::Toml.set(before.as_bytes(), &KEY, &json!(3)).unwrap();
    assert_eq!(Syntax::Toml.remove(&after, &KEY, &layout).unwrap().as_bstr(), before);
}

#[test]
fn removing_the_last_toml_table_leaves_no_half_of_a_crlf() {
    let before = b"a = 1\r\n[servers.grove]\nb = 2";
    assert_eq!(Syntax::Toml.remove(before, &KEY, &Layout::default()).unwrap().as_bstr(), "a = 1");
}

#[test]
fn a_lone_carriage_return_that_ends_a_json_comment_survives() {
    check_round_trip(JSONC, b"{// note\r}").unwrap();
}
