//! A rule as a file of one agent's: the front matter that says when it applies. It is pure.

use serde_json::Value;

use crate::config::folders::RuleForm;
use crate::host::front_matter::{FrontMatter, FrontValue};
use crate::host::meaning::ContentHash;
use crate::host::{Fault, Parsed, meaning};

/// Each pair of braces multiplies the globs, for the agents that need them spelt out.
const MAX_GLOBS: usize = 256;
const MAX_GLOB_BYTES: usize = 1024;
const SCOPE_KEYS: [&str; 7] =
    ["paths", "applyTo", "globs", "alwaysApply", "inclusion", "fileMatchPattern", "trigger"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RuleScope {
    Always,
    Paths(Vec<String>),
    /// A person or the model has to ask for it, which only some agents can do.
    OnRequest,
}

pub struct RuleFile {
    pub scope: RuleScope,
    pub front: FrontMatter,
    /// Whether the front matter has a comment.
    pub has_comment: bool,
}

impl RuleScope {
    /// The hash of a rule with this scope, however its globs are spelt.
    pub fn hash_with(&self, body_hash: &ContentHash) -> ContentHash {
        ContentHash::of(format!("{:?}{body_hash}", self.plain_globs()).as_bytes())
    }

    /// Whether the two apply to the same files, however their globs are spelt.
    pub fn is_like(&self, other: &Self) -> bool {
        self.plain_globs() == other.plain_globs()
    }

    fn plain_globs(&self) -> Vec<String> {
        let mut globs = match self {
            Self::Always => Vec::new(),
            Self::Paths(globs) => without_braces(globs),
            Self::OnRequest => vec![String::new()],
        };
        globs.sort();
        globs.dedup();
        if globs == ["**"] {
            globs.clear();
        }
        globs
    }
}

impl RuleFile {
    /// The keys that say something other than when the rule applies, such as `description`.
    pub fn other_keys(&self) -> Vec<String> {
        let keys = self.front.keys.iter().filter(|key| key.value != FrontValue::Empty);
        keys.map(|key| key.name.clone()).filter(|name| !SCOPE_KEYS.contains(&&name[..])).collect()
    }
}

pub fn decode(text: &str, form: RuleForm) -> Parsed<RuleFile> {
    let front = match form {
        RuleForm::Mdc | RuleForm::Trigger => FrontMatter::parse_leniently(text)?,
        _ => FrontMatter::parse(text)?,
    };
    let scoped_or = |key: &str, otherwise: RuleScope| {
        let globs = globs(&front, key)?;
        Ok(if globs.is_empty() { otherwise } else { RuleScope::Paths(globs) })
    };
    let scope = match form {
        RuleForm::Plain => RuleScope::Always,
        RuleForm::Paths => match (scoped_or("paths", RuleScope::Always)?, front.get("paths")) {
            (RuleScope::Always, Some(key)) => {
                let hint = "list a glob, or remove the key to have the rule always on";
                return Err(Fault::new(key.offset, "`paths` is empty", hint));
            }
            (scope, _) => scope,
        },
        RuleForm::ApplyTo if front.text("applyTo") == Some("**") => RuleScope::Always,
        RuleForm::ApplyTo => scoped_or("applyTo", RuleScope::OnRequest)?,
        RuleForm::Mdc
            if front.text("alwaysApply").is_some_and(|on| on.eq_ignore_ascii_case("true")) =>
        {
            RuleScope::Always
        }
        RuleForm::Mdc => scoped_or("globs", RuleScope::OnRequest)?,
        RuleForm::Inclusion => match front.text("inclusion") {
            None | Some("always") => RuleScope::Always,
            Some("fileMatch") => scoped_or("fileMatchPattern", RuleScope::OnRequest)?,
            Some(_) => RuleScope::OnRequest,
        },
        RuleForm::Trigger => match front.text("trigger") {
            Some("always_on") => RuleScope::Always,
            Some("glob") => scoped_or("globs", RuleScope::OnRequest)?,
            _ => RuleScope::OnRequest,
        },
    };
    let has_comment = text[..front.body].lines().any(|line| {
        let after_quotes = line.rsplit('"').next().unwrap_or(line);
        line.trim_start().starts_with('#') || after_quotes.contains(" #")
    });
    Ok(RuleFile { scope, front, has_comment })
}

pub fn encode(scope: &RuleScope, body: &str, form: RuleForm) -> String {
    // A JSON string is a YAML string too.
    let quoted = |text: &str| Value::from(text).to_string();
    let list = |globs: &[String]| -> String {
        globs.iter().map(|glob| format!("\n  - {}", quoted(glob))).collect()
    };
    let front = match (form, scope) {
        (RuleForm::Paths, RuleScope::Paths(globs)) => format!("paths:{}", list(globs)),
        (RuleForm::Paths | RuleForm::Plain, _) => return format!("{body}\n"),
        (RuleForm::ApplyTo, RuleScope::Paths(globs)) => {
            format!("applyTo: {}", quoted(&without_braces(globs).join(",")))
        }
        (RuleForm::ApplyTo, _) => r#"applyTo: "**""#.into(),
        // Cursor does not read this as YAML, and would take quotes for a part of the glob.
        (RuleForm::Mdc, RuleScope::Paths(globs)) => {
            format!("globs: {}\nalwaysApply: false", without_braces(globs).join(","))
        }
        (RuleForm::Mdc, _) => "alwaysApply: true".into(),
        (RuleForm::Inclusion, RuleScope::Paths(globs)) => match &globs[..] {
            [only] => format!("inclusion: fileMatch\nfileMatchPattern: {}", quoted(only)),
            _ => format!("inclusion: fileMatch\nfileMatchPattern:{}", list(globs)),
        },
        (RuleForm::Inclusion, _) => "inclusion: always".into(),
        (RuleForm::Trigger, RuleScope::Paths(globs)) => {
            format!("trigger: glob\nglobs:{}", list(globs))
        }
        (RuleForm::Trigger, _) => "trigger: always_on".into(),
    };
    format!("---\n{front}\n---\n\n{body}\n")
}

/// The hash of a file's scope and text. One that cannot be read is compared as it is.
pub fn hash(text: &str, form: RuleForm) -> ContentHash {
    let text = text.trim_start_matches('\u{feff}');
    match decode(text, form) {
        Ok(file) => file.scope.hash_with(&meaning::of_markdown(&text[file.front.body..])),
        Err(_) => meaning::of_file(text.as_bytes()),
    }
}

fn globs(front: &FrontMatter, name: &str) -> Parsed<Vec<String>> {
    let Some(key) = front.get(name) else { return Ok(Vec::new()) };
    let fault = |cause: &str, hint| Err(Fault::new(key.offset, format!("`{name}` {cause}"), hint));
    let texts = match &key.value {
        FrontValue::Empty => &[][..],
        FrontValue::Text(text) => std::slice::from_ref(text),
        FrontValue::List(texts) => texts,
        FrontValue::Nested => return fault("must be a list of globs", "put quotes around each"),
    };
    let pieces = texts.iter().flat_map(|text| split_at_commas(text));
    let globs: Vec<String> =
        pieces.map(str::trim).filter(|glob| !glob.is_empty()).map(Into::into).collect();
    if globs.iter().any(|glob| glob.contains(|c: char| c.is_control() || c == '`')) {
        return fault("has a line break or a backtick in a glob", "list each glob on its own");
    }
    if globs.iter().any(|glob| glob.len() > MAX_GLOB_BYTES)
        || without_braces(&globs).len() > MAX_GLOBS
    {
        return fault("passes the limit of 256 globs of 1 KiB, with braces spelt out", "use fewer");
    }
    Ok(globs)
}

/// At the commas that are not within braces.
fn split_at_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    })
}

/// `*.{ts,tsx}` as `*.ts` and `*.tsx`, for agents that part globs at every comma. It stops past the limit.
pub fn without_braces(globs: &[String]) -> Vec<String> {
    let mut waiting: Vec<String> = globs.iter().rev().cloned().collect();
    let mut plain: Vec<String> = Vec::new();
    while let Some(glob) = waiting.pop()
        && plain.len() <= MAX_GLOBS
    {
        let close = glob.find('}').unwrap_or(0);
        let Some(open) = glob[..close].rfind('{') else {
            plain.push(glob);
            continue;
        };
        let (before, choices, after) = (&glob[..open], &glob[open + 1..close], &glob[close + 1..]);
        waiting.extend(choices.rsplit(',').map(|choice| format!("{before}{choice}{after}")));
    }
    plain
}
