//! Whether a project's set-up really works. What it knows of the files comes from the planner.

mod files;
mod finding;
mod grammars;
mod program;
mod servers;

use std::path::Path;

use crate::config::controls::HookKind;
use crate::config::explore::ExploreSettings;
use crate::config::{self, Config, Mode};
use crate::error::{Error, Result};
use crate::explore::provider;
use crate::project::Tree;
use crate::reconcile::{self, OwnServer, Request};
pub use finding::{Finding, Health};

pub fn examine(root: &Path) -> Vec<Finding> {
    let (config, mode) = match declared(root) {
        Ok(declared) => declared,
        Err(error) => {
            let config = Finding::of("config", Err(error));
            return [config].into_iter().chain(grammars::examine(root)).collect();
        }
    };
    let mut findings = vec![Finding::new("config", Health::Ok, format!("valid, in mode {mode}"))];
    let unknown_key = |warning: &String| {
        Finding::new("config", Health::Warning, warning)
            .fix("correct the key, or run `grove config unset KEY`")
    };
    findings.extend(config.warnings.iter().map(unknown_key));

    // Without a plan, the project's own servers can still be checked.
    let mut declared_servers = config.servers.clone();
    match reconcile::preview(root, &Request::default()) {
        Ok(plan) => {
            findings.extend(files::examine(&plan));
            declared_servers = plan.team.servers;
        }
        Err(error) => findings.push(Finding::of("plan", Err(error))),
    }
    findings.extend(files::removed_groove_keys(root));
    let requests = config.limits().requests();
    let has_hooks = config
        .agents()
        .iter()
        .flat_map(|agent| &agent.controls.hooks)
        .any(|hooks| HookKind::ALL.into_iter().any(|kind| hooks.needs(kind, &requests)));
    findings.extend(program::examine(root, mode, has_hooks));
    findings.extend(grammars::examine(root));
    let has_servers = mode != Mode::Grammars && !declared_servers.is_empty();
    if has_servers {
        findings.extend(servers::examine(root, &declared_servers, &config.agents()));
    }
    if mode == Mode::McpLlm {
        let model =
            ExploreSettings::load(root).and_then(|settings| provider::check(root, &settings));
        findings.push(Finding::of("provider", model.map(|model| model.to_string())));
    }
    if OwnServer::of(mode).is_some() || has_servers {
        findings.extend(config.agents().iter().map(|agent| {
            let mut step = agent.approval.unwrap_or("no approval step is known").to_owned();
            if has_servers {
                step = step
                    .replace("the grove server", "each server")
                    .replace(" grove`", " NAME` for each server");
            }
            Finding::new("approval", Health::Info, format!("{}: {step}", agent.title))
        }));
    }
    findings
}

fn declared(root: &Path) -> Result<(Config, Mode)> {
    let config = Config::load_checked_out(&Tree::open(root)?)?;
    match config.mode() {
        Some(mode) => Ok((config, mode)),
        None => {
            Err(Error::new(format!("no mode is declared in {}", config::PATH))
                .hint("run `grove init`"))
        }
    }
}
