//! One item in a list of groups, which is how agents declare hooks:
//! `"Event": [{"matcher": "…", "hooks": [ITEM, …]}, …]`. The other items and groups stay as they are.

use jsonc_parser::ast::{self, Array, Object};
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use super::edit::Bracketed;
use super::{Document, Shape, pointer, span};
use crate::host::{Fault, Layout, Parsed, Splice};

/// Which item is meant.
pub struct ItemQuery<'q> {
    /// The way to the list of groups.
    pub key: &'q [&'q str],
    /// The field of a group that lists its items.
    pub items: &'q str,
    /// The item has a text in this field, with these whole words in it.
    pub field: &'q str,
    pub words: &'q str,
}

pub struct GroupedItem {
    pub item: Map<String, Value>,
    /// The group's fields, without its items.
    pub group: Map<String, Value>,
    /// The group has no other item, and so goes with this one.
    pub is_alone: bool,
    /// Whether removing the item would take a comment with it.
    pub commented: bool,
}

/// The lists around an item, and its position in each.
struct Position<'d, 'a> {
    groups: (&'d Array<'a>, usize),
    group: &'d Object<'a>,
    items: (&'d Array<'a>, usize),
}

impl<'a> Document<'a> {
    pub fn find_item(&self, query: &ItemQuery<'_>) -> Parsed<Option<GroupedItem>> {
        let Some(Position { group, items: (items, index), .. }) = self.position(query)? else {
            return Ok(None);
        };
        let fields =
            |value: ast::Value<'_>| Value::from(value).as_object().cloned().unwrap_or_default();
        let (item, is_alone) = (&items.elements[index], items.elements.len() == 1);
        let commented = self.has_comment(if is_alone { span(group) } else { span(item) });
        let mut group = fields(ast::Value::Object(group.clone()));
        group.shift_remove(query.items);
        Ok(Some(GroupedItem { item: fields(item.clone()), group, is_alone, commented }))
    }

    /// Adds a group to the end of the list at `key`, and the list if it is missing.
    pub fn push_group(&self, key: &[&str], group: &Value) -> Parsed<Splice> {
        match self.list(key)? {
            Some(list) => Ok(self.insertion(&Bracketed::of_list(list), |style| style.value(group))),
            None => self.set(key, &Value::Array(vec![group.clone()])),
        }
    }

    /// Removes the item, and with it whatever held nothing else and is not in `layout`.
    pub fn remove_item(&self, query: &ItemQuery<'_>, layout: &Layout) -> Parsed<Vec<u8>> {
        let Some(Position { groups: (groups, at), group, items: (items, index) }) =
            self.position(query)?
        else {
            return Ok(self.text.into());
        };
        if items.elements.len() > 1 {
            return Ok(self.without_member(&Bracketed::of_list(items), index, None));
        }
        let shape = layout.objects.get(&pointer(query.key)).copied();
        let whole = self.member_span(query.key)?.unwrap_or_default();
        let holds_more = groups.elements.len() > 1
            || self.has_comment(whole.start..group.start())
            || self.has_comment(group.end()..whole.end);
        if holds_more || shape.is_some() {
            return Ok(self.without_member(&Bracketed::of_list(groups), at, shape));
        }
        self.remove(query.key, layout)
    }

    /// The list at `key`, by its JSON Pointer, if it is there.
    pub fn shape_of_list(&self, key: &[&str]) -> Parsed<Option<(String, Shape)>> {
        Ok(self.list(key)?.map(|list| (pointer(key), self.shape(span(list), list.elements.len()))))
    }

    fn list(&self, key: &[&str]) -> Parsed<Option<&Array<'a>>> {
        let Some(property) = self.property(key)? else { return Ok(None) };
        property.value.as_array().map(Some).ok_or_else(|| {
            let cause = format!("`{}` is not a list", property.name.as_str());
            Fault::new(property.value.start(), cause, "make it a list, or remove it")
        })
    }

    fn position(&self, query: &ItemQuery<'_>) -> Parsed<Option<Position<'_, 'a>>> {
        let Some(groups) = self.list(query.key)? else { return Ok(None) };
        let mut found = None;
        for (at, group) in groups.elements.iter().enumerate() {
            let Some(group) = group.as_object() else { continue };
            let Some(items) = group.get_array(query.items) else { continue };
            for (index, item) in items.elements.iter().enumerate() {
                let text = item.as_object().and_then(|item| item.get_string(query.field));
                if !text.is_some_and(|text| has_words(&text.value, query.words)) {
                    continue;
                }
                if found.is_some() {
                    let cause = format!("`{}` is in this list twice", query.words);
                    return Err(Fault::new(item.start(), cause, "remove one of the two"));
                }
                found = Some(Position { groups: (groups, at), group, items: (items, index) });
            }
        }
        Ok(found)
    }
}

fn has_words(text: &str, words: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    text.match_indices(words).any(|(at, _)| {
        !text[..at].ends_with(is_in_word) && !text[at + words.len()..].starts_with(is_in_word)
    })
}
