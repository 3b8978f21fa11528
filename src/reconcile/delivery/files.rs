//! What stands in the way of a file of grove's, whichever agent reads it.

use std::collections::BTreeMap;
use std::path::Path;

use super::Obstacle;
use super::ObstacleSubject::{File, Instructions};
use super::Severity::{Broken, Warning};
use crate::config;
use crate::platform::slashed;
use crate::project::Tree;
use crate::reconcile::draft::exists_without_grove;
use crate::reconcile::observe::{HostFile, Observation};
use crate::reconcile::outlook::Outlook;
use crate::reconcile::{prepare, shadow};
use crate::team::{ResourceKind, generators};

pub fn obstacles(outlook: &Outlook<'_>, seen: &Observation) -> Vec<Obstacle> {
    let tree = outlook.tree;
    let mut found: Vec<_> = seen.not_checked_out.iter().map(|path| not_checked_out(path)).collect();
    let mut listings = BTreeMap::new();
    for file in seen.files.iter().filter(|file| file.is_wanted() && !file.format().is_copy()) {
        found.extend(generated(tree, file));
        found.extend(hidden(tree, file, &seen.files));
        if let Some(twin) = case_twin(tree, &file.path, &mut listings)
            && !found.contains(&twin)
        {
            found.push(twin);
        }
    }
    found
}

fn not_checked_out(path: &str) -> Obstacle {
    let message = format!(
        "{path} is in git, but not checked out, so grove leaves it as it is and no agent here reads it"
    );
    let fix = match path.split_once('/') {
        Some((folder, _)) => {
            format!("run `git sparse-checkout add {folder}`, and then grove again")
        }
        None => format!("run `git sparse-checkout add /{path}`, and then grove again"),
    };
    File.obstacle(Broken, message, fix)
}

/// The files of the user's that came after this one of grove's, and that it hides.
fn hidden(tree: &Tree, file: &HostFile, files: &[HostFile]) -> Vec<Obstacle> {
    let (path, Some(bytes)) = (&file.path, file.bytes()) else { return Vec::new() };
    let mut found = Vec::new();
    for (name, pointer) in shadow::hidden_by(path, |name| exists_without_grove(tree, files, name)) {
        let is_this_file = file.names.contains(&name);
        if !is_this_file && !shadow::points_to(bytes, path, name) && !prepare::is_users(file) {
            let message =
                format!("{path}, which grove created, hides your {name} from some agents");
            let fix = format!("add this line at the top of {path}: {pointer}");
            found.push(Instructions.obstacle(Warning, message, fix));
        }
    }
    found
}

fn generated(tree: &Tree, file: &HostFile) -> Option<Obstacle> {
    let (path, kind) = (&file.path, file.slots[0].resource.kind);
    if !matches!(kind, ResourceKind::Rule | ResourceKind::Server) {
        return None;
    }
    let cause = generators::of_file(tree, kind, path, file.bytes().unwrap_or_default())?;
    let message = format!("{cause}, so the generator's next run will drop grove's content");
    let fix = format!(
        "copy that content into the generator's source, and add \"{path}\" to `ignore` in {}",
        config::PATH
    );
    Some(File.obstacle(Warning, message, fix))
}

/// A file or folder beside one on the way to `path`, whose name differs only in letter case.
fn case_twin<'p>(
    tree: &Tree,
    path: &'p str,
    listings: &mut BTreeMap<&'p Path, Vec<String>>,
) -> Option<Obstacle> {
    for ours in Path::new(path).ancestors() {
        let (Some(folder), Some(name)) = (ours.parent(), ours.file_name()) else { break };
        let names = listings.entry(folder).or_insert_with(|| tree.names_in(folder));
        let Some(twin) =
            names.iter().find(|other| name != other.as_str() && name.eq_ignore_ascii_case(other))
        else {
            continue;
        };
        let (ours, twin) = (slashed(ours), slashed(&folder.join(twin)));
        // Where letter case does not matter, the twin is the very file that grove edits.
        if names.iter().any(|other| name == other.as_str()) || !tree.has(&ours) {
            let message = format!(
                "{ours} and {twin} differ only in letter case, and collide in a clone on macOS or Windows"
            );
            return Some(File.obstacle(
                Warning,
                message,
                format!("move what is in {twin} to {ours}, the name that agents look for"),
            ));
        }
    }
    None
}
