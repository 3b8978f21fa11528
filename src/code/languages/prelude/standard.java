class Object { String toString(); boolean equals(Object other); int hashCode(); Object clone(); Class<?> getClass(); }
class String implements CharSequence, Comparable<String> { String toString(); boolean equals(Object other); int hashCode(); }
class StringBuilder implements CharSequence, Appendable { StringBuilder append(Object value); String toString(); }
class StringBuffer extends StringBuilder {}
class Class<T> { T cast(Object value); T newInstance(); T[] getEnumConstants(); Constructor<T> getConstructor(Object... types); <A> A getAnnotation(Class<A> type); String getName(); Class<?> getSuperclass(); }
class Constructor<T> { T newInstance(Object... arguments); }
class Throwable { String getMessage(); String getLocalizedMessage(); Throwable getCause(); void printStackTrace(); void printStackTrace(Object to); }
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class Error extends Throwable {}
class AssertionError extends Error {}
// `item` stands for the index operator.
class array<T> { T item(); Iterator<T> iterator(); T[] clone(); }

interface CharSequence { int length(); char charAt(int index); CharSequence subSequence(int start, int end); }
interface Appendable { <T> Appendable append(T text); }
interface Comparable<T> { int compareTo(T other); }
interface Comparator<T> { int compare(T a, T b); }
interface AutoCloseable { void close(); }
interface Closeable extends AutoCloseable { void close(); }
interface Flushable { void flush(); }
interface Runnable { void run(); }
interface Callable<T> { T call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<A, B> { void accept(A a, B b); }
interface Predicate<T> { boolean test(T value); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<A, B, R> { R apply(A a, B b); }
interface UnaryOperator<T> { T apply(T value); }
interface Serializable {}
interface Cloneable {}

interface Iterator<T> { boolean hasNext(); T next(); void remove(); }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Enumeration<T> { boolean hasMoreElements(); T nextElement(); }
interface Iterable<T> { Iterator<T> iterator(); default void forEach(Consumer<T> action) {} }
interface Collection<T> extends Iterable<T> {
  int size(); boolean isEmpty(); boolean contains(Object item); boolean add(T item); boolean remove(Object item); void clear();
  boolean addAll(Collection<T> items); boolean removeIf(Predicate<T> test); Stream<T> stream(); Stream<T> parallelStream();
}
interface List<T> extends Collection<T> {
  T get(int index); T set(int index, T item); T remove(int index); void add(int index, T item); T getFirst(); T getLast();
  List<T> subList(int from, int to); ListIterator<T> listIterator(); void sort(Comparator<T> order);
  static <E> List<E> of(E... items) {} static <E> List<E> copyOf(Collection<E> items) {}
}
interface Set<T> extends Collection<T> { static <E> Set<E> of(E... items) {} }
interface Queue<T> extends Collection<T> { T peek(); T poll(); T remove(); T element(); }
interface BlockingQueue<T> extends Queue<T> { T take(); }
interface Deque<T> extends Queue<T> { T pop(); T peekFirst(); T peekLast(); T pollFirst(); T pollLast(); T getFirst(); T getLast(); T removeFirst(); T removeLast(); }
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); V setValue(V value); }
  V get(Object key); V put(K key, V value); V remove(Object key); V getOrDefault(Object key, V other); V putIfAbsent(K key, V value);
  V computeIfAbsent(K key, Function<K, V> make); boolean containsKey(Object key); int size(); boolean isEmpty(); void clear();
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); void forEach(BiConsumer<K, V> action);
}
interface ConcurrentMap<K, V> extends Map<K, V> {}
interface SortedMap<K, V> extends Map<K, V> {}
class AbstractCollection<T> implements Collection<T> {}
class AbstractList<T> implements List<T> {}
class AbstractSet<T> implements Set<T> {}
class AbstractMap<K, V> implements Map<K, V> {}
class ArrayList<T> implements List<T> {}
class CopyOnWriteArrayList<T> implements List<T> {}
class Vector<T> implements List<T> { T elementAt(int index); }
class Stack<T> extends Vector<T> { T pop(); T peek(); }
class LinkedList<T> implements List<T>, Deque<T> {}
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
class HashSet<T> implements Set<T> {}
class LinkedHashSet<T> implements Set<T> {}
class TreeSet<T> implements Set<T> { T first(); T last(); }
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> implements Map<K, V> {}
class TreeMap<K, V> implements Map<K, V> {}
class EnumMap<K, V> implements Map<K, V> {}
class ConcurrentHashMap<K, V> implements Map<K, V> {}
class Arrays { static <T> List<T> asList(T... items); static <T> Stream<T> stream(T[] items); }
class Collections { static <T> List<T> singletonList(T item); static <T> List<T> unmodifiableList(List<T> items); }
class Objects { static <T> T requireNonNull(T value); static <T> T requireNonNull(T value, String message); }

interface Stream<T> {
  Stream<T> filter(Predicate<T> test); <R> Stream<R> map(Function<T, R> convert); <R> Stream<R> flatMap(Function<T, Stream<R>> convert);
  Stream<T> sorted(); Stream<T> sorted(Comparator<T> order); Stream<T> distinct(); Stream<T> limit(long count); Stream<T> skip(long count);
  Stream<T> peek(Consumer<T> action); void forEach(Consumer<T> action); Optional<T> findFirst(); Optional<T> findAny(); List<T> toList();
  boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
  static <E> Stream<E> of(E... items) {}
}
class Optional<T> {
  T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(); T orElseThrow(Object error); void ifPresent(Consumer<T> action);
  Optional<T> filter(Predicate<T> test); <R> Optional<R> map(Function<T, R> convert); <R> Optional<R> flatMap(Function<T, Optional<R>> convert);
  static <E> Optional<E> of(E value); static <E> Optional<E> ofNullable(E value);
}
interface Future<T> { T get(); T get(long time, Object unit); }
class CompletableFuture<T> implements Future<T> { T join(); }
class AtomicReference<T> { T get(); T getAndSet(T value); }
class ThreadLocal<T> { T get(); T initialValue(); }
class WeakReference<T> { T get(); }
class SoftReference<T> { T get(); }
