//! The types of settings: what each allows, and how people type it.

use serde_json::{Value, json};

use crate::config::{modules, servers};
use crate::host::meaning::with_plain_numbers;
use crate::project::RelPath;
use crate::text::nearest;

/// JSON readers agree on whole numbers up to here.
const LARGEST_COUNT: u64 = (1 << 53) - 1;

#[derive(Debug, Clone, Copy)]
pub enum SettingKind {
    Text,
    Url,
    Flag,
    Count {
        min: u64,
        max: Option<u64>,
    },
    /// Over 0, up to 1.
    Share,
    /// Over 0.
    Factor,
    /// An object of [`SettingKind::Factor`]s, one for each role.
    Factors,
    Choice(fn() -> Vec<&'static str>),
    Choices(fn() -> Vec<&'static str>),
    Paths,
    /// Paths that grove reads, and that must therefore lie inside the project.
    Sources,
    /// An object of servers. `config::servers` checks them, so that no message quotes one.
    Servers,
    /// An object of pins, which `config::modules` checks for the same reason.
    Modules,
}

impl SettingKind {
    /// What is allowed, in words that follow "must be".
    pub fn allowed(self) -> String {
        match self {
            Self::Text => "text".into(),
            Self::Url => "an http:// or https:// URL".into(),
            Self::Flag => "true or false".into(),
            Self::Count { min, max: None } => format!("a whole number, at least {min}"),
            Self::Count { min, max: Some(max) } => format!("a whole number from {min} to {max}"),
            Self::Share => "a number over 0, up to 1".into(),
            Self::Factor => "a number over 0".into(),
            Self::Factors => "an object with a number over 0 for each role".into(),
            Self::Choice(names) => format!("one of {}", names().join(", ")),
            Self::Choices(names) => format!("a list of {}", names().join(", ")),
            Self::Paths => "a list of paths from the project root, without wildcards".into(),
            Self::Sources => {
                "a list of files and folders inside the project, without wildcards".into()
            }
            Self::Servers => "an object with a server for each name".into(),
            Self::Modules => "an object with a module for each name".into(),
        }
    }

    /// Reads a value as people type it. The error completes a sentence that starts with the key.
    pub fn parse(self, typed: &str) -> Result<Value, String> {
        let text = typed.trim();
        let value = match self {
            Self::Text | Self::Url | Self::Choice(_) => Some(text.into()),
            Self::Flag => match text.to_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Some(true.into()),
                "false" | "no" | "off" | "0" => Some(false.into()),
                _ => None,
            },
            // `1.000` is a thousand in much of the world.
            Self::Count { .. }
                if text.ends_with('%') || (text.contains('.') && text.ends_with("000")) =>
            {
                None
            }
            Self::Count { .. } | Self::Share | Self::Factor => number(text).map(Value::from),
            Self::Choices(_) | Self::Paths | Self::Sources if !text.starts_with('[') => {
                Some(text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect())
            }
            Self::Choices(_)
            | Self::Paths
            | Self::Sources
            | Self::Factors
            | Self::Servers
            | Self::Modules => serde_json::from_str(text).ok(),
        };
        value.and_then(|value| self.normalise(&value)).ok_or_else(|| self.complaint(&text.into()))
    }

    /// Checks a stored value, and returns it in its standard spelling.
    pub fn check(self, value: &Value) -> Result<Value, String> {
        self.normalise(value).ok_or_else(|| self.complaint(value))
    }

    fn normalise(self, value: &Value) -> Option<Value> {
        let value = with_plain_numbers(value.clone());
        let valid = match self {
            Self::Text => !value.as_str()?.trim().is_empty(),
            Self::Url => {
                let url = url::Url::parse(value.as_str()?).ok()?;
                matches!(url.scheme(), "http" | "https") && url.has_host()
            }
            Self::Flag => value.is_boolean(),
            Self::Count { min, max } => {
                (min..=max.unwrap_or(LARGEST_COUNT)).contains(&value.as_u64()?)
            }
            Self::Share => value.as_f64().is_some_and(|share| share > 0.0 && share <= 1.0),
            Self::Factor => value.as_f64()? > 0.0,
            Self::Factors => value
                .as_object()?
                .iter()
                .all(|(role, factor)| is_role(role) && Self::Factor.normalise(factor).is_some()),
            Self::Choice(names) => {
                let text = value.as_str()?;
                return names()
                    .into_iter()
                    .find(|name| name.eq_ignore_ascii_case(text))
                    .map(Value::from);
            }
            Self::Choices(names) => {
                return value
                    .as_array()?
                    .iter()
                    .map(|item| Self::Choice(names).normalise(item))
                    .collect();
            }
            Self::Paths => value.as_array()?.iter().all(|item| {
                item.as_str().is_some_and(|path| !path.is_empty() && !path.contains(['*', '?']))
            }),
            Self::Sources => {
                let mut paths = value.as_array()?.iter().map(|item| RelPath::parse(item.as_str()?));
                Self::Paths.normalise(&value).is_some() && paths.all(|path| path.is_some())
            }
            Self::Servers | Self::Modules => value.is_object(),
        };
        if valid { Some(value) } else { None }
    }

    fn complaint(self, value: &Value) -> String {
        let guess = match (self, value.as_str()) {
            (Self::Choice(names), Some(text)) => nearest(text, names()),
            _ => None,
        };
        let guess = guess.map(|name| format!(" (did you mean `{name}`?)")).unwrap_or_default();
        format!("must be {}, not {value}{guess}", self.allowed())
    }

    pub(super) fn schema(self) -> Value {
        match self {
            Self::Text => json!({"type": "string", "minLength": 1}),
            Self::Url => json!({"type": "string", "pattern": "^[Hh][Tt][Tt][Pp][Ss]?:"}),
            Self::Flag => json!({"type": "boolean"}),
            Self::Count { min, max } => {
                json!({"type": "integer", "minimum": min, "maximum": max.unwrap_or(LARGEST_COUNT)})
            }
            Self::Share => json!({"type": "number", "exclusiveMinimum": 0, "maximum": 1}),
            Self::Factor => json!({"type": "number", "exclusiveMinimum": 0}),
            Self::Factors => {
                json!({"type": "object", "additionalProperties": Self::Factor.schema()})
            }
            Self::Choice(names) => json!({"type": "string", "enum": names()}),
            Self::Choices(names) => json!({"type": "array", "items": Self::Choice(names).schema()}),
            Self::Paths | Self::Sources => json!({"type": "array", "items": Self::Text.schema()}),
            Self::Servers => servers::schema(),
            Self::Modules => modules::schema(),
        }
    }
}

/// A role is one part of a dotted key.
pub(super) fn is_role(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| c == '.' || c.is_control())
}

/// `5000000`, `5_000_000`, `5,000,000`, `5M`, `0.75` or `75%`.
fn number(text: &str) -> Option<f64> {
    let (digits, exponent) = match text.char_indices().last()? {
        (at, '%') => (&text[..at], "e-2"),
        (at, 'k' | 'K') => (&text[..at], "e3"),
        (at, 'm' | 'M') => (&text[..at], "e6"),
        _ => (text, ""),
    };
    // In `1,5` or `0,750` the comma may be a decimal mark, so only clear groups of three pass.
    let whole = digits.split('.').next()?.trim_end();
    if let Some((first, groups)) = whole.split_once(',')
        && (!(1..=3).contains(&first.len())
            || first.starts_with('0')
            || groups.split(',').any(|group| group.len() != 3))
    {
        return None;
    }
    // Scaling in the text, not by multiplying, keeps 1.1M whole and 7% at exactly 0.07.
    let plain =
        format!("{}{}{exponent}", whole.replace([',', '_'], ""), digits[whole.len()..].trim_end());
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}
