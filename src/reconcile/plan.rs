//! Putting the pipeline together: from a request to a plan, with the writes that would carry it out.

use super::apply::Transaction;
use super::delivery::{self, Obstacle, Severity};
use super::draft::{Draft, exists_without_grove};
use super::manifest::{self, Declaration, Manifest};
use super::modules::ModulePlanner;
use super::observe::{self, HostFile, Observer};
use super::outlook::Outlook;
use super::placement;
use super::report::Summary;
use super::request::{Additions, AgentChoice, Request};
use crate::config::agents::{AGENTS, Agent};
use crate::config::limits::Limits;
use crate::config::{self, Config, Mode, settings};
use crate::error::{Error, Result};
use crate::project::Tree;
use crate::team::{AgentFolders, ProjectFiles, Sources, Team};

/// The changes that would make a project match a request, with the writes that make them.
///
/// `grove plan` prints the `summary`. `grove apply` plans again under the lock and commits the
/// `transaction`, and refuses if the `digest` is not that of the plan which the user saw.
pub struct Plan {
    pub summary: Summary,
    /// Stands for everything that the plan decided, and for nothing outside grove's own content.
    pub digest: String,
    pub config: Config,
    pub agents: Vec<&'static Agent>,
    /// What applies of the project's own resources and of its modules'.
    pub team: Team,
    /// The files as they were observed.
    pub(super) files: Vec<HostFile>,
    /// What will keep an agent from getting each resource once, after the plan.
    pub obstacles: Vec<Obstacle>,
    /// A sentence on each thing that may be grove's, and that the plan leaves where it is.
    pub strays: Vec<String>,
    /// Resolves every conflict by force.
    pub(super) transaction: Transaction,
}

impl Plan {
    pub(super) fn make(tree: &Tree, request: &Request) -> Result<Self> {
        let config = Config::load_checked_out(tree)?;
        let mut ignore = config.ignore();
        ignore.extend(request.keep.iter().cloned());
        let (project, folders) = (ProjectFiles::new(tree), AgentFolders::new(tree));
        let sources =
            Sources { files: &project, folders: &folders, record: config.record_or_empty() };
        let observer = Observer::new(&project, &config, &ignore, &request.additions.replaces);
        let mode = mode(&config, request)?;
        let is_in_use = mode != Mode::Grammars;
        let planner = ModulePlanner {
            project: &project,
            config: &config,
            observer: &observer,
            request,
            is_in_use,
        };
        let mut modules = planner.plan()?;
        let mut declaration = declaration(&sources, &config, &observer, request, mode)?;
        declaration.team.take_in(&modules.modules)?;
        declaration.team.former_modules = std::mem::take(&mut modules.former);
        declaration.team.released = std::mem::take(&mut modules.released);

        let placement = placement::place(&sources, &observer, &declaration)?;
        let Manifest { mut claims, remarks, notices } =
            manifest::compile(&declaration, &placement)?;
        let has_written = config.mode().is_some_and(|mode| mode != Mode::Grammars)
            || config.record.as_ref().is_some_and(|record| !record.is_empty());
        // A project that starts in or stays in `grammars` has asked grove to leave its files alone.
        let may_remove = has_written || request.destroy || declaration.mode != Mode::Grammars;
        let declared = [config.agents(), declaration.agents.clone()].concat();
        claims.extend(manifest::leftovers(&declared, may_remove));
        claims.extend(observe::copies_on_record(&folders, sources.record));
        let seen = observer.observe(claims)?;

        let mut draft = Draft::new(&sources, request, &config, &declaration, &observer, &seen);
        let is_incomplete = modules.is_incomplete;
        let module_changes = modules.changes.len();
        draft.add_modules(modules);
        for file in &seen.files {
            draft.add_file(file, &remarks)?;
        }
        for (path, name) in observer.unexplained(&seen) {
            draft.forget(path, name);
        }
        let (mut summary, digest, transaction) = draft.finish(&ignore)?;
        if is_incomplete {
            // Everything from that module would seem to go, and the conflict keeps all of it in place.
            summary.changes.truncate(module_changes);
        }

        summary.notices.extend(notices);

        let outlook = Outlook::after(tree, &transaction.writes);
        let obstacles = delivery::obstacles(&outlook, &declaration, &placement, &observer, &seen);
        let serious = obstacles.iter().filter(|obstacle| obstacle.severity != Severity::Note);
        summary.warnings.extend(serious.map(Obstacle::to_string));
        let (agents, files, strays) = (declaration.agents, seen.files, seen.strays);
        let team = declaration.team;
        Ok(Self { summary, digest, config, agents, team, files, obstacles, strays, transaction })
    }

    /// Whether the plan leads to a mode or agents other than the declared ones.
    pub fn departs_from_declaration(&self) -> bool {
        self.summary.from != self.summary.to || self.config.agents() != self.agents
    }
}

fn mode(config: &Config, request: &Request) -> Result<Mode> {
    Ok(match request.mode.or(config.mode()) {
        _ if request.destroy => Mode::Grammars,
        Some(mode) => mode,
        None if config.values.as_object().is_some_and(|keys| !keys.is_empty())
            || config.record.is_some() =>
        {
            let cause = [format!("{} declares no mode", config::PATH)]
                .into_iter()
                .chain(config.warnings.clone());
            return Err(
                Error::new(cause.collect::<Vec<_>>().join("\n")).hint("run `grove init --as MODE`")
            );
        }
        None if request.may_start || request.agents.is_some() => Mode::default(),
        None => {
            let error = Error::new(
                "nothing to apply: this project declares no mode, and no plan is remembered",
            );
            return Err(
                error.hint("run `grove init`, or `grove plan --as mcp` and then `grove apply`")
            );
        }
    })
}

fn declaration(
    sources: &Sources<'_>,
    config: &Config,
    observer: &Observer<'_>,
    request: &Request,
    mode: Mode,
) -> Result<Declaration> {
    let tree = sources.files.tree;
    let usual = || {
        if config.exists() || request.destroy {
            Ok(config.agents())
        } else {
            detect(tree, config, observer)
        }
    };
    let agents = match &request.agents {
        None => usual()?,
        Some(AgentChoice::Auto) => detect(tree, config, observer)?,
        Some(AgentChoice::These(agents)) => agents.clone(),
        Some(AgentChoice::Changed { added, dropped }) => {
            let usual = usual()?;
            let mut agents: Vec<_> = AGENTS.iter().collect();
            agents.retain(|agent| {
                (usual.contains(agent) || added.contains(agent)) && !dropped.contains(agent)
            });
            if agents.is_empty() {
                let error = Error::new("--agents would drop every agent");
                return Err(error.hint("add another, or remove grove with `grove destroy`"));
            }
            agents
        }
    };
    let (mut team, mut limits) = (Team::default(), Limits::default());
    let Additions { servers, rules, skills, replaces, .. } = &request.additions;
    if mode != Mode::Grammars {
        let rules = [config.sources(config::RULES_KEY), rules.clone()].concat();
        let skills = [config.sources(config::SKILLS_KEY), skills.clone()].concat();
        limits = config.limits();
        team = sources.read(&rules, &skills)?;
        team.servers = config.servers.clone().into_iter().chain(servers.clone()).collect();
    }
    let groove = settings::leaves("groove", &config.values["groove"]);
    Ok(Declaration { mode, agents, groove, team, limits, replaces: replaces.clone() })
}

/// Claude Code, and each agent whose own config the project has.
fn detect(tree: &Tree, config: &Config, observer: &Observer<'_>) -> Result<Vec<&'static Agent>> {
    // A config that grove created is no sign that anyone uses its agent.
    let mut files = Vec::new();
    if config.exists() {
        files = observer.observe(manifest::leftovers(&config.agents(), true))?.files;
    }
    let is_used = |agent: &Agent| {
        agent.own_files().iter().any(|name| exists_without_grove(tree, &files, name))
    };
    Ok(AGENTS.iter().filter(|agent| *agent == Agent::first() || is_used(agent)).collect())
}
