// `each` stands for what a loop takes out, and `awaited` for what `await` gives.
abstract class Iterable<E> {
  E each();
  E get first;
  E get last;
  E get single;
  E firstWhere(bool Function(E) test);
  bool any(bool Function(E) test);
  bool every(bool Function(E) test);
  void forEach(void Function(E) action);
  Iterable<R> map<R>(R Function(E) convert);
  Iterable<E> where(bool Function(E) test);
  List<E> toList();
  Set<E> toSet();
}
abstract class List<E> implements Iterable<E> {
  E operator [](int index);
  E removeAt(int index);
  E removeLast();
}
abstract class Set<E> implements Iterable<E> {}
abstract class Map<K, V> {
  V operator [](K key);
  Iterable<K> get keys;
  Iterable<V> get values;
  V remove(K key);
  void forEach(void Function(K, V) action);
}
abstract class Future<T> {
  T awaited();
  Future<R> then<R>(R Function(T) action);
}
abstract class Stream<T> {
  T each();
  Future<T> get first;
  void listen(void Function(T) action);
}
abstract class String {}
