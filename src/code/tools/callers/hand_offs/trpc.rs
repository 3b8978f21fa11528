//! The places where a tRPC client names a procedure.

use crate::code::Place;
use crate::code::cache::Probe;
use crate::code::extract::{LineIndex, lexical};
use crate::code::layout::FileId;
use crate::code::reach::{self, Caller};
use crate::code::snapshot::{DefId, Snapshot};
use crate::code::uses::Extent;
use crate::error::Result;

const CLIENT_METHODS: [&str; 6] =
    ["mutate", "query", "useMutation", "useQuery", "useInfiniteQuery", "useSuspenseQuery"];

/// A procedure's place in a router.
struct RouterEntry {
    key: String,
    /// The name of the router's variable, without `Router`.
    router: String,
    /// The router's text up to the entry, which has the keys of the routers nested around it.
    before: String,
}

/// For `create` in `tokenRouter`, they look like `token.create.useMutation`. The procedure is written
/// in its router, or a mention of its name puts it there.
pub fn by_procedure(snapshot: &Snapshot, procedure: DefId) -> Result<Vec<Caller>> {
    if snapshot.language(procedure.file).family() != "javascript"
        || !snapshot.definition(procedure).kind.is_value()
    {
        return Ok(Vec::new());
    }
    let (mentions, _) = reach::callers_of(snapshot, procedure, Extent::Mentions)?;
    let places = mentions.iter().map(|it| (it.file, it.found.place.byte));
    let places = places.chain([(procedure.file, snapshot.definition(procedure).place.byte)]);
    let mut clients = Vec::new();
    for entry in places.filter_map(|(file, byte)| RouterEntry::at(snapshot, file, byte)) {
        let probes = CLIENT_METHODS.map(|method| Probe::default().with(&entry.key).with(method));
        for file in snapshot.files_holding(&probes) {
            let text = snapshot.layout.file(file).text().unwrap_or_default();
            for (start, _) in text.match_indices(&entry.key) {
                if entry.is_called_at(&text, start)
                    && !snapshot.facts(file).semantics.is_prose(start as u32)
                {
                    let place = LineIndex::of(&text).place(start);
                    let places =
                        calls_through_hook(snapshot, file, &text[..start]).unwrap_or(vec![place]);
                    clients.extend(
                        places.into_iter().map(|it| Caller::perhaps_at(snapshot, file, it)),
                    );
                }
            }
        }
    }
    Ok(clients)
}

/// After `const { mutateAsync: save } = trpc.cart.`, it is the calls of `save` that send the request.
fn calls_through_hook(snapshot: &Snapshot, file: FileId, before: &str) -> Option<Vec<Place>> {
    let (_, declared) = before.rsplit_once("const ")?;
    let (_, after_key) =
        declared.split_once("mutateAsync:").or_else(|| declared.split_once("mutate:"))?;
    let name = lexical::leading_word(after_key.trim_start());
    let later =
        snapshot.facts(file).calls.iter().filter(|call| call.place.byte as usize > before.len());
    let places = Vec::from_iter(later.filter(|call| call.name == name).map(|call| call.place));
    if places.is_empty() || declared.contains(';') { None } else { Some(places) }
}

impl RouterEntry {
    /// The word at `byte` is the entry's key or its value.
    fn at(snapshot: &Snapshot, file: FileId, byte: u32) -> Option<Self> {
        let mut definitions = snapshot.facts(file).definitions.iter();
        let router =
            definitions.find(|it| it.name.ends_with("Router") && it.span.contains(byte))?;
        let text = snapshot.layout.file(file).text().ok()?;
        let before = text.get(router.span.start as usize..byte as usize)?;
        let key = match before.trim_end().strip_suffix(':') {
            Some(entry) => lexical::trailing_word(entry),
            None => lexical::leading_word(&text[byte as usize..]),
        };
        let router = router.name.strip_suffix("Router")?.to_owned();
        if key.is_empty() {
            return None;
        }
        Some(Self { key: key.to_owned(), router, before: before.to_owned() })
    }

    /// The key stands at `start`.
    fn is_called_at(&self, text: &str, start: usize) -> bool {
        let before = text[..start].strip_suffix('.').unwrap_or_default();
        let after = text[start + self.key.len()..].trim_start().strip_prefix('.');
        let owner = lexical::trailing_word(before.trim_end());
        let is_nested = || {
            let mut keys = self.before.split(':').map(lexical::trailing_word);
            !owner.is_empty() && keys.any(|key| key == owner)
        };
        CLIENT_METHODS.contains(&lexical::leading_word(after.unwrap_or_default()))
            && (owner.eq_ignore_ascii_case(&self.router) || is_nested())
    }
}
