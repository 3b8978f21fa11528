//! The value that each setting has, from the config, groove's own file or the default.

use std::path::Path;

use serde_json::{Value, json};

use super::manifest::GROOVE_CONFIG;
use super::slot::GROOVE_SYNTAX;
use crate::config::limits::{self, OTHER_ROLES_MULTIPLIER};
use crate::config::settings::{
    self, EFFECTIVE_CEILING, LIMITED_SECTIONS, ROLE_MULTIPLIERS, SETTINGS, TOKEN_CEILING, put,
    value_at,
};
use crate::config::{Config, servers};
use crate::error::{Error, Result};
use crate::project::Tree;

/// Every setting at its effective value.
pub struct EffectiveSettings {
    /// One nested object, with each role's token ceiling.
    pub values: Value,
    pub config: Config,
    /// What groove's own config says.
    pub groove_file: Value,
}

impl EffectiveSettings {
    /// Each value is the declared one, else the one in groove's config, else the default.
    pub fn load(root: &Path) -> Result<Self> {
        let tree = Tree::open(root)?;
        let mut config = Config::load(&tree)?;
        let mut groove_file = read_groove_file(&tree).unwrap_or_else(|error| {
            config.warnings.push(error.message);
            Value::Null
        });
        // What grove would not accept is still what groove runs with, so it is shown as it is.
        settings::check(&mut groove_file, &["groove"]);

        Ok(Self::of(config, groove_file))
    }

    pub fn defaults() -> Self {
        Self::of(Config::default(), Value::Null)
    }

    fn of(config: Config, groove_file: Value) -> Self {
        let mut values = json!({});
        for setting in SETTINGS {
            let path = setting.path();
            let in_file =
                path.strip_prefix(&["groove"]).and_then(|key| value_at(&groove_file, key));
            let mut value = setting.default();
            for layer in [in_file, config.get(&path)].into_iter().flatten() {
                match (&mut value, layer) {
                    (Value::Object(roles), Value::Object(more)) => roles.extend(more.clone()),
                    (Value::Object(_), _) => {}
                    _ => value = layer.clone(),
                }
            }
            put(&mut values, &path, value);
        }
        let mut effective = Self { values, config, groove_file };
        for section in LIMITED_SECTIONS {
            let roles = effective.at(&format!("{section}.{ROLE_MULTIPLIERS}"));
            let roles = roles.and_then(Value::as_object).into_iter().flatten();
            let ceilings =
                roles.map(|(role, factor)| (role, effective.ceiling(section, factor))).collect();
            let key: Vec<_> = [section].into_iter().chain(EFFECTIVE_CEILING.split('.')).collect();
            put(&mut effective.values, &key, ceilings);
        }
        effective
    }

    pub fn get(&self, key: &str) -> Result<Value> {
        let by_role = key.rsplit_once('.').and_then(|(above, _)| settings::split_limit(above));
        match (self.at(key), by_role.or(key.rsplit_once('.'))) {
            (Some(value), _) => Ok(value.clone()),
            (_, Some((_, ROLE_MULTIPLIERS))) => Ok(OTHER_ROLES_MULTIPLIER.into()),
            (_, Some((section, EFFECTIVE_CEILING))) => {
                Ok(self.ceiling(section, &OTHER_ROLES_MULTIPLIER.into()))
            }
            (_, Some((servers::KEY, name))) => {
                Err(Error::new(format!("no server `{name}` is declared"))
                    .hint("`grove config get servers` prints them"))
            }
            _ => settings::target(key).map(|_| Value::Null),
        }
    }

    pub fn source(&self, key: &str) -> SettingSource {
        let path: Vec<_> = key.split('.').collect();
        match path.strip_prefix(&["groove"]).and_then(|key| value_at(&self.groove_file, key)) {
            _ if self.config.get(&path).is_some() => SettingSource::Declared,
            Some(_) => SettingSource::GrooveFile,
            None => SettingSource::Default,
        }
    }

    fn at(&self, key: &str) -> Option<&Value> {
        value_at(&self.values, &key.split('.').collect::<Vec<_>>())
    }

    fn ceiling(&self, section: &str, factor: &Value) -> Value {
        let base = self.at(&format!("{section}.{TOKEN_CEILING}")).and_then(Value::as_u64);
        json!(base.zip(factor.as_f64()).map(|(base, factor)| limits::scaled(base, factor)))
    }
}

/// Where an effective value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SettingSource {
    Default,
    Declared,
    GrooveFile,
}

fn read_groove_file(tree: &Tree) -> Result<Value> {
    let Some(file) = tree.read_through_links(GROOVE_CONFIG)? else { return Ok(Value::Null) };
    let whole =
        GROOVE_SYNTAX.get(&file, &[]).map_err(|fault| fault.locate(GROOVE_CONFIG, &file))?;
    Ok(whole.map_or(Value::Null, |whole| whole.value))
}
