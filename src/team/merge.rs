//! Adding the resources of modules to a project's own. It is pure.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::module::Module;
use super::{ResourceKind, Team};
use crate::config::Name;
use crate::error::{Error, Result};

impl Team {
    /// The project's own resource wins over a module's of the same name. Two modules may not share one.
    pub fn take_in(&mut self, modules: &[Arc<Module>]) -> Result<()> {
        let servers =
            merge(ResourceKind::Server, &mut self.servers, modules, |module| &module.servers)?;
        let rules = merge(ResourceKind::Rule, &mut self.rules, modules, |module| &module.rules)?;
        let skills =
            merge(ResourceKind::Skill, &mut self.skills, modules, |module| &module.skills)?;
        for Offer { kind, name, module, is_taken } in servers.into_iter().chain(rules).chain(skills)
        {
            if is_taken {
                self.modules_of.insert(kind.named(name), module.clone());
            } else {
                self.notices.push(format!(
                    "the project's own {kind} {name} wins over the one in the module {module}"
                ));
            }
        }
        Ok(())
    }
}

/// One resource of one module.
struct Offer<'a> {
    kind: ResourceKind,
    name: &'a Name,
    module: &'a Name,
    is_taken: bool,
}

fn merge<'a, T: Clone + 'a>(
    kind: ResourceKind,
    resources: &mut BTreeMap<Name, T>,
    modules: &'a [Arc<Module>],
    resources_of: fn(&Module) -> &BTreeMap<Name, T>,
) -> Result<Vec<Offer<'a>>> {
    let mut offers = Vec::new();
    if modules.is_empty() {
        return Ok(offers);
    }
    // Names that differ only in case would be one file on macOS and Windows. `None` is the project.
    let mut owners: BTreeMap<_, Option<&Name>> =
        resources.keys().map(|name| (name.to_lowercase(), None)).collect();
    for module in modules {
        for (name, resource) in resources_of(module) {
            let owner = *owners.entry(name.to_lowercase()).or_insert(Some(&module.name));
            match owner {
                Some(first) if *first != module.name => {
                    let cause = format!(
                        "the modules {first} and {} both have a {kind} `{name}`",
                        module.name
                    );
                    return Err(Error::new(cause).hint(format!(
                        "rename it in one of them, remove one, or declare a {kind} of that name in the project, which wins over both"
                    )));
                }
                Some(_) => drop(resources.insert(name.clone(), resource.clone())),
                None => {}
            }
            offers.push(Offer { kind, name, module: &module.name, is_taken: owner.is_some() });
        }
    }
    Ok(offers)
}
