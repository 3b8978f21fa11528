//! Drawing the form. Every state shows in the text too, for terminals without colour.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Clear, List, ListState, Padding, Paragraph, Wrap};

use super::form::{Form, FormField, FormMode, FormStatus};
use crate::config::settings::SettingKind;
use crate::text::printable;

/// The focus mark, the name and the mark of a change.
const LABEL_WIDTH: u16 = 18;

/// Whether agents are set up to start `grove-explore`, in words.
pub struct Badge {
    pub is_registered: bool,
    pub text: String,
}

pub fn draw(frame: &mut Frame, form: &Form, badge: &Badge) {
    let border =
        Block::bordered().title(" grove-explore settings ".bold()).padding(Padding::horizontal(1));
    let rows = [
        Constraint::Max(3),
        Constraint::Length(form.fields.len() as u16 + 1),
        Constraint::Max(3),
        Constraint::Fill(1),
        Constraint::Length(1),
    ];
    let [top, fields, help, status, keys] =
        Layout::vertical(rows).areas(border.inner(frame.area()));
    frame.render_widget(border, frame.area());
    frame.render_widget(paragraph(&badge.text).style(verdict(badge.is_registered)), top);
    for ((position, field), row) in form.fields.iter().enumerate().zip(fields.rows()) {
        let mode = if position == form.focus { Some(&form.mode) } else { None };
        draw_field(frame, row, field, mode);
    }
    frame.render_widget(paragraph(form.fields[form.focus].setting.description).dim(), help);
    frame.render_widget(status_of(form), status);
    frame.render_widget(keys_of(form).dim(), keys);
    if let FormMode::Picking { models, cursor } = &form.mode {
        let area = fields.union(status);
        let list = List::new(models.iter().map(|model| printable(model)))
            .block(Block::bordered().title(" models on the server "))
            .highlight_symbol("> ")
            .highlight_style(Style::new().reversed());
        frame.render_widget(Clear, area);
        frame.render_stateful_widget(
            list,
            area,
            &mut ListState::default().with_selected(Some(*cursor)),
        );
    }
}

/// `mode` is given for the field that has the focus.
fn draw_field(frame: &mut Frame, row: Rect, field: &FormField, mode: Option<&FormMode>) {
    let [label, value] =
        Layout::horizontal([Constraint::Length(LABEL_WIDTH), Constraint::Fill(1)]).areas(row);
    let (pointer, style) =
        if mode.is_some() { ('>', Style::new().bold()) } else { (' ', Style::new()) };
    let change = if field.is_changed() { "*" } else { "" };
    frame.render_widget(Span::styled(format!("{pointer} {}{change}", field.name), style), label);

    if let Some(FormMode::Typing(input)) = mode {
        let scroll = input.visual_scroll(value.width.saturating_sub(1).into());
        frame.render_widget(
            Paragraph::new(input.value()).underlined().scroll((0, scroll as u16)),
            value,
        );
        frame.set_cursor_position((
            value.x + input.visual_cursor().saturating_sub(scroll) as u16,
            value.y,
        ));
        return;
    }
    let line: Line = match field.setting.kind {
        SettingKind::Choice(names) => names()
            .into_iter()
            .map(|name| format!("({}) {name}  ", if field.has(name) { '*' } else { ' ' }))
            .collect(),
        SettingKind::Choices(names) => (names().into_iter().enumerate())
            .map(|(position, name)| {
                let tick = if field.has(name) { 'x' } else { ' ' };
                match mode.is_some() && position == field.cursor {
                    true => format!("<{tick}> {name}  ").bold(),
                    false => format!("[{tick}] {name}  ").into(),
                }
            })
            .collect(),
        SettingKind::Flag => if field.value == true { "[x] on" } else { "[ ] off" }.into(),
        _ => printable(&field.text()).into_owned().into(),
    };
    frame.render_widget(line, value);
}

fn status_of(form: &Form) -> Paragraph<'static> {
    match (&form.mode, &form.status) {
        (FormMode::ConfirmingQuit, _) => paragraph("Save the changes before leaving?").bold(),
        (_, FormStatus::None) => paragraph(""),
        (_, FormStatus::Busy(text)) => paragraph(text),
        (_, FormStatus::Good(text)) => paragraph(text).style(verdict(true)),
        (_, FormStatus::Bad(text)) => paragraph(text).style(verdict(false)),
    }
}

fn keys_of(form: &Form) -> String {
    let change = match (&form.mode, form.fields[form.focus].setting.kind) {
        (FormMode::Typing(_), _) => return "enter accept  esc cancel  ctrl-u clear".into(),
        (FormMode::Picking { .. }, _) => return "↑↓ move  enter pick  esc cancel".into(),
        (FormMode::ConfirmingQuit, _) => {
            return "y save and quit  n quit without saving  esc go back".into();
        }
        (FormMode::Browsing, SettingKind::Choice(_)) => "←→ choose",
        (FormMode::Browsing, SettingKind::Choices(_)) => "←→ space toggle",
        (FormMode::Browsing, SettingKind::Flag) => "space toggle",
        (FormMode::Browsing, _) => "enter edit",
    };
    format!("↑↓ move  {change}  m models  t test connection  s save  q quit")
}

fn paragraph(text: &str) -> Paragraph<'static> {
    Paragraph::new(Text::from(printable(text).into_owned())).wrap(Wrap { trim: true })
}

fn verdict(is_good: bool) -> Style {
    if is_good { Style::new().green() } else { Style::new().yellow() }
}
