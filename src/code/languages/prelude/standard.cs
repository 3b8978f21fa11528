// `each` stands for what a loop takes out, and `awaited` for what `await` gives.
class Object { String ToString(); bool Equals(object other); int GetHashCode(); }
class String { String ToString(); bool Equals(object other); int GetHashCode(); }
class array<T> : IList<T> {}
class Exception {}
interface IDisposable { void Dispose(); }
interface IAsyncDisposable { ValueTask DisposeAsync(); }

delegate R Func<R>();
delegate R Func<A, R>(A a);
delegate R Func<A, B, R>(A a, B b);
delegate void Action();
delegate void Action<A>(A a);
delegate void Action<A, B>(A a, B b);

class Task { Object awaited(); }
class Task<T> : Task { T awaited(); T Result { get; } }
class ValueTask { Object awaited(); }
class ValueTask<T> { T awaited(); T Result { get; } }
class Lazy<T> { T Value { get; } }
interface IOptions<T> { T Value { get; } }
class KeyValuePair<K, V> { K Key { get; } V Value { get; } }

interface IEnumerable<T> {
  T each();
  IEnumerable<T> Where(Func<T, bool> test); IEnumerable<R> Select<R>(Func<T, R> convert); IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> convert);
  IEnumerable<T> OrderBy(Func<T, object> key); IEnumerable<T> OrderByDescending(Func<T, object> key); IEnumerable<T> ThenBy(Func<T, object> key);
  IEnumerable<T> Skip(int count); IEnumerable<T> Take(int count); IEnumerable<T> Distinct(); IEnumerable<R> OfType<R>(); IEnumerable<R> Cast<R>();
  T First(Func<T, bool> test = null); T FirstOrDefault(Func<T, bool> test = null); T Last(Func<T, bool> test = null); T LastOrDefault(Func<T, bool> test = null);
  T Single(Func<T, bool> test = null); T SingleOrDefault(Func<T, bool> test = null); T ElementAt(int index);
  bool Any(Func<T, bool> test = null); bool All(Func<T, bool> test); int Sum(Func<T, object> amount = null); List<T> ToList(); T[] ToArray();
}
interface IAsyncEnumerable<T> { T each(); }
interface IQueryable<T> : IEnumerable<T> {
  IQueryable<T> Where(Func<T, bool> test); IQueryable<T> Include(Func<T, object> path); IQueryable<T> AsNoTracking(); Task<List<T>> ToListAsync(params object[] rest);
  Task<T> FirstOrDefaultAsync(Func<T, bool> test = null); Task<T> SingleOrDefaultAsync(Func<T, bool> test = null); Task<T> SingleAsync(Func<T, bool> test = null);
}
class DbSet<T> : IQueryable<T> { T Find(params object[] key); ValueTask<T> FindAsync(params object[] key); }
interface ICollection<T> : IEnumerable<T> { void Add(T item); bool Remove(T item); bool Contains(T item); void Clear(); }
interface IReadOnlyCollection<T> : IEnumerable<T> {}
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
interface IList<T> : ICollection<T> { T this[int index] { get; } }
interface ISet<T> : ICollection<T> {}
class List<T> : IList<T>, IReadOnlyList<T> { T Find(Func<T, bool> test); void ForEach(Action<T> action); }
class ObservableCollection<T> : IList<T> {}
class HashSet<T> : ISet<T> {}
class Queue<T> : IReadOnlyCollection<T> { T Dequeue(); T Peek(); }
class Stack<T> : IReadOnlyCollection<T> { T Pop(); T Peek(); }
interface IReadOnlyDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> { V this[K key] { get; } IEnumerable<K> Keys { get; } IEnumerable<V> Values { get; } }
interface IDictionary<K, V> : IReadOnlyDictionary<K, V> {}
class Dictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> {}

// Web applications are set up through extensions of these.
interface IServiceCollection {}
interface IHostApplicationBuilder { IServiceCollection Services { get; } }
class WebApplicationBuilder : IHostApplicationBuilder { WebApplication Build(); }
interface IApplicationBuilder {}
interface IEndpointRouteBuilder {}
class WebApplication : IApplicationBuilder, IEndpointRouteBuilder { static WebApplicationBuilder CreateBuilder(params object[] options); }
