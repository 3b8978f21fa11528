//! The settings screen: a form over the `explore` rows of the settings table.
//!
//! It writes nothing itself. The caller gives it a way to save values, and no other.

mod form;
#[cfg(test)]
mod tests;
mod view;

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event;
use serde_json::Value;

use form::{Form, FormAction, FormStatus};
pub use view::Badge;

use super::provider::{self, Model};
use crate::config::explore::ExploreSettings;
use crate::error::Result;

/// How often a pending answer from the server is looked for.
const TICK: Duration = Duration::from_millis(100);

/// Stores values under their dotted keys.
pub type Save<'a> = &'a dyn Fn(&[(&str, Option<Value>)]) -> Result<()>;

enum ServerAnswer {
    Models(Vec<String>),
    Ready(Model),
}

struct Screen<'a> {
    root: PathBuf,
    form: Form,
    save: Save<'a>,
    /// A question to the server. The form stays usable while it is out.
    inquiry: Option<JoinHandle<Result<ServerAnswer>>>,
}

/// Shows the form until the user leaves it. `declared` is the config's `explore` section.
pub fn show(root: &Path, declared: &Value, badge: &Badge, save: Save) -> Result<()> {
    let mut screen =
        Screen { root: root.to_path_buf(), form: Form::new(declared), save, inquiry: None };
    let outcome = screen.run(&mut ratatui::try_init()?, badge);
    ratatui::restore();
    outcome
}

impl Screen<'_> {
    fn run(&mut self, terminal: &mut DefaultTerminal, badge: &Badge) -> Result<()> {
        loop {
            self.take_answer();
            terminal.draw(|frame| view::draw(frame, &self.form, badge))?;
            if self.inquiry.is_some() && !event::poll(TICK)? {
                continue;
            }
            let key = event::read()?.as_key_press_event();
            match key.and_then(|key| self.form.press(key)) {
                Some(FormAction::Quit) => return Ok(()),
                Some(FormAction::SaveAndQuit) if self.store() => return Ok(()),
                Some(FormAction::Save) => _ = self.store(),
                Some(FormAction::Test) => self.inquire(|root, settings| {
                    provider::check(root, settings).map(ServerAnswer::Ready)
                }),
                Some(FormAction::ListModels) => self.inquire(|root, settings| {
                    provider::models(root, settings).map(ServerAnswer::Models)
                }),
                Some(FormAction::SaveAndQuit) | None => {}
            }
        }
    }

    /// Saves what has changed, and says whether that worked.
    fn store(&mut self) -> bool {
        let edits = self.form.edits();
        let outcome = if edits.is_empty() {
            Ok("Nothing has changed.")
        } else {
            (self.save)(&edits).map(|()| "Saved.")
        };
        self.form.status = match &outcome {
            Ok(text) => {
                self.form.mark_saved();
                FormStatus::Good((*text).into())
            }
            Err(error) => FormStatus::Bad(format!("Not saved: {error}")),
        };
        outcome.is_ok()
    }

    fn inquire(&mut self, ask: fn(&Path, &ExploreSettings) -> Result<ServerAnswer>) {
        let (root, settings) = (self.root.clone(), self.form.settings());
        self.form.status = FormStatus::Busy("Asking the server...");
        self.inquiry = Some(thread::spawn(move || ask(&root, &settings?)));
    }

    fn take_answer(&mut self) {
        let finished = self.inquiry.take_if(|inquiry| inquiry.is_finished());
        match finished.and_then(|inquiry| inquiry.join().ok()) {
            Some(Ok(ServerAnswer::Models(models))) => self.form.offer_models(models),
            Some(Ok(ServerAnswer::Ready(model))) => {
                self.form.status = FormStatus::Good(format!("Connected: {model}."))
            }
            Some(Err(error)) => self.form.status = FormStatus::Bad(format!("Failed: {error}")),
            None => {}
        }
    }
}
