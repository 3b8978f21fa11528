//! `grove-explore config`.

use std::io::{self, IsTerminal};
use std::path::Path;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::explore::screen::{self, Badge};
use crate::project::{self, Tree};
use crate::reconcile::{self, Registration};

pub fn run() -> Result<()> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Error::new("the settings screen needs a terminal").hint(
            "run `grove config show`, and `grove config set explore.KEY VALUE` to change a setting",
        ));
    }
    let root = project::current_root()?;
    let config = Config::load(&Tree::open(&root)?)?;
    screen::show(&root, &config.values["explore"], &badge(&root), &|edits| {
        reconcile::set_settings(&root, edits).map(drop)
    })
}

fn badge(root: &Path) -> Badge {
    let command = Registration::COMMAND;
    let (is_registered, text) = match reconcile::explore_registration(root) {
        Err(error) => (false, format!("Registration unknown: {}", error.message)),
        Ok(Registration { registered, missing }) => {
            match (registered.join(", "), missing.join(", ")) {
                (registered, _) if registered.is_empty() => {
                    (false, format!("Not registered with any agent. Run `{command}`."))
                }
                (registered, missing) if missing.is_empty() => {
                    (true, format!("Registered in {registered}."))
                }
                (_, missing) => {
                    (false, format!("Partly registered. Run `{command}` to add it to {missing}."))
                }
            }
        }
    };
    Badge { is_registered, text }
}
