//! TOML: finding a key, and splices that add, replace and remove one.
//!
//! Only `toml_edit`'s spans are used. Printing its document would drop CRLF and the byte order mark.

use std::ops::Range;

use serde_json::{Map, Value};
use toml_edit::{InlineTable, Item, Key, TableLike};

use super::json::pointer;
use super::{Fault, Layout, Member, Parsed, Shape, Splice, lines, nest, splice, utf8};

pub struct Document<'a> {
    bytes: &'a [u8],
    parsed: toml_edit::Document<&'a str>,
}

/// A header or a `key = value`, as whole lines without the last line end.
struct Statement {
    lines: Range<usize>,
    is_header: bool,
    commented: bool,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Parsed<Self> {
        let parsed = toml_edit::Document::parse(utf8(bytes)?).map_err(|error| {
            // `message` is the cause alone; the error's `Display` would quote the line.
            let cause = format!("invalid TOML: {}", error.message());
            Fault::new(start(error.span()), cause, "correct the file and run the command again")
                .or_merge_conflict(bytes)
        })?;
        Ok(Self { bytes, parsed })
    }

    pub fn get(&self, key: &[&str]) -> Parsed<Option<Member>> {
        let items = self.descend(key)?;
        let Some(item) = items.get(key.len()) else { return Ok(None) };
        let commented = match items[key.len().saturating_sub(1)].is_inline_table() {
            true => self.spans_a_comment(item),
            false => self.statements(item).iter().any(|statement| statement.commented),
        };
        Ok(Some(Member { value: to_json(item), span: item.span().unwrap_or_default(), commented }))
    }

    /// Gives `key` this value. A new table gets a header of its own at the end of the file, which
    /// TOML allows below any table that is not inline, one made of dotted keys included.
    pub fn set(&self, key: &[&str], value: &Value) -> Parsed<Splice> {
        let items = self.descend(key)?;
        let depth = items.len() - 1;
        let (item, missing) = (items[depth], &key[depth..]);
        Ok(match (item, missing, value) {
            (Item::Value(old), [], _) if !is_dotted(item) => {
                (old.span().unwrap_or_default(), inline(value))
            }
            (Item::Value(toml_edit::Value::InlineTable(table)), [name, rest @ ..], _)
                if !table.is_dotted() =>
            {
                let member = assignment(name, &nest(rest, value.clone()));
                match member_ends(table).max() {
                    Some(end) => (end..end, format!(", {member}")),
                    None => (start(table.span()) + 1..start(table.span()) + 1, member),
                }
            }
            (Item::Table(_), [_, ..], Value::Object(fields)) => {
                lines::appendix(self.bytes, &table(key, fields))
            }
            (Item::Table(_), [], Value::Object(fields)) => match self.member_span(key)? {
                Some(span) => (span, table(key, fields).replace('\n', lines::line_end(self.bytes))),
                None => return Err(unusual_form(item, key)),
            },
            (Item::Table(table), [name], _) if depth > 0 && has_header(table) => {
                let end = lines::line_stop(self.bytes, start(table.span()));
                (
                    end..end,
                    format!("{}{}", lines::line_end_at(self.bytes, end), assignment(name, value)),
                )
            }
            (Item::Table(table), [_], _) if depth == 0 || (depth == 1 && table.is_dotted()) => {
                let name: Vec<_> = key.iter().map(|name| Key::new(*name).to_string()).collect();
                let (top, eol) = (self.top(), lines::line_end(self.bytes));
                (top..top, format!("{} = {}{eol}", name.join("."), inline(value)))
            }
            (Item::Table(_), [.., name], _) if !is_dotted(item) => {
                let fields = Map::from_iter([(name.to_string(), value.clone())]);
                lines::appendix(self.bytes, &table(&key[..key.len() - 1], &fields))
            }
            _ => return Err(unusual_form(item, &key[..depth])),
        })
    }

    /// Where a key outside any table goes: before every header, and after directives such as `#:schema`.
    fn top(&self) -> usize {
        let body = lines::body(self.bytes);
        let lines = body.split_inclusive(|byte| *byte == b'\n');
        let directives = lines.take_while(|line| line.starts_with(b"#:") && line.ends_with(b"\n"));
        lines::body_start(self.bytes) + directives.map(<[u8]>::len).sum::<usize>()
    }

    /// The table that holds the value at `key`, by its JSON Pointer, if it has a header.
    pub fn shape_around(&self, key: &[&str]) -> Parsed<Option<(String, Shape)>> {
        let above = &key[..key.len().saturating_sub(1)];
        let table = self.descend(above)?.get(above.len()).and_then(|item| item.as_table());
        Ok(match table {
            Some(table) if !above.is_empty() && has_header(table) => {
                let shape =
                    if table.get_values().is_empty() { Shape::Empty } else { Shape::Filled };
                Some((pointer(above), shape))
            }
            _ => None,
        })
    }

    /// Where the member at `key` lies, unless it is spread over the file or made of dotted keys.
    pub fn member_span(&self, key: &[&str]) -> Parsed<Option<Range<usize>>> {
        let items = self.descend(key)?;
        let ([.., parent, item], [.., name], true) = (&items[..], key, items.len() > key.len())
        else {
            return Ok(None);
        };
        Ok(match (parent.as_inline_table(), &self.runs(item)[..]) {
            _ if is_dotted(item) => None,
            (Some(table), _) if table.is_dotted() => None,
            (Some(table), _) => Some(own_span(table, name, item)),
            (None, [run]) if run.is_header => Some(run.lines.clone()),
            (None, _) => None,
        })
    }

    /// The text of a new member at `key` that goes directly before one that has a [`Self::member_span`].
    pub fn lead(&self, key: &[&str], value: &Value) -> Parsed<String> {
        let is_inline = self.descend(key)?.last().is_some_and(|parent| parent.is_inline_table());
        Ok(match value {
            Value::Object(fields) if !is_inline => {
                format!("{}\n\n", table(key, fields)).replace('\n', lines::line_end(self.bytes))
            }
            _ => format!("{}, ", assignment(key.last().unwrap_or(&""), value)),
        })
    }

    pub fn remove(&self, key: &[&str], layout: &Layout) -> Parsed<Vec<u8>> {
        let items = self.descend(key)?;
        let ([.., parent, item], [.., name], true) = (&items[..], key, items.len() > key.len())
        else {
            return Ok(self.bytes.to_vec());
        };
        if let Some(table) = parent.as_inline_table() {
            if is_dotted(item) || table.is_dotted() {
                return Err(unusual_form(item, key));
            }
            return Ok(splice(self.bytes, self.inline_member(table, name, item), ""));
        }
        let mut runs = self.runs(item);
        // A header that came with this value, and has no other, goes with it.
        if let (Item::Table(table), [run], true) = (parent, &mut runs[..], item.is_value())
            && key.len() > 1
            && has_header(table)
            && table.get_values().len() == 1
            && !layout.objects.contains_key(&pointer(&key[..key.len() - 1]))
            && let Some(header) = table.span()
            && self.bytes.get(header.end..run.lines.start).is_some_and(lines::is_blank)
        {
            run.lines.start = lines::line_start(self.bytes, header.start);
            run.is_header = true;
        }
        Ok(runs
            .into_iter()
            .rev()
            .fold(self.bytes.to_vec(), |bytes, run| without(&bytes, run, layout)))
    }

    /// An item's statements in the file's order. Adjacent ones are joined, as they came as one section.
    fn runs(&self, item: &Item) -> Vec<Statement> {
        let mut statements = self.statements(item);
        statements.sort_by_key(|statement| statement.lines.start);
        statements.dedup_by(|next, run| {
            let adjacent = self.bytes[run.lines.end..next.lines.start].trim_ascii().is_empty();
            if adjacent {
                run.lines.end = next.lines.end;
            }
            adjacent
        });
        statements
    }

    /// The root, then the items on the way to `key`, as far as they exist.
    fn descend(&self, key: &[&str]) -> Parsed<Vec<&Item>> {
        let mut items = vec![self.parsed.as_item()];
        for (depth, name) in key.iter().enumerate() {
            let table = items[depth].as_table_like().ok_or_else(|| {
                let cause = format!("`{}` is not a table", key[..depth].join("."));
                Fault::new(start(items[depth].span()), cause, "make it a table, or remove it")
            })?;
            let Some(item) = table.get(name) else { break };
            items.push(item);
        }
        Ok(items)
    }

    /// Every statement that contributes to an item outside inline tables.
    fn statements(&self, item: &Item) -> Vec<Statement> {
        let statement = |span: Option<Range<usize>>, is_header: bool, inside: bool| {
            let span = span.unwrap_or_default();
            let stop = lines::line_stop(self.bytes, span.end);
            let commented = inside || self.bytes[span.end..stop].contains(&b'#');
            Statement {
                lines: lines::line_start(self.bytes, span.start)..stop,
                is_header,
                commented,
            }
        };
        let of_table = |table: &toml_edit::Table| {
            let mut statements = Vec::new();
            if has_header(table) {
                statements.push(statement(table.span(), true, false));
            }
            statements.extend(table.iter().flat_map(|(_, item)| self.statements(item)));
            statements
        };
        match item {
            Item::None => Vec::new(),
            Item::Value(value) => vec![statement(value.span(), false, self.spans_a_comment(item))],
            Item::Table(table) => of_table(table),
            Item::ArrayOfTables(tables) => tables.iter().flat_map(of_table).collect(),
        }
    }

    /// A comment runs to the end of its line, so only a value of several lines can hold one.
    fn spans_a_comment(&self, item: &Item) -> bool {
        let text = &self.bytes[item.span().unwrap_or_default()];
        text.contains(&b'\n') && text.contains(&b'#')
    }

    /// A member of an inline table, with the comma that goes when it does.
    fn inline_member(&self, table: &InlineTable, name: &str, item: &Item) -> Range<usize> {
        let own = own_span(table, name, item);
        let (before, after) =
            (self.bytes[..own.start].trim_ascii_end(), self.bytes[own.end..].trim_ascii_start());
        let previous = member_ends(table).filter(|end| *end <= own.start).max();
        match previous {
            Some(end) if before.len() > end && before[end..].trim_ascii() == b"," => {
                before.len() - 1..own.end
            }
            _ if after.starts_with(b",") => own.start..self.bytes.len() - after.len() + 1,
            _ => own,
        }
    }
}

/// In a file that was empty, each section but the first got a blank line before it, whichever is first by now.
fn without(bytes: &[u8], run: Statement, layout: &Layout) -> Vec<u8> {
    let start = run.lines.start;
    let is_first = layout.flush && lines::body(&bytes[..start]).is_empty();
    let ends_file = run.lines.end == bytes.len();
    let mut rest = lines::remove(bytes, run.lines, is_first || !run.is_header);
    if ends_file {
        // A file without a final line end stays without one, and TOML allows no half of a CRLF.
        rest.pop_if(|last| *last == b'\n' && !run.is_header);
        rest.pop_if(|last| *last == b'\r');
    }
    match rest.get(start..).and_then(|after| after.strip_prefix(lines::line_end(bytes).as_bytes()))
    {
        Some(after) if is_first && !after.is_empty() => [&rest[..start], after].concat(),
        _ => rest,
    }
}

fn has_header(table: &toml_edit::Table) -> bool {
    !table.is_implicit() && !table.is_dotted()
}

fn own_span(table: &InlineTable, name: &str, item: &Item) -> Range<usize> {
    start(table.key(name).and_then(Key::span))..item.span().unwrap_or_default().end
}

fn member_ends(table: &InlineTable) -> impl Iterator<Item = usize> {
    table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end))
}

fn is_dotted(item: &Item) -> bool {
    item.as_table_like().is_some_and(TableLike::is_dotted)
}

fn start(span: Option<Range<usize>>) -> usize {
    span.map_or(0, |span| span.start)
}

fn unusual_form(item: &Item, key: &[&str]) -> Fault {
    let key = key.join(".");
    let cause = format!("`{key}` is written in a form that grove cannot edit safely");
    Fault::new(
        start(item.span()),
        cause,
        format!("write it under a header of its own, `[{key}]`, or remove it"),
    )
}

/// A header, and a line for each field.
pub fn table(key: &[&str], fields: &Map<String, Value>) -> String {
    let header: Vec<_> = key.iter().map(|name| Key::new(*name).to_string()).collect();
    let body: String = fields.iter().map(|(k, v)| format!("\n{}", assignment(k, v))).collect();
    format!("[{}]{body}", header.join("."))
}

/// The line `name = value`.
pub fn assignment(name: &str, value: &Value) -> String {
    format!("{} = {}", Key::new(name), inline(value))
}

fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => {
            format!(
                "{{ {} }}",
                fields.iter().map(|(k, v)| assignment(k, v)).collect::<Vec<_>>().join(", ")
            )
        }
        // JSON's strings, numbers and booleans are TOML's too, but for this one character.
        _ => value.to_string().replace('\u{7f}', "\\u007f"),
    }
}

fn to_json(item: &Item) -> Value {
    match (item.as_table_like(), item.as_value()) {
        (Some(table), _) => table.iter().map(|(name, item)| (name, to_json(item))).collect(),
        (_, Some(toml_edit::Value::Array(items))) => {
            items.iter().map(|v| to_json(&Item::Value(v.clone()))).collect()
        }
        (_, Some(toml_edit::Value::String(text))) => text.value().as_str().into(),
        (_, Some(toml_edit::Value::Integer(number))) => (*number.value()).into(),
        (_, Some(toml_edit::Value::Float(number))) => (*number.value()).into(),
        (_, Some(toml_edit::Value::Boolean(flag))) => (*flag.value()).into(),
        // Dates and arrays of tables: never grove's, and only ever shown by name.
        _ => Value::Null,
    }
}
