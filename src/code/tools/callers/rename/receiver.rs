//! The variable that a possible call is made on. Its name and its origin often tell a reader what
//! grove cannot prove.

use std::fmt;
use std::ops::Range;

use crate::code::extract::lexical::{self, Qualifier};
use crate::code::snapshot::Snapshot;
use crate::code::uses::Use;
use crate::code::{Kind, Language};

/// How much of the code that gives a receiver its value is shown.
const MAX_ORIGIN_BYTES: usize = 80;
/// How far above a loop the value of its collection is looked for.
const MAX_LINES_BACK: usize = 40;
const LOOP_METHODS: [&str; 6] = [".map", ".forEach", ".filter", ".flatMap", ".each", ".select"];

#[derive(PartialEq)]
pub struct Receiver {
    /// As it is written, such as `self.cart` or `@user`.
    path: String,
    /// The line that gives it a value, or gives one to the collection that it is an item of.
    origin: Option<(u32, String)>,
}

impl Receiver {
    /// It is `None` unless names lead up to the use, and its line may be shown.
    pub fn of(
        snapshot: &Snapshot,
        found: &Use,
        text: &str,
        language: Option<&Language>,
    ) -> Option<Self> {
        let (line, byte) = (found.text.as_ref()?, found.place.byte as usize);
        let qualifiers = lexical::qualifiers(text, byte, language?.accessors);
        // An item, as in `carts[id].add`, is told by the name of its collection.
        if let Some(before) = text[..byte].strip_suffix('.')
            && before.ends_with(']')
            && let collection = lexical::trailing_word(lexical::before_brackets(before, b'[', b']'))
            && !collection.is_empty()
        {
            return Some(Self { path: format!("{collection}[]"), origin: None });
        }
        if qualifiers.is_empty() || qualifiers.iter().any(|it| it.name.is_empty()) {
            return None;
        }
        let step = |it: &Qualifier| format!("{}{}", it.name, if it.is_called { "()" } else { "" });
        let mut path = Vec::from_iter(qualifiers.iter().map(step)).join(".");
        if text[..byte].strip_suffix(&format!("{path}.")).is_some_and(|rest| rest.ends_with('@')) {
            path.insert(0, '@');
        }
        let mut origin = found.receiver.clone();
        // The text of a notebook is not its code.
        if found.cell.is_some() {
            return Some(Self { path, origin });
        }
        // A variable gets its value in the outermost function around its use, and an attribute in its class.
        let around =
            found.caller.into_iter().flat_map(|id| snapshot.facts(id.file).outward(Some(id.index)));
        let is_attribute = qualifiers.len() == 2 && ["self", "this"].contains(&qualifiers[0].name);
        let scopes =
            around.filter(|it| it.kind.is_type() == is_attribute && it.kind != Kind::Module);
        let first_line = scopes.last().map_or(1, |scope| scope.place.line);
        // A variable that was declared without a value gets one later, and so does an attribute.
        let is_bare = |(_, code): &(u32, String)| !code.contains(['=', ':', '(', '|']);
        if origin.as_ref().map_or(is_attribute, is_bare)
            && let Some(assigned) =
                assignment(text, lexical::trailing_word(&path), first_line..found.place.line)
            && origin.as_ref().is_none_or(|(declared, _)| assigned.0 > *declared)
        {
            origin = Some(assigned);
        }
        let (number, code) =
            origin.as_ref().map_or((found.place.line, line), |(number, code)| (*number, code));
        let of_collection = collection_in(code)
            .and_then(|collection| assignment(text, collection, first_line..number));
        Some(Self { path, origin: of_collection.or(origin) })
    }

    pub fn variable(&self) -> &str {
        lexical::trailing_word(self.path.trim_end_matches(['(', ')', '[', ']']))
    }

    /// The class that its origin makes or declares, as `Hook(url)` and `-> Hook:` do.
    pub fn spelt_class(&self) -> Option<&str> {
        let (_, code) = self.origin.as_ref()?;
        let value =
            value_in(code, self.variable()).trim_start_matches("await ").trim_start_matches("new ");
        let class = lexical::leading_word(value);
        let is_whole = value[class.len()..]
            .trim_start()
            .chars()
            .next()
            .is_none_or(|next| "(:{=;".contains(next));
        let says_nothing = class.len() < 3 || ["Any", "Object", "Self", "None"].contains(&class);
        if is_whole && !says_nothing && class.starts_with(char::is_uppercase) {
            Some(class)
        } else {
            None
        }
    }

    /// Whether its origin has the class's name anywhere, as `Depends(get_cart)` has.
    pub fn origin_mentions(&self, class: &str) -> bool {
        let plain = |text: &str| text.replace('_', "").to_lowercase();
        self.origin.as_ref().is_some_and(|(_, code)| plain(code).contains(&plain(class)))
    }

    pub fn is_named_after(&self, class: &str) -> bool {
        let mut name = self.variable();
        if self.path.ends_with("[]") {
            let endings = ["List", "_list", "Map", "_map", "s"];
            name = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        }
        lexical::is_named_after(name, class)
    }

    /// Whether its origin has the class, as `Story.find`, `@stories` and `load("story")` do.
    pub fn comes_from(&self, class: &str) -> bool {
        let Some((_, code)) = &self.origin else { return false };
        let class = class.to_lowercase();
        value_in(code, self.variable()).split(|sign| !lexical::is_word_char(sign)).any(|word| {
            let word = word.replace('_', "").to_lowercase();
            let singular = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
            word == class
                || word.strip_suffix('s') == Some(&class)
                || singular == Some(class.clone())
        })
    }
}

/// The part of a line that tells what a variable holds. Other parameters beside it tell nothing.
fn value_in<'c>(code: &'c str, variable: &str) -> &'c str {
    if code.contains(&format!("{variable}("))
        && let Some((_, result)) = code.split_once(") -> ")
    {
        return result;
    }
    if let Some((_, written)) = code.split_once(&format!("{variable}: ")) {
        return written.split([',', ')']).next().unwrap_or_default();
    }
    let assigned = code.split_once("= ").filter(|(target, _)| !target.contains(['(', ',']));
    assigned.map(|(_, value)| value).or_else(|| collection_in(code)).unwrap_or_default()
}

/// The `list` of `for (const it of list)` or `list.map((it) => …)`.
fn collection_in(code: &str) -> Option<&str> {
    if code.starts_with("for") {
        let (_, rest) = code.split_once(" of ").or_else(|| code.split_once(" in "))?;
        return Some(lexical::leading_word(rest));
    }
    let before = LOOP_METHODS.iter().find_map(|method| Some(code.split_once(method)?.0))?;
    // In `list.reverse().map(…)` the items are those of `list`.
    let steps = lexical::qualifiers(code, before.len() + 1, &["."]);
    Some(steps.iter().rfind(|step| !step.is_called).map_or("", |step| step.name))
}

/// The nearest assignment to a variable on some lines. An open bracket brings the next line along.
fn assignment(text: &str, variable: &str, within: Range<u32>) -> Option<(u32, String)> {
    let lines = Vec::from_iter(text.lines().take(within.end as usize));
    let assigns = |line: &str| {
        let Some((target, _)) = line.split_once(" = ") else { return false };
        let without_type = target.split(": ").next().unwrap_or(target);
        lexical::trailing_word(without_type) == variable
    };
    let mut above = (within.start.saturating_sub(1) as usize..lines.len().saturating_sub(1))
        .rev()
        .take(MAX_LINES_BACK);
    let position = above.find(|position| !variable.is_empty() && assigns(lines[*position]))?;
    let mut code = lines[position].trim().to_owned();
    if code.ends_with('(') {
        code += lines[position + 1].trim();
    }
    Some((position as u32 + 1, code))
}

impl fmt::Display for Receiver {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some((line, code)) = &self.origin else { return out.write_str(&self.path) };
        write!(
            out,
            "{} <- {line} {}",
            self.path,
            &code[..code.floor_char_boundary(MAX_ORIGIN_BYTES)]
        )
    }
}
