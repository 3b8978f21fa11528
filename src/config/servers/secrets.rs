//! Telling credentials by their looks. Only the names of fields come out.

use serde_json::Value;

use super::text::is_variable_name;
use super::tokens::{PRIVATE_KEY, is_base64, known_tokens, words};
use super::{Connection, ServerField, Text, TextPart};
use crate::config::dialects::{FieldKind, Variables};
use crate::host;

/// A name that ends with one of these holds a secret, as `DB_PASSWORD` and `--api-key` do.
const SECRET_ENDINGS: &[&str] = &[
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "apikey",
    "apikeys",
    "accesskey",
    "secretkey",
    "privatekey",
    "authorization",
    "credential",
    "credentials",
    "cookie",
];
/// These say so only as a word of their own, and not in `MONKEY` or `BYPASS`.
const SECRET_WORDS: &[&str] =
    &["key", "pass", "pw", "pwd", "pat", "auth", "sig", "signature", "dsn"];
/// These may follow the word that counts, as in `API_KEY_PROD`. So may a number.
const QUALIFIERS: &[&str] =
    &["prod", "production", "staging", "dev", "test", "live", "old", "new", "base", "value"];
/// Whoever has such an address can post with it.
const WEBHOOKS: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];
/// Stands for a reference in the text that is searched.
const REFERENCE: char = '\u{1}';

/// The fields with a literal that looks like a credential, and that nobody has vouched for.
pub fn credentials(connection: &Connection) -> Vec<ServerField<'_>> {
    let mut fields = Vec::new();
    let mut flag = String::new();
    for (field, text) in connection.texts() {
        let shape = shape(text);
        let name = if field.kind == FieldKind::Args { &flag } else { field.name };
        if !text.is_vouched_for && is_credential(name, &shape) && !fields.contains(&field) {
            fields.push(field);
        }
        flag = if shape.starts_with('-') && !shape.contains('=') { shape } else { String::new() };
    }
    fields
}

/// The same for any JSON, by dotted keys.
pub fn credentials_in_json(value: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for (key, value) in value.as_object().into_iter().flatten() {
        let text =
            host::items(value).iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ");
        if is_credential(key, &shape(&Text::parse(&text, Variables::Braces, false))) {
            found.push(key.clone());
        }
        found.extend(credentials_in_json(value).into_iter().map(|inner| format!("{key}.{inner}")));
    }
    found
}

/// The fields that hold the value of a variable of this process whose name says that it is a secret.
pub fn values_of_variables(connection: &Connection) -> Vec<ServerField<'_>> {
    const SHORTEST: usize = 8;
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    // `PWD` is the working folder, and no password.
    let secret = variables
        .filter(|(name, value)| is_secret_name(name) && name != "PWD" && value.len() >= SHORTEST);
    let values: Vec<_> = secret.map(|(_, value)| value).collect();
    let mut texts = connection.texts();
    texts.retain(|(_, text)| {
        text.literals().any(|text| values.iter().any(|value| text.contains(value)))
    });
    texts.into_iter().map(|(field, _)| field).collect()
}

pub(super) fn shape(text: &Text) -> String {
    let spelt = |part: &TextPart| match part {
        TextPart::Literal(text) => text.clone(),
        // The default in `${TOKEN:-abc}` is as literal as any other text.
        TextPart::Foreign(text) if text.contains(":-") => {
            text.split_once(":-").map_or("", |(_, rest)| rest).trim_end_matches('}').into()
        }
        _ => REFERENCE.into(),
    };
    text.parts.iter().map(spelt).collect()
}

/// `name` is the variable, header or flag that `value` is given for.
fn is_credential(name: &str, value: &str) -> bool {
    // A leading `-` marks the next flag only among arguments.
    let given = if name.starts_with('-') { value } else { value.trim_start_matches('-') };
    (is_secret_name(name) && could_be_secret(given))
        || (matches!(name, "-u" | "--user") && is_login(value))
        || (is_secret_name(name) && value.contains(REFERENCE) && has_password_like_word(value))
        || is_attached_password(value)
        || is_base64_key(value)
        || value.contains(PRIVATE_KEY)
        || (WEBHOOKS.iter().any(|start| value.contains(start)) && !value.contains(REFERENCE))
        || looks_random(value)
        || has_password_in_url(value)
        || has_named_secret(value)
}

/// Whether `text` could be the name of a variable, and does not look like its value.
pub fn is_plausible_variable(text: &str) -> bool {
    is_variable_name(text) && !looks_random(text)
}

fn looks_random(value: &str) -> bool {
    known_tokens(value).next().is_some() || has_random_word(value)
}

fn is_secret_name(name: &str) -> bool {
    if name.starts_with("--no-") {
        return false;
    }
    let mut words = words_of_name(name);
    while words.len() > 1 && words.last().is_some_and(|word| QUALIFIERS.contains(&&word[..])) {
        words.pop();
    }
    let joined = words.concat();
    words.last().is_some_and(|last| SECRET_WORDS.contains(&&last[..]))
        || SECRET_ENDINGS.iter().any(|end| joined.ends_with(end))
}

/// In lower case and without numbers: `licenseKey_2` is `license` and `key`.
fn words_of_name(name: &str) -> Vec<String> {
    let (mut parted, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            parted.push(' ');
        }
        parted.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    parted.split_whitespace().map(Into::into).collect()
}

/// As in curl's `admin:hunter2`, and not Docker's `1000:1000` or `node:node`.
fn is_login(value: &str) -> bool {
    value.split_once(':').is_some_and(|(user, word)| {
        user != word
            && could_be_secret(word)
            && word.parse::<u16>().is_err()
            && !word.starts_with('/')
    })
}

/// As in `hunter2${SUFFIX}`, and not `Bearer ${TOKEN}` or `${HOME}/keys2024/a.pem`.
fn has_password_like_word(value: &str) -> bool {
    let is_mixed = |word: &str| {
        word.len() >= 6 && word.contains(char::is_alphabetic) && word.contains(char::is_numeric)
    };
    !value.contains('/') && value.split([' ', REFERENCE]).any(is_mixed)
}

/// As in MySQL's `-phunter2`, and not `-p8080:80`, `-pretty` or `-port=8080`.
fn is_attached_password(value: &str) -> bool {
    value.strip_prefix("-p").is_some_and(|rest| {
        let is_in_mixed_case = rest.len() >= 6 && rest.starts_with(char::is_uppercase);
        !rest.contains(['=', ':']) && (is_in_mixed_case || has_password_like_word(rest))
    })
}

/// Such a key may hold slashes, but unlike a path it keeps changing its letter case.
fn is_base64_key(value: &str) -> bool {
    let pairs = value.as_bytes().windows(2);
    let changes = pairs.filter(|pair| pair[0].is_ascii_uppercase() != pair[1].is_ascii_uppercase());
    value.len() >= 32
        && value.chars().all(is_base64)
        && value.contains(|c: char| c.is_ascii_digit())
        && changes.count() * 3 >= value.len()
}

fn could_be_secret(value: &str) -> bool {
    const SETTINGS: [&str; 9] =
        ["true", "false", "yes", "off", "none", "null", "oauth", "basic", "bearer"];
    value.len() > 2
        && !value.contains(REFERENCE)
        && !["-", "./", "../", "~/", "/home/", "/Users/", "/etc/", "/run/"]
            .iter()
            .any(|start| value.starts_with(start))
        && !SETTINGS.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// As in `postgres://app:hunter2@db/shop`, and in Go's `app:hunter2@tcp(db)/shop`.
fn has_password_in_url(value: &str) -> bool {
    let has_password = |address: &str| {
        let address = address.split(' ').next().unwrap_or_default();
        let login = address.rsplit_once('@').and_then(|(login, _)| login.split_once(':'));
        let Some((user, word)) = login else { return false };
        // In `host:8080/@me` the colon starts a port. Any other `/` is one that nobody escaped.
        let is_port = word.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        !user.contains(['/', '[']) && !is_port && !word.is_empty() && !word.contains(REFERENCE)
    };
    let mut addresses = value.split("://").skip(1);
    let mut words = value.split(' ').filter(|word| word.contains("@tcp(") && !word.contains("://"));
    addresses.any(has_password) || words.any(has_password)
}

/// As in `?api_key=abc`, `--token abc`, `{"password": "abc"}` and `Authorization: Bearer abc`.
fn has_named_secret(value: &str) -> bool {
    let value = value.replace(['"', '\''], "").replace(": ", "= ");
    let mut name = "";
    for word in value.split([' ', '&', '?', ';', ',', '{', '}']).filter(|word| !word.is_empty()) {
        if word.eq_ignore_ascii_case("bearer") || word == "Basic" {
            name = "token";
            continue;
        }
        let pair = word.split_once('=').or_else(|| word.split_once(':'));
        let pair = pair.map(|(name, given)| (name, given.trim_start_matches("Bearer")));
        // In `example/auth:latest` the word before the colon is a part of a path.
        let is_named = |name: &str, given: &str| {
            is_secret_name(name) && !name.contains('/') && could_be_secret(given)
        };
        if is_named(name, word) || pair.is_some_and(|(name, given)| is_named(name, given)) {
            return true;
        }
        name = match pair {
            Some((name, "")) => name,
            None if word.starts_with('-') => word,
            _ => "",
        };
    }
    false
}

/// A long run of letters and digits that no person made up, or a UUID. A digest that pins a version is neither.
fn has_random_word(value: &str) -> bool {
    const SHORTEST: usize = 20;
    let is_uuid = |word: &str| {
        word.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    };
    let is_random = |word: &str| {
        let pairs = word.as_bytes().windows(2);
        let changes = pairs.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        word.len() >= SHORTEST && changes.count() >= 4
    };
    words(value).any(|range| {
        let (before, word) = (&value[..range.start], &value[range]);
        let is_pin = before.ends_with(['@', '#']) || before.ends_with("sha256:");
        !is_pin && (is_uuid(word) || word.split(['-', '_']).any(is_random))
    })
}

/// Whether a line that someone has typed may hold a credential. It errs on the side of yes.
pub fn may_be_in_line(line: &str) -> bool {
    is_credential("", &shape(&Text::parse(&line.replace('`', " "), Variables::Braces, false)))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use crate::config::servers::DeclaredServer;

    fn is_refused(server: &Value) -> bool {
        let problem = DeclaredServer::parse(server).err();
        assert!(problem.iter().all(|problem| problem.cause.contains("credential")), "{problem:?}");
        problem.is_some()
    }

    #[rstest]
    #[case(json!({"command": "a", "env": {"DB_PASSWORD": "hunter2"}}))]
    #[case(json!({"command": "a", "env": {"X": "q8Zr2LmN4vB7xT1cK9pW3e"}}))]
    #[case(json!({"command": "a", "env": {"URL": "postgres://app:hunter2@db/${NAME}"}}))]
    #[case(json!({"command": "a", "env": {"CONFIG": "{\"apiKey\": \"hunter2\"}"}}))]
    #[case(json!({"command": "a", "args": ["--api-key", "hunter2"]}))]
    #[case(json!({"command": "a", "args": ["--token=hunter2"]}))]
    #[case(json!({"command": "a", "args": ["--header", "Authorization: Bearer hunter2"]}))]
    #[case(json!({"command": "a", "args": ["--header", "X-Api-Key:hunter2"]}))]
    #[case(json!({"command": "sh", "args": ["-c", "TOKEN=hunter2 serve"]}))]
    #[case(json!({"url": "https://a.example/mcp?key=hunter2"}))]
    #[case(json!({"url": "https://a.example/123e4567-e89b-12d3-a456-426614174000/mcp"}))]
    #[case(json!({"url": "https://a.example", "headers": {"authorization": "Bearer hunter2"}}))]
    #[case(json!({"command": "a", "env": {"API_KEY_PROD": "hunter2"}}))]
    #[case(json!({"command": "a", "env": {"GITHUB_TOKEN_2": "hunter2"}}))]
    #[case(json!({"command": "a", "env": {"SECRET_KEY_BASE": "hunter2"}}))]
    #[case(json!({"command": "a", "env": {"API_KEYS": "hunter2"}}))]
    #[case(json!({"command": "a", "env": {"licenseKey": "hunter2"}}))]
    #[case(json!({"command": "a", "env": {"DB_PW": "-hunter2"}}))]
    #[case(json!({"command": "a", "env": {"URL": "postgres://app:hun/ter2@db/shop"}}))]
    #[case(json!({"command": "a", "env": {"URL": "https://hooks.slack.com/services/T0/B0/abc"}}))]
    #[case(json!({"command": "a", "args": ["app:hunter2@tcp(db:3306)/shop"]}))]
    #[case(json!({"command": "a", "args": ["--user", "admin:hunter2"]}))]
    #[case(json!({"command": "mysql-mcp", "args": ["-uroot", "-phunter2"]}))]
    #[case(json!({"command": "a", "env": {"PASSWORD": "hunter2${SUFFIX}"}}))]
    #[case(json!({"command": "a", "env": {"S3": "kQzRt/WmPxLb7YcVn/HsJdGfTaUe/OiNwKrBqXyZ"}}))]
    fn a_credential_is_recognised(#[case] server: Value) {
        assert!(is_refused(&server));
    }

    #[rstest]
    #[case(json!({"command": "a", "env": {"TOKEN": "${TOKEN}", "LOG": "warn", "MAX_TOKENS": "4096"}}))]
    #[case(json!({"command": "a", "env": {"TOKEN_FILE": "token.txt", "AUTH": "none", "MONKEY": "business"}}))]
    #[case(json!({"command": "a", "env": {"URL": "postgres://app:${PASSWORD}@db:5432/shop"}}))]
    #[case(json!({"command": "a", "env": {"PASSWORD": {"literal": "postgres"}}}))]
    #[case(json!({"command": "docker", "args": ["run", "-e", "GITHUB_TOKEN", "example/auth:latest"]}))]
    #[case(json!({"command": "a", "args": ["--no-auth", "serve", "--token", "${TOKEN}", "--key", "./dev.pem"]}))]
    #[case(json!({"command": "a", "args": ["--header", "Authorization: Bearer ${TOKEN}", "Authorization:Bearer ${TOKEN}"]}))]
    #[case(json!({"command": "uvx", "args": ["git+https://a.example/b@0a1b2c3d4e5f60718293a4b5c6d7e8f901234567"]}))]
    #[case(json!({"url": "https://a.example/mcp?key=${KEY}", "headers": {"Authorization": "Bearer ${T}"}}))]
    #[case(json!({"command": "docker", "args": ["--user", "1000:1000", "-u", "node:node", "npm:a@1"]}))]
    #[case(json!({"command": "a", "env": {"NODE_ENV_TEST": "unit", "KEY_FILE_2": "a.pem", "BASE": "main"}}))]
    #[case(json!({"url": "https://a.example:8443/@team/mcp"}))]
    #[case(json!({"command": "a", "args": ["-p8080:80", "-pretty", "src/Web2/Pages/Account/ManageProfile"]}))]
    fn an_ordinary_value_is_not(#[case] server: Value) {
        assert!(!is_refused(&server));
    }
}
