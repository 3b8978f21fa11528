//! Taking a project over from grove 0.5. No other module spells out that version's files.
//!
//! It kept no record of what it wrote, had the locator's settings in a file of their own, and
//! registered its servers in other ways.

use serde_json::{Value, json};

use super::agents::Agent;
use super::file::{PATH, read, validate};
use super::mode::Mode;
use crate::error::{Error, Result};
use crate::project::Tree;

pub const EXPLORE_PATH: &str = ".grove/explore.json";
/// The key of the second server entry, which started the locator.
pub const EXPLORE_ENTRY: &str = "grove-explore";

/// Why a plan creates the config, removes [`EXPLORE_PATH`], and stops at a block that is not on record.
pub const CONFIG_TAKES_OVER: &str = "it takes over from .grove/explore.json";
pub const SETTINGS_MIGRATE: &str = "its settings migrate to `explore` in .grove/config.json";
pub const UNKNOWN_BLOCK: &str = "this version of grove did not write the block; grove 0.5 may have";

/// What is left to take over in one project.
///
/// A project that has only an `explore.json` with `{"mode": "aggressive"}` is read as being in mode
/// `mcp-llm` with the steering `strict`. Its next apply writes that to the config, and removes the file.
#[derive(Debug, Clone, Default)]
pub struct Takeover {
    /// The bytes at [`EXPLORE_PATH`], while the config's values have all that it says, so that it can go.
    pub explore_file: Option<Vec<u8>>,
    /// The project is set up and has no record, so its content can only be told by its looks.
    pub lacks_record: bool,
    has_old_steering: bool,
}

impl Takeover {
    /// Gives a config's `values` today's spelling.
    pub(super) fn respell(values: &mut Value) -> Self {
        let has_old_steering = values.get_mut("explore").is_some_and(respell_steering);
        Self { has_old_steering, ..Self::default() }
    }

    /// Whether the config's file still has the old spelling of the setting with this key.
    pub fn must_rewrite(&self, key: &str) -> bool {
        self.has_old_steering && key == "explore.steering"
    }

    /// With no config, the old file is the config. Beside one it says nothing, and may go if it
    /// agrees with it: grove 0.5 leaves it behind, and so does a migration that was cut short.
    pub(super) fn read_explore_file(
        &mut self,
        tree: &Tree,
        has_config: bool,
        values: &mut Value,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if !tree.has(EXPLORE_PATH) {
            return Ok(());
        }
        if !has_config {
            if let Some(old) = ExploreFile::read(tree)? {
                *values = json!({"mode": Mode::McpLlm, "explore": old.settings});
                warnings.extend(old.warnings);
                self.explore_file = Some(old.bytes);
            }
        } else if let Ok(Some(old)) = ExploreFile::read(tree)
            && let Some(settings) = old.settings.as_object()
            && settings.iter().all(|(key, value)| values["explore"][key] == *value)
        {
            self.explore_file = Some(old.bytes);
        } else {
            let advice =
                "move what you want of it with `grove config set explore.KEY VALUE`, and delete it";
            warnings.push(format!("{EXPLORE_PATH} differs from {PATH} and is not read; {advice}"));
        }
        Ok(())
    }
}

struct ExploreFile {
    bytes: Vec<u8>,
    /// As the config's section `explore` has them.
    settings: Value,
    warnings: Vec<String>,
}

impl ExploreFile {
    fn read(tree: &Tree) -> Result<Option<Self>> {
        let Some(bytes) = tree.read_through_links(EXPLORE_PATH)? else { return Ok(None) };
        let (mut settings, _) = read(EXPLORE_PATH, &bytes)?;
        if let Some(fields) = settings.as_object_mut()
            && let Some(steering) = fields.shift_remove("mode")
        {
            fields.entry("steering").or_insert(steering);
        }
        respell_steering(&mut settings);
        let warnings = validate(EXPLORE_PATH, &bytes, &mut settings, &["explore"])?;
        Ok(Some(Self { bytes, settings, warnings }))
    }
}

/// The steering that was `aggressive` is `strict`. Returns whether that changed anything.
fn respell_steering(explore: &mut Value) -> bool {
    let is_old =
        explore["steering"].as_str().is_some_and(|name| name.eq_ignore_ascii_case("aggressive"));
    if is_old {
        explore["steering"] = "strict".into();
    }
    is_old
}

/// For a project without a config: fails if an apply must migrate its settings first.
pub fn refuse_unmigrated(tree: &Tree) -> Result<()> {
    if !tree.has(EXPLORE_PATH) {
        return Ok(());
    }
    Err(Error::new(format!("{EXPLORE_PATH} has yet to be migrated"))
        .hint("run `grove apply` first"))
}

/// The files that got the agent's server entry, and that are not among its `configs`.
pub fn former_configs(agent: &Agent) -> &'static [&'static str] {
    match agent.name {
        "windsurf" => &[".windsurf/mcp.json"],
        _ => &[],
    }
}

/// Whether an entry started one of grove's programs with these arguments.
pub fn is_former_command(program: &str, arguments: &[&str]) -> bool {
    matches!(
        (program, arguments),
        (_, ["serve", "--explore" | "--standard"]) | ("grove-explore", [])
    )
}
