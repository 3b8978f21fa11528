//! The screen's state, and what each key does to it. There is no I/O here.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use serde_json::Value;
use tui_input::{Input, InputRequest};

use crate::config::explore::ExploreSettings;
use crate::config::settings::{self, Setting, SettingKind};
use crate::error::Result;

const MODEL: &str = "model";

pub struct Form {
    pub fields: Vec<FormField>,
    pub focus: usize,
    pub mode: FormMode,
    pub status: FormStatus,
}

pub struct FormField {
    pub name: &'static str,
    pub setting: &'static Setting,
    pub value: Value,
    saved: Value,
    /// Which box has the cursor, in a list of choices.
    pub cursor: usize,
}

pub enum FormMode {
    Browsing,
    Typing(Input),
    Picking { models: Vec<String>, cursor: usize },
    ConfirmingQuit,
}

#[derive(Default)]
pub enum FormStatus {
    #[default]
    None,
    Busy(&'static str),
    Good(String),
    Bad(String),
}

/// What a key asks of the world outside the form.
#[derive(Debug, PartialEq, Eq)]
pub enum FormAction {
    ListModels,
    Test,
    Save,
    SaveAndQuit,
    Quit,
}

impl Form {
    /// `declared` is the config's `explore` section.
    pub fn new(declared: &Value) -> Self {
        let values = settings::with_defaults("explore", declared);
        let fields = settings::within("explore").map(|(path, setting)| {
            let value = values[path[0]].clone();
            FormField { name: path[0], setting, saved: value.clone(), value, cursor: 0 }
        });
        Self {
            fields: fields.collect(),
            focus: 0,
            mode: FormMode::Browsing,
            status: FormStatus::None,
        }
    }

    /// The settings as they stand on the screen, saved or not.
    pub fn settings(&self) -> Result<ExploreSettings> {
        ExploreSettings::from_section(
            &self.fields.iter().map(|field| (field.name, field.value.clone())).collect(),
        )
    }

    /// Only what was changed, so that the rest of the file stays as it is.
    pub fn edits(&self) -> Vec<(&'static str, Option<Value>)> {
        let changed = self.fields.iter().filter(|field| field.is_changed());
        changed.map(|field| (field.setting.key, Some(field.value.clone()))).collect()
    }

    pub fn mark_saved(&mut self) {
        self.fields.iter_mut().for_each(|field| field.saved = field.value.clone());
    }

    pub fn offer_models(&mut self, models: Vec<String>) {
        self.status = FormStatus::None;
        if models.is_empty() {
            self.status = FormStatus::Bad("The server has no models.".into());
        } else if let (FormMode::Browsing, Some(at)) =
            (&self.mode, self.fields.iter().position(|field| field.name == MODEL))
        {
            let cursor =
                models.iter().position(|model| self.fields[at].value == **model).unwrap_or(0);
            (self.focus, self.mode) = (at, FormMode::Picking { models, cursor });
        }
    }

    pub fn press(&mut self, key: KeyEvent) -> Option<FormAction> {
        if key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL) {
            return Some(FormAction::Quit);
        }
        let field = &mut self.fields[self.focus];
        match (std::mem::replace(&mut self.mode, FormMode::Browsing), key.code) {
            (FormMode::Browsing, code) => return self.browse(code),
            (FormMode::ConfirmingQuit, KeyCode::Char('y' | 's')) => {
                return Some(FormAction::SaveAndQuit);
            }
            (FormMode::ConfirmingQuit, KeyCode::Char('n' | 'q')) => return Some(FormAction::Quit),
            (FormMode::ConfirmingQuit, _) | (_, KeyCode::Esc) => self.status = FormStatus::None,
            (FormMode::Typing(input), KeyCode::Enter) => {
                match field.setting.kind.parse(input.value()) {
                    Ok(value) => (field.value, self.status) = (value, FormStatus::None),
                    Err(complaint) => {
                        self.status = FormStatus::Bad(format!("{} {complaint}", field.name));
                        self.mode = FormMode::Typing(input);
                    }
                }
            }
            (FormMode::Typing(mut input), _) => {
                edit(key).and_then(|edit| input.handle(edit));
                self.mode = FormMode::Typing(input);
            }
            (FormMode::Picking { models, cursor }, KeyCode::Enter) => {
                field.value = models[cursor].clone().into()
            }
            (FormMode::Picking { models, cursor }, code) => {
                self.mode = FormMode::Picking {
                    cursor: moved(cursor, vertical(code), models.len()),
                    models,
                };
            }
        }
        None
    }

    fn browse(&mut self, code: KeyCode) -> Option<FormAction> {
        let is_saved = self.edits().is_empty();
        let field = &mut self.fields[self.focus];
        match code {
            KeyCode::Char('m') => return Some(FormAction::ListModels),
            KeyCode::Char('t') => return Some(FormAction::Test),
            KeyCode::Char('s') => return Some(FormAction::Save),
            KeyCode::Char('q') | KeyCode::Esc if is_saved => return Some(FormAction::Quit),
            KeyCode::Char('q') | KeyCode::Esc => self.mode = FormMode::ConfirmingQuit,
            KeyCode::Left | KeyCode::Char('h') => field.step(-1),
            KeyCode::Right | KeyCode::Char('l') => field.step(1),
            KeyCode::Enter | KeyCode::Char(' ') => match field.setting.kind {
                SettingKind::Choice(_) | SettingKind::Flag => field.step(1),
                SettingKind::Choices(names) => field.toggle(&names()),
                _ => {
                    (self.mode, self.status) =
                        (FormMode::Typing(Input::new(field.text())), FormStatus::None)
                }
            },
            code => self.focus = moved(self.focus, vertical(code), self.fields.len()),
        }
        None
    }
}

impl FormField {
    pub fn is_changed(&self) -> bool {
        self.value != self.saved
    }

    /// The value as one would type it.
    pub fn text(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned)
    }

    /// Whether `name` is the choice, or among the choices.
    pub fn has(&self, name: &str) -> bool {
        self.value == name
            || self.value.as_array().is_some_and(|names| names.iter().any(|each| each == name))
    }

    fn step(&mut self, by: isize) {
        match self.setting.kind {
            SettingKind::Flag => self.value = (self.value == false).into(),
            SettingKind::Choices(names) => self.cursor = moved(self.cursor, by, names().len()),
            SettingKind::Choice(names) => {
                let names = names();
                let at = names.iter().position(|name| self.has(name)).unwrap_or(0);
                self.value = names[moved(at, by, names.len())].into();
            }
            _ => {}
        }
    }

    fn toggle(&mut self, names: &[&str]) {
        let is_on = |name: &&str| self.has(name) != (*name == names[self.cursor]);
        self.value = names.iter().copied().filter(is_on).collect();
    }
}

/// tui-input's own key map would bring in every default feature of ratatui.
fn edit(key: KeyEvent) -> Option<InputRequest> {
    Some(match (key.code, key.modifiers == KeyModifiers::CONTROL) {
        (KeyCode::Char(c), false) => InputRequest::InsertChar(c),
        (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => InputRequest::DeletePrevChar,
        (KeyCode::Delete, _) => InputRequest::DeleteNextChar,
        (KeyCode::Left, _) => InputRequest::GoToPrevChar,
        (KeyCode::Right, _) => InputRequest::GoToNextChar,
        (KeyCode::Home, _) | (KeyCode::Char('a'), true) => InputRequest::GoToStart,
        (KeyCode::End, _) | (KeyCode::Char('e'), true) => InputRequest::GoToEnd,
        (KeyCode::Char('u'), true) => InputRequest::DeleteLine,
        (KeyCode::Char('w'), true) => InputRequest::DeletePrevWord,
        _ => return None,
    })
}

fn vertical(code: KeyCode) -> isize {
    match code {
        KeyCode::Up | KeyCode::BackTab | KeyCode::Char('k') => -1,
        KeyCode::Down | KeyCode::Tab | KeyCode::Char('j') => 1,
        _ => 0,
    }
}

/// A position in a list that wraps around.
fn moved(position: usize, by: isize, length: usize) -> usize {
    (position + length).saturating_add_signed(by) % length
}
