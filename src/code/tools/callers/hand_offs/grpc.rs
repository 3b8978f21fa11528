//! The calls of a generated gRPC client, which end in a server's method of the same name.

use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

use crate::code::Wanted;
use crate::code::reach::Caller;
use crate::code::resolve::{Callee, Resolver};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::{Kind, Span};
use crate::text::distinct;

/// There are none unless a `.proto` file has an `rpc` with the method's name.
pub fn by_rpc(snapshot: &Snapshot, method: DefId) -> Vec<Caller> {
    let served = snapshot.definition(method);
    let rpc = served.name.to_upper_camel_case();
    let declared = snapshot.definitions(&rpc, "protobuf", Wanted::Name(&rpc).probe());
    if served.kind != Kind::Method || declared.is_none_or(|declared| declared.is_empty()) {
        return Vec::new();
    }
    // Each language's generator has its own spelling.
    let names =
        distinct([format!("{rpc}Async"), rpc.to_lower_camel_case(), rpc.to_snake_case(), rpc]);
    let probes = Vec::from_iter(names.iter().map(|name| Wanted::Name(name).probe()));
    let mut clients = Vec::new();
    for file in snapshot.files_holding(&probes) {
        let own = if file == method.file { served.span } else { Span::default() };
        let mut resolver = Resolver::new(snapshot, file);
        for call in &snapshot.facts(file).calls {
            if names.iter().any(|name| name == call.name)
                && !own.contains(call.place.byte)
                && !matches!(resolver.callee(call), Callee::Defined(_))
            {
                clients.push(Caller::perhaps_at(snapshot, file, call.place));
            }
        }
    }
    clients
}
