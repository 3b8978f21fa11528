//! The exports that serve a request by the path of their file.

use super::resolver::Resolver;
use super::value::{ModuleRef, definitions_in};
use crate::code::layout::FileId;
use crate::code::request::{FileRouter, HttpRequest, RouteFit};
use crate::code::semantics::{Import, Space};
use crate::code::snapshot::{DefId, Snapshot};
use crate::platform;

pub struct ServingExport {
    pub file: FileId,
    pub verb: &'static str,
    pub path: String,
    pub fit: RouteFit,
    /// It is `None` for an export such as `export default wrap(handler)`.
    pub handler: Option<DefId>,
}

/// Those in the snapshot's scope, in each package that depends on a framework with such routes.
pub fn exports_serving(snapshot: &Snapshot, request: &HttpRequest) -> Vec<ServingExport> {
    let (layout, mut found) = (&snapshot.layout, Vec::<ServingExport>::new());
    for manifest in layout.others_named("package.json") {
        let router = FileRouter::of_manifest(&manifest.text().unwrap_or_default());
        let (Some(router), Some(package)) = (router, manifest.absolute.parent()) else { continue };
        for file in layout.ids() {
            if snapshot.language(file).family() != "javascript"
                || !snapshot.is_in_scope(layout.file(file))
            {
                continue;
            }
            let Ok(inner) = layout.path(file).strip_prefix(package) else { continue };
            let Some(route) = router.route_of(&platform::slashed(inner)) else { continue };
            for (verb, name) in route.exports {
                // Nothing is mounted under a prefix here, so only the whole path counts.
                let Some(fit) = request.fit(verb, &route.path).filter(|fit| fit.is_whole) else {
                    continue;
                };
                let Some(handler) = exported(snapshot, file, name) else { continue };
                if !found.iter().any(|known| known.file == file && known.handler == handler) {
                    found.push(ServingExport {
                        file,
                        verb,
                        path: route.path.clone(),
                        fit,
                        handler,
                    });
                }
            }
        }
    }
    found
}

/// `None` if the file has no such export, and `Some(None)` if that is no definition.
fn exported(snapshot: &Snapshot, file: FileId, name: &'static str) -> Option<Option<DefId>> {
    let semantics = &snapshot.facts(file).semantics;
    let is_it =
        |exported: &str| exported == name || name == Import::DEFAULT && exported == Import::WHOLE;
    let is_listed = semantics.exports.iter().any(|export| is_it(export.name))
        || semantics.imports.iter().any(|import| import.is_export && import.name == name);
    let value = Resolver::new(snapshot, file).export(&ModuleRef::File(file), name, Space::Value);
    let handler = value.as_ref().map(definitions_in).unwrap_or_default().first().copied();
    // The resolver finds whatever a module defines, exported or not.
    let is_exported =
        |id: DefId| id.file != file || snapshot.definition(id).signature.starts_with("export");
    if is_listed || handler.is_some_and(is_exported) { Some(handler) } else { None }
}
