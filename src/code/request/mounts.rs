//! A route's whole path, under the prefixes that its router is mounted at.

/// Routers that are mounted on each other in a ring would give no end of paths.
const MAX_MOUNT_DEPTH: usize = 8;
const MAX_MOUNTED_PATHS: usize = 16;

/// A path of `/` adds nothing to a prefix.
pub fn join_paths(prefix: &str, path: &str) -> String {
    match path {
        _ if prefix.is_empty() => path.to_owned(),
        "" | "/" => prefix.to_owned(),
        _ if path.starts_with("(/") => [prefix.trim_end_matches('/'), path].concat(),
        _ => format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/')),
    }
}

/// A router's path under each chain of mounts, with the router at the end of that chain. `mounts`
/// gives the prefixes under which a router is mounted, each with the router that it is mounted on.
pub fn under_mounts<'m, R: Copy>(
    path: &str,
    router: R,
    mounts: impl Fn(R) -> Vec<(&'m str, R)>,
) -> Vec<(String, R)> {
    let (mut paths, mut pending) = (Vec::new(), vec![(path.to_owned(), router, 0)]);
    while let Some((path, router, depth)) = pending.pop()
        && paths.len() < MAX_MOUNTED_PATHS
    {
        let outer = if depth < MAX_MOUNT_DEPTH { mounts(router) } else { Vec::new() };
        let longer = outer.iter().take(MAX_MOUNTED_PATHS).rev();
        pending
            .extend(longer.map(|(prefix, outer)| (join_paths(prefix, &path), *outer, depth + 1)));
        if outer.is_empty() && paths.iter().all(|(known, _)| *known != path) {
            paths.push((path, router));
        } else if depth == MAX_MOUNT_DEPTH {
            break;
        }
    }
    if paths.is_empty() {
        paths.push((path.to_owned(), router));
    }
    paths
}
