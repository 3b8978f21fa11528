// `each` stands for what a loop takes out.
class Sequence<T> {
  func each() -> T {}
  var first: T
  var last: T
  func first(where test: (T) -> Bool) -> T {}
  func forEach(_ action: (T) -> Void) {}
  func map<R>(_ convert: (T) -> R) -> Array<R> {}
  func compactMap<R>(_ convert: (T) -> R) -> Array<R> {}
  func filter(_ test: (T) -> Bool) -> Array<T> {}
}
class Collection<T>: Sequence<T> {}
class Array<T>: Collection<T> {
  subscript(index: Int) -> T {}
}
class String: Collection<Character> {}
class Set<T>: Collection<T> {}
class Dictionary<K, V>: Collection<(K, V)> {
  subscript(key: K) -> V {}
  var keys: Collection<K>
  var values: Collection<V>
}
