//! The files that usually hold credentials. Their text reaches no answer and no model.
//!
//! `docs/files.md` prints these lists, and a test keeps it true.

use std::ffi::OsStr;
use std::path::Path;

use super::Language;

const NAMES: &[&str] = &[
    ".authinfo",
    ".boto",
    ".dev.vars",
    ".dockercfg",
    ".flaskenv",
    ".git-credentials",
    ".htpasswd",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".terraformrc",
    ".vault-token",
    ".yarnrc",
    ".yarnrc.yml",
    "_netrc",
    "auth.json",
    "credentials",
    "key.properties",
    "keystore.properties",
    "kubeconfig",
    "local.settings.json",
    "nuget.config",
    "pip.conf",
];

const NAME_STARTS: &[&str] = &[
    ".credentials.",
    ".env",
    ".secret",
    "client_secret",
    "credentials.",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
    "secret.",
    "secrets.",
];

const NAME_ENDS: &[&str] = &[
    ".cer",
    ".crt",
    ".der",
    ".env",
    ".gpg",
    ".jks",
    ".kdbx",
    ".key",
    ".keystore",
    ".keytab",
    ".kubeconfig",
    ".ovpn",
    ".p12",
    ".p8",
    ".pem",
    ".pfx",
    ".pkrvars.hcl",
    ".ppk",
    ".secret",
    ".secrets",
    ".tfstate",
    ".tfvars",
    ".tfvars.json",
    "-credentials.json",
    "_credentials.json",
    "service-account.json",
    "service_account.json",
    "serviceaccountkey.json",
];

/// Every file directly in a folder of this name.
const FOLDERS: &[&str] = &[".aws", ".gnupg", ".kube", ".secrets", ".ssh", "secrets"];

/// An agent's config holds the tokens that it passes to its servers.
const AGENT_NAMES: &[&str] = &[
    ".aider.conf.yml",
    ".claude.json",
    ".mcp.json",
    "claude_desktop_config.json",
    "mcp.json",
    "mcp_config.json",
    "opencode.json",
    "opencode.jsonc",
];

/// A folder's name, and a file in it.
const PATHS: &[(&str, &str)] = &[
    (".amp", "settings.json"),
    (".amp", "settings.jsonc"),
    (".claude", "settings.json"),
    (".claude", "settings.local.json"),
    (".codex", "config.toml"),
    (".docker", "config.json"),
    (".gemini", "settings.json"),
    (".groove", "config.json"),
    (".qwen", "settings.json"),
    (".zed", "settings.json"),
];

/// A copy holds what its original does.
const BACKUP_ENDS: &[&str] = &[".backup", ".bak", ".old", ".orig", "~"];

/// A template is written to be shared, and tells which settings exist.
const TEMPLATE_ENDS: &[&str] = &[".dist", ".example", ".sample", ".template"];

/// Whether the file at `path` is on the list. `language` is the one that it would be parsed in.
pub fn holds_credentials(path: &Path, language: Option<&Language>) -> bool {
    let mut names = path.iter().rev();
    let (name, folder) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
    // `secrets.py` is code that handles secrets, but `.env.js` and `secrets.sh` set them.
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let is_code = language.is_some_and(|language| {
        !["bash", "hcl", "sql"].contains(&language.name) && !language.holds_other_code()
    });
    if is_code && !is_hidden(name) && !is_hidden(folder) {
        return false;
    }
    let name = name.as_encoded_bytes().to_ascii_lowercase();
    let name =
        (BACKUP_ENDS.iter().find_map(|end| name.strip_suffix(end.as_bytes()))).unwrap_or(&name);

    // One byte is compared first, since many files of a walk come here.
    let is = |listed: &&str| name == listed.as_bytes();
    let ends_with =
        |end: &&str| name.last() == end.as_bytes().last() && name.ends_with(end.as_bytes());
    let starts_with = |start: &&str| {
        name.first() == start.as_bytes().first() && name.starts_with(start.as_bytes())
    };
    let is_in = |listed: &&str| folder.eq_ignore_ascii_case(listed);
    let is_listed = NAMES.iter().chain(AGENT_NAMES).any(is)
        || NAME_STARTS.iter().any(starts_with)
        || NAME_ENDS.iter().any(ends_with)
        || FOLDERS.iter().any(is_in)
        || PATHS.iter().any(|(folder, name)| is(name) && is_in(folder));
    is_listed && !TEMPLATE_ENDS.iter().any(ends_with)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_the_list() {
        let row = |title: &str, names: &[&str]| format!("| {title} | `{}` |\n", names.join("`, `"));
        let paths: Vec<_> = PATHS.iter().map(|(folder, name)| format!("{folder}/{name}")).collect();
        let paths: Vec<_> = paths.iter().map(String::as_str).collect();
        let table = [
            row("is", NAMES),
            row("is an agent's config", AGENT_NAMES),
            row("is, with its folder's,", &paths),
            row("starts with", NAME_STARTS),
            row("ends with", NAME_ENDS),
            row("is any, directly in", FOLDERS),
            row("is one of those, followed by", BACKUP_ENDS),
            row("but does not end with", TEMPLATE_ENDS),
        ]
        .concat();
        assert!(include_str!("../../docs/files.md").contains(&table), "it should have:\n{table}");
    }
}
