//! `modules`: where each module came from, and the exact content that the project has taken.

mod source;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Name;
use crate::error::{Error, Result};
use crate::host::meaning::ContentHash;
use crate::project::RelPath;
use crate::text::nearest;
pub use source::{GitRef, ModuleSource};

pub const KEY: &str = "modules";
/// Holds the copy of each module, in a folder of its name.
pub const FOLDER: &str = ".grove/modules";
const FIELDS: [&str; 5] = ["source", "ref", "path", "commit", "hash"];

/// What to fetch.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub source: ModuleSource,
    /// Without one, a repository's default branch, or a folder as it is.
    pub reference: Option<GitRef>,
    /// The module's folder within the source.
    pub path: Option<RelPath>,
}

/// One module of a project.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pin {
    pub address: Address,
    /// A folder has none.
    pub commit: Option<String>,
    /// Of the copy. It is empty in a pin that was written by hand and never fetched.
    pub hash: ContentHash,
}

/// Reads the value of `modules`. An error comes with the key that leads to its cause.
pub fn parse_all(modules: &Value) -> Result<BTreeMap<Name, Pin>, (Vec<&str>, Error)> {
    if !modules.is_object() && !modules.is_null() {
        let error = Error::new(format!("{KEY} must be an object"));
        return Err((vec![KEY], error.hint("remove it, and run `grove module add`")));
    }
    let mut pins = BTreeMap::new();
    for (key, pin) in modules.as_object().into_iter().flatten() {
        let at = |error| (vec![KEY, key], error);
        let name = parse_name(key).map_err(at)?;
        if let Some(twin) = pins.keys().find(|other: &&Name| other.eq_ignore_ascii_case(key)) {
            return Err(at(differs_only_in_case(twin)));
        }
        pins.insert(name, Pin::parse(pin).map_err(at)?);
    }
    Ok(pins)
}

/// The error does not quote the text, which may be a URL in the wrong place.
pub fn parse_name(text: &str) -> Result<Name> {
    match Name::parse(text) {
        Some(name) if name.is_portable() => Ok(name),
        _ => Err(Error::new("a module cannot have this name")
            .hint("use up to 64 of the letters A to Z, digits, `-` and `_`")),
    }
}

/// Two such modules would share one folder on macOS and Windows.
pub fn differs_only_in_case(twin: &Name) -> Error {
    Error::new(format!("the module's name differs from {twin} only in letter case"))
        .hint("use that spelling, or another name")
}

pub fn not_declared(name: &Name, pins: &BTreeMap<Name, Pin>) -> Error {
    let hint = match nearest(name, pins.keys().map(|name| &**name)) {
        Some(guess) => format!("did you mean `{guess}`?"),
        None => "`grove module list` prints those that it has".into(),
    };
    Error::new(format!("the project has no module {name}")).hint(hint)
}

/// Reads `path`, for which `.` is the whole source.
pub fn parse_path(typed: &str) -> Result<Option<RelPath>> {
    if matches!(typed.trim(), "" | "." | "./") {
        return Ok(None);
    }
    match RelPath::parse(typed) {
        Some(path) => Ok(Some(path)),
        None => Err(Error::new("the module's path climbs out of its source, or enters .git")
            .hint("give a folder inside the source, such as teams/web")),
    }
}

/// Where the copy of a module is.
pub fn copy_path(name: &Name) -> RelPath {
    RelPath::of_name(FOLDER, name)
}

impl Pin {
    fn parse(pin: &Value) -> Result<Self> {
        let is_known = |(key, value): (&String, &Value)| {
            FIELDS.contains(&&key[..]) && (value.is_string() || value.is_null())
        };
        let (Some(source), true) =
            (pin["source"].as_str(), pin.as_object().into_iter().flatten().all(is_known))
        else {
            let cause = "a module must have a `source`, and may have `ref`, `path`, `commit` and `hash`, all as text";
            return Err(Error::new(cause).hint("restore the entry from version control"));
        };
        let (source, credentials) = ModuleSource::parse(source)?;
        if !credentials.is_empty() {
            let hint = "take them out, replace them if the file was shared, and let git's credential helper supply them";
            return Err(Error::new("the module's source has credentials in it").hint(hint));
        }
        let reference = pin["ref"].as_str().map(GitRef::parse).transpose()?;
        let path = parse_path(pin["path"].as_str().unwrap_or_default())?;
        Ok(Self {
            address: Address { source, reference, path },
            commit: pin["commit"].as_str().map(Into::into),
            hash: ContentHash::from_stored(pin["hash"].as_str().unwrap_or_default()),
        })
    }

    pub fn to_json(&self) -> Value {
        let Address { source, reference, path } = &self.address;
        let source = source.to_string();
        let values = [
            Some(&source[..]),
            reference.as_ref().map(GitRef::as_str),
            path.as_deref(),
            self.commit.as_deref(),
            Some(&self.hash[..]),
        ];
        FIELDS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect()
    }

    /// "v1.2 (commit 3f2a9c1e)", or for a folder "content 81b0d4aa".
    pub fn version(&self) -> String {
        let short = |id: &str| id.chars().take(8).collect::<String>();
        let id = match &self.commit {
            Some(commit) => format!("commit {}", short(commit)),
            None if self.hash.is_empty() => "nothing fetched".into(),
            None => format!("content {}", short(&self.hash)),
        };
        match &self.address.reference {
            Some(reference) => format!("{} ({id})", reference.as_str()),
            None => id,
        }
    }
}

/// The JSON Schema of `modules`.
pub fn schema() -> Value {
    let fields: Value = FIELDS.into_iter().map(|key| (key, json!({"type": "string"}))).collect();
    json!({
        "type": "object",
        "additionalProperties": {
            "type": "object",
            "properties": fields,
            "required": ["source"],
            "additionalProperties": false,
        },
    })
}
