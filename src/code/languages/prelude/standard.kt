class Any {
  fun toString(): String
  fun equals(other: Any?): Boolean
  fun hashCode(): Int
  fun <R> let(block: (Self) -> R): R
  fun <R> use(block: (Self) -> R): R
  fun also(block: (Self) -> Unit): Self
  fun takeIf(test: (Self) -> Boolean): Self
}
class String
class Int
class ByteArray
class Pair<A, B> {
  val first: A
  val second: B
}
interface Iterator<T> {
  fun hasNext(): Boolean
  fun next(): T
}
interface Iterable<T> {
  fun iterator(): Iterator<T>
  fun forEach(action: (T) -> Unit)
  fun <R> map(convert: (T) -> R): List<R>
  fun <R> mapNotNull(convert: (T) -> R): List<R>
  fun <R> flatMap(convert: (T) -> Iterable<R>): List<R>
  fun filter(test: (T) -> Boolean): List<T>
  fun sortedBy(key: (T) -> Any): List<T>
  fun first(test: (T) -> Boolean = all): T
  fun firstOrNull(test: (T) -> Boolean = all): T
  fun last(test: (T) -> Boolean = all): T
  fun single(test: (T) -> Boolean = all): T
  fun find(test: (T) -> Boolean = all): T
  fun any(test: (T) -> Boolean = all): Boolean
  fun all(test: (T) -> Boolean = all): Boolean
  fun toList(): List<T>
}
interface Collection<T> : Iterable<T>
interface Sequence<T> : Iterable<T>
interface Set<T> : Collection<T>
interface MutableSet<T> : Set<T>
interface List<T> : Collection<T> {
  fun get(index: Int): T
}
interface MutableList<T> : List<T>
class ArrayList<T> : MutableList<T>
class Array<T> : Iterable<T> {
  fun get(index: Int): T
}
interface Map<K, V> {
  val keys: Set<K>
  val values: Collection<V>
  fun get(key: K): V
  fun getValue(key: K): V
}
interface MutableMap<K, V> : Map<K, V>
class HashMap<K, V> : MutableMap<K, V>

fun <T> listOf(vararg items: T): List<T>
fun <T> mutableListOf(vararg items: T): MutableList<T>
fun <T> setOf(vararg items: T): Set<T>
fun <T> mutableSetOf(vararg items: T): MutableSet<T>
fun <T> arrayOf(vararg items: T): Array<T>
fun <K, V> mutableMapOf(): MutableMap<K, V>
fun <T> requireNotNull(value: T?): T
fun <T> checkNotNull(value: T?): T
