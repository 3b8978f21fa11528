//! The entries in each agent's config.

use serde_json::Value;

use super::{AgentVersion, Dormancy, ResourceDefinition, Surveyor};
use crate::audit::AuditCheck;
use crate::config::Name;
use crate::config::agents::{Agent, GITHUB_MCP_JSON, MCP_JSON};
use crate::config::servers::{self, Connection, DeclaredServer, secrets};
use crate::error::Result;
use crate::reconcile::{self, restriction_on};
use crate::team::{ResourceKind, entry, generators};
use crate::text::distinct;

/// With one of these, an entry gets its secrets in a way that no other agent has.
const OWN_WAYS_TO_SECRETS: [&str; 2] = ["envFile", "headersHelper"];

impl Surveyor<'_> {
    pub(super) fn servers(&mut self) -> Result<()> {
        let tree = self.sources.files.tree;
        for agent in self.survey.agents.clone() {
            let mut names = agent.configs.iter().chain(agent.signs);
            let Some(&name) = names.find(|name| tree.has(name)) else {
                if let Some(name) = agent.configs.last()
                    && self.sources.files.is_ignored(name, false)?
                {
                    self.report(
                        AuditCheck::Ignored,
                        format!("git ignores {name}, and this clone has none"),
                    );
                }
                continue;
            };
            match self.entries(agent, name) {
                Ok((path, entries)) => self.take_entries(agent, name, &path, &entries)?,
                Err(error) => {
                    self.survey.unreadable.push((agent, error.clone()));
                    self.report(AuditCheck::Invalid, error.message);
                }
            }
        }
        if let (true, Some(hidden)) =
            (tree.has(MCP_JSON), reconcile::hidden_servers(tree, MCP_JSON))
        {
            self.report(
                AuditCheck::Hidden,
                format!("{MCP_JSON} hides the servers in {hidden} from Copilot"),
            );
        }
        Ok(())
    }

    fn entries(&self, agent: &Agent, name: &str) -> Result<(String, Value)> {
        let tree = self.sources.files.tree;
        let path = tree.resolve(name)?;
        let bytes = tree.read(&path)?.unwrap_or_default();
        let member = agent
            .syntax
            .get(&bytes, &[agent.servers])
            .map_err(|fault| fault.locate(&path, &bytes))?;
        Ok((path, member.map(|member| member.value).unwrap_or_default()))
    }

    fn take_entries(
        &mut self,
        agent: &'static Agent,
        file: &str,
        path: &str,
        entries: &Value,
    ) -> Result<()> {
        let tree = self.sources.files.tree;
        let is_ignored = self.sources.files.is_ignored(path, false)?;
        if is_ignored {
            self.report(
                AuditCheck::Ignored,
                format!("git ignores {path}, so each clone has its own"),
            );
        }
        let generated =
            generators::of_file(tree, ResourceKind::Server, path, self.outlook.file(file).bytes());
        if let Some(generated) = &generated {
            self.report(AuditCheck::Generated, generated);
        }
        for (name, entry) in entries.as_object().into_iter().flatten() {
            // JSON has no comments, so people write them as keys.
            if !entry.is_object() || Name::parse(name).is_some_and(|name| name.is_reserved()) {
                continue;
            }
            let mut version = self.version(agent, file, name, entry);
            if let Some(program) = generators::of_server(tree, name) {
                self.report(AuditCheck::Generated, format!("server {name}: {program}"));
                version.restriction = Some(program);
            }
            version.restriction = generated.clone().or(version.restriction);
            if file == GITHUB_MCP_JSON {
                version.restriction =
                    Some(format!("grove does not write {file}; move its servers to {MCP_JSON}"));
            }
            if is_ignored {
                version.flaw = Some(format!("git ignores {path}"));
            }
            self.item(ResourceKind::Server, name).versions.push(version);
        }
        Ok(())
    }

    fn version(
        &mut self,
        agent: &'static Agent,
        file: &str,
        name: &str,
        entry: &Value,
    ) -> AgentVersion {
        let parted = entry::part(agent, entry, |_| true);
        let decoded = entry::decode(agent, &parted.own.into());
        let definition = match &decoded {
            Ok(connection) => Ok(ResourceDefinition::Server(DeclaredServer {
                connection: connection.clone(),
                agents: None,
            })),
            Err(cause) => Err(format!("its entry in {file} {cause}")),
        };
        let mut version = AgentVersion::new(file.into(), vec![agent], definition);
        if let Some(cause) = &version.flaw {
            self.report(AuditCheck::Invalid, format!("server {name}: {cause}"));
        }

        // The team has vouched for what it has declared.
        let declared = &self.item(ResourceKind::Server, name).declared;
        let is_declared = declared.as_ref().is_some_and(|declared| version.agrees_with(declared));
        let mut credentials = match &decoded {
            Ok(_) => secrets::credentials_in_json(&parted.users.into()),
            Err(_) => secrets::credentials_in_json(entry),
        };
        if let Ok(connection) = &decoded {
            let paths: Vec<_> =
                servers::machine_paths(connection).iter().map(ToString::to_string).collect();
            version.flaw = flaw(name, connection, entry).map(|flaw| format!("{flaw}, in {file}"));
            if !paths.is_empty() {
                let fields = paths.join(", ");
                self.report(
                    AuditCheck::MachinePath,
                    format!("{file}: {fields} of the server {name} is a path of one machine"),
                );
                version.flaw = Some(format!("{fields} in {file} is a path of one machine"));
            }
            if !is_declared {
                let mut fields = secrets::credentials(connection);
                fields.extend(secrets::values_of_variables(connection));
                credentials.extend(distinct(fields.iter().map(ToString::to_string)));
            }
            version.restriction = restriction_on(self.outlook, agent, name, connection)
                .map(|setting| format!("{setting} limits it, which the other agents would not"));
        }
        if !credentials.is_empty() {
            let fields = credentials.join(", ");
            version.flaw = Some(format!("{fields} in {file} looks like a credential"));
            self.report(
                AuditCheck::Credential,
                format!("{file}: {fields} of the server {name} looks like a credential"),
            );
        }
        if entry::is_switched_off(entry) {
            version.dormancy = Some(Dormancy::SwitchedOff);
            version.restriction = Some(format!("it is switched off in {file}"));
        }
        version
    }
}

/// Why the server cannot be declared as it is.
fn flaw(name: &str, connection: &Connection, entry: &Value) -> Option<String> {
    if let Some((field, _)) =
        connection.texts().into_iter().find(|(_, text)| text.has_foreign_part())
    {
        return Some(format!("{field} has a reference that only this agent knows, or none does"));
    }
    if let Some(key) = OWN_WAYS_TO_SECRETS.iter().find(|key| !entry[key].is_null()) {
        return Some(format!("it relies on `{key}`, which the other agents lack"));
    }
    let problem = servers::parse_name(name)
        .and_then(|_| DeclaredServer::parse(&connection.to_json()))
        .err()?;
    let subject = if problem.key.is_empty() { "it".into() } else { problem.key.join(".") };
    Some(format!("{subject} {}", problem.cause))
}
