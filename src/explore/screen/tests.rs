use insta::assert_snapshot;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode::{
    self, Backspace, Char, Down, Enter, Esc, Left, Right, Up,
};
use serde_json::json;

use super::*;

fn form_after(keys: &[KeyCode]) -> Form {
    let mut form = Form::new(&json!({ "model": "small" }));
    for &key in keys {
        assert_eq!(form.press(key.into()), None);
    }
    form
}

fn picture(form: &Form, width: u16, height: u16) -> String {
    let badge = Badge { is_registered: true, text: "Registered in .mcp.json.".into() };
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, form, &badge)).unwrap();
    terminal.backend().to_string()
}

#[test]
fn opens_on_the_settings_in_force() {
    assert_snapshot!(picture(&form_after(&[]), 80, 24));
}

#[test]
fn marks_changes_and_asks_before_losing_them() {
    let form = form_after(&[Right, Down, Down, Down, Left, Down, Right, Char(' '), Char('q')]);
    assert_snapshot!(picture(&form, 80, 24));
    let expected = [
        ("explore.provider", Some(json!("llamacpp"))),
        ("explore.steering", Some(json!("strict"))),
        ("explore.allowed_tools", Some(json!(["grove", "grep", "find"]))),
    ];
    assert_eq!(form.edits(), expected);
}

#[test]
fn a_wrong_value_is_explained_and_not_taken() {
    let form = form_after(&[Up, Enter, Backspace, Char('x'), Enter]);
    assert_snapshot!(picture(&form, 80, 24));
    assert!(form.edits().is_empty());
}

#[test]
fn a_model_is_picked_from_the_servers_list() {
    let mut form = form_after(&[]);
    form.offer_models(vec!["tiny".into(), "small".into(), "large\u{1b}[2J".into()]);
    assert_snapshot!(picture(&form, 80, 24));
    form.press(Up.into());
    form.press(Enter.into());
    assert_eq!(form.edits(), [("explore.model", Some(json!("tiny")))]);
}

#[test]
fn command_keys_are_text_while_typing() {
    let form = form_after(&[Down, Down, Enter, Char('q'), Char('s'), Enter]);
    assert_eq!(form.settings().unwrap().model, "smallqs");
}

#[test]
fn escape_drops_the_typing_and_then_quits() {
    let mut form = form_after(&[Down, Enter, Char('x'), Esc]);
    assert_eq!(form.press(Esc.into()), Some(FormAction::Quit));
}

#[test]
fn a_small_terminal_still_shows_every_setting() {
    assert_snapshot!(picture(&form_after(&[Down, Enter]), 50, 12));
    assert_eq!(picture(&form_after(&[Down, Enter]), 1, 1).lines().count(), 1);
}
