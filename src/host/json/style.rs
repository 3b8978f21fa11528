//! Printing new JSON the way the file around it is written.

use serde_json::Value;

#[derive(Clone, Copy)]
pub(super) enum Style<'a> {
    /// One key a line. `margin` is the indentation of the line on which the value starts.
    Lines { eol: &'a str, margin: &'a str, step: &'a str, is_one_line: fn(&Value) -> bool },
    /// All on one line, with `gap` after each colon and comma.
    Inline { gap: &'a str },
}

/// A value as grove writes it into a new file.
pub fn pretty(value: &Value) -> String {
    Style::new_file(|_| false).value(value)
}

impl Style<'_> {
    pub(super) fn new_file(is_one_line: fn(&Value) -> bool) -> Self {
        Self::Lines { eol: "\n", margin: "", step: "  ", is_one_line }
    }

    /// What comes between a comma and the next key.
    pub(super) fn separator(self) -> String {
        match self {
            Self::Lines { eol, margin, .. } => format!("{eol}{margin}"),
            Self::Inline { gap } => gap.to_owned(),
        }
    }

    pub(super) fn member(self, name: &str, value: &Value) -> String {
        format!("{}:{}{}", Value::from(name), self.gap(), self.value(value))
    }

    pub(super) fn value(self, value: &Value) -> String {
        match (value, self) {
            (Value::Array(items), Self::Lines { eol, margin, step, is_one_line })
                if !items.is_empty() && items.iter().all(Value::is_object) =>
            {
                let inner =
                    Style::Lines { eol, margin: &format!("{margin}{step}"), step, is_one_line };
                let items: Vec<_> =
                    items.iter().map(|item| inner.separator() + &inner.value(item)).collect();
                format!("[{}{eol}{margin}]", items.join(","))
            }
            // Grove's other lists are short, and formatters keep short lists on one line.
            (Value::Array(items), _) => {
                let inline = Style::Inline { gap: self.gap() };
                let items: Vec<_> = items.iter().map(|item| inline.value(item)).collect();
                format!("[{}]", items.join(&format!(",{}", self.gap())))
            }
            (Value::Object(fields), Self::Lines { eol, margin, step, is_one_line })
                if !fields.is_empty() && !is_one_line(value) =>
            {
                let inner =
                    Style::Lines { eol, margin: &format!("{margin}{step}"), step, is_one_line };
                let members: Vec<_> =
                    fields.iter().map(|(k, v)| inner.separator() + &inner.member(k, v)).collect();
                format!("{{{}{eol}{margin}}}", members.join(","))
            }
            (Value::Object(fields), _) => {
                let inline = Style::Inline { gap: self.gap() };
                let members: Vec<_> = fields.iter().map(|(k, v)| inline.member(k, v)).collect();
                format!("{{{}}}", members.join(&format!(",{}", self.gap())))
            }
            _ => value.to_string(),
        }
    }

    fn gap(&self) -> &str {
        match self {
            Self::Lines { .. } => " ",
            Self::Inline { gap } => gap,
        }
    }
}
