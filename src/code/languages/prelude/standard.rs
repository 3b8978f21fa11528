use Option::{None, Some};
use Result::{Err, Ok};

// What derives and blanket implementations give to nearly every type.
struct Anything;
impl Anything {
    fn clone(&self) -> Self; fn default() -> Self; fn to_owned(&self) -> Self; fn to_string(&self) -> String;
    fn from<T>(value: T) -> Self; fn try_from<T>(value: T) -> Result<Self>; fn into<T>(self) -> T; fn try_into<T>(self) -> T;
}

trait Clone { fn clone(&self) -> Self; }
trait Default { fn default<T>() -> T; }
trait Drop { fn drop(&mut self); }
trait From<T> { fn from<U>(value: T) -> U; }
trait TryFrom<T> { fn try_from<U>(value: T) -> U; }
trait Into<T> { fn into(self) -> T; }
trait TryInto<T> { fn try_into(self) -> Result<T>; }
trait AsRef<T> { fn as_ref(&self) -> T; }
trait AsMut<T> { fn as_mut(&self) -> T; }
trait Borrow<T> { fn borrow(&self) -> T; }
trait Deref<Target> { fn deref(&self) -> Target; }
trait Debug { fn fmt(&self, f: fmt_Formatter); }
trait Display { fn fmt(&self, f: fmt_Formatter); }
trait Hash { fn hash<H>(&self, state: H); }
trait PartialEq { fn eq(&self, other: &Self) -> bool; }
trait PartialOrd { fn partial_cmp(&self, other: &Self); }
trait Ord { fn cmp(&self, other: &Self); }
trait Future<Output> { fn awaited(self) -> Output; fn poll(self, context: Anything) -> Poll<Output>; }
trait IntoIterator<Item> { fn into_iter(self) -> impl Iterator<Item>; }
trait DoubleEndedIterator<Item>: Iterator<Item> { fn next_back(&mut self) -> Option<Item>; }
trait ExactSizeIterator<Item>: Iterator<Item> { fn len(&self) -> usize; }
trait Iterator<Item>: IntoIterator<Item> {
    fn next(&mut self) -> Option<Item>; fn last(self) -> Option<Item>; fn nth(&mut self, n: usize) -> Option<Item>;
    fn min(self) -> Option<Item>; fn max(self) -> Option<Item>; fn into_iter(self) -> Self; fn by_ref(&mut self) -> Self;
    fn find(&mut self, test: fn(Item)) -> Option<Item>; fn position(&mut self, test: fn(Item)) -> Option<usize>;
    fn min_by_key(self, key: fn(Item)) -> Option<Item>; fn max_by_key(self, key: fn(Item)) -> Option<Item>;
    fn min_by(self, order: fn(Item, Item)) -> Option<Item>; fn max_by(self, order: fn(Item, Item)) -> Option<Item>;
    fn reduce(self, add: fn(Item, Item)) -> Option<Item>; fn rfind(&mut self, test: fn(Item)) -> Option<Item>; fn rposition(&mut self, test: fn(Item)) -> Option<usize>;
    fn map_while<B>(self, convert: fn(Item) -> Option<B>) -> Iter<B>; fn cycle(self) -> Iter<Item>;
    fn any(&mut self, test: fn(Item)) -> bool; fn all(&mut self, test: fn(Item)) -> bool; fn count(self) -> usize;
    fn for_each(self, visit: fn(Item)); fn try_for_each<R>(self, visit: fn(Item) -> R) -> R; fn fold<B>(self, start: B, add: fn(B, Item)) -> B;
    fn map<B>(self, convert: fn(Item) -> B) -> Iter<B>; fn filter(self, test: fn(Item)) -> Iter<Item>;
    fn filter_map<B>(self, convert: fn(Item) -> Option<B>) -> Iter<B>; fn find_map<B>(self, convert: fn(Item) -> Option<B>) -> Option<B>;
    fn flat_map<B, I: IntoIterator<B>>(self, convert: fn(Item) -> I) -> Iter<B>; fn flatten<B>(self) -> Iter<B>;
    fn take_while(self, test: fn(Item)) -> Iter<Item>; fn skip_while(self, test: fn(Item)) -> Iter<Item>; fn inspect(self, visit: fn(Item)) -> Iter<Item>;
    fn rev(self) -> Iter<Item>; fn cloned(self) -> Iter<Item>; fn copied(self) -> Iter<Item>; fn peekable(self) -> Iter<Item>; fn fuse(self) -> Iter<Item>;
    fn skip(self, n: usize) -> Iter<Item>; fn take(self, n: usize) -> Iter<Item>; fn step_by(self, n: usize) -> Iter<Item>; fn chain<I>(self, other: I) -> Iter<Item>;
    fn enumerate(self) -> Iter<(usize, Item)>; fn zip<B, I: IntoIterator<B>>(self, other: I) -> Iter<(Item, B)>; fn collect<C>(self) -> C;
}

// It stands for every iterator of the standard library.
struct Iter<T>;
impl<T> Iterator<T> for Iter<T> { fn next(&mut self) -> Option<T>; }
impl<T> Iter<T> { fn peek(&mut self) -> Option<T>; fn next_back(&mut self) -> Option<T>; }
struct Peekable<I>;
impl<T, I: Iterator<T>> Peekable<I> { fn deref(&self) -> Iter<T>; }
type Rev<I> = Peekable<I>;
type Fuse<I> = Peekable<I>;
type iter_Take<I> = Peekable<I>;
type iter_Skip<I> = Peekable<I>;
type iter_Cloned<I> = Peekable<I>;
type iter_Copied<I> = Peekable<I>;
struct iter_Enumerate<I>;
impl<T, I: Iterator<T>> iter_Enumerate<I> { fn deref(&self) -> Iter<(usize, T)>; }
type IntoIter<T> = Iter<T>;
type IterMut<T> = Iter<T>;

enum Option<T> { None, Some(T) }
impl<T> Option<T> {
    fn unwrap(self) -> T; fn expect(self, message: &str) -> T; fn unwrap_or(self, other: T) -> T; fn unwrap_or_else<F>(self, other: F) -> T;
    fn unwrap_or_default(self) -> T; fn insert(&mut self, value: T) -> T; fn get_or_insert_with<F>(&mut self, make: F) -> T;
    fn as_ref(&self) -> Self; fn as_mut(&mut self) -> Self; fn as_deref(&self) -> Self; fn as_deref_mut(&mut self) -> Self; fn take(&mut self) -> Self;
    fn cloned(self) -> Self; fn copied(self) -> Self; fn replace(&mut self, value: T) -> Self; fn or(self, other: Self) -> Self; fn or_else<F>(self, other: F) -> Self;
    fn filter(self, test: fn(T)) -> Self; fn is_some_and(self, test: fn(T)) -> bool; fn is_none_or(self, test: fn(T)) -> bool;
    fn map<U>(self, convert: fn(T) -> U) -> Option<U>; fn and_then<U>(self, next: fn(T) -> U) -> U;
    fn map_or<U, D>(self, other: D, convert: fn(T) -> U) -> U; fn map_or_else<U, D>(self, other: D, convert: fn(T) -> U) -> U;
    fn ok_or<E>(self, error: E) -> Result<T, E>; fn ok_or_else<F>(self, error: F) -> Result<T>; fn iter(&self) -> Iter<T>;
}
impl<T> IntoIterator<T> for Option<T> { fn into_iter(self) -> Iter<T>; }

enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
    fn unwrap(self) -> T; fn expect(self, message: &str) -> T; fn unwrap_or(self, other: T) -> T; fn unwrap_or_else(self, other: fn(E)) -> T;
    fn unwrap_or_default(self) -> T; fn unwrap_err(self) -> E; fn ok(self) -> Option<T>; fn err(self) -> Option<E>;
    fn as_ref(&self) -> Self; fn as_mut(&mut self) -> Self; fn is_ok_and(self, test: fn(T)) -> bool;
    fn map<U>(self, convert: fn(T) -> U) -> Result<U, E>; fn map_err<F>(self, convert: fn(E) -> F) -> Result<T, F>; fn and_then<U>(self, next: fn(T) -> U) -> U;
    // These are `anyhow`'s, which nearly as many projects use.
    fn context<C>(self, context: C) -> Result<T>; fn with_context<C>(self, context: C) -> Result<T>;
}
enum Poll<T> { Pending, Ready(T) }
enum ops_Bound<T> { Included(T), Excluded(T), Unbounded }
impl<T> ops_Bound<T> { fn as_ref(&self) -> Self; fn cloned(self) -> Self; }
type collections_Bound<T> = ops_Bound<T>;

// It stands for slices and arrays too.
struct Vec<T>;
impl<T> Vec<T> {
    fn new() -> Self; fn with_capacity(capacity: usize) -> Self; fn with_hasher<H>(hasher: H) -> Self;
    fn from_iter<I: IntoIterator<T>>(items: I) -> Self; fn len(&self) -> usize; fn is_empty(&self) -> bool; fn push(&mut self, item: T);
    fn index(&self, at: usize) -> T; fn remove(&mut self, at: usize) -> T; fn swap_remove(&mut self, at: usize) -> T;
    fn get(&self, at: usize) -> Option<T>; fn get_mut(&mut self, at: usize) -> Option<T>; fn pop(&mut self) -> Option<T>;
    fn first(&self) -> Option<T>; fn last(&self) -> Option<T>; fn first_mut(&mut self) -> Option<T>; fn last_mut(&mut self) -> Option<T>;
    fn front(&self) -> Option<T>; fn back(&self) -> Option<T>; fn pop_front(&mut self) -> Option<T>; fn pop_back(&mut self) -> Option<T>; fn peek(&self) -> Option<T>;
    fn iter(&self) -> Iter<T>; fn iter_mut(&mut self) -> Iter<T>; fn drain<R>(&mut self, range: R) -> Iter<T>;
    fn chunks(&self, size: usize) -> Iter<Self>; fn windows(&self, size: usize) -> Iter<Self>; fn split_at(&self, at: usize) -> (Self, Self);
    fn as_slice(&self) -> Self; fn as_mut_slice(&mut self) -> Self; fn to_vec(&self) -> Self; fn split_off(&mut self, at: usize) -> Self;
    fn retain(&mut self, test: fn(T)); fn sort_by(&mut self, order: fn(T, T)); fn sort_by_key(&mut self, key: fn(T));
    fn sort_unstable_by(&mut self, order: fn(T, T)); fn sort_unstable_by_key(&mut self, key: fn(T)); fn retain_mut(&mut self, test: fn(T));
    fn dedup_by(&mut self, test: fn(T, T)); fn dedup_by_key(&mut self, key: fn(T)); fn binary_search_by_key<K>(&self, wanted: K, key: fn(T)) -> Result<usize, usize>;
    fn push_back(&mut self, item: T); fn push_front(&mut self, item: T); fn insert(&mut self, item: T) -> bool;
    fn front_mut(&mut self) -> Option<T>; fn back_mut(&mut self) -> Option<T>; fn get_unchecked(&self, at: usize) -> T; fn into_boxed_slice(self) -> Self;
    fn split_first(&self) -> Option<(T, Self)>; fn split_last(&self) -> Option<(T, Self)>; fn split_at_mut(&mut self, at: usize) -> (Self, Self);
    fn chunks_exact(&self, size: usize) -> Iter<Self>; fn chunks_mut(&mut self, size: usize) -> Iter<Self>;
    fn binary_search_by(&self, order: fn(T)) -> Result<usize, usize>; fn partition_point(&self, test: fn(T)) -> usize;
}
impl<T> IntoIterator<T> for Vec<T> { fn into_iter(self) -> Iter<T>; }
type VecDeque<T> = Vec<T>;
type BinaryHeap<T> = Vec<T>;
type HashSet<T> = Vec<T>;
type BTreeSet<T> = Vec<T>;

struct HashMap<K, V>;
impl<K, V> HashMap<K, V> {
    fn with_capacity(capacity: usize) -> Self; fn with_hasher<H>(hasher: H) -> Self;
    fn new() -> Self; fn index(&self, key: K) -> V; fn entry(&mut self, key: K) -> MapEntry<V>;
    fn get(&self, key: K) -> Option<V>; fn get_mut(&mut self, key: K) -> Option<V>; fn remove(&mut self, key: K) -> Option<V>; fn insert(&mut self, key: K, value: V) -> Option<V>;
    fn keys(&self) -> Iter<K>; fn values(&self) -> Iter<V>; fn values_mut(&mut self) -> Iter<V>; fn into_values(self) -> Iter<V>;
    fn iter(&self) -> Iter<(K, V)>; fn iter_mut(&mut self) -> Iter<(K, V)>; fn drain(&mut self) -> Iter<(K, V)>; fn range<R>(&self, range: R) -> Iter<(K, V)>;
    fn retain(&mut self, test: fn(K, V));
    fn into_keys(self) -> Iter<K>; fn get_key_value(&self, key: K) -> Option<(K, V)>; fn remove_entry(&mut self, key: K) -> Option<(K, V)>;
    fn first_key_value(&self) -> Option<(K, V)>; fn last_key_value(&self) -> Option<(K, V)>; fn pop_first(&mut self) -> Option<(K, V)>; fn pop_last(&mut self) -> Option<(K, V)>;
}
impl<K, V> IntoIterator<(K, V)> for HashMap<K, V> { fn into_iter(self) -> Iter<(K, V)>; }
type BTreeMap<K, V> = HashMap<K, V>;
enum MapEntry<V> { Occupied(OccupiedEntry<V>), Vacant(OccupiedEntry<V>) }
type hash_map_Entry<K, V> = MapEntry<V>;
type btree_map_Entry<K, V> = MapEntry<V>;
struct OccupiedEntry<V>;
impl<V> OccupiedEntry<V> { fn get(&self) -> V; fn get_mut(&mut self) -> V; fn into_mut(self) -> V; fn remove(self) -> V; fn insert(self, value: V) -> V; }
impl<V> MapEntry<V> { fn and_modify(self, change: fn(V)) -> Self; fn or_default(self) -> V; fn or_insert(self, value: V) -> V; fn or_insert_with<F>(self, make: F) -> V; }

// It stands for every pointer and guard that only hands on its target's members.
struct Box<T>;
impl<T> Box<T> {
    fn deref(&self) -> T; fn new(value: T) -> Self; fn pin(value: T) -> Self; fn clone(&self) -> Self;
    fn as_ref(&self) -> T; fn as_mut(&mut self) -> T;
}
type Arc<T> = Box<T>;
type Rc<T> = Box<T>;
struct Guard<T>;
impl<T> Guard<T> { fn deref(&self) -> T; fn new(value: T) -> Self; }
type Cow<T> = Guard<T>;
type Ref<T> = Guard<T>;
type RefMut<T> = Guard<T>;
type MutexGuard<T> = Guard<T>;
type RwLockReadGuard<T> = Guard<T>;
type RwLockWriteGuard<T> = Guard<T>;
type ManuallyDrop<T> = Guard<T>;
type LazyLock<T> = Guard<T>;
struct Pin<T>;
impl<T> Pin<T> { fn deref(&self) -> T; fn new(value: T) -> Self; fn as_mut(&mut self) -> Self; fn as_ref(&self) -> Self; fn get_mut(self) -> T; }
struct Mutex<T>;
impl<T> Mutex<T> {
    fn new(value: T) -> Self; fn get_mut(&mut self) -> Result<T>; fn into_inner(self) -> Result<T>;
    fn lock(&self) -> Result<Guard<T>>; fn try_lock(&self) -> Result<Guard<T>>; fn read(&self) -> Result<Guard<T>>; fn write(&self) -> Result<Guard<T>>;
}
type RwLock<T> = Mutex<T>;
struct RefCell<T>;
impl<T> RefCell<T> {
    fn new(value: T) -> Self; fn borrow(&self) -> Guard<T>; fn borrow_mut(&self) -> Guard<T>;
    fn get(&self) -> T; fn get_mut(&mut self) -> T; fn into_inner(self) -> T; fn take(&self) -> T;
}
type Cell<T> = RefCell<T>;
type UnsafeCell<T> = RefCell<T>;
struct OnceLock<T>;
impl<T> OnceLock<T> { fn get(&self) -> Option<T>; fn get_or_init<F>(&self, make: F) -> T; }
type OnceCell<T> = OnceLock<T>;
struct Weak<T>;
impl<T> Weak<T> { fn upgrade(&self) -> Option<Box<T>>; }
struct NonNull<T>;
impl<T> NonNull<T> { fn as_ref(&self) -> T; fn as_mut(&mut self) -> T; fn as_ptr(self) -> T; }
struct atomic_AtomicPtr<T>;
struct mpsc_Sender<T>;
type mpsc_SyncSender<T> = mpsc_Sender<T>;
struct mpsc_Receiver<T>;
impl<T> mpsc_Receiver<T> { fn recv(&self) -> Result<T>; fn try_recv(&self) -> Result<T>; fn iter(&self) -> Iter<T>; fn try_iter(&self) -> Iter<T>; }
impl<T> IntoIterator<T> for mpsc_Receiver<T> { fn into_iter(self) -> Iter<T>; }
struct thread_JoinHandle<T>;
impl<T> thread_JoinHandle<T> { fn join(self) -> Result<T>; }

fn mem_take<T>(place: T) -> T;
fn mem_replace<T>(place: T, value: T) -> T;
fn mem_transmute<T, U>(value: T) -> U;
fn mem_zeroed<T>() -> T;
fn cmp_min<T>(a: T, b: T) -> T;
fn cmp_max<T>(a: T, b: T) -> T;
fn iter_once<T>(item: T) -> Iter<T>;
fn String_with_capacity(capacity: usize) -> String;
fn String_from<T>(text: T) -> String;
fn String_from_utf8<T>(bytes: T) -> Result<String>;
fn String_from_utf8_lossy<T>(bytes: T) -> String;
fn str_from_utf8<T>(bytes: T) -> Result<str>;

struct fmt_Formatter;
impl fmt_Formatter {
    fn debug_struct(&mut self) -> DebugBuilder; fn debug_tuple(&mut self) -> DebugBuilder;
    fn debug_list(&mut self) -> DebugBuilder; fn debug_set(&mut self) -> DebugBuilder; fn debug_map(&mut self) -> DebugBuilder;
}
struct DebugBuilder;
impl DebugBuilder { fn field(&mut self) -> Self; fn entry(&mut self) -> Self; fn entries(&mut self) -> Self; }

struct __Conventional;
impl __Conventional {
    fn to_string(&self) -> String; fn to_lowercase(&self) -> String; fn to_uppercase(&self) -> String; fn trim(&self) -> str;
    fn to_string_lossy(&self) -> String; fn as_bytes(&self) -> Vec<u8>; fn as_str(&self) -> str; fn chars(&self) -> Iter<char>;
}
