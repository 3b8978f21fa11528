//! Telling the paths of one machine by their looks.

use super::secrets::shape;
use super::{Connection, ServerField, Text};
use crate::config::dialects::FieldKind;

const MACHINE_FOLDERS: &[&str] = &[
    "/Users/",
    "/home/",
    "/root/",
    "/Volumes/",
    "/Applications/",
    "/private/",
    "/mnt/",
    "/media/",
    "/opt/",
    "/nix/store/",
    "/usr/local/",
    "/var/folders/",
];

/// The fields with a path that other machines will not have.
pub fn machine_paths(connection: &Connection) -> Vec<ServerField<'_>> {
    let is_machines = |(field, text): &(ServerField<'_>, &Text)| {
        let shape = shape(text);
        let is_systems = shape.starts_with("/bin/") || shape.starts_with("/usr/bin/");
        let is_place = matches!(field.kind, FieldKind::Command | FieldKind::Cwd);
        let mut words = shape.split([' ', '=', ',', ';', '"', '\'']);
        (is_place && shape.starts_with('/') && !is_systems) || words.any(is_machine_path)
    };
    let texts = connection.texts().into_iter().filter(is_machines);
    let mut fields: Vec<_> = texts.map(|(field, _)| field).collect();
    fields.dedup();
    fields
}

fn is_machine_path(word: &str) -> bool {
    let path = word.split_once("://").map_or(word, |(_, rest)| rest);
    let has_drive =
        matches!(path.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
    let path = if path.starts_with("//") { &path[1..] } else { path };
    has_drive
        || path.starts_with("\\\\")
        || MACHINE_FOLDERS.iter().any(|folder| path.starts_with(folder))
}
